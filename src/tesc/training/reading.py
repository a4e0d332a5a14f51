"""Train the `reading` task on SQuAD: the filter's ranker and price, the source prior, and the confidence."""

import math
import random
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from scipy import optimize, special

from tesc.training.source_prior import fit_prior
from tesc_shared.errors import BadInput
from tesc_shared.kb import Manifest
from tesc_shared.phy import ragged
from tesc_shared.tasks.base import Content, Passage
from tesc_shared.tasks.reading import data
from tesc_shared.tasks.reading.features import FEATURES, Candidates
from tesc_shared.tasks.reading.filter import ReadingFilter, first_step
from tesc_shared.tasks.reading.ranker import Array, Ranker
from tesc_shared.tasks.reading.reader import PassageReader
from tesc_shared.tasks.reading.terms import terms
from tesc_shared.triplets import Triplet, words
from tesc_transmitter.stage import TripletSource

CREDITS = [
    "SQuAD v1.1 (Rajpurkar, Zhang, Lopyrev and Liang 2016), made from Wikipedia articles. CC BY-SA 4.0, "
    "https://creativecommons.org/licenses/by-sa/4.0/. This bundle's word statistics are derived from it "
    "and carry the same licence."
]
_MIN_QUESTIONS = 20
_UNITS = 16
_DECAY = 4.0
_COMMON_STEMS = 4000
_MAX_TRIGRAMS = 250_000
_PRICE_QUESTIONS = 1500
_UNCALIBRATED = (0.0, 1.0, 0.0)


def train(
    name: str,
    examples: Sequence[data.Example],
    extractor: TripletSource,
    *,
    share: float,
    calibration_questions: int,
    seed: int = 0,
    progress: Callable[[str], None] = lambda _: None,
) -> tuple[Manifest, dict[str, bytes]]:
    """A bundle tuned on all of `examples`, whose filter keeps `share` of the passages' words on average."""
    if len(examples) < _MIN_QUESTIONS:
        raise BadInput(f"Training needs {_MIN_QUESTIONS} questions or more, and has {len(examples)}. Add some.")
    texts = list(dict.fromkeys(example.text for example in examples))
    progress(f"Parsing {len(texts):,} passages")
    triplets = dict(zip(texts, extractor.extract(texts), strict=True))
    examples = [example for example in examples if triplets[example.text]]
    passages = [Passage(triplets[e.text], e.question, len(words(e.text))) for e in examples]
    progress(f"Fitting the filter on {len(examples):,} questions")
    ranker = fit_ranker(examples, triplets, seed)
    price = _price(ranker, passages[:: len(passages) // _PRICE_QUESTIONS + 1], share)
    contents = kept(ReadingFilter(ranker, price), passages)
    progress("Fitting the source prior")
    files = ranker.files() | fit_prior(contents, [Content.plain(e.text, e.question) for e in examples], _MAX_TRIGRAMS)
    sent = [(content, example) for content, example in zip(contents, examples, strict=True) if content.triplets]
    sample = random.Random(seed).sample(sent, min(calibration_questions, len(sent)))
    progress(f"Calibrating the confidence on {len(sample):,} answers")
    reader = PassageReader(_UNCALIBRATED)
    config = {"price": price, "calibration": _calibration(reader, sample) if sample else list(_UNCALIBRATED)}
    training = {
        "articles": sorted({example.article for example in examples}),
        "questions": len(examples),
        "share": share,
        "seed": seed,
        "calibrated_with": reader.model_name if sample else None,
    }
    answer_kept = sum(any(holds_answer(t, e) for t in content.triplets) for content, e in sent) / len(examples)
    return Manifest(name, "reading", config, training, {"tuning_answer_kept": round(answer_kept, 4)}, CREDITS), files


def kept(filter_: ReadingFilter, passages: Sequence[Passage]) -> list[Content]:
    """What the filter would send of each passage."""
    return [
        Content(tuple(decision.triplet for decision in selection.decisions if decision.kept), passage.question)
        for passage, selection in zip(passages, filter_.select(passages), strict=True)
    ]


def holds_answer(triplet: Triplet, example: data.Example) -> bool:
    """Whether the triplet has nearly all the answer's words, taken from the place where the answer was marked."""
    end = example.start + len(example.answers[0])
    if not any(start < end and example.start < stop for start, stop in triplet.spans):
        return False
    wanted = set(terms(example.answers[0]))
    return len(wanted.intersection(terms(triplet.text))) >= 0.75 * len(wanted)


def fit_ranker(examples: Sequence[data.Example], triplets: dict[str, list[Triplet]], seed: int) -> Ranker:
    """Maximise the chance given to the triplets that hold each answer."""
    rarity = _rarity(list(triplets))
    prepared = {}
    for text, found in triplets.items():
        dropped = first_step(found)
        rest = [triplet for position, triplet in enumerate(found) if position not in dropped]
        prepared[text] = rest, Candidates(rest, rarity)
    rows, marks = [], []
    for example in examples:
        rest, candidates = prepared[example.text]
        if any(holds := [holds_answer(triplet, example) for triplet in rest]):
            rows.append(candidates.describe(example.question)[0])
            marks += holds
    if not rows:
        raise BadInput("No answer was found at its answer_start. Check that those count characters of the context.")
    features, right = np.concatenate(rows), np.array(marks)
    owner = ragged.locate([len(row) for row in rows])[0]

    def unpacked(weights: Array) -> Ranker:
        layers = weights.astype(np.float32).reshape(-1, _UNITS)
        return Ranker(rarity, layers[:-1], layers[-1])

    def loss(weights: Array) -> tuple[float, Array]:
        ranker = unpacked(weights)
        units = ranker.units(features)
        odds = np.exp((units @ ranker.output).astype(np.float64))
        every, good = np.bincount(owner, odds), np.bincount(owner, odds * right)
        slope = (odds / every[owner] - odds * right / good[owner]).astype(np.float32)
        inner = slope[:, None] * ranker.output * (1 - units * units)
        gradient = np.vstack([features.T @ inner, inner.sum(axis=0), slope @ units]).ravel()
        return np.log(every / good).sum() + _DECAY / 2 * weights @ weights, gradient + _DECAY * weights

    start = np.random.default_rng(seed).normal(0, 0.1, (FEATURES + 2) * _UNITS)
    return unpacked(optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 200}).x)


def _rarity(texts: list[str]) -> dict[str, float]:
    """Inverse document frequency, scaled so that a stem seen once or never weighs 1."""
    counts = Counter(stem for text in texts for stem in dict.fromkeys(terms(text)))
    scale = math.log(len(texts) + 1)
    return {stem: round(1 - math.log(n) / scale, 2) for stem, n in counts.most_common(_COMMON_STEMS) if n > 1}


def _price(ranker: Ranker, passages: Sequence[Passage], share: float) -> float:
    """The lowest price at which the filter keeps at most `share` of the words."""
    allowed = share * sum(passage.words for passage in passages)
    low, high = 1e-5, 0.3
    for _ in range(9):
        price = math.sqrt(low * high)
        used = sum(len(words(t.text)) for c in kept(ReadingFilter(ranker, price), passages) for t in c.triplets)
        low, high = (price, high) if used > allowed else (low, price)
    return round(high, 6)


def _calibration(reader: PassageReader, sample: list[tuple[Content, data.Example]]) -> list[float]:
    """Logistic regression from the reader's evidence to exact match, drawn towards the model's own odds."""
    answers, evidence = zip(*reader.evidence([content for content, _ in sample]), strict=True)
    signs = np.array([2 * data.score(a, e.answers)[0] - 1 for a, (_, e) in zip(answers, sample, strict=True)])
    margins = signs[:, None] * np.array(evidence)
    fitted = optimize.minimize(
        lambda w: -special.log_expit(margins @ w).sum() + 0.1 * np.square(w - _UNCALIBRATED).sum(), _UNCALIBRATED
    )
    return fitted.x.round(4).tolist()
