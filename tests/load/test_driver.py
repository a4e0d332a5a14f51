import asyncio
import json
import math
import selectors
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tesc.cli import main
from tesc.evaluation.cases import Case
from tesc.evaluation.scheme import Message
from tesc.load import report
from tesc.load.driver import Answered, Driver
from tesc.load.plan import Plan
from tesc.load.tally import Tally
from tesc.load.workload import is_right
from tesc_shared.errors import BadInput, Unavailable
from tesc_shared.messages import ChannelSettings, Request

CASES = [Case(Message("Good."), ("1",)), Case(Message("Bad."), ("Negative",))]


class SimulatedLoop(asyncio.SelectorEventLoop):
    """Its clock jumps over every wait, so that timings are exact and no test waits."""

    now = 0.0

    def __init__(self):
        selector = selectors.DefaultSelector()
        select = selector.select

        def jump(timeout):
            self.now += timeout or 0
            return select(0)

        selector.select = jump
        super().__init__(selector)

    def time(self):
        return self.now


def drive(plan, service_s=0.01, reply=lambda request: Answered("positive", 4, "neural"), stall_s=0.0):
    """Run a plan against a service that answers one call at a time. Returns the figures and the requests."""
    seen, lock = [], asyncio.Lock()

    async def call(requests):
        if not seen:
            asyncio.get_running_loop().now += stall_s
        seen.extend(requests)
        async with lock:
            await asyncio.sleep(service_s)
        return list(map(reply, requests))

    driver = Driver(
        plan, call, Request("sentiment", "text", channel=ChannelSettings(seed=1)), CASES, partial(is_right, "classify")
    )
    with asyncio.Runner(loop_factory=SimulatedLoop) as runner:
        runner.run(driver.run())
    return {snr_db: tally.to_dict() for snr_db, tally in driver.tallies.items()}, seen


def test_a_closed_loop_waits_for_its_replies():
    figures, seen = drive(Plan([0, 10], duration_s=2, concurrency=4))
    for point in figures.values():
        assert point["throughput"] == pytest.approx(100, rel=0.03)
        assert point["p50_ms"] == pytest.approx(40, rel=0.02)
        assert (point["accuracy"], point["symbols"]) == (pytest.approx(0.5, abs=0.01), 4)
    assert len({request.channel.seed for request in seen}) == len(seen)


def test_an_open_loop_keeps_its_rate_past_capacity():
    point = drive(Plan([5], duration_s=1, rate=200))[0][5]
    assert point["messages"] == 200
    assert point["throughput"] == pytest.approx(100, rel=0.01)
    assert point["max_ms"] == pytest.approx(1005, rel=0.02)


def test_latency_counts_from_when_a_message_was_due():
    point = drive(Plan([5], duration_s=1, rate=100), service_s=0, stall_s=1)[0][5]
    assert point["p50_ms"] == pytest.approx(500, rel=0.03)


def test_errors_are_counted_by_cause():
    def reply(request):
        return Unavailable("Down.") if request.text == "Bad." else Answered(None, 0, "neural")

    point = drive(Plan([5], messages=10, batch=3), reply=reply)[0][5]
    assert (point["messages"], point["error_causes"], point["accuracy"]) == (10, {"Down.": 5}, 0)


def test_patterns():
    def snrs(pattern):
        figures, seen = drive(Plan([20, 10], pattern, messages=50))
        assert [point["messages"] for point in figures.values()] == pytest.approx([50, 50], abs=1)
        assert [point["accuracy"] for point in figures.values()] == pytest.approx([0.5, 0.5], abs=0.05)
        return [request.channel.snr_db for request in seen]

    assert snrs("list") == [20] * 50 + [10] * 50
    assert set(snrs("mix")[:3]) == {10, 20}
    assert snrs("ramp") == pytest.approx([20 - step / 10 for step in range(100)])


@pytest.mark.parametrize("wrong", [{"rate": math.nan}, {"concurrency": 0}, {"batch": 5000}, {"pattern": "ramp"}])
def test_a_wrong_plan_is_refused(wrong):
    with pytest.raises(BadInput):
        Plan([5], **wrong)


@given(st.lists(st.floats(1e-3, 100), min_size=2), st.sampled_from([50, 90, 99, 100]))
def test_merged_percentiles_are_those_of_all_messages(tmp_path, latencies, percentile):
    paths = [tmp_path / "a.jsonl", tmp_path / "b.jsonl"]
    for start, path in enumerate(paths):
        tally = Tally()
        for latency in latencies[start::2]:
            tally.add_reply(0, latency, True, 4)
        path.write_text(json.dumps(report.points({"task": "t", "mode": "m", "channel": "awgn"}, {5: tally})[0]))
    [point] = report.merge(paths)
    exact = sorted(latencies)[math.ceil(len(latencies) * percentile / 100) - 1]
    assert point["messages"] == len(latencies)
    assert Tally.from_dict(point).latency_ms(percentile) == pytest.approx(1e3 * exact, rel=0.015)


def test_merge_refuses_other_files(tmp_path, capsys):
    (tmp_path / "a").write_text("{}")
    assert main(["load", "--merge", str(tmp_path / "a")]) == 1
    assert "tesc load --json" in capsys.readouterr().err
