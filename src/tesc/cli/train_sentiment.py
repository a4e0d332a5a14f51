"""`tesc train sentiment`."""

import argparse

from tesc.cli.train_classify import add_recipe, recipe, report
from tesc.datasets import find_dataset
from tesc_shared.kb import KnowledgeBase
from tesc_shared.kb.bundle import check_task_name


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", metavar="DIR", help="the folder of SST-2 (default: where `tesc data` puts it)")
    parser.add_argument("--name", type=str.lower, default="sentiment", help="the task's name (default: sentiment)")
    add_recipe(parser, minutes=55, budget=0.65)


def run(args: argparse.Namespace) -> None:
    from tesc.training.classify.pretrained import load_pretrained
    from tesc.training.classify.run import train
    from tesc.training.classify.sentiment import sentiment_corpus, sentiment_texts
    from tesc_shared.tasks.classify.filter import FilterSettings
    from tesc_transmitter.extraction import Extractor

    check_task_name(args.name)
    sst2 = find_dataset("sst2", args.data)
    settings = recipe(args, FilterSettings(args.budget, min_gain=1.0), steps=12_000, batch=64, probes=50_000)
    base = load_pretrained(args.base, args.layers)
    bundle = train(
        args.name,
        (sst2 / "trees" / "train.txt").read_bytes(),
        lambda: sentiment_corpus(sst2, sentiment_texts(sst2, base, args.seed), Extractor(), args.seed),
        base,
        settings,
        KnowledgeBase(args.kb),
    )
    report(bundle, args)
