"""`tesc train qa`."""

import argparse
import json

from tesc.datasets import find_dataset
from tesc_shared.errors import BadInput
from tesc_shared.kb import KnowledgeBase
from tesc_shared.kb.bundle import check_task_name
from tesc_shared.kb.store import SHIPPED


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--data", metavar="PATH", help="stories in bAbI's format, a file or a folder (default: bAbI, from `tesc data`)")
    add("--encoding", default="utf-8-sig", help="of the story files (default: UTF-8)")
    add("--name", type=str.lower, default="qa", help="the task's name (default: qa, in place of the one that ships)")
    add("--decoder", type=str.lower, choices=("attention", "stm"), default="attention", help="default: attention")
    add("--question-symbols", type=int, default=5, metavar="N", help="complex symbols a question (default: 5)")
    add("--fact-symbols", type=int, default=8, metavar="N", help="complex symbols a fact (default: 8)")
    add("--steps", type=int, metavar="N", help="optimisation steps (default: to suit the data)")
    add("--batch", type=int, default=128, metavar="N", help="messages a step (default: 128; on a GPU try 2048)")
    add("--minutes", type=float, default=20, help="take fewer steps if they need longer (default: 20)")
    add("--seed", type=int, default=0, help="default: 0")
    add("--kb", metavar="DIR", help="the knowledge base to publish to (default: TESC_KB, or your own)")
    add("--json", action="store_true", help="print the scores as JSON")


def run(args: argparse.Namespace) -> None:
    from tesc.training.qa.run import Recipe, train
    from tesc_shared.tasks.qa.data import load_splits
    from tesc_transmitter.extraction import Extractor

    check_task_name(args.name)
    shipped = KnowledgeBase(SHIPPED)
    if args.name in shipped.tasks() and shipped.open(args.name).manifest.kind != "qa":
        raise BadInput(f"'{args.name}' would hide a task of another kind that ships with TESC. Choose another name.")
    splits = load_splits(args.data or find_dataset("babi", None), args.encoding)
    steps = 2000 + len(splits["train"]) if args.steps is None else args.steps
    recipe = Recipe(args.decoder, args.question_symbols, args.fact_symbols, steps, args.batch, args.minutes, args.seed)
    bundle = train(args.name, splits, recipe, Extractor(), KnowledgeBase(args.kb))
    training, scores = bundle.manifest.training, bundle.manifest.scores
    if args.json:
        print(json.dumps({"task": args.name, "bundle": bundle.digest, "left_out": training["left_out"], **scores}))
        return
    if training["left_out"]:
        print(
            f"Left out {training['left_out']} of {training['questions']} training questions: they share no name with "
            "their supporting facts, or one of their sentences has over three names."
        )
    accuracies = ", ".join(f"{accuracy:.3f} on {split}" for split, accuracy in scores["accuracy_8bit"].items())
    print(f"Accuracy on a clean channel: {accuracies}")
    print(f"Published '{args.name}' to {bundle.folder}. Use it with --task {args.name}.")
