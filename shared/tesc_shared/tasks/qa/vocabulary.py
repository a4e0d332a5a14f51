"""Facts as rows of numbers. A name outside the vocabulary gets a slot, and is spelled if it could be the answer."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from tesc_shared.tasks.qa.facts import MAX_NAMES, Fact, name_key
from tesc_shared.tasks.qa.relevance import MAX_FACTS

MAX_OTHER_NAMES = 6  # in a message, beside the question's
SLOTS = 12
UNKNOWN = "(unknown)"  # the answer when the facts leave it open
NOTHING = 0  # no name in this place; in an answer, its end
FIRST_WORD = 1 + MAX_NAMES  # below it, "the question's first, second or third name"
FIELDS = 2 + MAX_NAMES


class Numbered(NamedTuple):
    """A message as the networks see it: the question's row and then the facts', each (pattern, when, *names).

    `numbers` has the number of each name by key; `spelled`, by number, the names the receiver needs and lacks.
    """

    rows: list[tuple[int, ...]]
    numbers: dict[str, int]
    spelled: dict[int, str]


def fits(question: Fact, facts: Sequence[Fact]) -> bool:
    """Whether these facts are few enough, and name few enough things, for one message."""
    others = {key for fact in facts for key in fact.keys}.difference(question.keys)
    return 0 < len(facts) <= MAX_FACTS and len(others) <= MAX_OTHER_NAMES


def role(question: Fact, fact: Fact, place: int) -> str:
    """Where a name stands, as far as it matters to whether it could be the answer."""
    return f"{question.pattern}|{fact.pattern}|{place}"


@dataclass(frozen=True)
class Vocabulary:
    """What both ends know from the training stories.

    `evidence` has, for each pattern of question, the patterns of fact that can bear on it. `words` are the
    answers seen, and `answer_roles` the roles they stood in. `premises` has, for questions whose answer is
    not in the story ("Where will he go?"), the names from which it was learned ("hungry").
    """

    verbs: list[str]
    evidence: dict[str, list[str]]
    words: list[str]
    answer_roles: list[str]
    premises: dict[str, list[str]]

    @cached_property
    def patterns(self) -> dict[str, int]:
        found = sorted(self.evidence.keys() | {pattern for seen in self.evidence.values() for pattern in seen})
        return {pattern: number for number, pattern in enumerate(found)}

    @cached_property
    def word_numbers(self) -> dict[str, int]:
        return {name_key(word): number for number, word in enumerate(self.words, FIRST_WORD)}

    @cached_property
    def first_slot(self) -> int:
        return FIRST_WORD + len(self.words)

    @cached_property
    def _roles(self) -> frozenset[str]:
        return frozenset(self.answer_roles)

    def usable(self, question: Fact, facts: Sequence[Fact]) -> list[Fact]:
        """The facts of a kind that can bear on the question."""
        return [fact for fact in facts if fact.pattern in self.evidence.get(question.pattern, ())]

    def number(self, question: Fact, facts: Sequence[Fact]) -> Numbered:
        """Slots are drawn at random, seeded by the content: they are repeatable, and say nothing of the answer."""
        asked = {key: place for place, key in enumerate(question.keys, 1)}
        numbers: dict[str, int] = {}
        spelled: dict[int, str] = {}
        free: list[int] = []
        rows: list[tuple[int, ...]] = []
        for fact in (question, *facts):
            row = [self.patterns[fact.pattern], fact.when]
            for place, (key, name) in enumerate(zip(fact.keys, fact.names, strict=True)):
                known, could_answer = key in self.word_numbers, role(question, fact, place) in self._roles
                if key in asked and (rows or not (known or could_answer)):
                    row.append(asked[key])
                    continue
                if key not in numbers and not known and not free:
                    seed = repr([(f.pattern, f.keys) for f in (question, *facts)])
                    free = random.Random(seed).sample(range(self.first_slot, self.first_slot + SLOTS), SLOTS)
                if key not in numbers:
                    numbers[key] = self.word_numbers[key] if known else free.pop()
                row.append(numbers[key])
                if could_answer and not known:
                    spelled[numbers[key]] = min(spelled.get(numbers[key], name), name, key=len)
            rows.append((*row, *[NOTHING] * (FIELDS - len(row))))
        return Numbered(rows, numbers, spelled)
