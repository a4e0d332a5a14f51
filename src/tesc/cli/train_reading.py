"""`tesc train reading`."""

import argparse
import json
import sys

from tesc.datasets import data_dir
from tesc_shared.errors import BadInput
from tesc_shared.kb import KnowledgeBase
from tesc_shared.kb.bundle import check_task_name


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--data", metavar="PATH", help="a JSON file in SQuAD's format, or a folder of them (default: the data folder)")
    add("--name", type=str.lower, default="reading", help="the task's name (default: reading)")
    add("--kb", metavar="DIR", help="the knowledge base to publish to (default: TESC_KB, or your own)")
    add("--share", type=float, default=0.29, help="of the passages' words to keep, on average (default: 0.29)")
    add("--all-articles", action="store_true", help="tune on all articles, instead of holding every other one out")
    add("--calibrate", type=int, default=600, metavar="N", help="answers to fit the confidence on (default: 600)")
    add("--seed", type=int, default=0, help="default: 0")
    add("--json", action="store_true", help="print the outcome as JSON")


def run(args: argparse.Namespace) -> None:
    from tesc.training.reading import train
    from tesc_shared.tasks.reading import data
    from tesc_transmitter.extraction import Extractor

    check_task_name(args.name)
    if not 0 < args.share <= 1 or args.calibrate < 0 or args.seed < 0:
        raise BadInput("--share must be above 0 and at most 1, and --calibrate and --seed must be 0 or more.")
    examples = data.load(args.data or data_dir())
    articles = set(data.tuning_articles(examples))
    manifest, files = train(
        args.name,
        [example for example in examples if args.all_articles or example.article in articles],
        Extractor(),
        share=args.share,
        calibration_questions=args.calibrate,
        seed=args.seed,
        progress=lambda step: print(step, file=sys.stderr),
    )
    bundle = KnowledgeBase(args.kb).publish(manifest, files)
    if args.json:
        print(json.dumps({"task": args.name, "bundle": bundle.digest, "scores": manifest.scores}))
    else:
        kept = manifest.scores["tuning_answer_kept"]
        print(f"Published '{args.name}' to {bundle.folder}. On the tuning questions it keeps {kept:.1%} of answers.")
