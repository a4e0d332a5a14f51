"""The qa task in detail: accuracy on each of bAbI's tasks, what the filter keeps, and names it never saw."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tesc.evaluation.qa_filter import filter_scores
from tesc.evaluation.qa_unseen import with_unseen_names
from tesc.evaluation.statistics import half_width
from tesc.link import Link
from tesc.training.qa.corpus import Parsed, parse
from tesc_shared.batching import positions_by_key, unwrap
from tesc_shared.messages import ChannelSettings, Request
from tesc_shared.phy.seeds import derive
from tesc_shared.tasks.qa.data import Example, is_right, load
from tesc_shared.tasks.qa.facts import name_key
from tesc_transmitter.exchange import Exchange
from tesc_transmitter.stage import Selected

CHANNELS = {
    "clean": ChannelSettings("awgn", 60.0),
    "awgn_5db": ChannelSettings("awgn", 5.0),
    "rayleigh_5db": ChannelSettings("rayleigh", 5.0),
}
_ANSWERS_NOT_IN_TEXT = 20  # the bAbI task that asks where a hungry person will go
_UNSEEN_SHARE = 5  # one question in this many gets new names, since each costs a parse and a polar decoding


def evaluate(link: Link, data: Path, limit: int | None = None, seeds: int = 10, split: str = "test") -> dict[str, Any]:
    """All of it, on the first `limit` questions (an equal share of each task) or on all.

    `by_task` has an entry for each of the bundles qa and qa-stm that the knowledge base holds.
    """
    examples = load(data, split)
    parsed = parse(_first(examples, limit), link.transmitter.extractor)
    names = [name for name in ("qa", "qa-stm") if name in link.tasks.kb.tasks()]
    return {
        "questions": len(parsed),
        "seeds": seeds,
        "by_task": {name: by_task(link, name, parsed, seeds) for name in names},
        "filter": filter_scores(link.task("qa"), parsed),
        "unseen": unseen_names(link, parsed, seeds),
    }


def by_task(link: Link, name: str, parsed: Sequence[Parsed], seeds: int) -> list[dict[str, Any]]:
    """A row for each bAbI task and a last one, "mean", each with the scores on every one of CHANNELS."""
    trials = _trials(link, name, parsed, seeds, is_right)
    groups: dict[Any, list[int]] = positions_by_key([example.task for example, _, _ in parsed])
    groups["mean"] = list(range(len(parsed)))
    return [
        {"task": task, **{channel: _summary(trial[:, rows]) for channel, trial in trials.items()}}
        for task, rows in groups.items()
    ]


def unseen_names(link: Link, parsed: Sequence[Parsed], seeds: int) -> dict[str, Any]:
    """The same questions with bAbI's names and with new ones, where "foxes" is as right as "fox"."""
    known = [question for question in parsed if question.example.task != _ANSWERS_NOT_IN_TEXT][::_UNSEEN_SHARE]
    unseen = parse([with_unseen_names(question.example) for question in known], link.transmitter.extractor)

    def same(answer: str | None, expected: str) -> bool:
        return is_right(answer and name_key(answer), name_key(expected))

    scores = {
        names: {channel: _summary(trial) for channel, trial in _trials(link, "qa", questions, seeds, same).items()}
        for names, questions in (("known", known), ("unseen", unseen))
    }
    extra = {
        channel: scores["unseen"][channel]["symbols"] - scores["known"][channel]["symbols"] for channel in CHANNELS
    }
    return {"questions": len(known), **scores, "extra_symbols": extra}


def _first(examples: list[Example], limit: int | None) -> list[Example]:
    groups = positions_by_key([example.task for example in examples]).values()
    each = None if limit is None else max(1, limit // len(groups))
    return [examples[row] for rows in groups for row in rows[:each]]


def _trials(
    link: Link, name: str, parsed: Sequence[Parsed], seeds: int, judge: Callable[[str | None, str], bool]
) -> dict[str, NDArray[np.float64]]:
    """For each channel, (seeds, questions, 2): whether the answer was right, and the symbols it took."""
    task = link.task(name)
    selections = task.filter.select([question.passage for question in parsed])
    ids = list(map(str, range(len(parsed))))
    trials = {}
    for label, channel in CHANNELS.items():
        requests = [Request(name, example.text, example.question, channel=channel) for example, _, _ in parsed]
        outgoing = link.transmitter.encode(
            [Selected(request, task, "neural", kept) for request, kept in zip(requests, selections, strict=True)]
        )
        runs = []
        for seed in range(1 if label == "clean" else seeds):
            row_seeds = (derive(seed, np.arange(len(parsed))) >> np.uint64(1)).tolist()
            results = unwrap(link.complete(Exchange(outgoing, ids, channel, row_seeds)))
            runs.append([(judge(r.answer, q.example.answer), r.symbols) for r, q in zip(results, parsed, strict=True)])
        trials[label] = np.array(runs, float)
    return trials


def _summary(trial: NDArray[np.float64]) -> dict[str, Any]:
    accuracy, symbols = trial.mean(1).T
    return {"accuracy": float(accuracy.mean()), "half_width": half_width(accuracy), "symbols": float(symbols.mean())}
