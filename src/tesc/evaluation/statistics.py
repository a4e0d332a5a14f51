"""Intervals, calibration and the guess that the header alone allows."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtrit

_BINS = 10
_FOLDS = 5


def half_width(values: ArrayLike) -> float | None:
    """Half the 95% Student's t interval for the mean of independent values; None for a single one."""
    values = np.asarray(values, float)
    if len(values) < 2:
        return None
    return float(stdtrit(len(values) - 1, 0.975) * values.std(ddof=1) / len(values) ** 0.5)


def calibration_error(confidence: NDArray[np.float64], right: NDArray[np.bool_]) -> float | None:
    """Expected calibration error over ten bins of equal width."""
    if not len(right):
        return None
    bins = np.clip((confidence * _BINS).astype(int), 0, _BINS - 1)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(right))


def auroc(confidence: NDArray[np.float64], right: NDArray[np.bool_]) -> float | None:
    """The chance that a right answer is more confident than a wrong one; ties count half."""
    if right.all() or not right.any():
        return None
    wrong = np.sort(confidence[~right])
    below = sum(np.searchsorted(wrong, confidence[right], side).sum() for side in ("left", "right"))
    return float(below / 2 / len(wrong) / right.sum())


def header_guess(headers: Sequence[Hashable], labels: Sequence[str]) -> float:
    """The accuracy of giving the commonest label for each header, or overall if that is better.

    Each fifth of the rows is guessed from the other four, so that a header seen only once tells nothing.
    """
    overall, majority = Counter(labels).most_common(1)[0]
    tallies: dict[Hashable, list[Counter[str]]] = defaultdict(lambda: [Counter() for _ in range(_FOLDS)])
    folds = np.random.default_rng(0).permutation(len(labels)) % _FOLDS
    for header, label, fold in zip(headers, labels, folds.tolist(), strict=True):
        tallies[header][fold][label] += 1
    right = 0
    for parts in tallies.values():
        total = sum(parts, Counter())
        for part in filter(None, parts):
            others = total - part
            right += part[others.most_common(1)[0][0] if others else overall]
    return max(right, majority) / len(labels)
