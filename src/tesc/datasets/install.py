"""Putting a data set in place: whole and checked, or not at all."""

import tempfile
from pathlib import Path

from tesc.datasets.catalog import DATASETS, Archive, content_digest
from tesc.datasets.sources import wanted_files
from tesc.datasets.trees import read_trees
from tesc_shared.errors import BadInput

# GLUE withholds its test labels and trains on phrases, so these come from the trees.
_FROM_TREES = {"test.tsv": "test.txt", "train_sentences.tsv": "train.txt"}


def is_installed(name: str, root: Path) -> bool:
    """Whether the set is under `root`, complete and unchanged."""
    home = root / name
    try:
        derived = _derived(name, home)
        return all((home / file).read_bytes() == data for file, data in derived.items()) and all(
            content_digest(wanted_files(archive, str(home))) == archive.digest for archive in DATASETS[name].archives
        )
    except (BadInput, OSError):
        return False


def install(name: str, root: Path, source: str | None = None) -> None:
    """Fetch a set into `root / name`. Other files that the user keeps there stay."""
    root.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=root, prefix=".staging-") as staging:
        staged = Path(staging, name)
        for archive in DATASETS[name].archives:
            files = wanted_files(archive, source)
            _check(archive, files)
            (staged / archive.folder).mkdir(parents=True, exist_ok=True)
            for file, data in files.items():
                (staged / archive.folder / file).write_bytes(data)
        for file, data in _derived(name, staged).items():
            (staged / file).write_bytes(data)
        if not (root / name).exists():
            staged.rename(root / name)
            return
        for path in [path for path in staged.rglob("*") if path.is_file()]:
            target = root / path.relative_to(staging)
            target.parent.mkdir(exist_ok=True)
            path.replace(target)


def _check(archive: Archive, files: dict[str, bytes]) -> None:
    remedy = f"Nothing was changed. Get it again from {archive.url}."
    if len(files) != archive.file_count:
        raise BadInput(f"Only {len(files)} of the {archive.file_count} files of {archive.name} were found. {remedy}")
    if content_digest(files) != archive.digest:
        raise BadInput(f"The files of {archive.name} do not match the published set's checksum. {remedy}")


def _derived(name: str, home: Path) -> dict[str, bytes]:
    return {file: _sentences(home / "trees" / trees) for file, trees in _FROM_TREES.items() if name == "sst2"}


def _sentences(trees: Path) -> bytes:
    """The sentences that are not neutral, in the form of GLUE's files."""
    rows = (f"{tree.text().lower()} \t{int(tree.label > 2)}\n" for tree in read_trees(trees) if tree.label != 2)
    return "".join(["sentence\tlabel\n", *rows]).encode()
