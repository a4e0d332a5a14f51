"""`tesc train sentiment-fast`."""

import argparse
from functools import partial

from tesc.cli.train_classify import add_run, report
from tesc.datasets import find_dataset
from tesc_shared.errors import BadInput
from tesc_shared.kb import KnowledgeBase
from tesc_shared.kb.bundle import check_task_name

_ALTERED_TEXTS = 280_000


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--data", metavar="DIR", help="the folder of SST-2 (default: where `tesc data` puts it)")
    add("--name", type=str.lower, default="sentiment-fast", help="the task's name (default: sentiment-fast)")
    add("--teacher", type=str.lower, default="sentiment", metavar="TASK", help="the task to copy (default: sentiment)")
    add_run(parser, minutes=30)


def run(args: argparse.Namespace) -> None:
    from tesc.training.classify.distil import distil, student_base
    from tesc.training.classify.pretrained import load_pretrained
    from tesc.training.classify.recipe import Recipe
    from tesc.training.classify.run import train
    from tesc.training.classify.sentiment import LABELS, sentiment_corpus, sentiment_texts
    from tesc_shared.tasks.classify.task import ClassifyTask
    from tesc_transmitter.extraction import Extractor

    check_task_name(args.name)
    bundle = KnowledgeBase().open(args.teacher)
    if bundle.manifest.kind != "classify" or bundle.config["labels"] != LABELS:
        raise BadInput(f"'{args.teacher}' is not a sentiment task. Name one that `tesc train sentiment` made.")
    sst2, teacher = find_dataset("sst2", args.data), ClassifyTask(bundle)
    steps, symbols = 12_000 if args.steps is None else args.steps, bundle.config["symbols"]
    recipe = Recipe(steps, 256, 3e-3, args.minutes, _ALTERED_TEXTS, teacher.filter.settings, symbols, seed=args.seed)
    published = train(
        args.name,
        (sst2 / "trees" / "train.txt").read_bytes(),
        lambda: sentiment_corpus(sst2, sentiment_texts(sst2, load_pretrained(), args.seed), Extractor(), args.seed),
        student_base(teacher),
        recipe,
        KnowledgeBase(args.kb),
        partial(distil, teacher),
    )
    report(published, args)
