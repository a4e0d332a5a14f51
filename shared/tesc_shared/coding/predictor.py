"""Predict a message's next token, from the prior's trigrams and from what the message has already said."""

from collections import defaultdict, deque
from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from tesc_shared.coding.ngrams import Trigrams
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
    """The state of one message. `models` are the trigrams of running text and of triplets."""

    def __init__(self, models: Sequence[Trigrams], end: int) -> None:
        self._models, self._end = models, end
        self._experts = np.zeros((EXPERTS, end + 1), np.float32)
        self._counts = np.zeros(end + 1, np.float32)
        self._seen = np.empty(0, np.intp)
        self._total = 0
        self._successors: defaultdict[tuple[int, ...], deque[int]] = defaultdict(lambda: deque(maxlen=_RECENT))
        self.begin(Kind.TEXT)

    def begin(self, kind: Kind) -> None:
        """Start a phrase."""
        self._kind, self._context = kind, opening(kind, self._end)
        self._repeats = self._place = 0

    def predict(self) -> tuple[tuple[int, ...], Weights]:
        """The situation, and each expert's probabilities (EXPERTS, tokens); zeros from one with nothing to go on.

        The experts are the two trigram models; this kind's model, held to tokens that the message has used;
        those tokens' frequencies; and what followed the last token, and the last two, earlier in the message.
        """
        experts, seen = self._experts, self._seen
        for row, model in enumerate(self._models):
            model.predict(*self._context, experts[row])
        experts[4:] = 0
        depth = 0
        if self._total:
            familiar = experts[int(self._kind == Kind.TRIPLET)][seen]
            experts[2][seen] = familiar / familiar.cumsum()[-1]
            np.divide(self._counts, self._total, out=experts[3])
            depth = 1
            for row, context in ((4, self._context[1:]), (5, self._context)):
                if successors := self._successors.get(context):
                    depth += 1
                    for token in successors:
                        experts[row, token] += np.float32(1 / len(successors))
        return (self._kind, depth, min(self._repeats, 3), min(self._place, 2)), experts

    def update(self, token: int) -> None:
        """Take note of the token that came."""
        after_one = self._successors[self._context[1:]]
        self._repeats = self._repeats + 1 if token in after_one else 0
        after_one.append(token)
        self._successors[self._context].append(token)
        if token != self._end:
            if not self._counts[token]:
                self._seen = np.append(self._seen, token)
            self._counts[token] += 1
            self._total += 1
        self._context = self._context[1], token
        self._place += 1
