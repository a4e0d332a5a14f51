"""What the sentiment filter cuts and what that costs (the paper's Table IV), and whether its ranking is faithful."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tesc.reproduce.study import Study
from tesc_shared.errors import TescError
from tesc_shared.tasks.base import Content
from tesc_shared.triplets import Decision, words

_BATCH = 512
_LIKE_LENGTH_WORDS = 2


def cuts(study: Study) -> dict[str, Any]:
    """Counts are pooled over the test set, from the triplets left once duplicates are gone. There is no channel."""
    cases, decisions = study.cases("sentiment"), _decisions(study)
    distinct = [[d for d in message if not d.redundant] for message in decisions]
    kept = [[d for d in message if d.kept] for message in decisions]
    kept_count, kept_words = sum(map(len, kept)), sum(_length(d) for message in kept for d in message)
    labels = np.array([case.answers[0] for case in cases], object)
    return {
        "triplets": sum(map(len, distinct)) / len(cases),
        "kept": kept_count / len(cases),
        "triplets_dropped": 1 - kept_count / sum(map(len, distinct)),
        "words_dropped": 1 - kept_words / sum(len(words(case.message.text)) for case in cases),
        "words_a_triplet": kept_words / kept_count,
        "accuracy_unfiltered": np.mean(_answers(study, distinct) == labels),
        "accuracy": np.mean(_answers(study, kept) == labels),
    }


def faithfulness(study: Study) -> dict[str, Any]:
    """How often the answer changes without the top-ranked kept triplet, and without the one nearest to it in length."""
    messages: list[list[Decision]] = []
    removed: dict[str, list[Decision]] = {"top": [], "other": []}
    for decisions in _decisions(study):
        kept = [decision for decision in decisions if decision.kept]
        if len(kept) > 1:
            top = max(kept, key=lambda decision: decision.score)
            apart, _, other = min((abs(_length(d) - _length(top)), at, d) for at, d in enumerate(kept) if d is not top)
            if apart <= _LIKE_LENGTH_WORDS:
                messages.append(kept)
                removed["top"].append(top)
                removed["other"].append(other)
    before = _answers(study, messages)
    figures: dict[str, Any] = {"messages": len(messages)}
    for name, gone in removed.items():
        after = _answers(study, [[d for d in kept if d is not one] for kept, one in zip(messages, gone, strict=True)])
        figures[name] = {"changed": np.mean(before != after), "words": np.mean(list(map(_length, gone)))}
    return figures


def _decisions(study: Study) -> list[list[Decision]]:
    selected = study.setup("sentiment").select([case.message for case in study.cases("sentiment")])
    return [[] if isinstance(one, TescError) else one.selection.decisions for one in selected]


def _length(decision: Decision) -> int:
    return len(words(decision.triplet.text))


def _answers(study: Study, messages: Sequence[Sequence[Decision]]) -> np.ndarray:
    reader = study.setup("sentiment").task.reader
    contents = [Content(tuple(decision.triplet for decision in decisions)) for decisions in messages]
    batches = (contents[start : start + _BATCH] for start in range(0, len(contents), _BATCH))
    return np.array([answer.text for batch in batches for answer in reader.read(batch)], object)
