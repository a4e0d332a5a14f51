"""A message's way through the transmitter: queue, stage, rounds. REST and gRPC both end up here."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from tesc_proto.v1 import frames_pb2
from tesc_proto.v1.channel_pb2_grpc import ChannelStub
from tesc_shared.batching import unwrap
from tesc_shared.errors import TescError, TooLarge, Unavailable
from tesc_shared.kb import KnowledgeBase
from tesc_shared.messages import Request, Result
from tesc_shared.tasks import Tasks
from tesc_shared.wire import frames, logs
from tesc_shared.wire.messages import Submission
from tesc_shared.wire.metrics import Metrics
from tesc_shared.wire.peers import Peer, Rounds
from tesc_shared.wire.queues import BatchQueue, Lanes, default_task
from tesc_shared.wire.settings import Settings
from tesc_transmitter.exchange import Exchange
from tesc_transmitter.identity import identify
from tesc_transmitter.stage import Outgoing, Transmitter, TripletSource

MAX_TRACE_SYMBOLS = 500_000

_SENTENCE_CHARS = 150
_LONG_CHARS = 10_000
_LONG_QUEUE_FACTOR = 16  # by default, room for a dozen texts of the greatest length
_BATCH_SENTENCES = 128
_EXCHANGE_SYMBOLS = 250_000
_ASK_S = 5.0


class Job(NamedTuple):
    """A queued message. `deadline` is on the monotonic clock; with None the message is only prepared."""

    id: str
    request: Request
    deadline: float | None


class Pipeline:
    """Takes messages on the event loop, prepares them in batches, and carries each batch over the link."""

    def __init__(self, settings: Settings, kb: KnowledgeBase, extractor: TripletSource, metrics: Metrics) -> None:
        self._settings, self._kb, self._extractor, self._metrics = settings, kb, extractor, metrics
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
        task = Tasks(self._kb).current(default_task(self._kb))
        request = Request(task.name, "Mary went to the garden.", "Where is Mary?" if task.needs_question else None)
        unwrap([await self._lanes.get(task.name, False).put(Job("warm-up", request, None))])

    async def check(self) -> None:
        """Raise unless a receiver is behind the channel, has our bundle and can store a result."""
        task = default_task(self._kb)
        probe = frames_pb2.ProbeRequest(task=task, bundle=self._kb.current(task))
        await self._channel.ask(self._channel.stub.Probe, probe, _ASK_S)

    async def recent(self, limit: int) -> str:
        """The receiver's newest results as a JSON array, fetched over the return path."""
        return (await self._channel.ask(self._channel.stub.Recent, frames_pb2.RecentRequest(limit=limit), _ASK_S)).json

    def _lane(self, name: str, long: bool) -> BatchQueue[Job, Result]:
        stage = Transmitter(Tasks(self._kb), self._extractor)
        return BatchQueue(
            name,
            partial(logs.isolated, partial(self._prepare, stage)),
            self._metrics,
            batch_cost=_BATCH_SENTENCES,
            limit=self._settings.queue * (_LONG_QUEUE_FACTOR if long else 1),
            then=self._carry,
        )

    def _prepare(self, stage: Transmitter, jobs: list[Job]) -> list[Outgoing | TescError]:
        with self._metrics.timed("select"):
            selected = stage.select([job.request for job in jobs])
        with self._metrics.timed("encode"):
            return list(map(_within_trace_limit, stage.encode(selected)))

    async def _carry(self, jobs: list[Job], prepared: Sequence[Outgoing | TescError]) -> list[Any]:
        deadline = max((job.deadline for job in jobs if job.deadline), default=None)
        if deadline is None:
            return list(prepared)
        messages = {job.id: message for job, message in zip(jobs, prepared, strict=True)}  # a retry may meet its twin
        results: dict[str, Result | TescError] = {}
        for ids in _exchanges(messages):
            exchange = Exchange([messages[id_] for id_ in ids], ids)
            if exchange.pending:
                await self._complete(exchange, deadline)
            results.update(zip(ids, exchange.results, strict=True))
        logs.outcomes("answered", results, results.values())
        return [results[job.id] for job in jobs]

    async def _complete(self, exchange: Exchange, deadline: float) -> None:
        peer = self._channel
        with self._metrics.timed("link"), Rounds(peer, peer.stub.Carry, deadline - time.monotonic()) as rounds:
            while exchange.pending:
                for sent in exchange.pending:
                    self._metrics.frame(sent.header, sent.channel.snr_db)
                exchange.settle(await rounds.send(frames.write_transmissions(exchange.pending)))


def _symbols(message: Outgoing | TescError) -> int:
    return 0 if isinstance(message, TescError) or message.symbols is None else len(message.symbols)


def _within_trace_limit(message: Outgoing | TescError) -> Outgoing | TescError:
    if isinstance(message, Outgoing) and message.selected.request.trace:
        most = _symbols(message) * message.selected.request.max_rounds
        if most > MAX_TRACE_SYMBOLS:
            return TooLarge(
                f"The trace could hold {most:,} symbols; the limit is {MAX_TRACE_SYMBOLS:,}. "
                "Leave the trace out, or shorten the text."
            )
    return message


def _exchanges(messages: dict[str, Outgoing | TescError]) -> Iterator[list[str]]:
    """The ids in groups whose frames fit one gRPC message."""
    ids: list[str] = []
    total = 0
    for id_, message in messages.items():
        total += (size := _symbols(message))
        if ids and total > _EXCHANGE_SYMBOLS:
            yield ids
            ids, total = [], size
        ids.append(id_)
    yield ids
