"""Reasons to decline a question rather than guess. They look at the form of the facts, never for the answer."""

import re
from collections.abc import Sequence

from tesc_shared.tasks.qa.lexicon import ANSWERS, QUANTITIES
from tesc_shared.tasks.qa.relevance import MAX_FACTS
from tesc_shared.tasks.qa.story import AT, DROP, GET, GIVE, Story
from tesc_shared.tasks.qa.vocabulary import MAX_OTHER_NAMES, Vocabulary

UNKNOWN_QUESTION = "The qa task was not trained on this kind of question."
UNMENTIONED = "The story never mentions what the question asks about."
INCOMPLETE = "The story lacks the facts that this question needs, or puts them in a way the qa task cannot read."
TOO_MUCH = f"The answer rests on more than {MAX_FACTS} facts or {MAX_OTHER_NAMES} names, which is the qa task's limit."

_UNREADABLE = "A sentence that may change the answer is worded in a way the qa task cannot read."
_NESTED = "The answer depends on one place being inside another, which the qa task cannot follow."

# A sentence outside the grammar may still move someone or something, unless it is denied, planned or just talk.
_EVENTFUL = re.compile(r"\b(go|enter|exit|leave|get|receive|drop|give|carry|bring|to|into|in|up|down|out|away)\b")
_UNEVENTFUL = re.compile(r"\b(not|will|attend)\b")


def is_unmentioned(story: Story) -> bool:
    """Whether the question's subject is not even a part of any name in the story."""
    subject = story.question.keys[:1]
    return bool(subject) and not any(f" {subject[0]} " in f" {key} " for fact in story.facts for key in fact.keys)


def could_answer(story: Story, picked: Sequence[int], vocabulary: Vocabulary) -> bool:
    """False where the facts have the right form and the wrong sort of name: "hungry" is no color."""
    question = story.question
    names = {key for position in picked for key in story.facts[position].keys}.difference(question.keys)
    if premises := vocabulary.premises.get(question.pattern):
        return not names.isdisjoint(premises)
    if question.pattern.startswith("how many"):  # it counts names, and "two apples" is one
        return not any((word := name.partition(" ")[0]) in QUANTITIES or word.isdecimal() for name in names)
    for asked, answers in ANSWERS.items():
        if asked in question.pattern.split():
            learned = (names & vocabulary.word_numbers.keys()).difference(*ANSWERS.values())
            return bool(learned) or any(name.rpartition(" ")[2] in answers for name in names)
    return True


def unreadable(story: Story, picked: Sequence[int], start: int, vocabulary: Vocabulary) -> str | None:
    """The objection, if any, that the facts from position `start` on raise against those picked."""
    question, facts, _ = story
    evidence = [facts[position] for position in picked]
    actors = {*question.keys[:1], *(fact.keys[0] for fact in evidence)}
    things = {fact.keys[1] for fact in evidence if fact.pattern in (GET, DROP, GIVE)}
    for fact in facts[start:]:
        if fact.pattern in vocabulary.patterns or _UNEVENTFUL.search(fact.pattern):
            continue
        if things.intersection(fact.keys[1:]) or (actors.intersection(fact.keys) and _EVENTFUL.search(fact.pattern)):
            return _UNREADABLE
    if question.pattern == f"be {AT}":
        others = {fact.keys[1] for fact in evidence if fact.pattern == AT}.difference(question.keys)
        if any(fact.pattern in (AT, GET) and fact.keys[fact.pattern == GET] in others for fact in facts):
            return _NESTED
    return None
