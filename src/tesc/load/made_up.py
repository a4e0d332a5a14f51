"""Generated messages, for load and speed tests on a machine that has no data set.

They have the length and grammar of real ones, and are far easier: accuracy on them says little.
"""

import random
import re

from tesc.evaluation.cases import Case
from tesc.evaluation.scheme import Message

_WORDS = {
    "name": "Alice Bruno Carmen Dmitri Elena Farid Greta Hiro Imani Jonas Keiko Liam Mira Noor Oscar Priya",
    "room": "kitchen garden office hallway bedroom cellar attic garage library porch",
    "went": "went moved travelled journeyed",
    "work": "film drama comedy thriller sequel documentary novel series musical adaptation",
    "part": "script cast ending score dialogue pacing direction photography plot premise acting editing",
    "very": "rather truly quite thoroughly often mostly remarkably simply",
    "positive": "charming moving clever gripping delightful superb funny elegant fresh thoughtful beautiful",
    "negative": "dull clumsy tedious shallow lifeless awful bland confusing tiresome forgettable pointless",
    "topic": "family war friendship grief ambition exile childhood money justice fame",
    "town": "Lisbon Oslo Kyoto Nairobi Lima Dublin Vienna Quebec Perth Cairo Tallinn Porto",
    "firm": "museum observatory railway academy shipyard theatre hospital brewery foundry harbour",
    "year": " ".join(map(str, range(1700, 2000))),
}
_REVIEWS = (
    "The {part} is {very} {tone}, and the {part} makes this {work} about {topic} a {tone} one to watch.",
    "Although the {part} can seem {other} at first, {name} has made a {very} {tone} {work} about {topic} and {topic}.",
    "A {tone}, {very} {tone} {work} with a {tone} {part}.",
    "I expected the {part} to be {other}, but what {name} does with a story of {topic} in {town} is {very} {tone} "
    "from the first scene to the last.",
    "It isn't a {other} {work} at all: the {part} feels {tone} and the {part} is {very} {tone}.",
)
_FACTS = (
    "In {year} the {firm} of {town} was enlarged by {name}, who had studied in {town} for several years.",
    "The {firm} employed many people from {town} until it was sold to a {firm} in {year}.",
    "{name} later wrote a {work} about {topic}, which was first shown at the {firm} in {year}.",
)


def made_up(kind: str, rng: random.Random, words: int = 0) -> Case:
    """A message for a task of this kind: of at least `words` words, or else of a usual length."""
    if kind == "qa":
        name, room = _fill("{name} {room}", rng).split()
        last = _fill(f"{name} {{went}} to the {room}.", rng)
        story = _sentences(("{name} {went} to the {room}.",), rng, words or 30)
        return Case(Message(f"{story} {last}", f"Where is {name}?"), (room,))
    if kind == "reading":
        name, town = _fill("{name} {town}", rng).split()
        before, after = (_sentences(_FACTS, rng, (words or 100) // 2) for _ in range(2))
        passage = f"{before} The first college of {town} was founded by {name}. {after}"
        return Case(Message(passage, f"Who founded the first college of {town}?"), (name,))
    tone, other = rng.sample(["positive", "negative"], 2)
    forms = tuple(form.replace("{tone}", f"{{{tone}}}").replace("{other}", f"{{{other}}}") for form in _REVIEWS)
    return Case(Message(_sentences(forms, rng, words)), (tone,))


def _sentences(forms: tuple[str, ...], rng: random.Random, words: int) -> str:
    text = _fill(rng.choice(forms), rng).split()
    while len(text) < words:
        text += _fill(rng.choice(forms), rng).split()
    return " ".join(text)


def _fill(form: str, rng: random.Random) -> str:
    return re.sub(r"\{(\w+)\}", lambda slot: rng.choice(_WORDS[slot[1]].split()), form)
