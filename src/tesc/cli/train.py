"""`tesc train`: one subcommand for each thing that can be trained."""

import argparse
from importlib import import_module

_TRAINERS = {
    "sentiment": "the sentiment task, from the Stanford Sentiment Treebank",
    "classify": "a task of your own, from a file of labelled texts",
    "qa": "the qa task, from bAbI or your own stories in its format",
    "reading": "the reading task's filter and prior, from SQuAD",
    "baseline": "a learned baseline: DeepJSCC or DeepSC",
}


def configure(parser: argparse.ArgumentParser) -> None:
    trainers = parser.add_subparsers(dest="trainer", required=True, metavar="WHAT")
    for name, summary in _TRAINERS.items():
        trainer = trainers.add_parser(name, help=summary, description=f"Train {summary}.")
        import_module(f"tesc.cli.train_{name}").configure(trainer)


def run(args: argparse.Namespace) -> int | None:
    return import_module(f"tesc.cli.train_{args.trainer}").run(args)
