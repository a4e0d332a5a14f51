"""A story's triplets as facts, read in the light of each other."""

from collections import defaultdict
from collections.abc import Container, Sequence
from typing import NamedTuple

from tesc_shared.tasks.qa.facts import Fact, Grammar
from tesc_shared.triplets import Triplet

AT, NOT_AT, GET, DROP, GIVE = "_ at _", "_ not at _", "_ get _", "_ drop _", "_ give _ to _"


class Story(NamedTuple):
    """`origins[i]` are the positions of the triplets needed to read `facts[i]`, its own first."""

    question: Fact
    facts: list[Fact]
    origins: list[tuple[int, ...]]


def read_story(triplets: Sequence[Triplet], question: str, grammar: Grammar, skip: Container[int] = ()) -> Story:
    """The facts of the clause triplets whose positions are not in `skip`."""
    facts: list[Fact] = []
    origins: list[tuple[int, ...]] = []
    places: dict[str, tuple[str, int]] = {}
    for position, triplet in enumerate(triplets):
        if triplet.source != "clause" or position in skip:
            continue
        for fact in grammar.statement(triplet):
            origin: tuple[int, ...] = (position,)
            if fact.pattern == AT:
                places[fact.keys[0]] = fact.keys[1], position
            elif fact.pattern == DROP and (place := places.get(fact.keys[0])) and place[0] == fact.keys[1]:
                fact, origin = fact._replace(pattern=NOT_AT), (position, place[1])  # "left the kitchen"
            facts.append(fact)
            origins.append(origin)
    asked = grammar.question(question)
    if short := _short_forms(asked, facts):
        asked, *facts = (f._replace(keys=tuple(short.get(key, key) for key in f.keys)) for f in (asked, *facts))
    return Story(asked, facts, origins)


def _short_forms(question: Fact, facts: Sequence[Fact]) -> dict[str, str]:
    """The person or thing that is also called by a part of its name: "the red wrench", "the wrench".

    Places are left apart, since a post office is not the office; so are two things that were each picked up.
    """
    movable = set(question.keys if "give" in question.pattern else question.keys[:1])
    for fact in facts:
        movable.update(fact.keys if fact.pattern in (GET, DROP, GIVE) else fact.keys[: fact.pattern == AT])
    full_names = {fact.keys[0] for fact in facts if fact.keys and fact.names[0].istitle()}
    longer = defaultdict(list)
    for key in movable:
        words = key.split() if " of " not in key else []
        endings = [" ".join(words[cut:]) for cut in range(1, len(words))]
        for ending in endings + words[:1] * (key in full_names and len(words) > 1):
            if ending in movable:
                longer[ending].append(key)
    got = {fact.keys[1] for fact in facts if fact.pattern == GET} if longer else set()
    return {keys[0]: ending for ending, keys in sorted(longer.items()) if len(keys) == 1 and not got >= {ending, *keys}}
