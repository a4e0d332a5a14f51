"""`tesc bench`: the link's cost against DistilBERT, DeepSC and the parse."""

import argparse
import json
import os
from pathlib import Path

_PARTS = ("cost", "length", "memory", "matrix")  # memory before matrix, which loads every other task
_QUICK_SCALE = 0.1


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--part", nargs="+", action="extend", choices=_PARTS, help="default: all; with --quick, all but matrix")
    add("--task", nargs="+", action="extend", type=str.lower, help="default: the sentiment bundles, qa and reading")
    add(
        "--data", type=Path, metavar="PATH", help="SST-2's folder or a file of sentences (default: SST-2, or generated)"
    )
    add("--quick", action="store_true", help="a tenth of the messages: a check, too rough to quote")
    add("--json", action="store_true", help="print JSON instead of Markdown")
    parser.epilog = "It starts services of its own and takes about five minutes. Leave the machine idle meanwhile."


def run(args: argparse.Namespace) -> None:
    os.environ["OMP_NUM_THREADS"] = "1"  # before torch loads: every contender gets one thread, as the services do
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    from tesc.bench.run import run_bench

    chosen = args.part or (_PARTS[:-1] if args.quick else _PARTS)
    names = [name for name in _PARTS if name in chosen]
    report = run_bench(names, args.task or [], args.data, _QUICK_SCALE if args.quick else 1.0)
    print(json.dumps(report.to_dict(), ensure_ascii=False) if args.json else "\n".join(report.markdown()))
