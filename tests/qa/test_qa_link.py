from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tesc.evaluation.qa_details import evaluate
from tesc_shared.errors import BadInput
from tesc_shared.messages import ChannelSettings
from tesc_shared.phy.combining import Observation
from tesc_shared.tasks.base import Content
from tesc_shared.tasks.qa.data import is_right
from tesc_shared.triplets import Triplet

LINES = Path(__file__).with_name("stories.txt").read_text(encoding="utf-8").splitlines()[1:]
STORIES = [[part.strip() for part in line.split("|")] for line in LINES]
WRENCH = "Priya picked up the wrench. Priya walked to the server room."
NAMES = st.text("bcdfgkmpz", min_size=3, max_size=9)


def moved(person, place):
    return Triplet(person, "went to", f"the {place}")


def heard(word, snr=1e6):
    return Observation(word.symbols, np.full(len(word.symbols), snr, np.float32), word.code_size)


@pytest.mark.parametrize("mode", ["neural", "coded"])
def test_stories_as_users_type_them(link, mode):
    texts, questions, _ = zip(*STORIES, strict=True)
    results = link.send_batch(texts, task="qa", question=questions, snr_db=20, seed=1, mode=mode)
    wrong = [
        (*story, result.answer)
        for story, result in zip(STORIES, results, strict=True)
        if not (
            result.answer is None and "reading" in result.note if story[2] == "-" else is_right(result.answer, story[2])
        )
    ]
    assert not wrong, "\n".join(map(str, wrong))


@pytest.mark.parametrize("task", ["qa", "qa-stm"])
def test_a_new_name_crosses_the_channel_at_5_db(link, task):
    results = link.send_batch([WRENCH] * 100, task=task, question="Where is the wrench?", snr_db=5, seed=1)
    assert Counter(result.answer for result in results)["server room"] >= 97


def test_a_lost_spelling_is_shown_as_lost(link):
    task = link.task("qa")
    content = Content((moved("Priya", "server room"),), "Where is Priya?")
    (word,) = task.encoder.encode([content], task.encoder.rate(ChannelSettings("awgn", 5)))
    damaged = word.symbols.copy()
    damaged[2 * task.encoder.network.shape.symbols(1) :] *= 1j
    intact, lost = task.decoder.decode([heard(word), heard(word._replace(symbols=damaged), snr=10)])
    assert intact.text == "server room"
    assert lost.text is None and lost.more and "spelling was lost" in lost.note


def test_the_answers_slot_is_repeatable_and_evenly_spread(link):
    encoder = link.task("qa").encoder
    contents = [Content((moved("Ann", f"room {n}"),), "Where is Ann?") for n in range(600)]
    slots = [min(encoder.number(content).spelled) for content in contents]
    assert slots == [min(encoder.number(content).spelled) for content in contents]
    assert len(set(slots)) == 12 and max(Counter(slots).values()) < 80


def test_a_facts_symbols_do_not_depend_on_the_other_facts(link):
    encoder = link.task("qa").encoder
    took = Triplet("Mary", "took", "the milk")
    contents = [Content((took, moved("Mary", place)), "Where is the milk?") for place in ("garden", "office")]
    first, second = (word.symbols for word in encoder.encode(contents, encoder.rate(ChannelSettings())))
    cut = encoder.network.shape.symbols(1)
    np.testing.assert_allclose(first[:cut], second[:cut], atol=1e-6)
    assert not np.allclose(first[cut:], second[cut:])


def test_a_story_of_a_thousand_sentences(link):
    filler = "John went to the garden. Mary took the milk. Mary dropped the milk. Priya ran to the office. " * 250
    result = link.send(
        "Omar took the wrench. Omar ran to the attic. " + filler, task="qa", question="Where is the wrench?", seed=1
    )
    assert result.answer == "attic"
    assert len(result.kept) == 2 and len(result.triplets) == 1002


def test_too_many_things_are_declined_not_miscounted(link):
    story = " ".join(f"Ivy took the {thing}." for thing in ["pen", "cup", "map", "hat", "torch", "rope", "axe"])
    result = link.send(story, task="qa", question="How many objects is Ivy carrying?")
    assert result.answer is None and "limit" in result.note and result.symbols == 0


@given(st.lists(st.tuples(st.sampled_from(["Ann", "Bo", "Cy"]), NAMES), min_size=1, max_size=30))
def test_the_reader_finds_the_latest_place_whatever_the_names(link, moves):
    asked = moves[0][0]
    (answer,) = link.task("qa").reader.read([Content(tuple(moved(*move) for move in moves), f"Where is {asked}?")])
    assert answer.text == dict(moves)[asked]


@given(
    st.lists(st.tuples(st.text(max_size=9), st.sampled_from(["went to", "gave", ""]), st.text(max_size=9)), max_size=4)
)
def test_the_reader_declines_garbled_text(link, triplets):
    (answer,) = link.task("qa").reader.read([Content(tuple(Triplet(*t) for t in triplets), "Where is Wilhelmina?")])
    assert answer.text is None and answer.note


@pytest.mark.parametrize("code_size", [(), (1,), (0, 1), (2, 1), (1, 3), (1, 1, 5, 40), (99, 1)])
def test_a_code_size_that_does_not_fit_is_refused(link, code_size):
    task = link.task("qa")
    (word,) = task.encoder.encode([Content((moved("Mary", "garden"),), "Where is Mary?")], 40)
    with pytest.raises(BadInput, match="Malformed"):
        task.decoder.decode([heard(word._replace(code_size=code_size))])


def test_the_shipped_bundles_on_a_sample_of_babi(link, data_dir):
    scores = evaluate(link, data_dir, limit=600, seeds=2)
    mean, stm = (scores["by_task"][name][-1] for name in ("qa", "qa-stm"))
    assert mean["clean"]["accuracy"] >= 0.96 and stm["clean"]["accuracy"] >= 0.9
    assert mean["awgn_5db"]["accuracy"] >= 0.95 and mean["awgn_5db"]["symbols"] <= 19
    assert mean["rayleigh_5db"]["accuracy"] >= 0.85 and mean["rayleigh_5db"]["symbols"] <= 37
    assert scores["filter"]["triplets_dropped"] >= 0.761
    assert scores["unseen"]["unseen"]["clean"]["accuracy"] >= scores["unseen"]["known"]["clean"]["accuracy"] - 0.02
