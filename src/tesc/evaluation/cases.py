"""Labelled messages, and how a run deals them out to its seeds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tesc.evaluation.scheme import Message
from tesc_shared.batching import positions_by_key


class Case(NamedTuple):
    """Any one of `answers` is right. `group` names the part of the set it is from, such as a bAbI task."""

    message: Message
    answers: tuple[str, ...]
    group: str = ""


def spread(cases: Sequence[Case]) -> list[int]:
    """A fixed shuffle of the row numbers in which every stretch holds each group in its due share."""
    generator = np.random.default_rng(0)
    place = np.empty(len(cases))
    for rows in positions_by_key([case.group for case in cases]).values():
        place[rows] = (generator.permutation(len(rows)) + 0.5) / len(rows)
    return np.argsort(place, kind="stable").tolist()


def sample(cases: Sequence[Case], size: int | None) -> list[Case]:
    """The first `size` of that shuffle, in the set's own order; with None, all."""
    return [cases[row] for row in sorted(spread(cases)[:size])]


def deal(cases: Sequence[Case], seeds: int, rows: int | None) -> list[list[int]]:
    """The rows that each seed sends: all, or the next `rows` of the shuffle, so that together they cover the most."""
    if rows is None or rows >= len(cases):
        return [list(range(len(cases)))] * seeds
    return np.sort(np.resize(spread(cases), (seeds, rows))).tolist()
