"""Training questions at the level of facts, and the vocabulary that they give."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from tesc.training.qa.corpus import Parsed
from tesc_shared.filtering import redundant
from tesc_shared.tasks.qa.facts import Fact, Grammar, name_key
from tesc_shared.tasks.qa.story import read_story
from tesc_shared.tasks.qa.vocabulary import Vocabulary, role

_MAX_WORDS = 200  # rarer answers are spelled like any new name


class Case(NamedTuple):
    """`support` are positions in `facts`, in the order in which to find them; `answer` is one word or a list."""

    facts: Sequence[Fact]
    question: Fact
    answer: tuple[str, ...]
    support: tuple[int, ...]
    weight: float = 1.0

    @property
    def evidence(self) -> list[Fact]:
        return [self.facts[position] for position in sorted(self.support)]

    @property
    def is_linked(self) -> bool:
        """Whether a search that starts from the question's names can reach any of the evidence."""
        return any(key in self.question.keys for fact in self.evidence for key in fact.keys)


def read_case(parsed: Parsed, grammar: Grammar) -> Case:
    example = parsed.example
    duplicates = redundant(parsed.triplets, ordered=True)
    question, facts, origins = read_story(parsed.triplets, example.question, grammar, duplicates)
    by_line = defaultdict(list)
    for position, origin in enumerate(origins):
        by_line[parsed.lines[origin[0]]].append(position)
    support = []
    for line in dict.fromkeys(example.supporting):
        following = [facts[position] for position in by_line[line + 1] if line + 1 in example.supporting]
        if any(f.names and f.names[0].casefold() not in example.sentences[line + 1].casefold() for f in following):
            continue  # it only says whom the next sentence's pronoun means, and the extractor has settled that
        overlaps = {position: len(set(facts[position].keys) & set(question.keys)) for position in by_line[line]}
        support += [position for position, overlap in overlaps.items() if overlap == max(overlaps.values())]
    return Case(facts, question, tuple(word.strip() for word in example.answer.split(",")), tuple(support))


def learn_vocabulary(cases: Sequence[Case], verbs: list[str]) -> Vocabulary:
    evidence, premises = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    roles = set()
    said: Counter[str] = Counter()
    copied: Counter[str] = Counter()
    spellings = {name_key(word): word for case in reversed(cases) for word in case.answer}
    given = {name_key(word) for case in cases if case.weight == 1 for word in case.answer}
    for case in cases:
        evidence[case.question.pattern].update(fact.pattern for fact in case.evidence)
        for key in map(name_key, case.answer):
            stands = {role(case.question, fact, fact.keys.index(key)) for fact in case.evidence if key in fact.keys}
            if key in case.question.keys:
                stands.add(role(case.question, case.question, case.question.keys.index(key)))
            roles |= stands
            (copied if stands else said)[key] += 1
    for case in cases:
        if _is_learned_by_heart(case, copied):
            premises[case.question.pattern].update(
                key for fact in case.evidence for key in fact.keys if key not in case.question.keys
            )
    keys = {*said, *(key for key, _ in copied.most_common(_MAX_WORDS) if key in given)}
    return Vocabulary(
        verbs,
        {question: sorted(patterns) for question, patterns in sorted(evidence.items())},
        sorted(spellings[key] for key in keys),
        sorted(roles),
        {question: sorted(names) for question, names in sorted(premises.items())},
    )


def _is_learned_by_heart(case: Case, names: Counter[str]) -> bool:
    """Whether the answer is a name, but one that the evidence does not hold."""
    present = {key for fact in (case.question, *case.evidence) for key in fact.keys}
    return any(key in names and key not in present for key in map(name_key, case.answer))
