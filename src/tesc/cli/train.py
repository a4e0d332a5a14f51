"""`tesc train`: one subcommand for each thing that can be trained."""

import argparse
from importlib import import_module
from types import ModuleType

_TRAINERS = {
    "sentiment": "the sentiment task, from the Stanford Sentiment Treebank",
    "sentiment-fast": "a small, fast copy of the sentiment task, by distillation",
    "classify": "a task of your own, from a file of labelled texts",
    "qa": "the qa task, from bAbI or your own stories in its format",
    "reading": "the reading task's filter and prior, from SQuAD",
    "baseline": "a learned baseline: DeepJSCC or DeepSC",
}


def configure(parser: argparse.ArgumentParser) -> None:
    trainers = parser.add_subparsers(dest="trainer", required=True, metavar="WHAT")
    for name, summary in _TRAINERS.items():
        trainer = trainers.add_parser(name, help=summary, description=f"Train {summary}.")
        _module(name).configure(trainer)


def run(args: argparse.Namespace) -> int | None:
    return _module(args.trainer).run(args)


def _module(trainer: str) -> ModuleType:
    return import_module(f"tesc.cli.train_{trainer.replace('-', '_')}")
