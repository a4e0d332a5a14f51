"""Find the spaCy model, fetching the default one on first use."""

import asyncio
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from filelock import FileLock

from tesc_shared.errors import Unavailable
from tesc_shared.paths import cache_dir

DEFAULT_MODEL = "en_core_web_sm"
_FOLDER = "en_core_web_sm-3.8.0"
_CHANNEL = "conda-forge"  # the model has no release on PyPI
_PACKAGE = "spacy-model-en_core_web_sm ==3.8.0"
_SHA256 = bytes.fromhex("27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121")
_TIMEOUT_S = 300


def default_model_folder() -> Path:
    """The cached default model. Of several processes that start at once, one fetches and the rest wait."""
    folder = cache_dir() / _FOLDER
    if folder.is_dir():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.parent / f"{_FOLDER}.lock"):
            if not folder.is_dir():
                _fetch(folder)
    except Exception as error:  # rattler's errors share no base class
        raise Unavailable(
            f"Could not fetch the parser model {DEFAULT_MODEL} from {_CHANNEL} into {folder.parent} "
            f"({str(error) or type(error).__name__}). Check the network and TESC_CACHE, "
            "or set TESC_PARSER to an installed spaCy model or its folder."
        ) from error
    return folder


def _fetch(folder: Path) -> None:
    # The rename is the last step, so an interrupted fetch leaves nothing that looks like a model.
    # The thread lets this work under a running event loop, as in a notebook.
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch, ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, asyncio.wait_for(_download(Path(scratch)), _TIMEOUT_S)).result()
        (Path(scratch) / "package" / "site-packages" / DEFAULT_MODEL / _FOLDER).rename(folder)


async def _download(scratch: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    found = await Gateway(scratch / "index").query([_CHANNEL], ["noarch"], [_PACKAGE], recursive=False)
    urls = [record.url for records in found for record in records if record.sha256 == _SHA256]
    if not urls:
        raise LookupError("no package there has the expected checksum")
    digest, _ = await download_and_extract(Client(), urls[0], scratch / "package", _SHA256)
    if digest != _SHA256:
        raise ValueError("the download has the wrong checksum")
