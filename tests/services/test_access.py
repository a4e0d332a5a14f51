"""Who may call: hosts, origins, the token and TLS."""

import ssl

import grpc
import httpx
import psutil
import pytest
import trustme
from grpc_health.v1 import health_pb2, health_pb2_grpc

from tesc import Client, Unavailable
from tesc_proto.v1 import channel_pb2_grpc, frames_pb2, receiver_pb2_grpc
from tesc_shared.wire.errors import Misconfigured
from tesc_shared.wire.peers import connect

BODY = {"task": "toy", "text": "It is good."}


def test_services_listen_on_loopback_only(running):
    for pid in running.pids.values():
        listening = [c.laddr.ip for c in psutil.Process(pid).net_connections() if c.status == psutil.CONN_LISTEN]
        assert [ip.removeprefix("::ffff:") for ip in listening] == ["127.0.0.1"] * 2


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://localhost:3000", "Host": "localhost:8000"},
        {"Origin": "http://rebound.example:8000", "Host": "rebound.example:8000"},
        {"Host": "localhost.rebound.example"},
        {"Host": "127.0.0.1.rebound.example"},
    ],
)
def test_another_sites_page_can_neither_read_nor_post(headers, gateway, results):
    for response in (
        gateway.post("/v1/messages", json=BODY, headers=headers),
        gateway.get("/v1/results", headers=headers),
        gateway.options("/v1/messages", headers=headers),
        results.get("/v1/results", headers=headers),
        results.delete("/v1/results?all=true", headers=headers),
    ):
        assert response.status_code == 403 and "access-control-allow-origin" not in response.headers


@pytest.mark.parametrize("host", ["localhost:18000", "LOCALHOST", "127.0.0.1:18000", "[::1]:18000"])
def test_the_own_page_works_under_any_published_port(host, gateway):
    assert gateway.post("/v1/messages", json=BODY, headers={"Host": host, "Origin": f"http://{host}"}).is_success


def test_a_form_cannot_post(gateway):
    response = gateway.post(
        "/v1/messages", content=b'{"task":"toy","text":"a"}', headers={"Content-Type": "text/plain"}
    )
    assert response.status_code == 415 and "application/json" in response.json()["error"]


@pytest.fixture(scope="module")
def secured(tmp_path_factory, start_link, toy_kb):
    folder, authority = tmp_path_factory.mktemp("tls"), trustme.CA()
    certificate = authority.issue_cert("127.0.0.1")
    files = {name: str(folder / f"{name}.pem") for name in ("tls_ca", "tls_cert", "tls_key")}
    authority.cert_pem.write_to_path(files["tls_ca"])
    certificate.cert_chain_pems[0].write_to_path(files["tls_cert"])
    certificate.private_key_pem.write_to_path(files["tls_key"])
    with start_link(toy_kb, token="s3cret", **files) as services:
        yield services


def test_grpc_needs_tls_and_the_token(secured):
    address, ca = secured.addresses["transmitter"], secured.settings.tls_ca
    with secured.client() as client:
        assert client.send("good", task="toy").answer == "yes"
    for token in (None, "wrong"):
        with Client(address, token=token, tls_ca=ca) as client, pytest.raises(Misconfigured, match="TESC_TOKEN"):
            client.send("good", task="toy")
    with Client(address, token="s3cret") as client, pytest.raises(Unavailable, match="TLS"):
        client.tasks()
    for name, stub in {"channel": channel_pb2_grpc.ChannelStub, "receiver": receiver_pb2_grpc.ReceiverStub}.items():
        with connect(grpc, secured.addresses[name], secured.settings) as channel:
            assert health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest()).status == 1
            with pytest.raises(grpc.RpcError) as raised:
                stub(channel).Recent(frames_pb2.RecentRequest())
            assert raised.value.code() is grpc.StatusCode.UNAUTHENTICATED


def test_rest_needs_tls_and_the_token(secured):
    gateway, receiver = secured.urls["transmitter"], secured.urls["receiver"]
    with httpx.Client(verify=ssl.create_default_context(cafile=secured.settings.tls_ca), trust_env=False) as http:
        for url in (f"{gateway}/v1/results", f"{gateway}/metrics", f"{receiver}/v1/results", f"{receiver}/v1/stats"):
            statuses = [http.get(url, headers={"Authorization": f"Bearer {t}"}).status_code for t in ("no", "s3cret")]
            assert statuses == [401, 200]
        assert http.post(f"{gateway}/v1/messages", json=BODY).status_code == 401
        assert http.get(f"{gateway}/console/%2e%2e/v1/results").status_code == 404
        assert http.get(f"{gateway}/").is_success and http.get(f"{gateway}/healthz").is_success
        assert http.get(f"{gateway}/openapi.json").json()["security"] == [{"token": []}]
        with pytest.raises(httpx.TransportError):
            http.get(f"{gateway}/healthz".replace("https", "http"))
    assert "s3cret" not in secured.log.read_text()
