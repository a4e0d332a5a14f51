"""Replaying a story's facts to find the questions that it answers. This serves augmentation, never the link."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tesc.training.qa.cases import Case
from tesc_shared.tasks.qa.facts import Fact
from tesc_shared.tasks.qa.story import AT, DROP, GET, GIVE, NOT_AT
from tesc_shared.tasks.qa.vocabulary import UNKNOWN, fits

LOAD_QUESTIONS = ("what do _ carry", "how many do _ carry")

_EITHER = "_ at _ or _"
_NUMBERS = ("none", "one", "two", "three", "four", "five", "six")
# Questions about the latest event of a kind, and which of its two names each gives.
_EVENT_QUESTIONS = {
    AT: {"who go to _": 1},
    GET: {"who get _": 1, "what do _ get": 0},
    DROP: {"who drop _": 1, "what do _ drop": 0},
}
_STEPS = {"_ north of _": "sn", "_ east of _": "we"}


def stated(pattern: str, *keys: str) -> Fact:
    return Fact(pattern, keys, keys)


def ask(facts: Sequence[Fact]) -> Iterator[Case]:
    moves, handlings, dealings = defaultdict(list), defaultdict(list), defaultdict(list)
    for position, (pattern, keys, _, _) in enumerate(facts):
        if pattern in (AT, NOT_AT, _EITHER):
            moves[keys[0]].append(position)
        elif pattern in (GET, DROP, GIVE):
            handlings[keys[1]].append(position)
            for person in dict.fromkeys(keys[::2]):
                dealings[person].append(position)
        else:
            yield from _restated(facts, position)
    if all(fact.when for fact in facts):
        for positions in moves.values():
            positions.sort(key=lambda position: facts[position].when)
    places = sorted({place for fact in facts if fact.pattern in (AT, NOT_AT, _EITHER) for place in fact.keys[1:]})
    for name in sorted(moves.keys() | handlings.keys()):
        support = [max(moves[name][-1:] + handlings[name])]
        if (last := facts[support[0]]).pattern in (GET, DROP, GIVE):
            yield from _handled(facts, name, handlings[name])
            holder = last.keys[-1 if last.pattern == GIVE else 0]
            support += [move for move in moves[holder] if last.pattern != DROP or move < support[0]][-1:]
        if facts[support[-1]].pattern in (AT, NOT_AT, _EITHER):
            yield from _whereabouts(facts, name, tuple(support), places)
        if not handlings[name]:
            yield from _route(facts, name, moves[name])
    latest = {
        stated(question, keys[asked]): (keys[1 - asked], position)
        for position, (pattern, keys, _, _) in enumerate(facts)
        for question, asked in _EVENT_QUESTIONS.get(pattern, {}).items()
        if not all(fact.when for fact in facts)
    }
    yield from (Case(facts, question, (answer,), (position,)) for question, (answer, position) in latest.items())
    for person in sorted({name for name in moves if moves[name] and not handlings[name]} | dealings.keys()):
        if any(handlings.values()) or len(facts) < 3:
            yield from _load(facts, person, dealings[person] or moves[person][-1:])


def _restated(facts: Sequence[Fact], position: int) -> Iterator[Case]:
    """Questions that this one fact answers."""
    pattern, keys, _, _ = facts[position]
    asked = []
    if pattern == "_ be _" and any(fact.pattern == "_ be a _" for fact in facts):
        asked = [(stated("what color be _", keys[0]), keys[1])]
    elif pattern == "_ afraid of _":
        asked = [(stated("what be _ afraid of", keys[0]), keys[1])]
    elif pattern in ("_ bigger than _", "_ left of _", "_ above _"):
        asked = [(stated("be " + pattern, *keys), "yes"), (stated("be " + pattern, *keys[::-1]), "no")]
    elif pattern in _STEPS:
        ways = zip((keys, keys[::-1]), _STEPS[pattern], strict=True)
        asked = [(stated("how go from _ to _", *way), step) for way, step in ways]
    return (Case(facts, question, (answer,), (position,)) for question, answer in asked)


def _whereabouts(facts: Sequence[Fact], name: str, support: tuple[int, ...], places: list[str]) -> Iterator[Case]:
    pattern, (_, *named), _, _ = facts[support[-1]]
    yield Case(facts, stated("where be _", name), (named[0] if pattern == AT else UNKNOWN,), support)
    if_named, if_not = {AT: ("yes", "no"), NOT_AT: ("no", "maybe"), _EITHER: ("maybe", "no")}[pattern]
    for place in places:
        yield Case(facts, stated("be _ at _", name, place), (if_named if place in named else if_not,), support)


def _route(facts: Sequence[Fact], person: str, moves: list[int]) -> Iterator[Case]:
    steps = {facts[move].keys[1]: (move, earlier) for earlier, move in pairwise(moves)}
    for place, support in steps.items():
        if all(facts[move].pattern == AT for move in moves):
            yield Case(facts, stated("where be _ before _", person, place), facts[support[1]].keys[1:], support)


def _handled(facts: Sequence[Fact], thing: str, handlings: list[int]) -> Iterator[Case]:
    last = facts[handlings[-1]]
    holder = {GET: last.keys[0], GIVE: last.keys[-1], DROP: "nobody"}[last.pattern]
    yield Case(facts, stated("who carry _", thing), (holder,), (handlings[-1],))
    for person in sorted({fact.keys[0] for fact in facts if fact.pattern in (AT, GET)} - {thing}):
        answer = "yes" if person == holder else "no"
        yield Case(facts, stated("do _ carry _", person, thing), (answer,), (handlings[-1],))


def _load(facts: Sequence[Fact], person: str, support: list[int]) -> Iterator[Case]:
    carried: list[str] = []
    for pattern, keys, _, _ in (facts[position] for position in support):
        carried = [thing for thing in carried if thing != keys[1]]
        if pattern == GET or (pattern == GIVE and keys[2] == person):
            carried.append(keys[1])
    # In any order, so that the filter learns to go on for as long as any of them is left.
    shuffled = tuple(random.Random(sum(support)).sample(support, len(support)))
    what, how_many = (stated(pattern, person) for pattern in LOAD_QUESTIONS)
    if fits(what, [facts[position] for position in support]):
        yield Case(facts, what, tuple(carried) or ("nothing",), shuffled)
        yield Case(facts, how_many, (_NUMBERS[len(carried)],), shuffled)
