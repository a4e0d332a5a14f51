"""The two filter steps: drop triplets that repeat others, then those unlikely to hold the question's answer."""

from collections import Counter
from collections.abc import Sequence

from tesc_shared.filtering import redundant
from tesc_shared.tasks.base import Passage, Selection
from tesc_shared.tasks.reading.features import Candidates
from tesc_shared.tasks.reading.ranker import Ranker
from tesc_shared.tasks.reading.terms import term, terms, tokens
from tesc_shared.triplets import Decision, Triplet, words

_OVERHEAD_WORDS = 3  # what a triplet costs beside its words
_MIN_NEW = 0.02  # of its characters; any more could be the answer
_ADDS_LITTLE = "adds too little to the kept triplets"
_UNRELATED = "The question shares no word with the passage, so nothing was sent. Ask in the passage's own words."
_TOO_TIGHT = "No triplet fits the budget, so nothing was sent. Raise the budget, or leave it out."


def first_step(triplets: Sequence[Triplet]) -> dict[int, Decision]:
    """The decisions to drop duplicates, subsumed triplets and the pieces of clauses, by position."""
    clauses = [position for position, triplet in enumerate(triplets) if triplet.source == "clause"]
    whole = {triplets[position].sentence for position in clauses}
    dropped = {
        position: Decision(triplet, False, "subsumed by its sentence's clause triplets", redundant=True)
        for position, triplet in enumerate(triplets)
        if triplet.source != "clause" and triplet.sentence in whole
    }
    rest = [position for position in range(len(triplets)) if position not in dropped]
    return dropped | {rest[i]: decision for i, decision in redundant([triplets[p] for p in rest]).items()}


class ReadingFilter:
    """Without a budget, keeps the likeliest triplet and each other whose chance per word reaches `price`.

    With one, keeps triplets in the same order for as long as they fit.
    """

    def __init__(self, ranker: Ranker, price: float) -> None:
        self._ranker, self._price = ranker, price

    def select(self, passages: Sequence[Passage]) -> list[Selection]:
        prepared = {}  # many questions, one passage
        selections = []
        for passage in passages:
            if (key := tuple(passage.triplets)) not in prepared:
                dropped = first_step(key)
                rest = [triplet for position, triplet in enumerate(key) if position not in dropped]
                prepared[key] = dropped, rest, Candidates(rest, self._ranker.rarity)
            dropped, rest, candidates = prepared[key]
            decisions, note = self._second_step(passage, rest, candidates)
            later = iter(decisions)
            selections.append(Selection([dropped.get(position) or next(later) for position in range(len(key))], note))
        return selections

    def _second_step(self, passage: Passage, triplets: list[Triplet], candidates: Candidates) -> Selection:
        question = passage.question or ""
        asked = {term(word): word for word in tokens(question) if term(word)}
        shared = [[asked[stem] for stem in dict.fromkeys(terms(t.text)) if stem in asked] for t in triplets]
        if not any(shared):
            return Selection([Decision(t, False, "shares no word with the question") for t in triplets], _UNRELATED)
        features, offered = candidates.describe(question)
        chances = self._ranker.chances(features).tolist()
        refusals = self._refusals(triplets, chances, None if passage.budget is None else passage.budget * passage.words)
        decisions = []
        for triplet, chance, refusal, matched, offer in zip(triplets, chances, refusals, shared, offered, strict=True):
            evidence = f"shares {', '.join(matched) or 'no word'} with the question"
            evidence += f" and offers {offer}" if offer else ""
            verdict = f"{refusal} ({chance:.0%})" if refusal else f"{chance:.0%} likely to hold the answer"
            decisions.append(Decision(triplet, not refusal, f"{verdict}: {evidence}", chance))
        return Selection(decisions, _TOO_TIGHT if all(refusals) else None)

    def _refusals(self, triplets: list[Triplet], chances: list[float], room: float | None) -> list[str | None]:
        """Why each triplet is left out; None for those to keep. `room` is in words."""
        sizes = [len(words(triplet.text)) for triplet in triplets]
        worth = [chance / (size + _OVERHEAD_WORDS) for chance, size in zip(chances, sizes, strict=True)]
        likeliest = chances.index(max(chances))
        refusals: list[str | None] = ["too unlikely to hold the answer"] * len(triplets)
        sent: Counter[int] = Counter()  # how many kept triplets hold each character of the text
        for position in sorted(range(len(triplets)), key=lambda p: (p != likeliest, -worth[p])):
            if room is None and position != likeliest and worth[position] < self._price:
                break
            new = _share_new(triplets[position], sent, 0)
            if new < _MIN_NEW or (room is None and position != likeliest and worth[position] * new < self._price):
                refusals[position] = _ADDS_LITTLE
            elif room is not None and sizes[position] > room:
                refusals[position] = "over the budget"
            else:
                refusals[position] = None
                sent.update(_characters(triplets[position]))
                room = None if room is None else room - sizes[position]
        for position, triplet in enumerate(triplets):  # a clause may lie within a longer one that was kept later
            if not refusals[position] and _share_new(triplet, sent, 1) < _MIN_NEW:
                refusals[position] = _ADDS_LITTLE
                sent.subtract(_characters(triplet))
        return refusals


def _characters(triplet: Triplet) -> list[int]:
    return [place for start, end in triplet.spans for place in range(start, end)]


def _share_new(triplet: Triplet, sent: Counter[int], own: int) -> float:
    """The share of the triplet's characters that no other holds. `own` is 1 if `sent` counts the triplet itself."""
    characters = _characters(triplet)
    return sum(sent[place] == own for place in characters) / len(characters) if characters else 1.0
