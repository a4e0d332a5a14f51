"""Frames of different lengths laid end to end in one array, so that nothing is ever padded."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray


def locate(lengths: Sequence[int]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """For each element of the joined array: which frame it is in, and its position there."""
    sizes = np.asarray(lengths, np.intp)
    frame = np.repeat(np.arange(len(sizes)), sizes)
    return frame, np.arange(len(frame)) - (np.cumsum(sizes) - sizes)[frame]


def split(joined: NDArray[Any], lengths: Sequence[int]) -> list[NDArray[Any]]:
    """The frames again, as views."""
    return [joined[start:end] for start, end in pairwise(accumulate(lengths, initial=0))]
