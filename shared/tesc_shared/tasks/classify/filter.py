"""The two-step filter for classification.

Its prior knowledge is one weight per word piece: how far the task's output moves when the piece is left
out. Weights have no sign, so the filter cannot tell which label a word speaks for.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from tesc_shared.filtering import redundant
from tesc_shared.tasks.base import Passage, Selection
from tesc_shared.tasks.classify.vocabulary import Vocabulary, tidy_words
from tesc_shared.triplets import Decision, words

# These change what other words mean. After a pivot comes what the writer wants remembered.
PIVOTS = frozenset({"but", "yet", "however"})
CUES = PIVOTS | {"not", "no", "never", "nor", "neither", "without", "hardly", "barely", "although", "though", "despite"}

_PIVOT_FACTOR = 1.5
_SHORT_TEXT_WORDS = 12  # a shorter text gets the allowance of one this long: it has little to spare


@dataclass(frozen=True)
class FilterSettings:
    """`budget` is the default share of words. Triplets compete by the weight they add per word, counting
    `overhead_words` more for each. Unless the budget is 1 or more, a triplet must add `min_gain`, and a
    sentence without a cue is done once its kept triplets weigh `enough`.
    """

    budget: float = 0.85
    min_gain: float = 0.0
    overhead_words: float = 1.0
    enough: float | None = None


@dataclass
class _Sentence:
    """Its clauses' words in order, and the weight of each of its words that no kept triplet holds yet."""

    words: list[str] = field(default_factory=list)
    unsent: dict[str, float] = field(default_factory=dict)
    wanted: float = math.inf


class WordFilter:
    """Keeps the triplets that add the most weight in words not yet kept, until the budget is spent."""

    def __init__(self, vocabulary: Vocabulary, piece_weights: Sequence[float], settings: FilterSettings) -> None:
        self.settings = settings
        # The root, since strong words are of little use without the plain ones around them.
        self._weight = lru_cache(2**14)(lambda word: sum(piece_weights[i] for i in vocabulary.word_ids(word)) ** 0.5)

    def select(self, passages: Sequence[Passage]) -> list[Selection]:
        return [Selection(self._decide(passage)) for passage in passages]

    def _decide(self, passage: Passage) -> list[Decision]:
        triplets, settings = passage.triplets, self.settings
        budget = settings.budget if passage.budget is None else passage.budget
        min_gain, enough = (settings.min_gain, settings.enough) if budget < 1 else (0.0, None)
        room = budget * max(passage.words, _SHORT_TEXT_WORDS)
        decisions = redundant(triplets)
        own = {p: words(" ".join(tidy_words(t.text))) for p, t in enumerate(triplets) if p not in decisions}
        sentences = defaultdict[int, _Sentence](_Sentence)
        for position, its_words in own.items():
            sentence = sentences[triplets[position].sentence]
            sentence.unsent.update(zip(its_words, map(self._weight, its_words), strict=True))
            sentence.words += its_words if triplets[position].source == "clause" else ()
        for sentence in sentences.values():
            _heed_cues(sentence, enough)

        def offer(position: int) -> tuple[float, int, dict[str, float]]:
            unsent = sentences[triplets[position].sentence].unsent
            new = {word: unsent[word] for word in own[position] if word in unsent}
            return -sum(new.values()) / (len(own[position]) + settings.overhead_words), position, new

        queue = sorted(offer(position)[:2] for position in own)
        first = True
        while queue:  # gains only fall as words are kept, so a rank needs refreshing only at the queue's head
            old_rank, position = heapq.heappop(queue)
            rank, _, new = offer(position)
            if rank > old_rank:
                heapq.heappush(queue, (rank, position))
                continue
            sentence, gain, size = sentences[triplets[position].sentence], sum(new.values()), len(own[position])
            kept = first or (gain >= min_gain and size <= room and sentence.wanted > 0)
            if kept:
                reason = _why_kept(new)
                for word in new:
                    del sentence.unsent[word]
                sentence.wanted -= gain
                room -= size
                first = False
            elif not new:
                reason = "its words are already in kept triplets"
            elif sentence.wanted <= 0:
                reason = "the kept triplets say enough"
            else:
                reason = "adds little for this task" if gain < min_gain else "over the budget; others weigh more"
            decisions[position] = Decision(triplets[position], kept, reason, gain)
        return [decisions[position] for position in range(len(triplets))]


def _heed_cues(sentence: _Sentence, enough: float | None) -> None:
    if not any(word in CUES or word.endswith("n't") for word in sentence.unsent):
        sentence.wanted = enough or math.inf
    elif pivots := [place for place, word in enumerate(sentence.words) if word in PIVOTS]:
        stressed = set(sentence.words[pivots[-1] :])
        for word in sentence.unsent:
            sentence.unsent[word] *= _PIVOT_FACTOR if word in stressed else 1 / _PIVOT_FACTOR


def _why_kept(weights: dict[str, float]) -> str:
    """Name the weightiest new word, and the next if it comes close."""
    top = sorted(weights, key=weights.__getitem__, reverse=True)[:2]
    if len(top) == 2 and 2 * weights[top[1]] > weights[top[0]]:
        return f"“{top[0]}” and “{top[1]}” bear on the task"
    return f"“{top[0]}” bears on the task" if top else "within the budget"
