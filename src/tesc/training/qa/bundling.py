"""Trained networks to a published bundle: quantize, calibrate, score, and add coded mode's prior."""

import json
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np
import torch

from tesc.training.qa.corpus import Parsed
from tesc.training.qa.prepare import Prepared
from tesc.training.source_prior import fit_prior
from tesc_shared.kb import Bundle, KnowledgeBase, Manifest
from tesc_shared.messages import ChannelSettings
from tesc_shared.networks.quantize import pack, unpack
from tesc_shared.phy.channel import noise_power, propagate
from tesc_shared.phy.combining import Observation
from tesc_shared.phy.seeds import derive
from tesc_shared.tasks.base import Content
from tesc_shared.tasks.qa.data import is_right
from tesc_shared.tasks.qa.decoder import QaDecoder, Tuning, confidence_features
from tesc_shared.tasks.qa.encoder import QaEncoder
from tesc_shared.tasks.qa.filter import QaFilter
from tesc_shared.tasks.qa.network import DecoderNet, EncoderNet
from tesc_shared.tasks.qa.task import DECODER, ENCODER, FILTER, VOCABULARY

_CLEAN = ChannelSettings("awgn", 100)
_CALIBRATION_CHANNELS = [ChannelSettings(kind, db) for kind in ("awgn", "rayleigh") for db in range(-10, 21, 3)]
_PRIOR_MESSAGES = 6000


class _Asked(NamedTuple):
    """What the filter kept for each question that it did not decline, and the count of all questions."""

    contents: list[Content]
    texts: list[Content]
    answers: list[str]
    total: int


def publish(
    kb: KnowledgeBase,
    manifest: Manifest,
    prepared: Prepared,
    networks: tuple[EncoderNet, DecoderNet],
    splits: Mapping[str, Sequence[Parsed]],
) -> Bundle:
    """`manifest` gives name, training record and credits. `splits` has train, validation and perhaps test."""
    vocabulary, relevance = prepared.vocabulary, prepared.relevance
    filter_ = QaFilter(vocabulary, relevance)
    files = {
        VOCABULARY: json.dumps(asdict(vocabulary), indent=1).encode(),
        FILTER: relevance.to_bytes(),
        ENCODER: pack(networks[0].state_dict()),
        DECODER: pack(networks[1].state_dict()),
    }
    small = deepcopy(networks)
    for network, file in zip(small, (ENCODER, DECODER), strict=True):
        network.load_state_dict(unpack(files[file]))
    links = {
        name: (QaEncoder(encoder, vocabulary), QaDecoder(decoder, vocabulary, Tuning()))
        for name, (encoder, decoder) in (("accuracy_32bit", networks), ("accuracy_8bit", small))
    }
    held_out = {name: _ask(filter_, parsed) for name, parsed in splits.items() if name != "train"}
    scores: dict[str, Any] = {
        name: {
            split: round(float(_trial(*link, asked, _CLEAN)[0].sum()) / asked.total, 4)
            for split, asked in held_out.items()
        }
        for name, link in links.items()
    }
    tuning = Tuning(_calibrate(*links["accuracy_8bit"], held_out["validation"]))
    order = np.random.default_rng(0).permutation(len(splits["train"]))[:_PRIOR_MESSAGES]
    sample = _ask(filter_, [splits["train"][position] for position in order])
    files |= fit_prior(sample.contents, sample.texts)
    config = {"shape": networks[0].shape._asdict(), "tuning": tuning._asdict()}
    return kb.publish(Manifest(manifest.task, "qa", config, manifest.training, scores, manifest.credits), files)


def _ask(filter_: QaFilter, questions: Sequence[Parsed]) -> _Asked:
    asked = _Asked([], [], [], len(questions))
    for (example, _, _), selection in zip(questions, filter_.select([q.passage for q in questions]), strict=True):
        if not selection.note:
            asked.contents.append(Content(selection.kept, example.question))
            asked.texts.append(Content.plain(example.text, example.question))
            asked.answers.append(example.answer)
    return asked


def _trial(encoder: QaEncoder, decoder: QaDecoder, asked: _Asked, channel: ChannelSettings) -> torch.Tensor:
    """(3, answers given): whether each is right, its confidence, and the mean SNR it was decoded at."""
    if not asked.contents:
        return torch.zeros(3, 0)
    rate = encoder.rate(channel)
    words = encoder.encode(asked.contents, rate)
    received, gains = propagate([word.symbols for word in words], channel, derive(rate, np.arange(len(words))))
    heard = [
        Observation(y / h, np.abs(h) ** 2 / noise_power(channel.snr_db), word.code_size)
        for y, h, word in zip(received, gains, words, strict=True)
    ]
    rows = [
        (is_right(answer.text, expected), answer.confidence, float(observation.snr[0]) * observation.code_size[1])
        for answer, expected, observation in zip(decoder.decode(heard), asked.answers, heard, strict=True)
        if answer.text is not None
    ]
    return torch.tensor(rows, dtype=torch.float64).view(-1, 3).T


def _calibrate(encoder: QaEncoder, decoder: QaDecoder, asked: _Asked) -> list[float]:
    """Logistic regression from the network's own confidence and the SNR, drawn gently towards no change."""
    right, chance, snr = torch.cat([_trial(encoder, decoder, asked, channel) for channel in _CALIBRATION_CHANNELS], 1)
    features = confidence_features(chance, snr)
    start = torch.tensor(Tuning().calibration, dtype=torch.float64)
    weights = start.clone().requires_grad_()
    optimiser = torch.optim.LBFGS([weights], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        misfit = torch.nn.functional.binary_cross_entropy_with_logits(
            features @ weights, right.double(), reduction="sum"
        )
        total = misfit + (weights - start).square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    return [round(weight, 4) for weight in weights.tolist()]
