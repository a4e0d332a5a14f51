"""Getting an archive's wanted files from the web, from the archive on disk, or from an unpacked folder.

Nothing is unpacked by the path it has in the archive, so no archive can write outside the data folder.
"""

import http.client
import re
import tarfile
import tempfile
import urllib.request
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import IO

from tqdm import tqdm

from tesc.datasets.catalog import Archive
from tesc_shared.errors import BadInput, Unavailable

MAX_BYTES = 200_000_000  # of a download, and of what is unpacked from it; the largest real one has 12 MB

_TIMEOUT_S = 30


def wanted_files(archive: Archive, source: str | None) -> dict[str, bytes]:
    """The files by name. `source` is a folder, the address of a mirror's folder, or None for the public address."""
    if source is None:
        return _download(archive, archive.url)
    if source.startswith(("http://", "https://")):
        return _download(archive, f"{source.rstrip('/')}/{archive.name}")
    folder = Path(source).resolve()
    if not folder.is_dir():
        raise BadInput(f"{source} is not a folder. Give the folder that holds {archive.name}, or its files.")
    if (folder / archive.name).is_file():
        with (folder / archive.name).open("rb") as file:
            return _unpack(archive, file)
    if paths := [path for path in sorted(folder.rglob("*")) if _is_wanted(archive, path.as_posix())]:
        return {path.name: path.read_bytes() for path in paths}
    raise BadInput(f"{source} holds neither {archive.name} nor its files. Download it from {archive.url}.")


def _download(archive: Archive, url: str) -> dict[str, bytes]:
    with tempfile.TemporaryFile() as file:
        try:
            with (
                urllib.request.urlopen(url, timeout=_TIMEOUT_S) as response,
                tqdm(desc=archive.name, total=response.length, unit="B", unit_scale=True, disable=None) as progress,
            ):
                while chunk := response.read(1 << 16):
                    progress.update(file.write(chunk))
                    _check_size(archive, file.tell())
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise Unavailable(
                f"Cannot download {url}: {error}. Try again, or fetch it another way and give its folder with --from."
            ) from error
        file.seek(0)
        return _unpack(archive, file)


def _unpack(archive: Archive, file: IO[bytes]) -> dict[str, bytes]:
    try:
        if archive.name.endswith(".zip"):
            with zipfile.ZipFile(file) as zipped:
                entries = [entry for entry in zipped.infolist() if _is_wanted(archive, entry.filename)]
                _check_size(archive, sum(entry.file_size for entry in entries))
                return {PurePosixPath(entry.filename).name: zipped.read(entry) for entry in entries}
        with tarfile.open(fileobj=file) as tar:
            members = [member for member in tar if member.isfile() and _is_wanted(archive, member.name)]
            _check_size(archive, sum(member.size for member in members))
            return {PurePosixPath(m.name).name: data.read() for m in members if (data := tar.extractfile(m))}
    except (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, OSError) as error:
        raise BadInput(f"{archive.name} is cut short, damaged or not an archive. Download it again.") from error


def _is_wanted(archive: Archive, path: str) -> bool:
    return re.search(f"(^|/){archive.members}$", path) is not None


def _check_size(archive: Archive, size: int) -> None:
    if size > MAX_BYTES:
        raise BadInput(f"{archive.name} is far larger than the real one. Get it from {archive.url}.")
