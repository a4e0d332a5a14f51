"""Two of each service, with results in PostgreSQL."""

from contextlib import ExitStack

import httpx

from tesc import ChannelSettings, Client, Request, Result, Unavailable
from tesc.services import free_ports
from tesc_shared.wire.settings import SERVICES


def test_replicas_share_load_and_results_and_outlive_each_other(postgres, spawn, toy_kb, eventually, metric):
    ports = iter(range(first := free_ports("127.0.0.1", 12), first + 12))
    layout = {name: [(next(ports), next(ports)) for _ in range(2)] for name in SERVICES}
    address = {name: ",".join(f"127.0.0.1:{grpc}" for _, grpc in pairs) for name, pairs in layout.items()}
    env = {
        "TESC_KB": str(toy_kb),
        "TESC_DATABASE": postgres.new_database(),
        "TESC_CHANNEL_ADDRESS": address["channel"],
        "TESC_RECEIVER_ADDRESS": address["receiver"],
    }
    processes = {
        name: [spawn("serve", name, "--port", http, "--grpc-port", grpc, env=env) for http, grpc in pairs]
        for name, pairs in layout.items()
    }
    eventually(lambda: all("ready" in p.log.read_text() for pair in processes.values() for p in pair), 120)

    with ExitStack() as stack:
        client = stack.enter_context(Client(address["transmitter"]))
        http = {
            name: [
                stack.enter_context(httpx.Client(base_url=f"http://127.0.0.1:{p}", trust_env=False)) for p, _ in pairs
            ]
            for name, pairs in layout.items()
        }
        request = Request("toy", "It is good.", max_rounds=6, channel=ChannelSettings("rayleigh", -6))

        def send(key=None):
            return client.send_requests([request], [key])[0]

        def served():
            return [metric(one, 'tesc_messages_total{outcome="ok"}') for pair in http.values() for one in pair]

        eventually(lambda: send() and all(served()))
        before, sent = served(), [send(str(n)) for n in range(40)]
        assert min(after - count for after, count in zip(served(), before, strict=True)) >= 10
        assert max(result.rounds for result in sent) > 2  # and all of a message's rounds found one receiver
        stored = http["receiver"][0].get("/v1/stats").json()["messages"]
        assert [send(str(n // 3)) for n in range(12)] == [sent[n // 3] for n in range(12)]
        for receiver in http["receiver"]:
            assert receiver.get("/v1/stats").json()["messages"] == stored
            assert all(receiver.get(f"/v1/results/{r.id}").json()["answer"] == r.answer for r in sent)

        postgres.stop()
        try:
            assert isinstance(error := send(), Unavailable) and "result store" in str(error)
            assert http["transmitter"][0].get("/healthz").status_code == 503
        finally:
            postgres.start()
        assert all(isinstance(send(), Result) for _ in range(4))

        for pair in processes.values():
            pair[0].kill()
            pair[0].wait()
        eventually(lambda: all(isinstance(send(), Result) for _ in range(10)), 10)
