"""Predict a message's next token, from the prior's trigrams and from what the message has already said."""

from collections import defaultdict, deque
from enum import IntEnum

import numpy as np

from tesc_shared.coding.jit import compiled
from tesc_shared.coding.ngrams import Integers, Trigrams
from tesc_shared.coding.range_coder import Weights


class Kind(IntEnum):
    """What a phrase is."""

    TEXT = 0
    TRIPLET = 1
    QUESTION = 2


EXPERTS = 6
SITUATIONS = (len(Kind), 4, 4, 3)  # kind; depth of the match in the message; run of repeats; place in the phrase
_RECENT = 6  # successors remembered for each context


def opening(kind: Kind, end: int) -> tuple[int, int]:
    """The context of a phrase's first token. `end` is the token that closes phrases."""
    return (end + 1, end + 1) if kind == Kind.QUESTION else (end, end)


class Predictor:
    """The state of one message. `models` are the trigrams of running text and of triplets.

    Six experts have a say: the two trigram models; this kind's model, held to tokens that the message has
    used; those tokens' frequencies; and what followed the last token, and the last two, earlier in the message.
    """

    def __init__(self, models: Trigrams, end: int) -> None:
        self._models, self._end = models, end
        self._trigrams = np.empty((2, end + 1), np.float32)
        self._mixed = np.empty(end + 1, np.float32)
        self._counts = np.zeros(end + 1, np.float32)
        self._seen = np.empty(end + 1, np.int64)
        self._distinct = 0
        self._successors: defaultdict[tuple[int, ...], deque[int]] = defaultdict(lambda: deque(maxlen=_RECENT))
        self.begin(Kind.TEXT)

    def begin(self, kind: Kind) -> None:
        """Start a phrase."""
        self._kind, self._context = int(kind), opening(kind, self._end)
        self._own_model = int(kind == Kind.TRIPLET)
        self._repeats = self._place = 0

    @property
    def situation(self) -> tuple[int, int, int, int]:
        """An index into SITUATIONS. Which experts have anything to go on depends on it alone."""
        depth = self._distinct and 1 + (self._context[1:] in self._successors) + (self._context in self._successors)
        return self._kind, depth, min(self._repeats, 3), min(self._place, 2)

    def predict(self, trust: Weights) -> Weights:
        """(tokens,): the experts' probabilities, weighted by `trust`. The next call overwrites the array."""
        self._models.predict(*self._context, self._trigrams)
        _mix(self._trigrams, self._own_model, self._seen, self._distinct, self._counts, trust, self._mixed)
        for expert, context in ((4, self._context[1:]), (5, self._context)):
            if self._distinct and (successors := self._successors.get(context)):
                share = trust[expert] / len(successors)
                for token in successors:
                    self._mixed[token] += share
        return self._mixed

    def update(self, token: int) -> None:
        """Take note of the token that came."""
        after_one = self._successors[self._context[1:]]
        self._repeats = self._repeats + 1 if token in after_one else 0
        after_one.append(token)
        self._successors[self._context].append(token)
        if token != self._end:
            if not self._counts[token]:
                self._seen[self._distinct] = token
                self._distinct += 1
            self._counts[token] += 1
        self._context = self._context[1], token
        self._place += 1


@compiled
def _mix(
    trigrams: Weights, own: int, seen: Integers, distinct: int, counts: Weights, trust: Weights, out: Weights
) -> None:
    """The first four experts."""
    text, triplet, in_text, in_triplet = trigrams[0], trigrams[1], trust[0], trust[1]
    for token in range(len(out)):
        out[token] = in_text * text[token] + in_triplet * triplet[token]
    familiar = total = 0.0
    for token in seen[:distinct]:
        familiar += trigrams[own, token]
        total += counts[token]
    if distinct:
        per_chance, per_count = trust[2] / familiar, trust[3] / total
        for token in seen[:distinct]:
            out[token] += per_chance * trigrams[own, token] + per_count * counts[token]
