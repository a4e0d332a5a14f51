"""The question-aware filter: drop duplicates, keep the triplets the question leads to, or decline."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from tesc_shared.filtering import redundant
from tesc_shared.tasks.base import Passage, Selection
from tesc_shared.tasks.qa import objections
from tesc_shared.tasks.qa.facts import Fact, Grammar
from tesc_shared.tasks.qa.relevance import Relevance
from tesc_shared.tasks.qa.story import Story, read_story
from tesc_shared.tasks.qa.vocabulary import Vocabulary, fits
from tesc_shared.triplets import Decision, Triplet

TRY_READING = "For other questions, and for ordinary prose, use the task 'reading'."


class Finding(NamedTuple):
    """`picked` are positions in the story's facts, in the order found. With a `note`, they do not suffice."""

    story: Story
    picked: list[int]
    note: str | None

    @property
    def triplets(self) -> set[int]:
        """The positions of the triplets to keep."""
        return {origin for position in self.picked for origin in self.story.origins[position]}

    @property
    def facts(self) -> list[Fact]:
        """All that those triplets say."""
        kept = self.triplets
        return [fact for fact, origin in zip(self.story.facts, self.story.origins, strict=True) if origin[0] in kept]


class QaFilter:
    """It keeps what the question needs, so it takes no notice of a passage's `budget`."""

    def __init__(self, vocabulary: Vocabulary, relevance: Relevance) -> None:
        self.vocabulary, self.relevance = vocabulary, relevance
        self.grammar = Grammar(vocabulary.verbs)

    def select(self, passages: Sequence[Passage]) -> list[Selection]:
        return [self._select(passage.triplets, passage.question or "") for passage in passages]

    def find(self, triplets: Sequence[Triplet], question: str, skip: Container[int] = ()) -> Finding:
        """The second step alone."""
        story = read_story(triplets, question, self.grammar, skip)
        asked = story.question
        usable = self.vocabulary.evidence.get(asked.pattern, [])
        picked, complete = self.relevance.follow(story.facts, asked, usable)
        finding = Finding(story, picked, None)
        gathering = asked.pattern in self.relevance.gathering
        if not usable:
            cause: str | None = objections.UNKNOWN_QUESTION
        elif objections.is_unmentioned(story):
            cause = objections.UNMENTIONED
        elif picked and not fits(asked, self.vocabulary.usable(asked, finding.facts)):
            cause = objections.TOO_MUCH
        elif not (complete and picked and objections.could_answer(story, picked, self.vocabulary)):
            cause = objections.INCOMPLETE
        else:
            cause = objections.unreadable(story, picked, 0 if gathering else min(picked), self.vocabulary)
        return finding._replace(note=f"{cause} {TRY_READING}") if cause else finding

    def _select(self, triplets: Sequence[Triplet], question: str) -> Selection:
        decisions = redundant(triplets, ordered=True)
        finding = self.find(triplets, question, decisions)
        (asked, facts, origins), picked, note = finding
        known = dict.fromkeys(asked.keys, "the question")
        for step, position in enumerate(() if note else picked, 1):
            fact, (own, *context) = facts[position], origins[position]
            name, source = next((n, known[key]) for key, n in zip(fact.keys, fact.names, strict=True) if key in known)
            for other in context:
                decisions[other] = Decision(triplets[other], True, f"shows that step {step} is about a place", 1.0)
            decisions[own] = Decision(triplets[own], True, f"step {step}: shares '{name}' with {source}", 1.0)
            known = dict.fromkeys(fact.keys, f"step {step}") | known
        for fact, (own, *_) in zip(facts, origins, strict=True):
            if own not in decisions:
                decisions[own] = Decision(triplets[own], False, self._why_not(fact, finding, known))
        piece = "a piece of its sentence's clause triplet"
        return Selection(
            [decisions.get(p) or Decision(t, False, piece, redundant=True) for p, t in enumerate(triplets)], note
        )

    def _why_not(self, fact: Fact, finding: Finding, known: Container[str]) -> str:
        if fact.pattern not in self.vocabulary.patterns:
            return "not a kind of fact that this task can read"
        if finding.note:
            return "the question was declined"
        if fact.pattern not in self.vocabulary.evidence[finding.story.question.pattern]:
            return "this kind of fact does not bear on this kind of question"
        shared = next((name for key, name in zip(fact.keys, fact.names, strict=True) if key in known), None)
        if shared:
            return f"mentions '{shared}', but is superseded or leads elsewhere"
        return "shares no name with the question or a kept triplet"
