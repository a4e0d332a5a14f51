"""Fit the prior that coded mode compresses with. Every trainer adds its files to the bundle."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import optimize

from tesc_shared.coding import capitals, cuts, predictor
from tesc_shared.coding.ngrams import Trigrams
from tesc_shared.coding.phrases import Phrase, phrases
from tesc_shared.coding.predictor import Kind
from tesc_shared.coding.prior import ASKS, CASED, MORE, MORE_ROWS, PLAIN, Prior
from tesc_shared.coding.range_coder import Weights
from tesc_shared.coding.subwords import Subwords
from tesc_shared.phy import ragged
from tesc_shared.tasks.base import Content

Message = list[Phrase]

_TOKENS = 4096
_MAX_CHARACTERS = 2_000_000  # of each kind of message; more is thinned out evenly
_STOCK_TOKENS = 12  # a longer phrase that recurs is one passage asked about again, and counts once
_MAX_CUT_TRIPLETS = 20_000
_HELD_OUT_TOKENS = 15_000
_DEFAULT_MIXTURE = np.array([0.35, 0.35, 0.03, 0.04, 0.08, 0.15])


def fit_prior(contents: Sequence[Content], texts: Sequence[Content], max_trigrams: int = 160_000) -> dict[str, bytes]:
    """The files of a prior that suits both `contents`, which the filter kept, and `texts`, from `Content.plain`.

    Give both in the same order: the last tenth of each shows how far the rest can be trusted on new text.
    Each of the two models keeps its `max_trigrams` most frequent trigrams, at some 2.5 bytes each.
    """
    contents, texts = _thinned(contents), _thinned(texts)
    subwords = Subwords.fit(
        (t for group in (contents, texts) for t in {t for c in group for t in _texts(c)}), _TOKENS - 1
    )
    end = subwords.end
    kept, full = ([phrases(content, subwords) for content in group] for group in (contents, texts))
    early_kept, early_full = (group[: len(group) * 9 // 10] for group in (kept, full))
    late_kept, late_full = kept[len(early_kept) :], full[len(early_full) :]
    early_models = Trigrams(_trigrams(early_kept, early_full, end, max_trigrams), end + 1)
    text_trigrams, triplet_trigrams = _trigrams(kept, full, end, max_trigrams)
    return Prior(
        np.frombuffer(subwords.definition.encode(), np.uint8),
        text_trigrams,
        triplet_trigrams,
        _mixture([*_sample(late_kept), *_sample(late_full)], early_models, end),
        _flags(kept),
        _habits(kept + full, end),
        _cases(late_kept + late_full, _habits(early_kept + early_full, end).tolist()),
        _cuts([phrase for message in kept for phrase in message if phrase.kind == Kind.TRIPLET], end),
    ).files()


def _texts(content: Content) -> list[str]:
    return [triplet.text for triplet in content.triplets] + [content.question or ""]


def _thinned(contents: Sequence[Content]) -> list[Content]:
    characters = sum(map(len, {text for content in contents for text in _texts(content)}))
    count = min(len(contents), len(contents) * _MAX_CHARACTERS // (characters + 1) + 1)
    return [contents[i * len(contents) // count] for i in range(count)]


def _sample(messages: list[Message]) -> list[Message]:
    return messages[:: sum(len(phrase.tokens) for message in messages for phrase in message) // _HELD_OUT_TOKENS + 1]


def _trigrams(kept: list[Message], full: list[Message], end: int, limit: int) -> list[NDArray[np.uint16]]:
    """The tables of running text (with the questions) and of triplets."""
    tables = []
    for group in ([p for m in full for p in m], [p for m in kept for p in m if p.kind != Kind.QUESTION]):
        rows = [(*predictor.opening(phrase.kind, end), *phrase.tokens, end) for phrase in group]
        rows = [row for row in rows if len(row) <= _STOCK_TOKENS] + list(
            {row for row in rows if len(row) > _STOCK_TOKENS}
        )
        keys = [a << 32 | b << 16 | c for row in rows for a, b, c in zip(row, row[1:], row[2:], strict=False)]
        unique, counts = np.unique(np.array(keys, np.int64), return_counts=True)
        best = np.sort(np.lexsort((unique & 0xFFFF, -counts))[:limit])
        unique, counts = unique[best], np.minimum(counts[best], 0xFFFF)
        tables.append(np.stack([unique >> 32, unique >> 16 & 0xFFFF, unique & 0xFFFF, counts]).astype(np.uint16))
    return tables


def _mixture(messages: list[Message], models: Trigrams, end: int) -> Weights:
    """The experts' weights in each situation, by expectation-maximisation on messages that the models lack."""
    places, rows, alone = [], [], list(np.eye(predictor.EXPERTS, dtype=np.float32))
    for message in messages:
        state = predictor.Predictor(models, end)
        for phrase in message:
            state.begin(phrase.kind)
            for token in [*phrase.tokens[:_HELD_OUT_TOKENS], end]:
                places.append(state.situation)
                rows.append([float(state.predict(trust)[token]) for trust in alone])
                state.update(token)
    where = tuple(np.array(places, np.intp).reshape(-1, len(predictor.SITUATIONS)).T)
    likelihoods = np.array(rows).reshape(-1, predictor.EXPERTS)
    weights = np.tile(_DEFAULT_MIXTURE, (*predictor.SITUATIONS, 1))
    for _ in range(30):
        shares = likelihoods * weights[where]
        weights[:] = 4 * _DEFAULT_MIXTURE
        np.add.at(weights, where, shares / shares.sum(axis=1, keepdims=True))
        weights /= weights.sum(axis=-1, keepdims=True)
    # Users repeat themselves in ways that training did not, so no expert is ever shut out.
    return (0.99 * weights + 0.01 * _DEFAULT_MIXTURE).astype(np.float32)


def _flags(kept: list[Message]) -> Weights:
    counts = np.ones((MORE + MORE_ROWS, 2))
    for message in kept:
        triplets = sum(phrase.kind != Kind.QUESTION for phrase in message)
        counts[ASKS, int(triplets < len(message))] += 1
        counts[CASED, int(any(phrase.cased for phrase in message))] += 1
        for so_far in range(triplets + 1):
            counts[MORE + min(so_far, MORE_ROWS - 1), int(so_far < triplets)] += 1
    counts[PLAIN] = 1  # even odds, which is fair to both
    counts[CASED] += 0.1 * counts[CASED].sum()  # data sets are often in lower case, and users' text is not
    return counts.astype(np.float32)


def _habits(messages: list[Message], end: int) -> NDArray[np.uint8]:
    """How often each token had a capital, away from the start of a sentence."""
    counts = np.zeros((end, 2))
    for message in filter(_is_cased, messages):
        for _, tokens, pieces, _ in message:
            for position, piece in enumerate(pieces):
                if position and not pieces[position - 1].endswith(b"."):
                    counts[tokens[position], int(piece != piece.lower())] += 1
    share = (counts[:, 1] + 0.2) / (counts.sum(axis=1) + 0.6)
    habit = 1 + np.searchsorted([0.003, 0.03, 0.15, 0.5, 0.85, 0.97], share)
    return np.where(counts.any(axis=1), habit, 0).astype(np.uint8)


def _cases(messages: list[Message], habits: list[int]) -> Weights:
    counts = np.zeros((*capitals.SITUATIONS, 4)) + 2 * capitals.DEFAULTS[:, None, None]
    for message in filter(_is_cased, messages):
        earlier: dict[int, int] = {}
        for _, tokens, pieces, _ in message:
            for position, situation in capitals.situations(tokens, pieces, habits, earlier):
                counts[situation][capitals.case_of(pieces[position])] += 1
    return counts.astype(np.float32)


def _is_cased(message: Message) -> bool:
    return any(phrase.cased for phrase in message)


def _cuts(triplets: list[Phrase], end: int) -> NDArray[np.float16]:
    tables = []
    for which in range(2):
        options, chosen = [], []
        for _, tokens, pieces, places in triplets[:: len(triplets) // _MAX_CUT_TRIPLETS + 1]:
            gaps = [gap for gap in cuts.gaps(pieces) if gap >= which * places[0]]
            options.append(cuts.features(tokens, gaps, end))
            chosen.append(gaps.index(places[which]))
        tables.append(_fit_softmax(options, chosen, cuts.table_size(end)))
    return np.exp(np.clip(tables, -8, 8)).astype(np.float16)


def _fit_softmax(options: list[NDArray[np.intp]], chosen: list[int], size: int) -> NDArray[np.float64]:
    """(size,) log factors under which each chosen row of `options` is likeliest among its fellows."""
    if not options:
        return np.zeros(size)
    features = np.concatenate(options)
    owner, place = ragged.locate([len(rows) for rows in options])
    wanted = place == np.array(chosen)[owner]

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds = np.exp(weights[features].sum(axis=1).clip(-50, 50))
        chance = odds / np.bincount(owner, odds)[owner]
        slope = np.bincount(features.ravel(), (chance - wanted).repeat(features.shape[1]), size)
        return -np.log(chance[wanted]).sum() + 0.25 * weights @ weights, slope + 0.5 * weights

    return optimize.minimize(loss, np.zeros(size), jac=True, method="L-BFGS-B", options={"maxiter": 50}).x
