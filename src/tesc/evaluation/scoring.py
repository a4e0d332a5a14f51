"""Marking answers."""

from collections.abc import Callable
from functools import lru_cache

from tesc_shared.tasks.base import Task
from tesc_shared.tasks.qa.data import is_right
from tesc_shared.tasks.reading.data import score

Scorer = Callable[[str | None, tuple[str, ...]], tuple[float, float]]

_overlap = lru_cache(maxsize=2**14)(score)


def scorer(task: Task) -> tuple[Scorer, bool]:
    """A function from an answer and the right ones to (exact match, F1), and whether the task has partial credit."""
    return (_overlap, True) if task.bundle.manifest.kind == "reading" else (_whole, False)


@lru_cache(maxsize=2**14)
def _whole(answer: str | None, expected: tuple[str, ...]) -> tuple[float, float]:
    right = float(any(is_right(answer, one) for one in expected))
    return right, right
