"""`tesc data`: fetch the public data sets."""

import argparse
import sys
from pathlib import Path

from tesc.datasets import data_dir
from tesc.datasets.catalog import DATASETS
from tesc_shared.errors import TescError, require_choice


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("sets", nargs="*", type=str.lower, metavar="SET", help=f"{' or '.join(DATASETS)} (default: all)")
    add(
        "--from",
        dest="source",
        metavar="FOLDER_OR_URL",
        help="a folder with the archives or their files, or a mirror (default: the public addresses)",
    )
    add("--to", type=Path, metavar="DIR", help="default: TESC_DATA, or where the other commands look")


def run(args: argparse.Namespace) -> int:
    from tesc.datasets.install import install, is_installed

    root = args.to or data_dir()
    for name in args.sets:
        require_choice("data set", name, DATASETS)
    status = 0
    for name in args.sets or DATASETS:
        try:
            if not is_installed(name, root):
                install(name, root, args.source)
            print(f"{name}: checked, in {root / name} ({DATASETS[name].credit})")
        except TescError as error:
            print(f"{name}: {error}", file=sys.stderr)
            status = 1
    return status
