"""From trained networks to a published bundle, with scores measured on the validation data."""

import copy
import random
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import torch
from torch import Tensor

from tesc.training.classify.calibration import calibrate, enough_snr_db
from tesc.training.classify.corpus import Corpus
from tesc.training.classify.fit import Fitted
from tesc.training.classify.inference import encode_all
from tesc.training.classify.pretrained import Pretrained
from tesc.training.classify.recipe import Recipe
from tesc.training.source_prior import fit_prior
from tesc_shared.kb import Bundle, KnowledgeBase, Manifest
from tesc_shared.networks.channel import Channel
from tesc_shared.networks.int8 import load_for_inference
from tesc_shared.networks.quantize import pack, unpack
from tesc_shared.tasks.base import Content
from tesc_shared.tasks.classify import task
from tesc_shared.tasks.classify.filter import WordFilter

_SEEDS = 10
_SCORED_SNR_DB = 5
_PRIOR_TEXTS = 20_000


def publish(name: str, fitted: Fitted, corpus: Corpus, base: Pretrained, recipe: Recipe, kb: KnowledgeBase) -> Bundle:
    """Quantize, calibrate and score the model as it will run, and make it the task's live bundle."""
    encoder, decoder = fitted.encoder.cpu().eval(), fitted.decoder.cpu().eval()
    word_filter = WordFilter(base.vocabulary, fitted.prior.tolist(), recipe.filter)
    messages = [example.kept(word_filter) for example in corpus.validation]
    labels = torch.tensor([example.label for example in corpus.validation])
    with torch.no_grad():
        scores: dict[str, Any] = {
            "accuracy_32bit": _share(decoder.clean(encode_all(encoder, messages, "scoring")), labels)
        }

    files = {task.ENCODER: pack(encoder.state_dict()), task.VOCABULARY: base.vocabulary.to_bytes()}
    encoder = copy.deepcopy(encoder)
    load_for_inference(encoder, files[task.ENCODER])
    decoder.load_state_dict(unpack(pack(decoder.state_dict())))
    symbols = encode_all(encoder, messages, "scoring")
    calibrate(decoder, symbols, labels, recipe)
    files |= {task.DECODER: pack(decoder.state_dict()), task.PRIOR: pack({"weights": fitted.prior})}
    scores["accuracy_8bit"] = _share(decoder.clean(symbols), labels)
    for kind in recipe.channels:
        noisy = decoder(*Channel(kind, _SCORED_SNR_DB)(symbols.repeat(_SEEDS, 1)))
        scores[f"accuracy_{kind}_{_SCORED_SNR_DB}db"] = _share(noisy, labels.repeat(_SEEDS))
    scores["classes"] = _per_class(decoder.clean(symbols).argmax(1), labels, corpus.labels)
    scores["split"] = f"validation, {len(labels)} texts"

    parsed = [example for example in corpus.train if example.triplets and example.natural]
    parsed = random.Random(recipe.seed).sample(parsed, min(len(parsed), _PRIOR_TEXTS))
    contents = [Content(example.kept(word_filter)) for example in parsed]
    files |= fit_prior(contents, [Content.plain(example.text) for example in parsed])

    config = {
        "labels": corpus.labels,
        "symbols": recipe.symbols,
        "transformer": base.shape,
        "filter": asdict(recipe.filter),
        "enough_snr_db": enough_snr_db(decoder, symbols),
    }
    training = {**corpus.origin, "base": base.name, **asdict(recipe), "steps": fitted.steps}
    del training["filter"]
    credits = [*corpus.credits, f"Pretrained encoder: {base.name}"]
    return kb.publish(Manifest(name, "classify", config, training, scores, credits), files)


def _share(logits: Tensor, labels: Tensor) -> float:
    return round((logits.argmax(1) == labels).double().mean().item(), 4)


def _per_class(answers: Tensor, labels: Tensor, names: Sequence[str]) -> dict[str, dict[str, float]]:
    table = {}
    for number, name in enumerate(names):
        answered, actual = int((answers == number).sum()), int((labels == number).sum())
        right = int(((answers == number) & (labels == number)).sum())
        table[name] = {
            "precision": round(right / max(answered, 1), 4),
            "recall": round(right / max(actual, 1), 4),
            "f1": round(2 * right / max(answered + actual, 1), 4),
            "texts": actual,
        }
    return table
