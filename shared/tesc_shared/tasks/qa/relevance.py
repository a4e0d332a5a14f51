"""Which facts bear on a question: a log-linear model that picks one fact at a time until it prefers to stop.

Its features never hold a name. They say how a fact's names tie in with the question and with the facts
picked so far, and how recent it is among its like. Each pick costs time linear in the story's length.
"""

import gzip
import json
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from tesc_shared.tasks.qa.facts import Fact

MAX_FACTS = 16
STOP = -1
LONGEST_CHAIN = 3  # a question that needs more facts gathers them, in no fixed order

_MAX_RANK = 2


class Trail:
    """The facts picked so far for one question, and the choices for the next among `usable` patterns."""

    def __init__(self, facts: Sequence[Fact], question: Fact, usable: Container[str]) -> None:
        self.facts, self.question = facts, question
        self.picked: list[int] = []
        self._shapes: list[str] = []
        self._labels = {key: f"q{place}" for place, key in enumerate(question.keys)}
        # A fact that names no time is taken to be as late as any before it.
        latest = accumulate((fact.when for fact in facts), max)
        self._times = [(f.when or when, p) for p, (f, when) in enumerate(zip(facts, latest, strict=True))]
        self._mentions = defaultdict(list)
        self._ties = defaultdict(set)  # how each name stands to the question's names
        for position, fact in enumerate(facts):
            if fact.pattern not in usable:
                continue
            for key in dict.fromkeys(fact.keys):
                self._mentions[key].append(position)
            if not self._labels.keys().isdisjoint(fact.keys):
                for place, key in enumerate(fact.keys):
                    self._ties[key].add(f"{self._shape(fact)}@{place}")

    def pick(self, position: int) -> None:
        fact = self.facts[position]
        self.picked.append(position)
        self._shapes.append(self._shape(fact))
        for place, key in enumerate(fact.keys):
            self._labels.setdefault(key, f"{min(len(self.picked), LONGEST_CHAIN)}.{place}")

    def contexts(self) -> list[str]:
        """The state of the search, from coarse to fine. A weight belongs to a context and a feature."""
        asked, hop = self.question.pattern, min(len(self.picked), LONGEST_CHAIN)
        if not hop:
            return [asked + "|0"]
        return [asked, f"{asked}|{hop}", "|".join([asked, str(hop), *self._shapes[-2:]])]

    def choices(self) -> dict[int, list[str]]:
        """The features of stopping, and of each fact that shares a name with the question or a picked fact."""
        linked = {position for key in self._labels for position in self._mentions[key]}.difference(self.picked)
        choices = {position: list(self._features(position)) for position in sorted(linked, key=self._times.__getitem__)}
        for direction, order in (("latest", list(reversed(choices))), ("earliest", list(choices))):
            seen: Counter[str] = Counter()
            for position in order:
                for group in self._groups(position, direction):
                    choices[position].append(f"{group} {direction} {min(seen[group], _MAX_RANK)}")
                    seen[group] += 1
        return {STOP: ["stop"], **choices} if self.picked else choices

    def step(self, choice: int) -> str:
        """A name for taking this choice now. A step that training never took means a gap in the evidence."""
        taken = "stop" if choice == STOP else self._shape(self.facts[choice])
        return f"{self.contexts()[-1]} then {taken}"

    def _shape(self, fact: Fact) -> str:
        return f"{fact.pattern}({','.join(self._labels.get(key, '') for key in fact.keys)})"

    def _side(self, position: int) -> str:
        return "".join("<" if self._times[position] < self._times[other] else ">" for other in self.picked[-2:])

    def _features(self, position: int) -> Iterator[str]:
        fact = self.facts[position]
        shape = self._shape(fact)
        yield shape
        for place, key in enumerate(fact.keys):
            if key not in self._labels:
                yield from (f"{shape} {place} tied {tie}" for tie in self._ties[key])

    def _groups(self, position: int, direction: str) -> Iterator[str]:
        """The sets of like facts in which this one has a rank."""
        fact, side = self.facts[position], self._side(position)
        yield self._shape(fact) + side
        for place, key in enumerate(fact.keys if direction == "latest" else ()):
            if label := self._labels.get(key):
                yield f"{label}@{place}{side}"
                yield f"{label}@{place} {fact.pattern}{side}"


class Relevance(NamedTuple):
    """The filter's prior knowledge: weights by context and feature, and the steps seen in training.

    Any step will do for a question that is `gathering`.
    """

    weights: Mapping[str, Mapping[str, float]]
    steps: frozenset[str]
    gathering: frozenset[str]

    def follow(self, facts: Sequence[Fact], question: Fact, usable: Container[str]) -> tuple[list[int], bool]:
        """The positions of the relevant facts in the order picked, and whether they are all the question needs.

        The search ends one fact past MAX_FACTS.
        """
        trail = Trail(facts, question, usable)
        complete = True
        while len(trail.picked) <= MAX_FACTS and (choices := trail.choices()):
            tables = [self.weights[context] for context in trail.contexts() if context in self.weights]
            best = max(choices, key=lambda c: sum(table.get(f, 0.0) for table in tables for f in choices[c]))
            complete &= question.pattern in self.gathering or trail.step(best) in self.steps
            if best == STOP:
                return trail.picked, complete
            trail.pick(best)
        return trail.picked, False

    def to_bytes(self) -> bytes:
        return gzip.compress(json.dumps([self.weights, sorted(self.steps), sorted(self.gathering)]).encode(), mtime=0)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Relevance":
        weights, steps, gathering = json.loads(gzip.decompress(data))
        return cls(weights, frozenset(steps), frozenset(gathering))
