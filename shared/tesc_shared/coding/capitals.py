"""Letter case, coded after a phrase's tokens, so that "The" and "the" share one set of statistics."""

from collections.abc import Iterator, Sequence

import numpy as np

from tesc_shared.coding.range_coder import Coder, Weights

LOWER, TITLE, UPPER, MIXED = range(4)
HABITS = 8  # how often training had a token in capitals: 0 is unknown, then from never to always
_EVEN = np.ones(2, np.float32)

# Chances of each case by a token's place, for when training says nothing.
DEFAULTS = np.array(
    [
        [0.35, 0.60, 0.04, 0.01],  # opens a phrase or sentence
        [0.96, 0.02, 0.01, 0.01],  # inside a word
        [0.90, 0.08, 0.015, 0.005],  # after a word in lower case
        [0.60, 0.37, 0.02, 0.01],  # after a word with a capital
        [0.30, 0.05, 0.64, 0.01],  # after upper case
    ]
)
SITUATIONS = (len(DEFAULTS), HABITS, 3)  # place; habit; the token so far in the message: unseen, lower, not lower


def case_of(piece: bytes) -> int:
    """Which case a token is written in."""
    return (piece.lower(), piece.title(), piece.upper(), piece).index(piece)


def situations(
    tokens: Sequence[int], pieces: Sequence[bytes], habits: Sequence[int], earlier: dict[int, int]
) -> Iterator[tuple[int, tuple[int, int, int]]]:
    """The position and situation of each token with letters. `earlier` is the message's memory.

    A piece's case is read only after it has been yielded, so a decoder can fill it in as it goes.
    """
    after = 0
    for position, token in enumerate(tokens):
        piece = pieces[position]
        if piece.lower().islower():
            inside = after != 4 and position > 0 and not piece.startswith(b" ") and pieces[position - 1][-1:].isalpha()
            yield position, (1 if inside else after, habits[token], earlier.get(token, 0))
            case = case_of(pieces[position])
            earlier[token] = 1 if case == LOWER else 2
            after = 4 if case == UPPER else after if inside else 2 if case == LOWER else 3
        elif piece.endswith((b".", b"!", b"?", b"\n")):
            after = 0


def code_case(coder: Coder, weights: Weights, piece: bytes) -> bytes:
    """The piece in its case. A reader passes it in lower case."""
    case = coder.code(weights, case_of(piece))
    if case != MIXED:
        return (piece.lower(), piece.title(), piece.upper())[case]
    letters = (bytes([byte]) for byte in piece)
    return b"".join(x.upper() if x.isalpha() and coder.code(_EVEN, int(x.isupper())) else x for x in letters)
