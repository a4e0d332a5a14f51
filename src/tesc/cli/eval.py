"""`tesc eval`: accuracy and symbols against SNR, for any task, scheme and channel."""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tesc.cli import options
from tesc.files.options import add_table_options, table_options
from tesc_shared.errors import BadInput

_MOST_SNRS = 1_000
_PLOT_SUFFIXES = (".png", ".pdf", ".svg")


def configure(parser: argparse.ArgumentParser) -> None:
    # Without this, argparse takes `-10:20:5` and `-5,0` for options.
    parser._negative_number_matcher = re.compile(r"-\.?\d")
    options.add_link(parser)
    add = parser.add_argument
    add(
        "--data",
        metavar="PATH",
        help="a labelled file, - for standard input, or a public set's folder (default: where `tesc data` puts it)",
    )
    add("--split", choices=("test", "validation"), default="test", help="of a public set (default: test)")
    add(
        "--scheme",
        nargs="+",
        action="extend",
        metavar="NAME",
        help="tesc (default), error_free, deepjscc, deepsc, huffman_rs, ldpc, answer_only, all, or module:Class",
    )
    add("--snr", nargs="+", action="extend", metavar="DB", help="values, or FROM:TO:STEP (default: -10:20:5)")
    add("--seeds", type=int, default=10, metavar="N", help="runs to average, counted on from --seed (default: 10)")
    add("--rows", type=int, metavar="N", help="messages per seed, each seed other ones (default: all)")
    add("--by-group", action="store_true", help="also give the accuracy on each bAbI task")
    add("--plot", type=Path, metavar="FILE", help="also draw the curves, as .png, .pdf or .svg")
    form = parser.add_mutually_exclusive_group().add_argument
    form("--json", action="store_true", help="print JSON Lines")
    form("--csv", action="store_true", help="print CSV")
    add_table_options(parser)


def snr_values(arguments: list[str]) -> list[float]:
    """The SNRs that these arguments list, with commas or as ranges that include their end."""
    values = []
    for item in _items(arguments):
        try:
            match [float(number) for number in item.split(":")]:
                case [value]:
                    values.append(value)
                    continue
                case [start, stop]:
                    step = 1.0
                case [start, stop, step]:
                    pass
                case _:
                    raise ValueError
            count = int((stop - start) / step + 1e-9) + 1 if (stop - start) / step >= 0 else 0
        except (ValueError, ZeroDivisionError, OverflowError):
            count = 0
        if not 0 < count <= _MOST_SNRS:
            raise BadInput(f"--snr takes numbers, or FROM:TO:STEP with up to {_MOST_SNRS:,} steps, such as -10:20:5.")
        values += [round(start + step * number, 9) for number in range(count)]
    if not values:
        raise BadInput("--snr needs at least one number.")
    return list(dict.fromkeys(values))


def _items(arguments: list[str]) -> list[str]:
    return " ".join(arguments).replace(",", " ").split()


def run(args: argparse.Namespace) -> None:
    channels = [options.channel(args, snr_db) for snr_db in snr_values(args.snr or ["-10:20:5"])]
    if args.plot and (args.plot.suffix.lower() not in _PLOT_SUFFIXES or not args.plot.parent.is_dir()):
        raise BadInput(f"--plot needs a file in an existing folder, ending in {', '.join(_PLOT_SUFFIXES)}.")

    from tesc.evaluation import output
    from tesc.evaluation.progress import Progress, rare_collections
    from tesc.evaluation.registry import scheme_classes
    from tesc.evaluation.setup import Setup, evaluation_link
    from tesc.evaluation.sources import load_cases
    from tesc.evaluation.sweep import Plan, Sweep
    from tesc_shared.kb import KnowledgeBase

    manifest = KnowledgeBase().open(args.task).manifest
    classes = scheme_classes(_items(args.scheme or []) or ["tesc"], args.task)
    cases = load_cases(manifest, args.data, args.split, table_options(args))
    link = evaluation_link()
    setup = Setup(link, link.task(args.task), args.mode, args.max_rounds, args.budget)
    schemes = {name: scheme_class(setup) for name, scheme_class in classes.items()}
    sweep = Sweep(cases, Plan(args.seeds, args.rows, args.seed or 0))
    points: list[dict[str, Any]] = []
    progress = Progress(sweep.rows.size * len(schemes) * len(channels))
    sweep.progress = progress.advance

    def measured() -> Iterator[dict[str, Any]]:
        for name, scheme in schemes.items():
            for channel in channels:
                progress.begin(f"{name} at {channel.snr_db:g} dB")
                figures = sweep.measure(scheme, channel, groups=args.by_group)
                points.append({"task": args.task, "scheme": name, **figures})
                yield points[-1]

    if args.json or args.csv:
        lines = (output.json_lines if args.json else output.csv_lines)(measured())
    else:
        lines = output.table_lines(measured(), list(schemes))
    with progress.bar, rare_collections():
        for line in lines:
            progress.print(line)
    if args.plot:
        from tesc.evaluation.plots import plot_sweep

        plot_sweep(points, args.plot)
