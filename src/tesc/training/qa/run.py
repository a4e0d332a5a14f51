"""A whole training run, which picks up where it was interrupted."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tesc.training.qa.bundling import publish
from tesc.training.qa.corpus import parse
from tesc.training.qa.fit import fit_networks
from tesc.training.qa.prepare import Prepared, prepare
from tesc_shared.errors import BadInput
from tesc_shared.kb import Bundle, KnowledgeBase, Manifest
from tesc_shared.paths import cache_dir
from tesc_shared.tasks.qa.data import Example
from tesc_shared.tasks.qa.network import Shape
from tesc_transmitter.stage import TripletSource

_BABI_CREDIT = "bAbI tasks v1.2: Weston et al. 2015, CC BY 3.0"


class Recipe(NamedTuple):
    decoder: str
    question_symbols: int
    fact_symbols: int
    steps: int
    batch: int
    minutes: float
    seed: int


def train(
    name: str, splits: Mapping[str, Sequence[Example]], recipe: Recipe, extractor: TripletSource, kb: KnowledgeBase
) -> Bundle:
    """Train on `splits["train"]`, calibrate on "validation", score on that and any "test", and publish."""
    if min(recipe.question_symbols, recipe.fact_symbols, recipe.steps, recipe.batch) < 1 or not recipe.minutes > 0:
        raise BadInput("Symbols, steps, batch and minutes must all be above zero.")
    parsed = {split: parse(examples, extractor) for split, examples in splits.items()}
    prepared = prepare(parsed["train"], recipe.seed)
    vocabulary = prepared.vocabulary
    shape = Shape(len(vocabulary.patterns), vocabulary.first_slot, *recipe[:3])
    key = hashlib.sha256(repr((splits["train"], vocabulary, recipe)).encode()).hexdigest()[:16]
    checkpoint = cache_dir() / "training" / f"{name}-{key}.pt"
    encoder, decoder, steps = fit_networks(
        prepared.messages,
        shape,
        steps=recipe.steps,
        batch=recipe.batch,
        seed=recipe.seed,
        minutes=recipe.minutes,
        checkpoint=checkpoint,
    )
    manifest = describe(name, splits["train"], prepared, recipe._replace(steps=steps))
    bundle = publish(kb, manifest, prepared, (encoder, decoder), parsed)
    checkpoint.unlink()
    return bundle


def describe(name: str, examples: Sequence[Example], prepared: Prepared, recipe: Recipe) -> Manifest:
    """The record of a training run."""
    babi = all(example.task for example in examples)
    training = {
        "data": "bAbI" if babi else "the user's stories",
        "questions": len(examples),
        "left_out": prepared.left_out,
        "steps": recipe.steps,
        "batch": recipe.batch,
        "seed": recipe.seed,
    }
    return Manifest(name, "qa", {}, training, credits=[_BABI_CREDIT] if babi else [])
