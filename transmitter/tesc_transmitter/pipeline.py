"""A message's way through the transmitter: queue, worker, rounds. REST and gRPC both end up here."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple

from tesc_proto.v1 import frames_pb2
from tesc_proto.v1.channel_pb2_grpc import ChannelStub
from tesc_shared.errors import TescError, Unavailable
from tesc_shared.kb import KnowledgeBase
from tesc_shared.messages import Request, Result
from tesc_shared.wire import frames, logs
from tesc_shared.wire.messages import Submission
from tesc_shared.wire.metrics import Metrics
from tesc_shared.wire.peers import Peer, Rounds
from tesc_shared.wire.queues import BatchQueue, Lanes, default_task
from tesc_shared.wire.settings import Settings
from tesc_transmitter.exchange import Exchange
from tesc_transmitter.identity import identify
from tesc_transmitter.worker import Prepared
from tesc_transmitter.worker_proxy import WorkerProxy

_SENTENCE_CHARS = 150
_LONG_CHARS = 10_000
_LONG_QUEUE_FACTOR = 16  # by default, room for a dozen texts of the greatest length
_BATCH_SENTENCES = 128
_ASK_S = 5.0


class Job(NamedTuple):
    """A queued message. `deadline` is on the monotonic clock."""

    id: str
    request: Request
    deadline: float


class Pipeline:
    """Takes messages on the event loop, prepares them in batches, and carries each batch over the link."""

    def __init__(self, settings: Settings, kb: KnowledgeBase, worker: WorkerProxy, metrics: Metrics) -> None:
        self._settings, self._kb, self._worker, self._metrics = settings, kb, worker, metrics
        self._channel = Peer("channel", settings.channel_address, ChannelStub, settings)
        self._lanes: Lanes[Job, Result] = Lanes(kb, self._lane)

    async def send(
        self, submissions: Sequence[Submission | TescError], timeout_s: float | None = None
    ) -> list[Result | TescError]:
        """Each message's result or error, within the time given."""
        timeout_s = self._settings.timeout_s if timeout_s is None else timeout_s
        deadline = time.monotonic() + timeout_s
        outcomes: list[Any] = list(submissions)
        futures = {}
        refusals: dict[BatchQueue[Job, Result], TescError | None] = {}  # asked once, so a call cannot refuse itself
        for position, submission in enumerate(submissions):
            if isinstance(submission, TescError):
                continue
            chars = len(submission.request.text)
            lane = self._lanes.get(submission.request.task, chars > _LONG_CHARS)
            if lane not in refusals:
                refusals[lane] = lane.refusal()
            outcomes[position] = refusals[lane]
            if refusals[lane] is None:
                futures[position] = lane.put(Job(*identify(submission), deadline), 1 + chars // _SENTENCE_CHARS)
        try:
            if futures:
                await asyncio.wait(futures.values(), timeout=timeout_s)
        finally:
            for position, future in futures.items():
                late = future.cancel()
                outcomes[position] = (
                    Unavailable(f"No answer in {timeout_s:.3g} s. Try again.") if late else future.result()
                )
        self._metrics.outcomes(outcomes)
        return outcomes

    async def warm(self) -> None:
        """Load the default task, and raise if it cannot be."""
        task = default_task(self._kb)
        await self._worker.call(task, "warm", task)

    async def check(self) -> None:
        """Raise unless a receiver is behind the channel, has our bundle and can store a result."""
        task = default_task(self._kb)
        probe = frames_pb2.ProbeRequest(task=task, bundle=self._kb.current(task))
        await self._channel.ask(self._channel.stub.Probe, probe, _ASK_S)

    async def recent(self, limit: int) -> str:
        """The receiver's newest results as a JSON array, fetched over the return path."""
        return (await self._channel.ask(self._channel.stub.Recent, frames_pb2.RecentRequest(limit=limit), _ASK_S)).json

    def _lane(self, name: str, long: bool) -> BatchQueue[Job, Result]:
        limit = self._settings.queue * (_LONG_QUEUE_FACTOR if long else 1)
        prepare = partial(self._prepare, name)
        return BatchQueue(name, prepare, self._metrics, batch_cost=_BATCH_SENTENCES, limit=limit, then=self._carry)

    async def _prepare(self, lane: str, jobs: list[Job]) -> tuple[Prepared, Rounds]:
        rounds = self._open(jobs)  # both hops set their stream up while the worker parses
        try:
            requests = {job.id: job.request for job in jobs}  # a retry that meets its twin goes as one
            return await self._worker.call(lane, "prepare", requests), rounds
        except BaseException:
            rounds.close()
            raise

    async def _carry(self, jobs: list[Job], started: tuple[Prepared, Rounds]) -> list[Result | TescError]:
        prepared, first = started
        results: dict[str, Result | TescError] = {}
        for ids, exchange in prepared.exchanges:
            with closing(self._open(jobs) if results else first) as rounds, self._metrics.timed("link"):
                await self._complete(exchange, rounds)
            results.update(zip(ids, exchange.results, strict=True))
        for stage, seconds in prepared.seconds.items():
            self._metrics.seconds.labels(stage).observe(seconds)
        logs.outcomes("answered", results, results.values())
        return [results[job.id] for job in jobs]

    def _open(self, jobs: list[Job]) -> Rounds:
        return Rounds(self._channel, self._channel.stub.Carry, max(job.deadline for job in jobs) - time.monotonic())

    async def _complete(self, exchange: Exchange, rounds: Rounds) -> None:
        while exchange.pending:
            for sent in exchange.pending:
                self._metrics.frame(sent.header, sent.channel.snr_db)
            exchange.settle(await rounds.send(frames.write_transmissions(exchange.pending)))
