"""All that comes before the networks: vocabulary, filter, and the messages that the filter makes."""

from collections.abc import Sequence
from typing import NamedTuple

from tesc.training.qa.augment import augment
from tesc.training.qa.cases import learn_vocabulary, read_case
from tesc.training.qa.corpus import Parsed
from tesc.training.qa.examples import Messages, build_messages
from tesc.training.qa.relevance import fit_relevance
from tesc_shared.errors import BadInput
from tesc_shared.tasks.qa import lexicon
from tesc_shared.tasks.qa.facts import MAX_NAMES, Grammar
from tesc_shared.tasks.qa.names import unknown_verb
from tesc_shared.tasks.qa.relevance import Relevance
from tesc_shared.tasks.qa.vocabulary import Vocabulary

_MIN_USABLE_SHARE = 0.5


class Prepared(NamedTuple):
    """`left_out` counts the training questions that could not be used."""

    vocabulary: Vocabulary
    relevance: Relevance
    messages: list[Messages]
    left_out: int


def prepare(train: Sequence[Parsed], seed: int) -> Prepared:
    if not any(parsed.example.supporting for parsed in train):
        raise BadInput("The filter learns from supporting facts. After each answer, put a tab and their line numbers.")
    relations = {triplet.relation for parsed in train for triplet in parsed.triplets if triplet.source == "clause"}
    verbs = sorted({lexicon.stem(verb) for relation in relations if (verb := unknown_verb(relation, lexicon.VERBS))})
    grammar = Grammar(verbs)
    cases = [read_case(parsed, grammar) for parsed in train]
    usable = [c for c in cases if c.is_linked and all(len(f.keys) <= MAX_NAMES for f in (c.question, *c.evidence))]
    if len(usable) < _MIN_USABLE_SHARE * len(cases):
        raise BadInput(
            f"Only {len(usable)} of {len(cases)} questions can be learned from. A question must share a name with "
            f"one of its supporting facts, and each of those may hold up to {MAX_NAMES} names."
        )
    augmented = augment(usable, seed)
    vocabulary = learn_vocabulary(augmented, verbs)
    relevance = fit_relevance(augmented, vocabulary.evidence)
    return Prepared(
        vocabulary, relevance, build_messages(augmented, vocabulary, relevance, seed), len(cases) - len(usable)
    )
