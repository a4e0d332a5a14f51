"""Conversion and queues, without a network."""

import asyncio
import threading

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tesc import BadInput, BundleError, ChannelSettings, Request, Result, TescError, Triplet, Unavailable
from tesc_proto.v1 import frames_pb2, receiver_pb2
from tesc_shared.errors import TooLarge
from tesc_shared.frames import Arrival, ChannelState, Header
from tesc_shared.messages import RoundTrace
from tesc_shared.triplets import Decision
from tesc_shared.wire import frames, logs, messages
from tesc_shared.wire.errors import Misconfigured, Overloaded
from tesc_shared.wire.metrics import Metrics
from tesc_shared.wire.queues import BatchQueue, in_thread
from tesc_transmitter.identity import identify

texts, counts, shares = st.text(max_size=8), st.integers(0, 10**6), st.floats(0, 1)
worded = texts.map("a{}".format)
channels = st.builds(
    ChannelSettings,
    st.just("rician"),
    st.floats(-200, 200),
    st.none() | st.integers(0, 2**63 - 1),
    st.none() | st.integers(3, 99),
    shares,
    st.integers(0, 2),
)
modes = st.sampled_from([None, "neural", "coded"])
requests = st.builds(
    Request,
    st.just("qa"),
    worded,
    st.none() | worded,
    modes,
    st.integers(1, 8),
    channels,
    st.none() | shares,
    st.booleans(),
)
spans = st.lists(st.tuples(counts, counts), max_size=3).map(tuple)
triplets = st.builds(Triplet, texts, texts, texts, st.sampled_from(["clause", "modifier"]), counts, spans)
symbols = st.lists(st.complex_numbers(max_magnitude=9, width=64), max_size=3)
results = st.builds(
    Result,
    *(texts, texts, texts, st.none() | texts, shares, st.none() | texts, counts, counts),
    st.lists(st.builds(Decision, triplets, st.booleans(), texts, shares, st.booleans()), max_size=3),
    st.none() | st.lists(st.tuples(texts, texts, texts).map(lambda fields: Triplet(*fields)), max_size=2),
    st.none() | st.lists(st.builds(RoundTrace, symbols, symbols), max_size=2),
)


@given(requests, st.sampled_from([None, "key"]))
def test_a_request_survives_the_wire(request, key):
    assert messages.read_request(messages.write_request(request, key)) == (request, key)


@given(results)
def test_a_result_survives_the_wire(result):
    assert messages.read_outcome(messages.write_outcome(result)) == result


def test_an_error_keeps_its_class():
    for cls in (TescError, BadInput, TooLarge, BundleError, Unavailable, Overloaded, Misconfigured):
        error = messages.read_outcome(messages.write_outcome(cls("why")))
        assert (type(error), str(error)) == (cls, "why")


@given(requests, requests)
def test_under_one_key_only_the_same_request_has_the_same_id(one, other):
    assert identify((one, "key")) == identify((one, "key"))
    assert identify((one, "key"))[0] not in (identify((one, "other"))[0], identify((one, None))[0])
    assert one == other or identify((one, "key"))[0] != identify((other, "key"))[0]


def test_only_symbols_the_header_and_the_channel_state_can_reach_the_receiver():
    assert list(receiver_pb2.Arrival.DESCRIPTOR.fields_by_name) == ["header", "symbols", "state"]
    assert tuple(frames_pb2.Header.DESCRIPTOR.fields_by_name) == Header._fields
    assert tuple(receiver_pb2.ChannelState.DESCRIPTOR.fields_by_name) == ChannelState._fields


@given(st.binary(min_size=15, max_size=17), st.floats(), st.sampled_from(["awgn", "fog"]))
def test_any_arrival_is_sound_or_refused(data, snr_db, kind):
    header = Header("id", "toy", "neural", "", 1, 1, 2, 0, 0, ())
    batch = frames.write_arrivals([Arrival(header, [], ChannelState(kind, None, snr_db, None))])
    batch.frames[0].symbols = data
    [arrival] = frames.read_each(frames.read_arrival, batch.frames)
    if not isinstance(arrival, BadInput):
        assert np.isfinite(arrival.symbols).sum() == 2 and abs(snr_db) <= 200 and kind == "awgn"


@given(st.lists(st.integers(0, 3), max_size=20))
def test_a_bug_fails_only_the_items_that_set_it_off(numbers):
    outcomes = logs.isolated(lambda part: [6 // n for n in part], numbers)
    assert [None if isinstance(o, TescError) else o for o in outcomes] == [6 // n if n else None for n in numbers]


def test_a_lone_item_starts_at_once_and_what_waits_is_batched_bounded_and_skipped_if_cancelled():
    batches, started, release = [], threading.Event(), threading.Event()

    def work(items):
        batches.append(items)
        started.set()
        release.wait(30)
        return [-item for item in items]

    async def main():
        queue = BatchQueue("test", in_thread(work), Metrics(), batch_cost=3, limit=7)
        futures = [queue.put(0)]
        await asyncio.to_thread(started.wait, 30)
        futures += [queue.put(item) for item in range(1, 6)]
        assert queue.refusal() is None
        queue.put(6).cancel()
        assert isinstance(queue.refusal(), Overloaded)
        release.set()
        assert await asyncio.gather(*futures) == [0, -1, -2, -3, -4, -5]
        assert queue.refusal() is None

    asyncio.run(main())
    assert batches == [[0], [1, 2, 3], [4, 5]]
