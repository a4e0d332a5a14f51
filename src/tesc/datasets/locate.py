"""Finding a public data set on this machine."""

import os
from pathlib import Path

from tesc_shared.errors import BadInput
from tesc_shared.paths import state_dir

# Each set's folder within a data folder, and a file by which that folder is known.
FOLDERS = {"sst2": ("sst2", "dev.tsv"), "babi": ("babi/en", "qa*_*.txt")}


def data_dir() -> Path:
    """Where `tesc data` puts the sets: `TESC_DATA`, or a folder among the user's state."""
    return Path(os.environ.get("TESC_DATA") or state_dir() / "data")


def find_dataset(name: str, path: str | Path | None = None) -> Path:
    """The folder with the files of 'sst2' or 'babi'. `path` is that folder or one above it; default: `data_dir`."""
    inner, marker = FOLDERS[name]
    root = Path(path) if path else data_dir()
    for folder in (root / inner, root / Path(inner).name, root):
        if any(folder.glob(marker)):
            return folder
    raise BadInput(f"The data set {name} is not in {root}. Run `tesc data {name}`, or give its folder with --data.")
