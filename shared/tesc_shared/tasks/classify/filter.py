"""The two-step filter for classification.

Its prior knowledge is one weight per word piece: how far the task's output moves when the piece is left
out. Weights have no sign, so the filter cannot tell which label a word speaks for.
"""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from tesc_shared.filtering import redundant
from tesc_shared.tasks.base import Passage, Selection
from tesc_shared.tasks.classify.vocabulary import Vocabulary, tidy_words
from tesc_shared.triplets import Decision, words

_SHORT_TEXT_WORDS = 12  # a shorter text gets the allowance of one this long: it has little to spare


@dataclass(frozen=True)
class FilterSettings:
    """`budget` is the default share of words. A triplet must add `min_gain` to be kept, unless the budget
    is 1 or more. Triplets compete by the weight they add per word, counting `overhead_words` more for each.
    """

    budget: float = 0.85
    min_gain: float = 0.0
    overhead_words: float = 2.0


class WordFilter:
    """Keeps the triplets that add the most weight in words not yet kept, until the budget is spent."""

    def __init__(self, vocabulary: Vocabulary, piece_weights: Sequence[float], settings: FilterSettings) -> None:
        self.settings = settings
        self._weight = lru_cache(2**14)(lambda word: sum(piece_weights[i] for i in vocabulary.word_ids(word)))

    def select(self, passages: Sequence[Passage]) -> list[Selection]:
        return [Selection(self._decide(passage)) for passage in passages]

    def _decide(self, passage: Passage) -> list[Decision]:
        triplets = passage.triplets
        budget = self.settings.budget if passage.budget is None else passage.budget
        min_gain = self.settings.min_gain if budget < 1 else 0.0
        room = budget * max(passage.words, _SHORT_TEXT_WORDS)
        decisions = redundant(triplets)
        sent: dict[int, set[str]] = {triplet.sentence: set() for triplet in triplets}

        def rank(gain: float, size: int) -> float:
            return -gain / (size + self.settings.overhead_words)

        queue = []
        for position, triplet in enumerate(triplets):
            if position not in decisions:
                own = words(" ".join(tidy_words(triplet.text)))
                weights = {word: self._weight(word) for word in own}
                queue.append((rank(sum(weights.values()), len(own)), position, len(own), weights))
        heapq.heapify(queue)

        first = True
        while queue:  # gains only fall as words are kept, so a rank needs refreshing only at the queue's head
            old_rank, position, size, weights = heapq.heappop(queue)
            triplet = triplets[position]
            new = {word: weight for word, weight in weights.items() if word not in sent[triplet.sentence]}
            gain = sum(new.values())
            if rank(gain, size) > old_rank:
                heapq.heappush(queue, (rank(gain, size), position, size, weights))
                continue
            kept = first or (gain >= min_gain and size <= room)
            if kept:
                reason = _why_kept(new)
                sent[triplet.sentence].update(new)
                room -= size
                first = False
            elif not new:
                reason = "its words are already in kept triplets"
            else:
                reason = "adds little for this task" if gain < min_gain else "over the budget; others weigh more"
            decisions[position] = Decision(triplet, kept, reason, gain)
        return [decisions[position] for position in range(len(triplets))]


def _why_kept(weights: dict[str, float]) -> str:
    """Name the weightiest new word, and the next if it comes close."""
    top = sorted(weights, key=weights.__getitem__, reverse=True)[:2]
    if len(top) == 2 and 3 * weights[top[1]] > weights[top[0]]:
        return f"“{top[0]}” and “{top[1]}” bear on the task"
    return f"“{top[0]}” bears on the task" if top else "within the budget"
