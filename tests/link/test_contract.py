"""What every shipped task promises, in each of its modes."""

from dataclasses import replace

import numpy as np
import pytest

from tesc import BadInput, BundleError, ChannelSettings, Request
from tesc_channel_sim.stage import carry
from tesc_shared.kb import KnowledgeBase
from tesc_shared.kb.store import SHIPPED
from tesc_shared.tasks import load_task
from tesc_transmitter.exchange import Exchange

# For each kind of task: messages with their answers.
EXAMPLES = {
    "classify": [
        ("The plot is thin, but I loved every minute.", None, "positive"),
        ("It broke after two days and nobody answered my emails.", None, "negative"),
    ],
    "qa": [
        ("Mary went to the kitchen. John went to the garden.", "Where is Mary?", "kitchen"),
        ("John got the milk. Mary moved to the hallway. John went to the office.", "Where is the milk?", "office"),
    ],
    "reading": [
        ("The bridge opened in 1932. It is painted grey.", "When did the bridge open?", "1932"),
        ("Cork lies on the Lee. The city was founded by Finbarr.", "Who founded the city?", "Finbarr"),
    ],
}
BUNDLES = [KnowledgeBase(SHIPPED).open(name) for name in KnowledgeBase(SHIPPED).tasks()]
CASES = [(bundle.manifest, mode) for bundle in BUNDLES for mode in load_task(bundle).modes]


@pytest.fixture(params=CASES, ids=lambda case: f"{case[0].task}-{case[1]}")
def case(request):
    """Requests over a good channel, and their right answers."""
    manifest, mode = request.param
    examples = EXAMPLES[manifest.kind]
    channel = ChannelSettings("awgn", 20, seed=1)
    return [Request(manifest.task, t, q, mode, channel=channel) for t, q, _ in examples], [a for *_, a in examples]


def test_it_answers_and_explains(link, case):
    requests, answers = case
    results = link.send_requests(requests)
    assert [result.answer for result in results] == answers
    for request, result in zip(requests, results, strict=True):
        assert [d.triplet for d in result.triplets] == link.transmitter.extractor.extract([request.text])[0]
        assert result.kept and all(decision.reason for decision in result.triplets)
        assert 0 < result.confidence <= 1
        if result.mode == "coded":
            assert [t[:3] for t in result.received] == [t[:3] for t in result.kept]


def test_symbols_have_unit_power_and_are_all_counted(link, case):
    channel = ChannelSettings("rayleigh", -8, seed=3, pilots=2, coherence=10)
    for request in case[0]:
        result = link.send_requests([replace(request, channel=channel, max_rounds=3, trace=True)])[0]
        assert result.rounds == len(result.trace)
        assert result.symbols == sum(len(round_.sent) for round_ in result.trace)
        assert np.mean(np.abs(result.trace[0].sent) ** 2) == pytest.approx(1, rel=0.02)


def test_a_seeded_message_is_the_same_alone_and_in_a_batch(link, case):
    requests = [
        replace(request, channel=ChannelSettings("rayleigh", 3, seed), max_rounds=2, trace=True)
        for seed in range(4)
        for request in case[0]
    ]
    for request, together in zip(requests, link.send_requests(requests), strict=True):
        alone = link.send_requests([request])[0]
        assert (alone.answer, alone.symbols) == (together.answer, together.symbols)
        assert alone.confidence == pytest.approx(together.confidence, abs=1e-3)
        np.testing.assert_allclose(alone.trace[0].received, together.trace[0].received, atol=1e-4)


def test_only_symbols_and_the_header_reach_the_receiver(link, case):
    request = replace(case[0][0], channel=ChannelSettings("rayleigh", 5, seed=987654321))
    (arrival,) = carry(Exchange(link.transmitter.prepare([request])).pending)
    assert arrival._fields == ("header", "symbols", "state")
    assert arrival.state._fields == ("kind", "coherence", "snr_db", "h")
    assert set(arrival.header._fields) == {
        *("id", "task", "mode", "bundle", "round", "max_rounds", "symbols", "pilots", "pilot_period", "code_size")
    }
    assert len(arrival.header.code_size) <= 4
    assert "987654321" not in repr(arrival.header)


def test_nothing_gets_through_at_minus_50_db(link, case):
    """Under the same header and noise, other symbols give the same answer: it cannot come from them."""
    requests = [replace(case[0][0], channel=ChannelSettings("awgn", -50, seed)) for seed in range(30)]
    sent = Exchange(link.transmitter.prepare(requests)).pending
    replies = link.receiver.receive(carry(sent), {})
    opposite = link.receiver.receive(carry([frame._replace(symbols=-frame.symbols) for frame in sent]), {})
    assert sum(a.answer != b.answer for a, b in zip(replies, opposite, strict=True)) <= 3
    assert all(reply.received is None and reply.confidence < 0.7 for reply in replies)


def test_a_wrong_frame_is_refused_and_harms_no_other(link, case):
    (good,) = carry(Exchange(link.transmitter.prepare(case[0][:1])).pending)
    foreign = good._replace(header=good.header._replace(bundle="0" * 16))
    short = good._replace(symbols=good.symbols[1:], state=good.state._replace(h=good.state.h[1:]))
    late = good._replace(header=good.header._replace(round=2, max_rounds=2))
    replies = link.receiver.receive([foreign, short, good, late], {})
    assert isinstance(replies[0], BundleError) and "another bundle" in str(replies[0])
    assert isinstance(replies[1], BadInput) and isinstance(replies[3], BadInput)
    assert replies[2].answer == case[1][0]
