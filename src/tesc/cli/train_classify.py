"""`tesc train classify`, and the options and report that `tesc train sentiment` shares with it."""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING

from tesc.files import add_table_options, read_examples, table_options
from tesc_shared.errors import BadInput
from tesc_shared.kb import Bundle, KnowledgeBase
from tesc_shared.kb.bundle import check_task_name
from tesc_shared.messages import CHANNEL_KINDS

if TYPE_CHECKING:
    from tesc.training.classify.recipe import Recipe
    from tesc_shared.tasks.classify.filter import FilterSettings

_EPOCHS = 12
_BATCH = 32
_RATE = 1e-4
_MIN_STEPS = 300


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--name", required=True, type=str.lower, help="the new task's name")
    parser.add_argument("--data", required=True, metavar="FILE", help="labelled texts (-: standard input)")
    parser.add_argument("--replace", action="store_true", help="needed to take the name of a task that ships")
    add_recipe(parser, minutes=10, budget=0.95)
    add_table_options(parser)


def run(args: argparse.Namespace) -> None:
    from tesc.training.classify.pretrained import load_pretrained
    from tesc.training.classify.run import train
    from tesc.training.classify.tables import table_corpus
    from tesc_shared.kb.store import SHIPPED
    from tesc_shared.tasks.classify.filter import FilterSettings
    from tesc_transmitter.extraction import Extractor

    check_task_name(args.name)
    if args.name in KnowledgeBase(SHIPPED).tasks() and not args.replace:
        raise BadInput(f"'{args.name}' would hide a task that ships with TESC. Choose another name, or add --replace.")
    rows = read_examples(args.data, table_options(args))
    steps = max(_MIN_STEPS, _EPOCHS * len(rows) // _BATCH)
    settings = recipe(args, FilterSettings(args.budget, min_gain=0.4), steps=steps, batch=_BATCH, probes=16_000)
    bundle = train(
        args.name,
        json.dumps(rows).encode(),
        lambda: table_corpus(rows, Path(args.data).name, Extractor(), args.seed),
        load_pretrained(args.base, args.layers),
        settings,
        KnowledgeBase(args.kb),
    )
    report(bundle, args)


def add_recipe(parser: argparse.ArgumentParser, *, minutes: float, budget: float) -> None:
    """The options of a classifier's training; `recipe` collects them."""
    add = parser.add_argument
    add("--symbols", type=int, default=8, metavar="N", help="complex symbols a message (default: 8)")
    add("--channel", type=str.lower, nargs="+", choices=CHANNEL_KINDS, default=["awgn", "rayleigh"],
        help="the channels to train on (default: awgn rayleigh)")  # fmt: skip
    add("--snr-range", type=float, nargs=2, default=[-10.0, 20.0], metavar=("LOW", "HIGH"), help="dB (default: -10 20)")
    add("--budget", type=float, default=budget, metavar="SHARE", help=f"the filter's default (default: {budget})")
    add("--base", default="sentence-transformers/all-MiniLM-L6-v2", metavar="MODEL",
        help="the uncased BERT to start from: a hub name or a folder (default: %(default)s)")  # fmt: skip
    add("--layers", type=int, choices=range(1, 25), metavar="N", help="keep only its first N layers, for speed")
    add_run(parser, minutes=minutes)


def add_run(parser: argparse.ArgumentParser, *, minutes: float) -> None:
    """How long to train, and where the bundle and its scores go."""
    add = parser.add_argument
    add("--steps", type=int, metavar="N", help="optimisation steps (default: to suit the data)")
    add("--minutes", type=float, default=minutes, help=f"take fewer steps if they need longer (default: {minutes})")
    add("--seed", type=int, default=0, help="default: 0")
    add("--kb", metavar="DIR", help="the knowledge base to publish to (default: TESC_KB, or your own)")
    add("--json", action="store_true", help="print the scores as JSON")


def recipe(args: argparse.Namespace, filter_: "FilterSettings", *, steps: int, batch: int, probes: int) -> "Recipe":
    """The recipe that the options of `add_recipe` describe."""
    from tesc.training.classify.recipe import Recipe

    return Recipe(
        steps if args.steps is None else args.steps, batch, _RATE, args.minutes, probes,
        filter_, args.symbols, tuple(args.channel), tuple(args.snr_range), args.seed,
    )  # fmt: skip


def report(bundle: Bundle, args: argparse.Namespace) -> None:
    """Print a new bundle's scores."""
    name, scores = bundle.manifest.task, bundle.manifest.scores
    if args.json:
        print(json.dumps({"task": name, "bundle": bundle.digest, **scores}))
        return
    width = max(map(len, ["label", *scores["classes"]]))
    print(f"Scores on {scores['split']}\n\n{'label':{width}}  precision  recall     f1  texts")
    for label, row in scores["classes"].items():
        print(f"{label:{width}}  {row['precision']:9.3f}  {row['recall']:6.3f}  {row['f1']:5.3f}  {row['texts']:5}")
    channels = bundle.manifest.training["channels"]
    noisy = ", ".join(f"{scores[f'accuracy_{kind}_5db']:.3f} on {kind}" for kind in channels)
    print(f"\nAccuracy: {scores['accuracy_8bit']:.3f} on a clean channel; at 5 dB, {noisy}")
    print(f"Published '{name}' to {bundle.folder}. Use it with --task {name}.")
