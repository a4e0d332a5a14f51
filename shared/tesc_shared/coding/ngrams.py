"""Trigram models with interpolated Kneser-Ney smoothing.

Both ends must get the same probabilities to the last bit, on any machine. So the models of this package use
only +, -, * and /, and sums in a fixed order: no exp, log or matrix product.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tesc_shared.coding.jit import compiled
from tesc_shared.coding.range_coder import Weights

Integers = NDArray[np.int64]

_TRIGRAM_DISCOUNTS = np.array([0.0, 0.9, 1.3, 1.5])  # for counts of 1, 2, and more
_BIGRAM_DISCOUNTS = np.array([0.0, 0.75, 1.15, 1.45])
_UNSEEN_COUNT = 0.3
_ANY = 0xFFFF  # stands for the first token in a bigram's context


class Trigrams:
    """One model for each table of (4, trigrams): three tokens and a count, sorted. `size` tokens can be predicted."""

    def __init__(self, tables: Sequence[NDArray[np.uint16]], size: int) -> None:
        levels, unigrams = [], []
        for model, table in enumerate(tables):
            first, second, third, counts = table.astype(np.int64)
            pairs, forerunners = np.unique(second << 16 | third, return_counts=True)
            for context, token, count, discounts in (
                (first << 16 | second, third, counts, _TRIGRAM_DISCOUNTS),
                (_ANY << 16 | pairs >> 16, pairs & 0xFFFF, forerunners, _BIGRAM_DISCOUNTS),
            ):
                levels.append((model << 32 | context, token, count, discounts[np.minimum(count, 3)]))
            seen = np.bincount(pairs & 0xFFFF, minlength=size)
            unigrams.append((seen + _UNSEEN_COUNT) / (len(pairs) + size * _UNSEEN_COUNT))
        contexts, tokens, counts, discount = map(np.concatenate, zip(*levels, strict=True))
        contexts, starts, owner = np.unique(contexts, return_index=True, return_inverse=True)
        totals = np.bincount(owner, counts)
        self._arrays = (
            contexts,
            np.append(starts, len(tokens)),
            tokens.astype(np.uint16),
            ((counts - discount) / totals[owner]).astype(np.float32),
            (np.bincount(owner, discount) / totals).astype(np.float32),
            np.array(unigrams, np.float32),
        )

    def predict(self, first: int, second: int, out: Weights) -> None:
        """Write the probabilities of the token that follows these two into `out`, (models, size)."""
        _predict(*self._arrays, first, second, out)


@compiled
def _predict(
    contexts: Integers,
    starts: Integers,
    tokens: NDArray[np.uint16],
    shares: Weights,
    rests: Weights,
    unigrams: Weights,
    first: int,
    second: int,
    out: Weights,
) -> None:
    """Context i gives `shares` to `tokens`, from `starts[i]` on, and leaves `rests[i]` to the shorter context."""
    for model in range(len(unigrams)):
        row, base, rest = out[model], unigrams[model], np.float32(1)
        row.fill(0)
        for leader in (first, _ANY):
            context = model << 32 | leader << 16 | second
            place = np.searchsorted(contexts, context)
            if place < len(contexts) and contexts[place] == context:
                for entry in range(starts[place], starts[place + 1]):
                    row[tokens[entry]] += rest * shares[entry]
                rest *= rests[place]
        for token in range(len(row)):
            row[token] += rest * base[token]
