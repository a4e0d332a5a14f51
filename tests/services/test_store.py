"""The result store and its REST API, on SQLite and on PostgreSQL."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

from tesc import BadInput, Triplet, Unavailable
from tesc_receiver import database, rest, service
from tesc_receiver import store as store_module
from tesc_receiver.store import Store
from tesc_shared.frames import Arrival, ChannelState, Header, Reply
from tesc_shared.wire.metrics import Metrics
from tesc_shared.wire.rest import make_app
from tesc_shared.wire.settings import Settings


def finished(id_, task="toy", snr_db=5.0, answer="yes", received=None):
    header = Header(id_, task, "neural", "0" * 16, 2, 2, 4, 0, 0, ())
    return Arrival(header, None, ChannelState("awgn", None, snr_db, None)), Reply(answer, 0.75, None, received)


@pytest.fixture(params=["sqlite", "postgresql"])
def location(request, tmp_path):
    if request.param == "sqlite":
        return str(tmp_path / "new folder?" / "results.db")
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def store(location):
    return Store(location)


@pytest.fixture
def http(store):
    app = make_app("receiver", "", Settings(), Metrics(), None)
    rest.add_routes(app, store)
    return TestClient(app, base_url="http://localhost")


def ids(http, **params):
    return [row["id"] for row in http.get("/v1/results", params=params).raise_for_status().json()["results"]]


def test_the_first_result_of_an_id_stands_and_any_text_survives(store, location, http):
    first = finished("a", received=(Triplet("'); DROP TABLE tesc_results; --", "nul\0", "日本語 🙂"),))
    assert store.add([first, finished("a", answer="no")]) == [first[1]] * 2
    assert Store(location).add([finished("b", answer="x\0"), finished("a", answer="no")])[1] == first[1]
    row = http.get("/v1/results/a").json()
    assert (row["answer"], row["symbols"], row["received"]) == ("yes", 8, [first[1].received[0].fields()])
    assert ids(http) == ["b", "a"]


def test_pages_cover_every_result_once_while_more_arrive(store, http):
    store.add([finished(f"m{n:02}") for n in range(20)])
    seen, params = [], {"limit": 5}
    while params.get("cursor", True):
        page = http.get("/v1/results", params=params).json()
        seen += [row["id"] for row in page["results"]]
        params["cursor"] = page["next"]
        store.add([finished(f"later{len(seen)}")])
    assert seen == [f"m{n:02}" for n in reversed(range(20))]


def test_filters_and_stats(store, http):
    store.add([finished("a", snr_db=-2.5), finished("b", snr_db=-2.52, answer=None)])
    store.add([finished("c", task="qa", snr_db=0)])
    moment = http.get("/v1/results/c").json()["time"]
    assert ids(http, task="qa") == ids(http, snr_db=0) == ids(http, min_snr_db=-1) == ids(http, since=moment) == ["c"]
    assert ids(http, max_snr_db=-1) == ids(http, until=moment) == ids(http, until=moment[:-1]) == ["b", "a"]
    assert ids(http, mode="coded") == ids(http, channel="tdl") == []
    group = {"task": "toy", "mode": "neural", "channel": "awgn", "snr_db": -2.5, "messages": 2, "answered": 1}
    means = {"mean_confidence": 0.75, "mean_symbols": 8, "mean_rounds": 2}
    assert http.get("/v1/stats?task=toy").json() == {"messages": 2, "groups": [group | means]}
    assert http.get("/v1/stats").json()["messages"] == 3


def test_deletion_takes_only_what_was_named(store, http, monkeypatch):
    monkeypatch.setattr(store_module, "_DELETE_ROWS", 2)
    store.add([finished("a"), finished("b"), *(finished(f"q{n}", task="qa") for n in range(5))])
    for query in ("", "?taks=qa", "?task=", "?all=true&taks=qa", "?max_snr_db=nan"):
        assert http.delete(f"/v1/results{query}").status_code == 422
    assert http.delete("/v1/results/?all=true", follow_redirects=False).status_code != 200
    assert [http.delete("/v1/results/a").status_code for _ in range(2)] == [200, 404]
    assert http.delete("/v1/results?task=qa").json() == {"deleted": 5}
    assert ids(http) == ["b"]
    assert http.delete("/v1/results?all=true").json() == {"deleted": 1}


def test_a_retention_deletes_only_older_results(store, location, http):
    store.add([finished("old"), finished("young")])
    with database.connect(location).begin() as db:
        db.execute(database.results.update().where(database.results.c.id == "old").values(time=1))

    async def sweep():
        expiry = asyncio.create_task(service.expire(store, 3600))
        while "old" in ids(http):
            await asyncio.sleep(0.01)
        expiry.cancel()

    asyncio.run(asyncio.wait_for(sweep(), 30))
    assert ids(http) == ["young"]


def test_replicas_may_start_together_and_a_newer_schema_is_refused(location):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(Store, [location] * 4))
    with database.connect(location).begin() as db:
        assert db.execute(database.schema.update().values(version=99)).rowcount == 1
    with pytest.raises(BadInput, match=r"version 99.*Upgrade"):
        Store(location)


def test_a_wrong_database_is_named_without_its_password(tmp_path, dead_address):
    (other := tmp_path / "notes.txt").write_text("Not a database. " * 100)
    for wrong in (str(other), f"postgresql://tesc:hunter2@{dead_address}/x", "mysql://tesc:hunter2@/x", "sqlite://"):
        with pytest.raises((BadInput, Unavailable), match="TESC_DATABASE") as raised:
            Store(wrong)
        assert "hunter2" not in str(raised.value)
    assert other.read_text() == "Not a database. " * 100
