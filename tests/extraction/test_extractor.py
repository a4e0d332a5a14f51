"""The extractor with the real parser."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tesc.cli import main
from tesc.evaluation import carb
from tesc_shared.errors import BadInput
from tesc_shared.triplets import Triplet, words
from tesc_transmitter.extraction import Extractor
from tesc_transmitter.extraction.tokens import MAX_SENTENCE_TOKENS, split_sentences

REVIEWS = [
    "The plot is thin, but I loved every minute.",
    "Although laced with humor and a few fanciful touches, the film is a refreshingly serious look at young women.",
    "I was hoping that the new battery would last longer, but it died after only two days of light use.",
    "Without any real plot or interesting characters, the movie hardly deserves your time or your money.",
]


def fields(extractor, text):
    return [triplet[:3] for triplet in extractor.extract([text])[0]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Priya walked to the server room.", [("Priya", "walked to", "the server room")]),
        ("Mary is no longer in the garden.", [("Mary", "is no longer in", "the garden")]),
        ("Fred is either in the school or the park.", [("Fred", "is either in", "the school or the park")]),
        ("Will gave the wrench to Mei.", [("Will", "gave", "the wrench to Mei")]),
        ("Yesterday Grace went back to the lab.", [("Grace", "went back to", "the lab, Yesterday")]),
        ("The box is bigger than the chest.", [("The box", "is bigger than", "the chest")]),
        ("Mice are afraid of wolves.", [("Mice", "are afraid of", "wolves")]),
        ("Dogs chase cats", [("Dogs", "chase", "cats")]),
        ("How many objects is Mary carrying?", [("How many objects", "is", "Mary carrying")]),
        ("Great food\nBad service!!!", [("food", "is", "Great"), ("service", "is", "Bad")]),
        ("It fell to -5 °C.", [("It", "fell to", "-5 °C")]),
        ("The dose is .5 mg.", [("The dose", "is", ".5 mg")]),
        ("I use C++ on www.example.com.", [("I", "use", "C++ on www.example.com")]),
        ("The Rev. Smith served in 1927–28.", [("The Rev. Smith", "served in", "1927–28")]),
        ("It cost $4.25 on July 4, 1976.", [("It", "cost", "$4.25 on July 4, 1976")]),
    ],
)
def test_simple_sentences(extractor, text, expected):
    found = [triplet[:3] for triplet in extractor.extract([text])[0] if triplet.source == "clause"]
    assert found == expected


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("Wei went to the lab. Afterwards he ran to the gym.", ["Wei ran to the gym, Afterwards"]),
        ("Mary went home. John left. She ran to the gym.", ["Mary ran to the gym"]),
        ("Wei and Olu went home. They ran to the gym.", ["Wei ran to the gym", "Olu ran to the gym"]),
        ("Priya took the wrench. She dropped it.", ["Priya dropped the wrench"]),
        ("The robot stopped. It moved to the dock.", ["The robot moved to the dock"]),
        ("The plot is thin. I loved it.", ["I loved it"]),
        ("Wei sat down. The waiter came. He smiled.", ["He smiled"]),
    ],
)
def test_pronouns(extractor, text, last):
    triplets = extractor.extract([text])[0]
    assert [triplet.text for triplet in triplets if triplet.sentence == triplets[-1].sentence] == last


def test_treebank_and_ordinary_text_give_the_same_triplets(extractor):
    ordinary = fields(extractor, "It doesn’t work as a “thriller” (or as a comedy), and I can’t say why 😞")
    treebank = fields(
        extractor, "it does n't work as a `` thriller '' -lrb- or as a comedy -rrb- , and i ca n't say why"
    )
    assert [tuple(field.lower() for field in triplet) for triplet in ordinary] == treebank
    assert treebank[0][1].startswith("doesn't work")


@pytest.mark.parametrize("text", REVIEWS)
def test_every_long_word_is_in_a_clause_and_in_a_short_triplet(extractor, text):
    triplets = extractor.extract([text])[0]
    wanted = {word for word in words(text) if len(word) > 4}
    assert wanted <= {word for t in triplets if t.source == "clause" for word in words(t.text)}
    assert wanted <= {word for t in triplets if len(words(t.text)) <= 7 for word in words(t.text)}


def test_spans_point_at_the_words(extractor):
    text = "😀 Well…\n\nThe plot  is thin, but I loved it."
    triplet = extractor.extract([text])[0][1]
    assert (triplet.sentence, [text[start:end] for start, end in triplet.spans]) == (1, ["The plot  is thin"])


def test_neither_batch_nor_threads_change_a_text(extractor):
    texts = [*REVIEWS, "", "Mary left.", "She came back."]
    alone = [extractor.extract([text])[0] for text in texts]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(extractor.extract, [texts] * 8)) == [alone] * 8
    assert alone[-1][0].subject == "She"


@settings(max_examples=100)
@given(st.text(st.characters() | st.sampled_from(list("ab '’-.,!?\n\ud800")), max_size=60))
def test_there_are_triplets_exactly_when_there_are_words(extractor, text):
    triplets = extractor.extract([text])[0]
    assert bool(triplets) == bool(words(text))
    assert all(t.text and all(0 <= start < end <= len(text) for start, end in t.spans) for t in triplets)


@pytest.mark.parametrize("run", ["!", ", ", "a-", "a.", "( ", "word "])
def test_the_parser_never_sees_a_long_sentence(run):
    sentences = split_sentences("Good " + run * 20_000)
    assert sentences
    assert max(map(len, sentences)) <= MAX_SENTENCE_TOKENS + 1


def test_an_endless_sentence_loses_no_word(extractor):
    names = [f"item{n}" for n in range(500)]
    assert set(names) <= {word for t in extractor.extract([" ".join(names)])[0] for word in words(t.text)}


def test_new_words_leave_nothing_behind(extractor):
    vocab = extractor.parser.nlp.vocab
    extractor.extract(REVIEWS)
    before = len(list(vocab)), len(vocab.strings)
    extractor.extract([f"Zork{n} frobbed the quux{n}." for n in range(50)])
    assert (len(list(vocab)), len(vocab.strings)) == before


def test_bad_arguments_are_named(extractor, tmp_path):
    with pytest.raises(BadInput, match="TESC_PARSER"):
        Extractor(str(tmp_path))
    with pytest.raises(BadInput, match="clause, modifier"):
        Extractor(sources=["phrase"])
    with pytest.raises(BadInput, match="list"):
        extractor.extract("one string")


def test_textacy_misses_copulas_and_our_rules_supply_them():
    pytest.importorskip("textacy")
    from tesc_transmitter.extraction.textacy_svo import TextacyExtractor

    found = TextacyExtractor().extract(["Mary took milk. The plot is thin."])[0]
    assert [(t.text, t.source) for t in found] == [("Mary took milk", "clause"), ("plot is thin", "modifier")]


def test_command(capsys):
    assert main(["extract", "--json", "Mary went to the garden."]) == 0
    assert json.loads(capsys.readouterr().out) == {
        **{"subject": "Mary", "relation": "went to", "object": "the garden"},
        **{"source": "clause", "sentence": 0, "spans": [[0, 23]]},
    }
    assert main(["extract", "?!"]) == 1
    assert "no words" in capsys.readouterr().err


def test_carb_measure():
    gold = [(["Ada"], ["flew", "to"], ["Rome"]), (["Ada"], ["flew"], ["in", "May"]), (["Ada"], ["is"], ["a", "pilot"])]
    found = [Triplet("Ada", "flew to", "Rome in May"), Triplet("Ada", "was", "a pilot")]
    precision, recall, _ = carb.score([gold], [found])
    # One triplet recalls two tuples but is paired with only one; the other has the wrong relation.
    assert (precision, recall) == pytest.approx((4 / 6 / 2, 2 / 3))


def test_carb_held_out_f1(extractor, data_dir):
    assert carb.evaluate(extractor, data_dir / "carb").f1 >= 0.45


def test_the_manual_shows_real_output(extractor):
    manual = (Path(__file__).parents[2] / "docs" / "extraction.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (.+[.?]) \| (\(.+\)) \|$", manual, re.MULTILINE)
    assert len(rows) > 10
    for text, shown in rows:
        assert " ".join(str(t) for t in extractor.extract([text])[0] if t.source == "clause") == shown
