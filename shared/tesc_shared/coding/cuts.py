"""Where a triplet's fields meet.

A triplet is coded as one running phrase, so that no separator spoils the word model. Its two cuts are then
chosen among the gaps between words, each weighted by the words around it. That costs a bit or two.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_FAR = 8  # words; longer distances count as this


def table_size(end: int) -> int:
    """How many weights each cut has, when `end` is the token that closes phrases."""
    return 3 * (end + 1) + (_FAR + 1) ** 2


def gaps(pieces: Sequence[bytes]) -> list[int]:
    """The positions at which a field can begin: before a space, or at the end."""
    return [position for position, piece in enumerate(pieces) if piece.startswith(b" ")] + [len(pieces)]


def features(tokens: Sequence[int], candidates: Sequence[int], end: int) -> NDArray[np.intp]:
    """(candidates, 4) places in the table: the token before, the two after, and the words on each side."""
    padded = [end, *tokens, end, end]
    size, last = end + 1, len(candidates) - 1
    return np.array(
        [
            (
                padded[gap] if before else end,
                size + padded[gap + 1],
                2 * size + padded[gap + 2],
                3 * size + min(before, _FAR) * (_FAR + 1) + min(last - before, _FAR),
            )
            for before, gap in enumerate(candidates)
        ]
    )
