"""The rules on trees built by hand, so that no parser's mistake can hide or cause a failure."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tesc_transmitter.extraction.parser import Parse
from tesc_transmitter.extraction.rules import text_triplets
from tesc_transmitter.extraction.tokens import Token


def build(rows):
    """A parse from (word, tag, label, head) rows."""
    tokens, start = [], 0
    for word, *_ in rows:
        tokens.append(Token(word, start, start + len(word), any(char.isalnum() for char in word)))
        start += len(word) + 1
    return Parse(tokens, [row[1] for row in rows], [row[2] for row in rows], [int(row[3]) for row in rows])


def fields(tree, source):
    """`tree` is written word/tag/label/head."""
    parse = build([item.split("/") for item in tree.split()])
    return [triplet[:3] for triplet in text_triplets([parse], [source])]


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        pytest.param(
            "Ada/NNP/nsubj/5 ,/,/punct/0 a/DT/det/3 pilot/NN/appos/0 ,/,/punct/0 flew/VBD/ROOT/5 home/RB/advmod/5",
            [("Ada", "is", "a pilot"), ("Ada", "flew", "home")],
            id="apposition",
        ),
        pytest.param(
            "We/PRP/nsubj/1 saw/VBD/ROOT/1 Paris/NNP/dobj/1 ,/,/punct/2 Texas/NNP/appos/2",
            [("We", "saw", "Paris, Texas")],
            id="a place is not its state",
        ),
        pytest.param(
            "I/PRP/nsubj/1 met/VBD/ROOT/1 Ada/NNP/dobj/1 ,/,/punct/2 who/WP/nsubj/5 flies/VBZ/relcl/2 jets/NNS/dobj/5",
            [("I", "met", "Ada"), ("Ada", "flies", "jets")],
            id="relative clause",
        ),
        pytest.param(
            "It/PRP/nsubjpass/2 was/VBD/auxpass/2 built/VBN/ROOT/2 in/IN/prep/2 1901/CD/pobj/3 and/CC/cc/2 "
            "sold/VBN/conj/2 by/IN/agent/6 Ford/NNP/pobj/7",
            [("It", "was built in", "1901"), ("It", "was sold by", "Ford")],
            id="passives share their auxiliary",
        ),
        pytest.param(
            "I/PRP/nsubj/3 do/VBP/aux/3 n't/RB/neg/3 think/VB/ROOT/3 it/PRP/nsubj/5 is/VBZ/ccomp/3 good/JJ/acomp/5",
            [("I", "don't think", "it is good")],
            id="a denied clause is not stated",
        ),
        pytest.param(
            "Go/VB/ROOT/0 if/IN/mark/3 you/PRP/nsubj/3 like/VBP/advcl/0 noise/NN/dobj/3",
            [("", "Go", "if you like noise")],
            id="a condition is not stated",
        ),
        pytest.param(
            "Go/VB/ROOT/0 even/RB/advmod/4 though/IN/mark/4 it/PRP/nsubj/4 is/VBZ/advcl/0 far/RB/acomp/4",
            [("", "Go", ""), ("even though it", "is", "far")],
            id="contrast opens its clause",
        ),
        pytest.param(
            "Ann/NNP/nsubj/3 or/CC/cc/0 Bo/NNP/conj/0 took/VBD/ROOT/3 tea/NN/dobj/3",
            [("Ann or Bo", "took", "tea")],
            id="or does not split a subject",
        ),
        pytest.param(
            "a/DT/det/3 very/RB/advmod/2 dull/JJ/amod/3 film/NN/ROOT/3",
            [("film", "is", "very dull")],
            id="fragment",
        ),
        pytest.param(
            "Dogs/JJ/compound/2 chase/NN/compound/2 cats/NNS/ROOT/2",
            [("Dogs", "chase", "cats")],
            id="misread as a noun phrase",
        ),
        pytest.param(
            "Xavier/RBR/advmod/1 took/VBD/ROOT/1 the/DT/det/3 key/NN/dobj/1",
            [("Xavier", "took", "the key")],
            id="name misread as an adverb",
        ),
        pytest.param(
            "Never/RB/advmod/1 worked/VBD/ROOT/1 properly/RB/advmod/1",
            [("", "Never worked", "properly")],
            id="an adverb is not made a name",
        ),
    ],
)
def test_clause_rules(tree, expected):
    assert fields(tree, "clause") == expected


NOT_FUNNY = (
    "film/NN/nsubj/1 is/VBZ/ROOT/1 not/RB/neg/1 very/RB/advmod/4 funny/JJ/acomp/1 {}/CC/cc/4 "
    "very/RB/advmod/7 clever/JJ/conj/4"
)


def test_negation_reaches_the_conjunct_after_or():
    assert fields(NOT_FUNNY.format("or"), "modifier") == [
        ("film", "is not", "very funny"),
        ("film", "is not", "very clever"),
    ]


def test_negation_stops_at_but():
    assert fields(NOT_FUNNY.format("but"), "modifier")[1] == ("film", "is", "but very clever")


def test_negation_reaches_an_adjective_that_is_put_off():
    tree = (
        "This/DT/nsubj/1 is/VBZ/ROOT/1 not/RB/neg/1 a/DT/det/8 really/RB/advmod/5 good/JJ/amod/8 "
        "summer/NN/compound/8 action/NN/compound/8 film/NN/attr/1"
    )
    assert ("film", "is not", "really good") in fields(tree, "modifier")


def test_negation_spares_what_a_definite_noun_takes_for_granted():
    tree = (
        "We/PRP/nsubj/3 will/MD/aux/3 never/RB/neg/3 visit/VB/ROOT/3 this/DT/det/7 badly/RB/advmod/6 "
        "overpriced/JJ/amod/7 place/NN/dobj/3"
    )
    assert ("place", "is", "badly overpriced") in fields(tree, "modifier")


def test_a_repeated_adjective_keeps_too():
    tree = (
        "It/PRP/nsubj/1 is/VBZ/ROOT/1 too/RB/advmod/3 slow/JJ/acomp/1 to/TO/aux/5 give/VB/xcomp/3 "
        "real/JJ/amod/7 thrills/NNS/dobj/5"
    )
    assert fields(tree, "modifier") == [("It", "is", "too slow"), ("too slow", "to give", "real thrills")]


WORDS = "film not and but or , who that it they he the 's n't if no longer without ? Yesterday Ada is"
TAGS = "NN NNS NNP PRP VB VBD VBZ VBN VBG MD JJ RB IN DT CC WP WRB TO POS ,"
LABELS = (
    "nsubj nsubjpass csubj expl dobj attr acomp prep pobj pcomp conj cc preconj amod advmod neg det aux mark "
    "ccomp xcomp advcl relcl acl appos compound poss case prt punct dep"
)


@st.composite
def trees(draw):
    order = draw(st.permutations(range(draw(st.integers(1, 12)))))
    rows = {}
    for n, i in enumerate(order):
        word, tag, label = (draw(st.sampled_from(choices.split())) for choices in (WORDS, TAGS, LABELS))
        rows[i] = (word, tag, label, order[draw(st.integers(0, n - 1))]) if n else ("film", tag, "ROOT", i)
    return build([rows[i] for i in sorted(rows)])


@settings(max_examples=300)
@given(trees(), st.sampled_from([["clause"], ["modifier"], ["clause", "modifier"]]))
def test_any_tree_however_wrong_gives_triplets(parse, sources):
    triplets = text_triplets([parse, parse], sources)
    assert {triplet.sentence for triplet in triplets} == {0, 1}
    assert all(triplet.text and triplet.spans for triplet in triplets)
