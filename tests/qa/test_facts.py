import pytest
from hypothesis import given
from hypothesis import strategies as st

from tesc_shared.tasks.qa import lexicon
from tesc_shared.tasks.qa.facts import Grammar, name_key
from tesc_shared.triplets import Triplet

GRAMMAR = Grammar()
WORDS = st.sampled_from(
    [*lexicon.FUNCTION_WORDS, *lexicon.AUXILIARIES, "the", "a", "went", "gave", "left", "box", "7", ",", "n't"]
)
PHRASES = st.lists(WORDS | st.text(max_size=4), max_size=8).map(" ".join)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        (("Mary", "went back to", "the north tower"), [("_ at _", "Mary", "north tower")]),
        (("Mary", "went", "back to the north tower"), [("_ at _", "Mary", "north tower")]),
        (("The hard drive", "is in", "the box of cables"), [("_ at _", "hard drive", "box of cables")]),
        (("Bill", "gave", "Mary the milk"), [("_ give _ to _", "Bill", "milk", "Mary")]),
        (("The lab", "is south of", "the gym"), [("_ north of _", "gym", "lab")]),
        (("Tom", "put", "the key in the bag"), [("_ drop _", "Tom", "key"), ("_ at _", "key", "bag")]),
        (("Tom", "ate", "the apple"), [("_ at* _", "Tom", "apple")]),
    ],
)
def test_a_triplet_is_a_pattern_around_names(fields, expected):
    assert [(fact.pattern, *fact.names) for fact in GRAMMAR.statement(Triplet(*fields))] == expected


def test_time_words_are_kept_in_order():
    times = ["Yesterday", "this morning", "This afternoon", "tonight"]
    facts = [GRAMMAR.statement(Triplet("Bill", "went to", f"the park, {time}"))[0] for time in times]
    assert [(fact.when, fact.keys) for fact in facts] == [(when, ("bill", "park")) for when in (1, 2, 3, 4)]


@pytest.mark.parametrize("forms", ["Mice mouse", "wolves wolf", "boxes box", "horses horse", "puppies puppy"])
def test_singular_and_plural_are_one_name(forms):
    assert len(set(map(name_key, forms.split()))) == 1


@given(PHRASES, PHRASES, PHRASES)
def test_any_text_gives_facts_with_a_name_for_each_gap(subject, relation, object_):
    for fact in (*GRAMMAR.statement(Triplet(subject, relation, object_)), GRAMMAR.question(object_)):
        assert fact.pattern.split().count("_") == len(fact.names) == len(fact.keys)
