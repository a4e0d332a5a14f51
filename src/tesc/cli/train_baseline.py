"""`tesc train baseline`: train DeepJSCC or DeepSC, or count Huffman+RS's characters, for a task."""

import argparse
import hashlib
import json
import math
from pathlib import Path

from tesc.files.options import add_table_options, table_options
from tesc_shared.errors import BadInput

_HELD_OUT = 10  # one row in this many, where the data has no validation split


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--scheme", type=str.lower, choices=("deepjscc", "deepsc", "huffman_rs"), required=True)
    add("--task", type=str.lower, default="sentiment", help="a task of the knowledge base (default: sentiment)")
    add("--data", metavar="PATH", help="a labelled file, or a public set's folder (default: where `tesc data` puts it)")
    add("--steps", type=int, metavar="N", help="default: enough for the network to settle")
    add("--minutes", type=float, default=math.inf, help="end the schedule by then, with fewer steps")
    add("--seed", type=int, default=0, help="default: 0")
    add("--out", type=Path, metavar="FOLDER", help="default: your own baselines, which `tesc eval` prefers")
    add_table_options(parser)


def run(args: argparse.Namespace) -> None:
    if (args.steps is not None and args.steps < 1) or not args.minutes > 0 or not 0 <= args.seed < 2**32:
        raise BadInput("--steps and --minutes must be above 0, and --seed from 0 to 4,294,967,295.")

    from tesc.baselines.publish import PUBLIC_SETS, character_table, publish, with_guesses
    from tesc.baselines.store import own_folder
    from tesc.baselines.training import Schedule, fit
    from tesc.evaluation.cases import spread
    from tesc.evaluation.sources import load_cases
    from tesc_shared.kb import KnowledgeBase
    from tesc_shared.paths import cache_dir

    manifest = KnowledgeBase().open(args.task).manifest
    if manifest.kind == "reading" and args.scheme == "deepjscc":
        raise BadInput("DeepJSCC picks from a fixed set of answers, which reading does not have. Train deepsc instead.")
    public = args.task in PUBLIC_SETS and (args.data is None or Path(args.data).is_dir())
    train = load_cases(manifest, args.data, "train", table_options(args))
    checkpoint = None
    if args.scheme == "huffman_rs":
        trained = character_table(train)
    else:
        if public:
            validation = load_cases(manifest, args.data, "validation")
        elif len(train) < _HELD_OUT:
            raise BadInput(f"Training needs at least {_HELD_OUT} rows, and does well only on thousands. Add rows.")
        else:
            shuffled = [train[row] for row in spread(train)]
            train, validation = shuffled[len(train) // _HELD_OUT :], shuffled[: len(train) // _HELD_OUT]
        run_id = hashlib.sha256(json.dumps([args.scheme, args.steps, args.minutes, args.seed, train]).encode())
        checkpoint = cache_dir() / "checkpoints" / f"baseline-{run_id.hexdigest()[:16]}.pt"
        trained = fit(args.scheme, train, validation, Schedule(args.steps, args.minutes, args.seed, checkpoint))
    if manifest.kind == "qa" and args.scheme != "deepjscc":
        trained = with_guesses(trained, train)
    data = PUBLIC_SETS[args.task] if public else "The user's own data"
    bundle = publish(args.out or own_folder(), args.scheme, args.task, trained, data)
    if checkpoint:
        checkpoint.unlink(missing_ok=True)
    print(f"Published {args.scheme} for {args.task} in {bundle.folder}")
    for name, score in trained.scores.items():
        print(f"  validation {name} at AWGN 20 dB: {100 * score:.2f}%")
