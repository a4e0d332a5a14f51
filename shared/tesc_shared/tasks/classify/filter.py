"""The two-step filter for classification.

Its prior knowledge is one weight per word piece: how far the task's output moves when the piece is left
out. Weights have no sign, so the filter cannot tell which label a word speaks for.
"""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from tesc_shared.filtering import redundant
from tesc_shared.tasks.base import Passage, Selection
from tesc_shared.tasks.classify.vocabulary import Vocabulary, tidy_words
from tesc_shared.triplets import Decision, Triplet, words

PIVOTS = frozenset({"but", "yet", "however"})

_CONCESSIONS = frozenset({"although", "though", "while", "even"})
_STRESS = 1.5
_SHORT_TEXT_WORDS = 15  # a shorter text gets the allowance of one this long: it has little to spare


@dataclass(frozen=True)
class FilterSettings:
    """`budget` is the default share of words. A triplet must add `min_gain` to be kept, unless the budget
    is 1 or more. Triplets compete by the weight they add per word, counting `overhead_words` more for each.
    """

    budget: float = 0.85
    min_gain: float = 0.0
    overhead_words: float = 1.1


class WordFilter:
    """Keeps the triplets that add the most weight in words not yet kept, until the budget is spent."""

    def __init__(self, vocabulary: Vocabulary, piece_weights: Sequence[float], settings: FilterSettings) -> None:
        self.settings = settings
        # The root, since strong words are of little use without the plain ones around them.
        self._weight = lru_cache(2**14)(lambda word: sum(piece_weights[i] for i in vocabulary.word_ids(word)) ** 0.5)

    def select(self, passages: Sequence[Passage]) -> list[Selection]:
        return [Selection(self._decide(passage)) for passage in passages]

    def _decide(self, passage: Passage) -> list[Decision]:
        triplets = passage.triplets
        budget = self.settings.budget if passage.budget is None else passage.budget
        min_gain = self.settings.min_gain if budget < 1 else 0.0
        room = budget * max(passage.words, _SHORT_TEXT_WORDS)
        decisions = redundant(triplets)
        own = {p: words(" ".join(tidy_words(t.text))) for p, t in enumerate(triplets) if p not in decisions}
        unsent = self._weigh(triplets, own)

        def offer(position: int) -> tuple[float, int, dict[str, float]]:
            weights = unsent[triplets[position].sentence]
            new = {word: weights[word] for word in own[position] if word in weights}
            return -sum(new.values()) / (len(own[position]) + self.settings.overhead_words), position, new

        queue = sorted(offer(position)[:2] for position in own)
        first = True
        while queue:  # gains only fall as words are kept, so a rank needs refreshing only at the queue's head
            old_rank, position = heapq.heappop(queue)
            rank, _, new = offer(position)
            if rank > old_rank:
                heapq.heappush(queue, (rank, position))
                continue
            triplet, gain, size = triplets[position], sum(new.values()), len(own[position])
            kept = first or (gain >= min_gain and size <= room)
            if kept:
                reason = _why_kept(new)
                for word in new:
                    del unsent[triplet.sentence][word]
                room -= size
                first = False
            elif not new:
                reason = "its words are already in kept triplets"
            else:
                reason = "adds little for this task" if gain < min_gain else "over the budget; others weigh more"
            decisions[position] = Decision(triplet, kept, reason, gain)
        return [decisions[position] for position in range(len(triplets))]

    def _weigh(self, triplets: Sequence[Triplet], own: dict[int, list[str]]) -> dict[int, dict[str, float]]:
        """For each sentence, the weights of its words. `own` has the words of the triplets, by position."""
        weights, clauses = defaultdict[int, dict[str, float]](dict), defaultdict[int, list[list[str]]](list)
        for position, its_words in own.items():
            triplet = triplets[position]
            weights[triplet.sentence].update(zip(its_words, map(self._weight, its_words), strict=True))
            if triplet.source == "clause" and its_words:
                clauses[triplet.sentence].append(its_words)
        peaks = {sentence: max(found.values(), default=0.0) for sentence, found in weights.items()}
        highest = max(peaks.values(), default=0.0)
        for sentence, peak in peaks.items():
            if peak < highest:  # plain words count for less where no strong one needs them
                weights[sentence] = {word: weight * peak / highest for word, weight in weights[sentence].items()}
        for sentence, its_clauses in clauses.items():
            if stressed := _stressed(its_clauses):
                for word in weights[sentence]:
                    weights[sentence][word] *= _STRESS if word in stressed else 1 / _STRESS
        return weights


def _stressed(clauses: list[list[str]]) -> set[str]:
    """If a sentence sets one thing against another, the words of the side that its writer wants remembered."""
    in_order = [word for clause in clauses for word in clause]
    if pivots := [place for place, word in enumerate(in_order) if word in PIVOTS]:
        return set(in_order[pivots[-1] :])
    return set(in_order[len(clauses[0]) :]) if clauses[0][0] in _CONCESSIONS else set()


def _why_kept(weights: dict[str, float]) -> str:
    """Name the weightiest new word, and the next if it comes close."""
    top = sorted(weights, key=weights.__getitem__, reverse=True)[:2]
    if len(top) == 2 and 1.5 * weights[top[1]] > weights[top[0]]:
        return f"“{top[0]}” and “{top[1]}” bear on the task"
    return f"“{top[0]}” bears on the task" if top else "within the budget"
