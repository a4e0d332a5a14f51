"""A trigram model with interpolated Kneser-Ney smoothing.

Both ends must get the same probabilities to the last bit, on any machine. So the models of this package use
only +, -, * and / element by element, and sums in a fixed order: no exp, log or matrix product.
"""

import numpy as np
from numpy.typing import NDArray

from tesc_shared.coding.range_coder import Weights

_TRIGRAM_DISCOUNTS = np.array([0.0, 0.9, 1.3, 1.5])  # for counts of 1, 2, and more
_BIGRAM_DISCOUNTS = np.array([0.0, 0.75, 1.15, 1.45])
_UNSEEN_COUNT = 0.3


class Trigrams:
    """`table` is (4, trigrams): three tokens and a count, sorted. Tokens that can be predicted are below `size`."""

    def __init__(self, table: NDArray[np.uint16], size: int) -> None:
        first, second, third, counts = table.astype(np.int64)
        pairs, continuations = np.unique(second << 16 | third, return_counts=True)
        self._trigrams = _Level(first << 16 | second, third, counts, _TRIGRAM_DISCOUNTS)
        self._bigrams = _Level(pairs >> 16, pairs & 0xFFFF, continuations, _BIGRAM_DISCOUNTS)
        unigrams = np.bincount(pairs & 0xFFFF, minlength=size) + _UNSEEN_COUNT
        self._unigrams = (unigrams / (len(pairs) + size * _UNSEEN_COUNT)).astype(np.float32)

    def predict(self, first: int, second: int, out: Weights) -> None:
        """Write the probabilities of the token that follows these two into `out`, (size,)."""
        tokens3, shares3, rest3 = self._trigrams.after(first << 16 | second)
        tokens2, shares2, rest2 = self._bigrams.after(second)
        np.multiply(self._unigrams, rest2 * rest3, out=out)
        out[tokens2] += shares2 * rest3
        if len(tokens3):
            out[tokens3] += shares3


class _Level:
    """The discounted successors of each context."""

    def __init__(
        self,
        contexts: NDArray[np.int64],
        tokens: NDArray[np.int64],
        counts: NDArray[np.int64],
        discounts: NDArray[np.float64],
    ) -> None:
        self._contexts, starts, owner = np.unique(contexts, return_index=True, return_inverse=True)
        self._starts = np.append(starts, len(contexts))
        discount = discounts[np.minimum(counts, 3)]
        totals = np.bincount(owner, counts)
        self._tokens = tokens
        self._shares = ((counts - discount) / totals[owner]).astype(np.float32)
        self._rests = (np.bincount(owner, discount) / totals).astype(np.float32)

    def after(self, context: int) -> tuple[NDArray[np.int64], Weights, float]:
        """The tokens seen after `context`, their probabilities, and the probability left for a shorter context."""
        place = int(self._contexts.searchsorted(context))
        if place == len(self._contexts) or self._contexts[place] != context:
            return self._tokens[:0], self._shares[:0], 1.0
        start, end = self._starts[place : place + 2].tolist()
        return self._tokens[start:end], self._shares[start:end], float(self._rests[place])
