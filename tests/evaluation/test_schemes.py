from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tesc import BadInput, ChannelSettings
from tesc.baselines.huffman_rs import HuffmanRsCode, send_text
from tesc.evaluation import Answer, Codeword, Message, Scheme
from tesc.evaluation.registry import SCHEMES, scheme_class
from tesc.evaluation.scheme import cross
from tesc.evaluation.setup import evaluation_link
from tesc.evaluation.sweep import Plan, Sweep
from tesc_shared.phy.seeds import row_seeds

TASKS = ["sentiment", "qa"]
SENT = [name for name in SCHEMES if name != "error_free"]


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("name", SCHEMES)
def test_every_scheme_answers_on_a_good_channel(setups, cases, task, name):
    point = Sweep(cases[task], Plan(2)).measure(scheme_class(name)(setups[task]), ChannelSettings("awgn", 25))
    assert point["accuracy"] >= (0.5 if (name, task) == ("deepjscc", "qa") else 1)  # it gets 64% of bAbI right
    assert (point["symbols"] > 0) == (name != "error_free")


@pytest.mark.parametrize("name", ["tesc", "deepjscc", "deepsc", "huffman_rs", "answer_only"])
def test_nothing_gets_through_without_a_signal(setups, cases, name):
    scheme = scheme_class(name)(setups["sentiment"])
    assert Sweep(cases["sentiment"], Plan(25)).measure(scheme, ChannelSettings("awgn", -50))["accuracy"] < 0.7


@pytest.mark.parametrize("name", SENT)
def test_a_message_fares_the_same_alone_and_in_a_batch(setups, cases, name):
    messages, channel = [case.message for case in cases["qa"]], ChannelSettings("rayleigh", 3)
    together = scheme_class(name)(setups["qa"]).send(messages, channel, [1, 2, 3, 4])[2]
    (alone,) = scheme_class(name)(setups["qa"]).send(messages[2:3], channel, [3])
    assert (alone.answer, alone.symbols) == (together.answer, together.symbols)
    assert alone.confidence == pytest.approx(together.confidence, abs=1e-3)


@pytest.mark.parametrize("name", ["tesc", "deepjscc", "deepsc", "huffman_rs"])
def test_pilots_are_counted(setups, cases, name):
    scheme, sweep = scheme_class(name)(setups["sentiment"]), Sweep(cases["sentiment"], Plan(1))
    known, estimated = (sweep.measure(scheme, ChannelSettings("rayleigh", 40, pilots=n)) for n in (0, 3))
    assert estimated["symbols"] == known["symbols"] + 3
    assert estimated["accuracy"] == 1


@pytest.mark.parametrize("mode", ["neural", "coded"])
def test_the_sweep_gives_what_the_link_gives(link, setups, cases, mode):
    scheme = scheme_class("tesc")(replace(setups["sentiment"], mode=mode, max_rounds=3))
    sweep, texts = Sweep(cases["sentiment"], Plan(1, first_seed=7)), [c.message.text for c in cases["sentiment"]]
    for snr_db in (5, -8):  # the second goes through what the first left in the caches
        outcomes = sweep.run(scheme, ChannelSettings("rayleigh", snr_db)).outcomes
        results = link.send_batch(texts, channel="rayleigh", snr_db=snr_db, seed=7, mode=mode, max_rounds=3)
        assert [o[:4] for o in outcomes] == [(r.answer, r.confidence, r.symbols, r.rounds) for r in results]


def test_remembering_parses_changes_no_triplet(link):
    texts = ["Mary went home. She slept.", "John woke.  Mary went home. She slept.", "Mary went home."]
    remembering = evaluation_link().transmitter.extractor
    for _ in range(2):
        assert remembering.extract(texts) == link.transmitter.extractor.extract(texts)


@given(st.text(min_size=1, max_size=400), st.none() | st.text(min_size=1, max_size=20))
def test_huffman_rs_returns_any_text_on_a_good_channel(text, question):
    code, message = HuffmanRsCode("qa"), Message(text, question)
    (observation,), _ = cross([code.encode(message)], ChannelSettings("awgn", 30), [0])
    assert code.decode(observation) == message


def test_reed_solomon_has_rate_five_sevenths_and_corrects_a_seventh():
    code, message = HuffmanRsCode("sentiment"), Message("the plot is thin , but i loved every minute . " * 5)
    word = code.encode(message)
    assert word.code_size[0] / (4 * len(word.symbols)) == pytest.approx(5 / 7, abs=0.01)
    (observation,), _ = cross([word], ChannelSettings("awgn", 60), [0])
    observation.symbols[: len(word.symbols) // 8] *= -1
    assert code.decode(observation) == message
    observation.symbols[-len(word.symbols) // 2 :] *= -1
    assert code.decode(observation).text not in ("", message.text)


def test_one_text_by_huffman_rs(link):
    task, extractor, message = link.task("sentiment"), link.transmitter.extractor, Message("A wonderful film.")
    good, bad = (send_text(task, extractor, message, ChannelSettings("awgn", snr, seed=1)) for snr in (25, 0))
    assert (good.text, good.answer) == (message.text, "positive")
    assert bad.text != message.text and bad.answer and bad.symbols == good.symbols


def test_deepsc_sends_eight_symbols_a_token_and_rebuilds_a_long_story(setups, cases):
    scheme = scheme_class("deepsc")(setups["qa"])
    message = Message(" ".join(case.message.text for case in cases["qa"] * 5), "Where is Mary?")
    (word,) = scheme.encode([message], 0)
    assert len(word.symbols) == 8 * sum(word.code_size) > 8 * 128
    assert scheme.rebuild(cross([word], ChannelSettings("awgn", 25), [0])[0]) == [message]


def test_answer_only_spells_an_answer_that_is_not_listed(setups):
    message = Message("Priya walked to the server room.", "Where is Priya?")
    (outcome,) = scheme_class("answer_only")(setups["qa"]).send([message], ChannelSettings("awgn", 15), [0])
    assert outcome.answer == "server room"


def test_a_scheme_cannot_send_more_energy_than_the_others(setups):
    class Loud(Scheme):
        def encode(self, messages, rate):
            return [Codeword(np.full(4, 1 + 1j, np.complex64)) for _ in messages]

        def decode(self, observations):
            return [Answer("positive", 1.0) for _ in observations]

    with pytest.raises(BadInput, match="energy of 2"):
        Loud(setups["sentiment"]).send([Message("Good.")], ChannelSettings(), row_seeds(0, [0]))


def test_a_garbled_story_gets_a_guess_that_fits_its_question(setups):
    scheme = scheme_class("huffman_rs")(setups["qa"])
    (outcome,) = scheme.send([Message("xq zzt wvv.", "Is John in the garden?")], ChannelSettings("awgn", 30), [0])
    assert outcome.answer in ("yes", "no")
