"""Real processes that are killed, stopped, overloaded and run out of disk."""

import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import psutil
import pytest

from tesc import ChannelSettings, Request, Result, Unavailable
from tesc_shared.wire.errors import Overloaded
from tesc_shared.wire.settings import SERVICES


@pytest.fixture(scope="module")
def fragile(start_link, toy_kb):
    with start_link(toy_kb, queue="64") as services:
        yield services


@pytest.fixture
def client(fragile):
    with fragile.client() as client:
        client.timeout_s = 20
        yield client


def stored_ids(receiver, **params):
    found, params = [], {**params, "limit": 1000}
    while params.get("cursor", True):
        page = receiver.get("/v1/results", params=params).json()
        found += [row["id"] for row in page["results"]]
        params["cursor"] = page["next"]
    return found


@pytest.mark.parametrize("name", SERVICES)
def test_sigkill_under_load_loses_no_answer_and_retries_give_one_result(name, fragile, client, eventually):
    snr_db = -5 - SERVICES.index(name)  # marks this test's results; low enough for several rounds
    request = Request("toy", "It is good.", max_rounds=4, channel=ChannelSettings("rayleigh", snr_db))
    keys, outcomes, done = count(), {}, threading.Event()

    def keep_sending():
        while not done.wait(0.02):
            key = str(next(keys))
            [outcomes[key]] = client.send_requests([request], [key])

    def total(kind):
        return sum(isinstance(outcome, kind) for outcome in list(outcomes.values()))

    with ThreadPoolExecutor(4) as pool:
        senders = [pool.submit(keep_sending) for _ in range(4)]
        try:
            eventually(lambda: total(Result) > 30)
            fragile.processes[name].kill()
            eventually(lambda: total(Unavailable) > 10)
            if name != "transmitter":
                health = fragile.http["transmitter"].get("/healthz")
                assert health.status_code == 503 and f"The {name} at" in health.json()["error"]
            answered, starts = total(Result), fragile.log.read_text().count("INFO ready")
            fragile.start(name)
            eventually(lambda: fragile.log.read_text().count("INFO ready") > starts)
            eventually(lambda: total(Result) > answered, timeout_s=2)
        finally:
            done.set()
    assert [sender.exception() for sender in senders] == [None] * 4
    errors = [outcome for outcome in outcomes.values() if not isinstance(outcome, Result)]
    assert all(isinstance(error, Unavailable) and f"The {name} at" in str(error) for error in errors)
    answers = {key: outcome for key, outcome in outcomes.items() if isinstance(outcome, Result)}
    assert {result.id for result in answers.values()} <= set(stored_ids(fragile.http["receiver"], snr_db=snr_db))
    retried = dict(zip(outcomes, client.send_requests([request] * len(outcomes), list(outcomes)), strict=True))
    assert all(retried[key] == result for key, result in answers.items())
    assert sorted(stored_ids(fragile.http["receiver"], snr_db=snr_db)) == sorted(r.id for r in retried.values())


def test_a_full_disk_gives_an_error_and_not_a_lost_result(fragile, client):
    receiver, gateway = psutil.Process(fragile.pids["receiver"]), fragile.http["transmitter"]
    before = client.send("good", task="toy", snr_db=33)
    limits = receiver.rlimit(psutil.RLIMIT_FSIZE)
    receiver.rlimit(psutil.RLIMIT_FSIZE, (0, limits[1]))  # every write fails
    try:
        with pytest.raises(Unavailable, match="disk"):
            client.send("good", task="toy", snr_db=33)
        response = gateway.post("/v1/messages", json={"task": "toy", "text": "good"})
        assert (response.status_code, response.json()["retryable"]) == (503, True)
        assert gateway.get("/healthz").status_code == 503
    finally:
        receiver.rlimit(psutil.RLIMIT_FSIZE, limits)
    assert gateway.get("/healthz").status_code == 200
    after = client.send("good", task="toy", snr_db=33)
    assert stored_ids(fragile.http["receiver"], snr_db=33) == [after.id, before.id]


def test_at_five_times_capacity_the_excess_is_refused_and_throughput_holds(client):
    batch = [Request("toy-200", "good")] * 10

    def offer(calls, interval_s):
        start, futures = time.monotonic(), []
        for number in range(calls):
            time.sleep(max(0, start + number * interval_s - time.monotonic()))
            futures.append(client.submit(batch))
        outcomes = [future.result()[0] for future in futures]
        return outcomes, sum(isinstance(outcome, Result) for outcome in outcomes) / (time.monotonic() - start)

    offer(1, 0)
    outcomes, peak = offer(6, 0)  # all fit the queue, so the decoder never rests
    assert all(isinstance(outcome, Result) for outcome in outcomes)
    outcomes, throughput = offer(200, 1 / (5 * peak))
    assert {type(outcome) for outcome in outcomes} == {Result, Overloaded}
    assert sum(isinstance(outcome, Overloaded) for outcome in outcomes) > 100
    assert throughput > 0.8 * peak


def test_a_refusal_does_not_wait_for_the_queue(fragile, client, metric, eventually):
    gateway = fragile.http["transmitter"]
    filling = client.submit([Request("toy-slow", "A good film. " * 750)])  # one message of 65 sentences' worth
    eventually(lambda: metric(gateway, 'tesc_queue_depth{queue="toy-slow"}'))
    refused = gateway.post("/v1/messages", json={"task": "toy-slow", "text": "good"})
    assert not filling.done()
    assert (refused.status_code, refused.json()["code"], refused.headers["Retry-After"]) == (503, "overloaded", "1")
    assert filling.result()[0].answer == "yes"


@pytest.mark.parametrize("name", SERVICES)
def test_sigterm_drains(name, fragile, client, metric, eventually):
    fragile.wait_ready()
    eventually(lambda: isinstance(client.send_requests([Request("toy", "good")])[0], Result))
    with ThreadPoolExecutor(1) as pool:
        by_grpc = client.submit([Request("toy-slow", "good")])
        by_rest = pool.submit(
            fragile.http["transmitter"].post, "/v1/messages", json={"task": "toy-slow", "text": "bad"}
        )
        eventually(lambda: metric(fragile.http["receiver"], 'tesc_queue_depth{queue="toy-slow"}') == 2)
        fragile.processes[name].send_signal(signal.SIGTERM)
        assert (by_grpc.result()[0].answer, by_rest.result().json()["answer"]) == ("yes", "no")
    assert fragile.processes[name].wait(30) == 0
    if name != SERVICES[-1]:
        fragile.start(name)
