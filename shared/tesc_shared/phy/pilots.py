"""Pilots: known symbols at the start of each fade, from which the receiver estimates the gain."""

import numpy as np
from numpy.typing import NDArray

from tesc_shared.frames import Symbols


def sequence(count: int) -> Symbols:
    """A Zadoff-Chu sequence of root 1: unit magnitude, and a sharp correlation peak."""
    n = np.arange(count)
    return np.exp(-1j * np.pi * n * (n + count % 2) / count).astype(np.complex64)


def positions(length: int, count: int, period: int) -> NDArray[np.bool_]:
    """Which symbols of a frame are pilots: the first `count` of each `period` (0: of the whole frame)."""
    return np.arange(length) % (period or length) < count


def insert(data: Symbols, count: int, period: int) -> Symbols:
    """The frame that carries `data` with this pilot layout."""
    if not count:
        return data
    groups = -(-len(data) // (period - count)) if period else 1
    frame = np.empty(len(data) + groups * count, np.complex64)
    is_pilot = positions(len(frame), count, period)
    frame[is_pilot] = np.tile(sequence(count), groups)
    frame[~is_pilot] = data
    return frame


def estimate(frame: Symbols, count: int, period: int) -> tuple[Symbols, Symbols]:
    """The data symbols of a received frame, and the least-squares estimate of each one's gain."""
    is_pilot = positions(len(frame), count, period)
    heard = frame[is_pilot]
    per_group = heard[: len(heard) // count * count].reshape(-1, count) @ sequence(count).conj() / count
    return frame[~is_pilot], per_group[np.flatnonzero(~is_pilot) // (period or len(frame))]
