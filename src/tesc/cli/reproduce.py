"""`tesc reproduce`: measure everything, and write the results page with its plots."""

import argparse
from pathlib import Path


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--data", type=Path, metavar="FOLDER", help="holds sst2 and babi (default: where `tesc data` puts them)")
    add(
        "--out",
        type=Path,
        metavar="FOLDER",
        help="gets results.md and a folder results (default: tesc-results, or tesc-results-quick)",
    )
    add("--quick", action="store_true", help="a few messages, seeds and SNRs: checks that everything runs")
    choice = parser.add_mutually_exclusive_group().add_argument
    choice("--part", nargs="+", default=[], metavar="PATTERN", help="measure only these parts, such as 'qa-*'")
    choice("--page-only", action="store_true", help="measure nothing; remake the page and plots from the JSON")


def run(args: argparse.Namespace) -> None:
    from tesc.reproduce.report.page import write_report

    out = args.out or Path("tesc-results-quick" if args.quick else "tesc-results")
    if not args.page_only:
        from tesc.reproduce.runner import choose, run_parts
        from tesc.reproduce.study import QUICK, Sizes, Study

        run_parts(Study(args.data, QUICK if args.quick else Sizes()), choose(args.part), out / "results")
    print(write_report(out))
