"""Messages through the running services, by gRPC and REST."""

import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import grpc
import numpy as np
import psutil
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

from tesc import BadInput, ChannelSettings, Client, Request, Result, TescError, Unavailable
from tesc.cli import main
from tesc_proto.v1 import transmitter_pb2, transmitter_pb2_grpc
from tesc_shared.wire.peers import connect
from tesc_shared.wire.settings import SERVICES, Settings
from tesc_transmitter import schemas

REVIEW = "The plot is thin, but I loved every minute."
STORY = "Mary went to the kitchen. John went to the office. Mary picked up the milk."
SEEDED = {
    "awgn": Request("sentiment", REVIEW, channel=ChannelSettings("awgn", -3, 1), trace=True),
    "rounds": Request("sentiment", REVIEW, max_rounds=4, channel=ChannelSettings("rayleigh", -15, 2), trace=True),
    "pilots": Request("sentiment", REVIEW, channel=ChannelSettings("rician", 5, 3, 6, 1.5, 2), budget=0.3, trace=True),
    "coded": Request("sentiment", "The café’s crème brûlée was superb.", mode="coded", channel=ChannelSettings(seed=4)),
    "qa": Request("qa", STORY, "Where is John?", channel=ChannelSettings("tdl", 10, 5)),
}


def assert_same(result, expected):
    for field in ("task", "mode", "answer", "note", "symbols", "rounds", "received"):
        assert getattr(result, field) == getattr(expected, field)
    assert result.confidence == pytest.approx(expected.confidence, abs=1e-3)
    assert [d[:3] for d in result.triplets] == [d[:3] for d in expected.triplets]
    np.testing.assert_allclose(result.trace or [], expected.trace or [], atol=1e-3)


@pytest.mark.parametrize("name", SEEDED)
def test_a_seeded_message_is_the_same_in_process_alone_and_in_a_batch(name, link, client, results):
    request = SEEDED[name]
    [expected], [alone] = link.send_requests([request]), client.send_requests([request])
    batch = client.send_requests([Request("sentiment", "What a dull, overlong mess."), request, request])
    for result in (alone, *batch[1:]):
        assert_same(result, expected)
    stored, body = results.get(f"/v1/results/{alone.id}").json(), alone.to_dict()
    for field in ("id", "task", "mode", "answer", "confidence", "symbols", "rounds", "received"):
        assert stored[field] == body[field]
    assert (stored["channel"], stored["snr_db"]) == (request.channel.kind, request.channel.snr_db)
    assert bool(stored["received"]) == (name == "coded")


def test_rest_gives_what_grpc_gives_and_what_its_schema_says(client, gateway):
    body = {"task": "toy", "text": "A good day.", "max_rounds": 8, "trace": True, "channel": {"snr_db": -10, "seed": 7}}
    reply = gateway.post("/v1/messages", json=body).json()
    expected = client.send("A good day.", task="toy", max_rounds=8, trace=True, snr_db=-10, seed=7)
    assert reply == json.loads(json.dumps({**expected.to_dict(), "id": reply["id"]}))
    assert schemas.Result.model_validate(reply).model_dump(mode="json") == reply
    assert len(reply["trace"]) == reply["rounds"] > 1
    assert gateway.get("/v1/results", params={"limit": 1}).json()["results"][0]["id"] == expected.id


def test_the_unary_call_needs_only_task_and_text_and_fails_with_a_status(running):
    with connect(grpc, running.addresses["transmitter"], Settings()) as channel:
        stub = transmitter_pb2_grpc.TransmitterStub(channel)
        assert stub.Send(transmitter_pb2.Request(task="sentiment", text="I loved it.")).answer == "positive"
        for wrong in ({"text": "?!"}, {"text": "Fine.", "channel": {"snr_db": float("nan")}}):
            with pytest.raises(grpc.RpcError) as raised:
                stub.Send(transmitter_pb2.Request(task="sentiment", **wrong))
            assert raised.value.code() is grpc.StatusCode.INVALID_ARGUMENT


def test_a_bad_message_or_a_bug_fails_only_its_own_place_in_a_batch(client, gateway):
    texts = ["It is good.", "They will explode.", "It is bad.", "They will implode.", "Still good."]
    requests = [Request("toy", text, max_rounds=2) for text in texts] + [Request("no\ud800such", "Hello.")]
    outcomes = client.send_requests(requests)
    assert list(map(type, outcomes)) == [Result, TescError, Result, TescError, Result, BadInput]
    assert [outcome.answer for outcome in outcomes[::2]] == ["yes", "no", "yes"]
    good = {"task": "toy", "text": "It is good."}
    batch = [good, 7, {**good, "text": "lone \ud800"}, {**good, "channel": {"kind": "fog"}}, good]
    reply = gateway.post(
        "/v1/messages/batch", content=json.dumps({"messages": batch}), headers={"Content-Type": "application/json"}
    )
    assert [row.get("answer") or row["code"] for row in reply.json()["results"]] == ["yes", *["bad_input"] * 3, "yes"]


def test_a_client_splits_any_number_of_messages_and_keeps_their_order(client):
    texts = ["good" if row % 3 else "bad" for row in range(1100)]
    assert [r.answer for r in client.send_batch(texts, task="toy")] == ["no" if t == "bad" else "yes" for t in texts]
    assert client.send_requests([]) == []
    assert "limit is 1,024" in str(client.submit([Request("toy", "good")] * 1025).result()[0])


def test_concurrent_calls_are_batched_and_each_gets_its_own_answer(client, gateway, metric):
    before = metric(gateway, 'tesc_batch_size_count{queue="toy"}')
    calls = [client.submit([Request("toy", f"Film {n} is {'good' if n % 2 else 'bad'}.")]) for n in range(200)]
    assert [call.result()[0].answer for call in calls] == ["no", "yes"] * 100
    assert metric(gateway, 'tesc_batch_size_count{queue="toy"}') - before < 100


def test_a_retry_with_its_key_gives_one_result_even_at_the_same_moment(client, results):
    request = Request("toy", "A good try.", max_rounds=3, channel=ChannelSettings("rayleigh", -17.25), trace=True)
    with ThreadPoolExecutor(4) as pool:
        twins = [r for pair in pool.map(client.send_requests, [[request] * 2] * 4, [["k"] * 2] * 4) for r in pair]
    assert all(twin == twins[0] for twin in twins)
    assert [row["id"] for row in results.get("/v1/results?snr_db=-17.25").json()["results"]] == [twins[0].id]


def test_a_key_used_again_for_another_message_gets_that_message_its_own_answer(client, gateway):
    good = Request("toy", "It is good.")
    [first], [other] = client.send_requests([good], ["r"]), client.send_requests([replace(good, text="Bad.")], ["r"])
    assert (first.answer, other.answer) == ("yes", "no")
    body = {"task": "toy", "text": good.text}
    assert gateway.post("/v1/messages", json=body, headers={"Idempotency-Key": "r"}).json()["id"] == first.id
    assert gateway.post("/v1/messages", json={**body, "idempotency_key": "s"}).json()["id"] != first.id
    one, two = (
        gateway.post("/v1/messages/batch", json={"messages": [body] * 2}, headers={"Idempotency-Key": "r"}).json()
        for _ in range(2)
    )
    assert one == two and one["results"][0]["id"] != one["results"][1]["id"]


def test_a_new_bundle_is_picked_up_without_dropping_a_message(running, client, publish_toy, eventually):
    publish_toy(running.kb, "fresh", ("no", "old"))
    assert "fresh" in client.tasks()
    [before] = client.send_requests([Request("fresh", "good")], ["kept"])
    answers, done = [], threading.Event()

    def keep_sending():
        while not done.is_set():
            answers.append(client.send("good", task="fresh").answer)

    with ThreadPoolExecutor(3) as pool:
        senders = [pool.submit(keep_sending) for _ in range(3)]
        try:
            eventually(lambda: answers)
            publish_toy(running.kb, "fresh", ("no", "new"))
            eventually(lambda: "new" in answers)
        finally:
            done.set()
    assert [sender.exception() for sender in senders] == [None] * 3 and set(answers) == {"old", "new"}
    assert client.send_requests([Request("fresh", "good")], ["kept"]) == [before]  # the stored answer stands


def test_a_damaged_bundle_is_refused_by_name_and_the_others_go_on(running, client, gateway, publish_toy):
    (publish_toy(running.kb, "broken").folder / "manifest.json").write_text("{")
    broken, fine = client.send_requests([Request("broken", "good"), Request("toy", "good")])
    assert "broken" in str(broken) and "damaged" in str(broken) and fine.answer == "yes"
    assert "broken" not in client.tasks() and gateway.get("/healthz").status_code == 200


def test_a_long_text_and_a_slow_task_do_not_hold_up_a_short_message(client, gateway, metric, eventually):
    long = client.submit([Request("toy", ("The old film was good, and we all liked its ending. " * 2000)[:100_000])])
    slow = client.submit([Request("toy-slow", "good")] * 2)
    eventually(lambda: metric(gateway, 'tesc_queue_depth{queue="toy (long)"}'))
    assert client.send("good", task="toy").answer == "yes"
    assert not long.done() and not slow.done()
    assert long.result()[0].answer == slow.result()[0].answer == "yes"


def test_a_deadline_gives_a_retryable_error(running):
    with (
        Client(running.addresses["transmitter"], timeout_s=0.2) as hasty,
        pytest.raises(Unavailable, match="Try again"),
    ):
        hasty.send("good", task="toy-slow")


@pytest.mark.parametrize("name", SERVICES)
def test_each_service_has_health_reflection_and_metrics(name, running, client, metric):
    client.send("good", task="toy")
    with connect(grpc, running.addresses[name], Settings()) as channel:
        service = f"tesc.v1.{name.capitalize()}"
        reply = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(service=service))
        assert reply.status == reply.SERVING
        assert ProtoReflectionDescriptorDatabase(channel).FindFileContainingSymbol(service).service[0].method
    http = running.http[name]
    assert http.get("/healthz").json() == {"status": "ok"}
    stage = {"transmitter": "select", "channel": "channel", "receiver": "store"}[name]
    for sample in ("frame_symbols_sum", "frame_snr_db_count", f'stage_seconds_sum{{stage="{stage}"}}'):
        assert metric(http, f"tesc_{sample}") > 0
    assert metric(http, 'tesc_messages_total{outcome="ok"}') > 0


def test_logs_carry_the_id_and_never_the_text(running, client, gateway):
    result = client.send("The zanzibar was good.", mode="coded", seed=1)
    client.send_requests([Request("toy", "The zanzibar will explode."), Request("zanzibar", "Hello.")])
    gateway.post("/v1/messages?zanzibar", json={"task": "toy", "text": ["zanzibar"]})
    log = running.log.read_text()
    assert {line.split()[2] for line in log.splitlines() if result.id in line} == set(SERVICES)
    assert "KeyError" in log and "zanzibar" not in log


def test_tesc_send_prints_json_and_loads_no_torch(running):
    code = "import sys, tesc.cli; tesc.cli.main(sys.argv[1:]); assert not {'torch', 'spacy'} & set(sys.modules)"
    args = ["send", "I loved every minute.", "--json", "--snr", "15", "--address", running.addresses["transmitter"]]
    output = subprocess.run([sys.executable, "-c", code, *args], check=True, capture_output=True).stdout
    assert json.loads(output)["answer"] == "positive"


def test_tesc_send_says_what_is_wrong_with_the_address(running, dead_address, capsys):
    problems = {
        dead_address: "`tesc up`",
        running.urls["transmitter"]: "no http://",
        running.addresses["receiver"]: "another service",
    }
    for address, remedy in problems.items():
        assert main(["send", "Hello.", "--address", address]) == 1
        assert remedy in capsys.readouterr().err


def test_the_channel_loads_no_torch_and_the_receiver_no_parser(running):
    def loaded(process):
        return " ".join(mapping.path for mapping in process.memory_maps())

    transmitter, channel, receiver = (psutil.Process(running.pids[name]) for name in SERVICES)
    assert "/spacy/" in loaded(transmitter.children()[0]) and "/spacy/" not in loaded(receiver) + loaded(channel)
    assert "/torch/" not in loaded(channel)
