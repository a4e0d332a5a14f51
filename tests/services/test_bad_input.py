"""Wrong and outsized input at each entrance."""

import json
import subprocess
import sys

import grpc
import numpy as np
import pytest

from tesc import BadInput, BundleError, ChannelSettings, Request, Result
from tesc_proto.v1.channel_pb2_grpc import ChannelStub
from tesc_proto.v1.receiver_pb2_grpc import ReceiverStub
from tesc_shared.frames import Arrival, ChannelState, Header, Transmission
from tesc_shared.kb import KnowledgeBase
from tesc_shared.wire import frames
from tesc_shared.wire.guard import MAX_BODY_BYTES
from tesc_shared.wire.peers import connect
from tesc_shared.wire.settings import Settings

JSON = {"Content-Type": "application/json"}
ONES = np.ones(4, np.complex64)


def message(**fields):
    return json.dumps({"task": "sentiment", "text": "A secret film.", **fields}).encode()


BODIES = {
    "wordless": (message(text="?!"), 422, "no words"),
    "task": (message(task="secret"), 422, "sentiment"),
    "channel": (message(channel={"kind": "secret"}), 422, "rayleigh"),
    "nan": (message(channel={"snr_db": float("nan")}), 422, "snr_db"),
    "huge number": (message(channel={"snr_db": 10**400}), 422, "snr_db"),
    "type": (message(max_rounds="secret"), 422, "max_rounds"),
    "field": (message(secret=1), 422, "unknown field"),
    "surrogate": (message(text="secret \ud800"), 422, "nicode"),
    "surrogate task": (message(task="\ud800"), 422, "task"),
    "key": (message(idempotency_key="secret\n"), 422, "idempotency key"),
    "long": (message(text="secret " * 30_000), 413, "200,000"),
    "oversized": (b" " * (MAX_BODY_BYTES + 1), 413, "8 MiB"),
    "cut short": (message()[:-4], 422, "not valid JSON"),
    "not UTF-8": (b'{"text": "secret \xff"}', 400, "body"),
    "nested": (b"[" * 100_000, 400, "body"),
    "empty": (b"", 422, "body"),
}


@pytest.mark.parametrize("name", BODIES)
def test_a_wrong_body_gets_a_short_error_that_does_not_repeat_it(name, gateway):
    body, status, cause = BODIES[name]
    response = gateway.post("/v1/messages", content=body, headers=JSON)
    assert (response.status_code, response.json()["retryable"]) == (status, False)
    assert cause in response.json()["error"] and "secret" not in response.text and len(response.text) < 400


def test_a_body_of_undeclared_length_is_cut_off_at_the_limit(gateway):
    chunks = (b" " * 2**20 for _ in range(9))
    assert gateway.post("/v1/messages", content=chunks, headers=JSON).status_code == 413


def test_awkward_texts_are_handled_beside_ordinary_ones(client):
    awkward = ["Wow" + "!" * 100_000, "very good and " * 1_500 + "fine", "a" * 100_000, "nul \0 byte"]
    outcomes = client.send_batch(["I loved it.", *awkward, "I hated it."], snr_db=20)
    assert all(isinstance(outcome, Result) for outcome in outcomes)
    assert (outcomes[0].answer, outcomes[-1].answer) == ("positive", "negative")


def test_large_frames_cross_and_a_trace_of_them_is_refused(client):
    text = " ".join(f"Critic {n} called scene {n * 7} superb." for n in range(150))
    request = Request("sentiment", text, mode="coded", channel=ChannelSettings("rayleigh", 20, 1, 257, pilots=256))
    traced = Request(request.task, text, mode="coded", max_rounds=8, channel=request.channel, trace=True)
    first, second, refused = client.send_requests([request, request, traced])
    assert first.symbols == second.symbols > 150_000
    assert "Leave the trace out" in str(refused)


@pytest.fixture
def header(running):
    return Header("frame", "toy", "neural", KnowledgeBase(running.kb).current("toy"), 1, 1, 4, 0, 0, (0,))


def exchange(running, service, *batches):
    with connect(grpc, running.addresses[service], Settings()) as channel:
        method = ChannelStub(channel).Carry if service == "channel" else ReceiverStub(channel).Receive
        return [frames.read_each(frames.read_reply, answer.replies) for answer in method(iter(batches), timeout=60)]


@pytest.mark.parametrize("service", ["channel", "receiver"])
def test_malformed_frames_are_refused_beside_good_ones(service, running, header):
    wrong = [
        (header, ONES * np.nan),
        (header, np.full(4, np.inf, np.complex64)),
        (header, ONES[:3]),
        (header._replace(symbols=0), ONES[:0]),
        (header._replace(id="two\nlines"), ONES),
        (header._replace(round=2, max_rounds=2), ONES),
        (header._replace(pilots=4), ONES),
        (header._replace(task="../toy"), ONES),
        (header._replace(mode="other"), ONES),
        (header, ONES),  # loses a byte below
    ]
    pairs = [(header, ONES), *wrong, (header._replace(bundle="0" * 16), ONES), (header._replace(id="last"), -ONES)]
    if service == "channel":
        batch = frames.write_transmissions(Transmission(h, x, ChannelSettings(), 1) for h, x in pairs)
    else:
        batch = frames.write_arrivals(Arrival(h, x, ChannelState("awgn", None, 10, ONES)) for h, x in pairs)
    batch.frames[len(wrong)].symbols = batch.frames[0].symbols[:-1]
    [[first, *refused, mismatched, last]] = exchange(running, service, batch)
    assert (first.answer, last.answer) == ("yes", "no")
    assert [type(error) for error in refused] == [BadInput] * len(wrong)
    assert isinstance(mismatched, BundleError) and "another bundle" in str(mismatched)


def test_earlier_rounds_live_and_die_with_their_stream(running, header, results):
    first, second = (
        frames.write_arrivals(
            [Arrival(header._replace(id="left", round=n, max_rounds=2), ONES, ChannelState("awgn", None, -20, ONES))]
        )
        for n in (1, 2)
    )
    assert exchange(running, "receiver", first)[0][0].more
    assert "earlier rounds are not here" in str(exchange(running, "receiver", second)[0][0])
    assert results.get("/v1/results/left").status_code == 404
    assert exchange(running, "receiver", first, second)[1][0].answer == "yes"
    assert results.get("/v1/results/left").json()["symbols"] == 8


@pytest.mark.parametrize("service", ["transmitter", "receiver"])
def test_schemathesis_finds_no_server_error(service, running, tmp_path):
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{running.urls[service]}/openapi.json"]
    options = ["--checks=not_a_server_error,response_schema_conformance", "--max-examples=20", "--seed=1"]
    options += ["--phases=examples,coverage,fuzzing", "--suppress-health-check=all", "--request-timeout=120"]
    done = subprocess.run(command + options, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and "passed" in done.stdout, done.stdout + done.stderr
