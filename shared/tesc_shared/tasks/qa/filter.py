"""The question-aware filter: drop duplicates, keep the triplets the question leads to, or decline."""

import re
from collections.abc import Container, Sequence
from typing import NamedTuple

from tesc_shared.filtering import redundant
from tesc_shared.tasks.base import Passage, Selection
from tesc_shared.tasks.qa.facts import Fact, Grammar
from tesc_shared.tasks.qa.relevance import MAX_FACTS, Relevance
from tesc_shared.tasks.qa.story import Story, read_story
from tesc_shared.tasks.qa.vocabulary import MAX_OTHER_NAMES, Vocabulary, fits
from tesc_shared.triplets import Decision, Triplet

TRY_READING = "For other questions, and for ordinary prose, use the task 'reading'."

_UNKNOWN_QUESTION = "The qa task was not trained on this kind of question."
_UNMENTIONED = "The story never mentions what the question asks about."
_INCOMPLETE = "The story lacks the facts that this question needs, or puts them in a way the qa task cannot read."
_UNREADABLE = "A sentence that may change the answer is worded in a way the qa task cannot read."
_TOO_MUCH = f"The answer rests on more than {MAX_FACTS} facts or {MAX_OTHER_NAMES} names, which is the qa task's limit."

# A sentence outside the grammar may still move someone or something, unless it is denied, planned or just talk.
_EVENTFUL = re.compile(r"\b(go|enter|exit|leave|get|receive|drop|give|carry|bring|to|in|up|down|out|away)\b")
_UNEVENTFUL = re.compile(r"\b(not|will|attend|want|need|plan|hop|lik|lov)\b")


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
        if asked.pattern not in self.vocabulary.evidence:
            return Finding(story, [], f"{_UNKNOWN_QUESTION} {TRY_READING}")
        picked, complete = self.relevance.follow(story.facts, asked, self.vocabulary.evidence[asked.pattern])
        finding = Finding(story, picked, None)
        objection = self._objection(finding, complete)
        return finding._replace(note=f"{objection} {TRY_READING}") if objection else finding

    def _objection(self, finding: Finding, complete: bool) -> str | None:
        (asked, facts, _), picked, _ = finding
        names = {key for position in picked for key in facts[position].keys}
        if asked.keys and asked.keys[0] not in names:
            subject = f" {asked.keys[0]} "
            return _INCOMPLETE if any(subject in f" {key} " for f in facts for key in f.keys) else _UNMENTIONED
        if picked and not fits(asked, self.vocabulary.usable(asked, finding.facts)):
            return _TOO_MUCH
        premises = self.vocabulary.premises.get(asked.pattern)
        if not complete or (premises and names.isdisjoint(premises)):
            return _INCOMPLETE
        actors = {*asked.keys[:1], *(facts[position].keys[0] for position in picked)}
        for fact in facts[0 if asked.pattern in self.relevance.gathering else min(picked) :]:
            if fact.pattern in self.vocabulary.patterns or _UNEVENTFUL.search(fact.pattern):
                continue
            if not actors.isdisjoint(fact.keys) and _EVENTFUL.search(fact.pattern):
                return _UNREADABLE
        return None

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
