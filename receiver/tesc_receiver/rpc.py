"""The receiver's gRPC service: decode, store, and only then reply."""

import asyncio
import json
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from grpc.aio import EOF, ServicerContext

from tesc_proto.v1 import frames_pb2
from tesc_proto.v1.receiver_pb2_grpc import ReceiverServicer
from tesc_receiver.stage import Held, Receiver
from tesc_receiver.store import Store
from tesc_shared.errors import TescError
from tesc_shared.frames import Arrival, Reply
from tesc_shared.kb import KnowledgeBase
from tesc_shared.limits import MAX_BATCH_MESSAGES
from tesc_shared.tasks import Tasks
from tesc_shared.wire import errors, frames, logs, reports
from tesc_shared.wire.metrics import Metrics
from tesc_shared.wire.peers import wants_more
from tesc_shared.wire.queues import BatchQueue, Lanes, default_task, in_thread
from tesc_shared.wire.settings import Settings

_LONG_SYMBOLS = 50_000
_COMMIT_ROWS = 1_024
_MOST_RECENT = 100


class Round(NamedTuple):
    """One round of one stream: its frames, and the earlier rounds of their messages."""

    arrivals: list[Arrival | TescError]
    held: Held


Decoded = tuple[list[Reply | TescError], Held]


class Servicer(ReceiverServicer):
    def __init__(self, settings: Settings, kb: KnowledgeBase, store: Store, metrics: Metrics) -> None:
        self._settings, self._kb, self._store, self._metrics = settings, kb, store, metrics
        self._limit = settings.queue + MAX_BATCH_MESSAGES  # all that one transmitter can have under way
        self._lanes: Lanes[Round, Decoded] = Lanes(kb, self._lane)
        self._commits: BatchQueue[list[tuple[Arrival, Reply]], list[Reply]] = BatchQueue(
            "store", in_thread(self._commit), metrics, batch_cost=_COMMIT_ROWS, limit=self._limit, size=len
        )
        # The default task is loaded now, and so a damaged bundle stops the start.
        self._warmed = default_task(kb), Tasks(kb)
        task = self._warmed[1].current(self._warmed[0])
        _ = task.decoder if task.modes[0] == "neural" else task.codec

    async def Receive(self, _: object, context: ServicerContext) -> None:
        held: Held = {}  # goes with the stream, at the latest at its deadline
        async with asyncio.timeout(None if context.time_remaining() else self._settings.timeout_s):
            while (batch := await context.read()) is not EOF:
                replies, held = await self._round(Round(frames.read_each(frames.read_arrival, batch.frames), held))
                await context.write(frames.write_replies(replies))
                if not wants_more(replies):
                    return

    async def Probe(self, request: frames_pb2.ProbeRequest, context: ServicerContext) -> frames_pb2.ProbeReply:
        try:
            if request.task:
                self._kb.open(request.task, request.bundle)
            await self.check()
        except TescError as error:
            await errors.abort(context, error)
        return frames_pb2.ProbeReply()

    async def Recent(self, request: frames_pb2.RecentRequest, context: ServicerContext) -> frames_pb2.RecentResults:
        try:
            rows, _ = await asyncio.to_thread(self._store.page, (), min(request.limit or 1, _MOST_RECENT))
        except TescError as error:
            await errors.abort(context, error)
        return frames_pb2.RecentResults(json=json.dumps(rows))

    async def check(self) -> None:
        """Raise unless results can be stored."""
        await asyncio.to_thread(self._store.check)

    async def _round(self, round_: Round) -> Decoded:
        valid = {p: arrival for p, arrival in enumerate(round_.arrivals) if isinstance(arrival, Arrival)}
        headers = [arrival.header for arrival in valid.values()]
        lane = self._lanes.get(headers[0].task if headers else "", any(h.symbols > _LONG_SYMBOLS for h in headers))
        # A later round is never refused: the work on its earlier ones would be wasted.
        refusal = None if round_.held else lane.refusal() or self._commits.refusal()
        decoded = refusal or await lane.put(round_, len(round_.arrivals) or 1)
        replies: list[Reply | TescError]
        replies, held = ([decoded] * len(round_.arrivals), {}) if isinstance(decoded, TescError) else decoded
        if final := {p: reply for p in valid if isinstance(reply := replies[p], Reply) and not reply.more}:
            stored = await self._commits.put([(valid[p], reply) for p, reply in final.items()], len(final))
            for index, position in enumerate(final):
                replies[position] = stored if isinstance(stored, TescError) else stored[index]
        asyncio.get_running_loop().call_soon(reports.record_round, "stored", round_.arrivals, replies, self._metrics)
        return replies, held

    def _lane(self, name: str, _long: bool) -> BatchQueue[Round, Decoded]:
        stage = Receiver(self._warmed[1] if name == self._warmed[0] else Tasks(self._kb))
        # A round is a batch already, and waiting for the next would only delay its replies.
        return BatchQueue(
            name,
            in_thread(partial(self._decode, stage)),
            self._metrics,
            batch_cost=1,
            limit=self._limit,
            size=lambda r: len(r.arrivals),
        )

    def _decode(self, stage: Receiver, rounds: list[Round]) -> list[Decoded]:
        [(arrivals, earlier)] = rounds
        held: Held = {}

        def receive(part: list[Arrival]) -> list[Reply | TescError]:
            own = {a.header.id: earlier[a.header.id] for a in part if a.header.id in earlier}  # a retry needs them
            replies = stage.receive(part, own)
            held.update(own)
            return replies

        with self._metrics.timed("decode"):
            return [(logs.isolated(receive, arrivals), held)]

    def _commit(self, groups: Sequence[list[tuple[Arrival, Reply]]]) -> list[list[Reply]]:
        with self._metrics.timed("store"):
            replies = iter(self._store.add([pair for group in groups for pair in group]))
        return [[next(replies) for _ in group] for group in groups]
