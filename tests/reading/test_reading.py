import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tesc
from tesc.cli import main
from tesc.evaluation.reading import best_sentence, evaluate
from tesc_shared.errors import BadInput, BundleError, TooLarge, Unavailable
from tesc_shared.kb import KnowledgeBase
from tesc_shared.messages import ChannelSettings, Request
from tesc_shared.tasks.base import Content, Passage
from tesc_shared.tasks.reading import data, model
from tesc_shared.tasks.reading.reader import PassageReader, _tidied
from tesc_shared.triplets import Triplet, words

PASSAGE = (
    "The Øresund Bridge links Copenhagen with Malmö. It was opened in July 2000 by Queen Margrethe II. "
    "The crossing cost 2.6 billion euros, and about 20,000 cars use it each day. "
    "George Rotne, a Danish architect, designed the pylons. Many birds nest on the artificial island nearby."
)


def ask(link, question, text=PASSAGE, budget=None, snr_db=15):
    request = Request("reading", text, question, channel=ChannelSettings(snr_db=snr_db, seed=1), budget=budget)
    return link.send_requests([request])[0]


def squad(articles=4):
    def paragraph(year):
        text = f"The river is wide. The mill was built in {year}. Farmers grow barley."
        asked = {"When was the mill built?": str(year), "What do farmers grow?": "barley"}
        qas = [{"question": q, "answers": [{"text": a, "answer_start": text.index(a)}]} for q, a in asked.items()]
        return {"context": text, "qas": [*qas, {"question": "Who?", "answers": []}]}

    return {
        "data": [
            {"title": f"T{a}", "paragraphs": [paragraph(1800 + 10 * a + p) for p in range(6)]} for a in range(articles)
        ]
    }


@pytest.mark.parametrize(
    ("question", "answer"),
    [("Who designed the pylons?", "George Rotne"), ("How much did the crossing cost?", "2.6 billion euros")],
)
def test_a_question_is_answered_from_a_few_triplets(link, question, answer):
    result = ask(link, question)
    assert (result.answer, result.mode) == (answer, "coded")
    assert result.confidence > 0.5
    assert [t[:3] for t in result.received] == [t[:3] for t in result.kept]
    assert sum(len(words(t.text)) for t in result.kept) < 0.4 * len(words(PASSAGE))
    assert all(decision.reason for decision in result.triplets)


def test_an_unrelated_question_is_declined(link):
    result = ask(link, "What is the capital of Peru?")
    assert (result.answer, result.symbols, result.kept) == (None, 0, [])
    assert "shares no word" in result.note


def test_a_failed_crc_gives_a_note_and_no_triplets(link):
    result = ask(link, "Who designed the pylons?", snr_db=-50)
    assert (result.answer, result.received) == (None, None)
    assert "CRC" in result.note


def test_matching_ignores_case_accents_and_endings(link):
    best = max(ask(link, "WHAT IS LINKED TO MALMO").triplets, key=lambda decision: decision.score)
    assert best.kept and "shares LINKED, MALMO" in best.reason


@given(st.floats(0, 1.5))
def test_the_budget_is_honoured(link, budget):
    request = Request("reading", PASSAGE, "When was the bridge opened?", budget=budget)
    decisions, note = link.transmitter.select([request])[0].selection
    used = sum(len(words(d.triplet.text)) for d in decisions if d.kept)
    assert used <= budget * len(words(PASSAGE))
    assert (note is None) == (used > 0)
    assert budget < 0.3 or used > min(budget, 0.8) * len(words(PASSAGE)) / 2


@given(
    st.lists(st.tuples(st.text(), st.text()).map(lambda ends: Triplet(ends[0], "mill", ends[1])), min_size=1), st.text()
)
def test_the_filter_decides_once_for_each_triplet(link, triplets, question):
    decisions, note = link.task("reading").filter.select([Passage(triplets, question + " mill", 50)])[0]
    assert [decision.triplet for decision in decisions] == triplets
    assert note is None and any(decision.kept for decision in decisions)


def test_the_end_of_a_long_passage_is_read(link):
    text = "The weather stayed mild all week. " * 110 + "The lighthouse was painted by Ingrid Solberg."
    answers = link.task("reading").reader.read([Content.plain(text, "Who painted the lighthouse?")])
    assert answers[0].text == "Ingrid Solberg"


def test_input_that_the_model_cannot_read_is_reported(link):
    reader = link.task("reading").reader
    assert reader.read([Content((), "Who?")])[0].note
    with pytest.raises(TooLarge, match="Shorten"):
        reader.read([Content.plain("A mill.", "mill " + "? " * 450)])


@pytest.mark.parametrize(
    ("span", "answer"),
    [
        ("Paris.", "Paris"),
        ("the U.S.", "the U.S."),
        ("Ohio (USA", "Ohio (USA)"),
        ('"Imagine,', "Imagine"),
        ("-5", "-5"),
    ],
)
def test_answers_read_cleanly(span, answer):
    assert _tidied(span) == answer


def test_a_folder_without_a_model_is_a_clear_error(tmp_path, monkeypatch):
    monkeypatch.setenv("TESC_READER", str(tmp_path))
    with pytest.raises(BundleError, match="TESC_READER"):
        PassageReader([0, 1, 0]).read([Content.plain("A mill.", "What?")])


def test_a_failed_download_is_a_clear_error_and_is_not_tried_for_every_message(monkeypatch):
    tries = []

    def offline(name, local):
        tries.append(local)
        raise OSError

    monkeypatch.setattr(model, "_load", offline)
    reader = PassageReader([0, 1, 0])
    for _ in range(3):
        with pytest.raises(Unavailable, match="Cannot fetch"):
            reader.read([Content.plain("A mill.", "What?")])
    assert tries == [True, False]


def test_scores_are_squads():
    assert data.score("The Eiffel Tower!", ["tower", "eiffel tower"]) == (1, 1)
    assert data.score("in Paris, France", ["Paris"]) == (0, 0.5)
    assert data.score(None, ["Paris"]) == (0, 0)


def test_sentence_picking_takes_the_closest_sentence():
    example = data.Example("", PASSAGE, "Who designs pylons?", (), 0)
    assert best_sentence(example) == "George Rotne, a Danish architect, designed the pylons."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_read_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "Mine.JSON").write_text(json.dumps(squad(), indent=2), encoding=encoding)
    assert len(data.load(tmp_path)) == 48


@pytest.mark.parametrize("body", [b"", b"[]", b"{}", b'{"data": []}', b'{"data": [1]}', b'{"data": "\xe9"}'])
def test_a_bad_file_is_named(tmp_path, body):
    (tmp_path / "bad.json").write_bytes(body)
    with pytest.raises(BadInput, match=r"bad\.json"):
        data.load(tmp_path / "bad.json")


def test_training_makes_a_task_that_is_scored_on_other_articles(tmp_path, link):
    (file := tmp_path / "mills.json").write_text(json.dumps(squad()))
    kb = tmp_path / "kb"
    assert main(["train", "reading", "--data", str(file), "--kb", str(kb), "--calibrate", "4", "--share", "0.5"]) == 0
    manifest = KnowledgeBase(kb).open("reading").manifest
    assert manifest.training["articles"] == ["T0", "T2"]
    assert {example.article for example in data.held_out(data.load(file), manifest)} == {"T1", "T3"}
    scores = evaluate(tesc.Link(kb, link.transmitter.extractor), file, limit=6, seeds=2)
    assert scores["tesc"]["f1"] > 0.8
    assert scores["tesc"]["symbols_share"] < 1 == scores["full_passage"]["symbols_share"]
