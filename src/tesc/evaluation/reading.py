"""The `reading` task beside the full passage and plain sentence picking, on articles it was not tuned on."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tesc.evaluation.statistics import auroc, calibration_error, half_width
from tesc.evaluation.sweep import rounded
from tesc.link import Link
from tesc_shared.batching import unwrap
from tesc_shared.errors import BadInput
from tesc_shared.messages import ChannelSettings, Request, Result
from tesc_shared.phy.seeds import row_seeds
from tesc_shared.tasks.base import Content
from tesc_shared.tasks.reading import data
from tesc_shared.tasks.reading.terms import terms
from tesc_transmitter.exchange import Exchange
from tesc_transmitter.extraction.tokens import split_sentences

Scores = NDArray[np.float64]  # (questions, 2): exact match and F1

_AWGN = ChannelSettings("awgn", 5.0)


def evaluate(link: Link, path: Path, limit: int | None = 300, seeds: int = 10, name: str = "reading") -> dict[str, Any]:
    """Scores and symbols at AWGN 5 dB, on a fixed sample of `limit` held-out questions (None: all).

    TESC crosses the channel once for each seed. Its two rivals are scored as if they always arrived, and
    charged the symbols that the same source and channel codes need for their text and the question.
    """
    task = link.task(name)
    pool = data.held_out(data.load(path), task.bundle.manifest)
    if not pool:
        raise BadInput(f"The task '{name}' was tuned on every article in {path}. Give other articles.")
    examples = random.Random(0).sample(pool, len(pool))[:limit]
    outgoing = link.transmitter.prepare([Request(name, e.text, e.question, channel=_AWGN) for e in examples])
    rows = np.arange(len(examples))
    runs = [unwrap(link.complete(Exchange(outgoing, seeds=row_seeds(seed, rows)))) for seed in range(seeds)]
    scores = {"tesc": np.mean([_scores(examples, [result.answer for result in run]) for run in runs], axis=0)}
    symbols = {"tesc": [result.symbols for result in runs[0]]}
    for rival, texts in (("sentence", map(best_sentence, examples)), ("full_passage", (e.text for e in examples))):
        contents = [Content.plain(text, example.question) for text, example in zip(texts, examples, strict=True)]
        scores[rival] = _scores(examples, [answer.text for answer in task.reader.read(contents)])
        symbols[rival] = task.codec.symbols(contents, task.codec.rate(_AWGN))
    table = {key: _row(scores[key], symbols[key], scores["full_passage"], symbols["full_passage"]) for key in scores}
    table["tesc"] |= _reliability(examples * seeds, [result for run in runs for result in run])
    return {"questions": len(examples), "articles": len({e.article for e in examples}), "seeds": seeds, **table}


def best_sentence(example: data.Example) -> str:
    """The sentence with most of the question's words, matched by stem as the filter matches them."""
    asked = set(terms(example.question))
    starts = [0, *[tokens[0].start for tokens in split_sentences(example.text)][1:]]
    sentences = [example.text[start:end].strip() for start, end in zip(starts, [*starts[1:], None], strict=True)]
    return max(sentences, key=lambda sentence: len(asked.intersection(terms(sentence))))


def _scores(examples: Sequence[data.Example], answers: Sequence[str | None]) -> Scores:
    return np.array([data.score(answer, example.answers) for example, answer in zip(examples, answers, strict=True)])


def _row(scores: Scores, symbols: list[int], full: Scores, full_symbols: list[int]) -> dict[str, Any]:
    """The `_ci` values are half of a 95% interval over the questions."""
    exact, f1 = scores.mean(axis=0)
    full_f1 = full[:, 1].mean() or 1.0
    row = {
        "exact_match": exact,
        "f1": f1,
        "f1_ci": half_width(scores[:, 1]),
        "f1_share": f1 / full_f1,
        "f1_share_ci": half_width((scores[:, 1] - f1 / full_f1 * full[:, 1]) / full_f1),
        "symbols": sum(symbols) / len(symbols),
        "symbols_share": sum(symbols) / sum(full_symbols),
    }
    return {key: rounded(value) for key, value in row.items()}


def _reliability(examples: Sequence[data.Example], results: Sequence[Result]) -> dict[str, Any]:
    answered = np.array([result.answer is not None for result in results])
    confidence = np.array([result.confidence for result in results])[answered]
    right = _scores(examples, [result.answer for result in results])[answered, 0] > 0
    sent = [result for result in results if result.symbols]
    row = {
        "frames_exact": sum(result.received is not None for result in sent) / (len(sent) or 1),
        "declined": 1 - len(sent) / len(results),
        "ece": calibration_error(confidence, right),
        "auroc": auroc(confidence, right),
    }
    return {key: rounded(value) for key, value in row.items()}
