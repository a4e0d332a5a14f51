"""Augmentation: the training stories, a little altered, and asked more.

bAbI asks each kind of question of one kind of story only: never "Is the milk in the garden?", nor where a thing
is after it changed hands. Users do.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from tesc.training.qa.cases import Case
from tesc.training.qa.replay import LOAD_QUESTIONS, ask, stated
from tesc_shared.tasks.qa.facts import Fact, name_key
from tesc_shared.tasks.qa.lexicon import TIMES
from tesc_shared.tasks.qa.relevance import MAX_FACTS
from tesc_shared.tasks.qa.story import AT, DROP, GET, NOT_AT
from tesc_shared.tasks.qa.vocabulary import MAX_OTHER_NAMES

_LONGEST_STORY = 24
_QUESTIONS_A_STORY = 4
_LONG_SUPPORT = 4  # questions that need more facts than this are rare, so all of them are asked
_AGREEMENT = 0.9
_WEIGHT = 0.2


def augment(cases: Sequence[Case], seed: int) -> list[Case]:
    """The cases and further ones, save kinds of question that the given cases answer by other conventions."""
    chance = random.Random(seed)
    tried: Counter[str] = Counter()
    agreed: Counter[str] = Counter()
    given, further = [], []
    for case in cases:
        twin = next((twin for twin in ask(case.facts) if twin.question[:2] == case.question[:2]), None)
        if twin:
            agrees = [*map(name_key, twin.answer)] == [*map(name_key, case.answer)]
            tried[case.question.pattern] += 1
            agreed[case.question.pattern] += agrees
            if agrees and case.question.pattern in LOAD_QUESTIONS:  # bAbI's own support for these has gaps
                case = case._replace(support=twin.support)
        given.append(case)
        if len(case.facts) <= _LONGEST_STORY:
            further += _some_questions(_altered(case.facts, chance), chance)
    sound = [case for case in further if agreed[case.question.pattern] >= _AGREEMENT * tried[case.question.pattern]]
    return given + [case._replace(weight=_WEIGHT) for case in sound]


def _some_questions(facts: Sequence[Fact], chance: random.Random) -> list[Case]:
    kinds = defaultdict(list)
    for case in ask(facts):
        kinds[case.question.pattern, case.answer == ("yes",), len(case.support) > _LONG_SUPPORT].append(case)
    drawn = chance.sample(list(kinds), min(len(kinds), _QUESTIONS_A_STORY))
    return [chance.choice(kinds[kind]) for kind in kinds if kind in drawn or kind[2]]


def _altered(facts: Sequence[Fact], chance: random.Random) -> Sequence[Fact]:
    """Now and then: more things handled, things said to be somewhere, places left, and times of day."""
    if any(fact.when for fact in facts) or not any(fact.pattern == AT for fact in facts):
        return facts
    juggling, placing, leaving, timing = (chance.random() < 0.25 for _ in range(4))
    altered, places = [], {}
    for fact in facts:
        person = fact.keys[0] if fact.keys else ""
        if fact.pattern == AT:
            places[person] = fact.keys[1]
        placed = placing and person in places and fact.pattern in (GET, DROP) and chance.random() < 0.5
        lying = [stated(AT, fact.keys[1], places[person])] if placed else []
        altered += [*lying, fact] if fact.pattern == GET else [fact, *lying]
        if leaving and fact.pattern == AT and chance.random() < 0.15:
            altered.append(stated(NOT_AT, person, places.pop(person)))
    if juggling and places:
        altered += _juggle(chance.choice(list(places)), chance)
    if timing:
        times = sorted(chance.randint(1, len(TIMES)) for _ in altered)
        return [f._replace(when=when * (chance.random() < 0.4)) for f, when in zip(altered, times, strict=True)]
    return altered


def _juggle(person: str, chance: random.Random) -> Iterator[Fact]:
    things, held = chance.randint(2, MAX_OTHER_NAMES), set[str]()
    for _ in range(chance.randint(2, MAX_FACTS + 4)):
        thing = f"thing {chance.randrange(things)}"
        if thing not in held or chance.random() < 0.5:
            yield stated(DROP if thing in held else GET, person, thing)
            held ^= {thing}
