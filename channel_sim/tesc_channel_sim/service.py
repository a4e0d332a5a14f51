"""The channel as a service: a gRPC proxy between transmitter and receiver."""

import asyncio
from contextlib import closing
from functools import partial
from typing import Any

from grpc.aio import EOF, ServicerContext

from tesc_channel_sim.stage import carry, carry_back
from tesc_proto.v1 import channel_pb2, frames_pb2
from tesc_proto.v1.channel_pb2_grpc import ChannelServicer, add_ChannelServicer_to_server
from tesc_proto.v1.receiver_pb2_grpc import ReceiverStub
from tesc_shared.errors import TescError
from tesc_shared.frames import Arrival, Reply, Transmission
from tesc_shared.wire import errors, frames, logs, reports
from tesc_shared.wire.metrics import Metrics
from tesc_shared.wire.peers import Peer, Rounds, wants_more
from tesc_shared.wire.rest import make_app
from tesc_shared.wire.server import Service
from tesc_shared.wire.settings import Settings

_INLINE_SYMBOLS = 20_000  # fewer take about a millisecond, which is not worth a thread
_ASK_S = 4.0


class Proxy(ChannelServicer):
    """Holds no queue: it is quick, and the services on either side bound what is under way."""

    def __init__(self, settings: Settings, metrics: Metrics) -> None:
        self._timeout_s, self._metrics = settings.timeout_s, metrics
        self._receiver = Peer("receiver", settings.receiver_address, ReceiverStub, settings)

    async def Carry(self, _: object, context: ServicerContext) -> None:
        peer = self._receiver
        with closing(Rounds(peer, peer.stub.Receive, context.time_remaining() or self._timeout_s)) as rounds:
            while (batch := await context.read()) is not EOF:
                replies = await self._round(batch, rounds)
                await context.write(frames.write_replies(replies))
                if not wants_more(replies):
                    return

    async def Probe(self, request: frames_pb2.ProbeRequest, context: ServicerContext) -> frames_pb2.ProbeReply:
        return await self._relay(self._receiver.stub.Probe, request, context)

    async def Recent(self, request: frames_pb2.RecentRequest, context: ServicerContext) -> frames_pb2.RecentResults:
        return await self._relay(self._receiver.stub.Recent, request, context)

    async def check(self) -> None:
        """Raise unless a receiver answers."""
        await self._receiver.ask(self._receiver.stub.Probe, frames_pb2.ProbeRequest(), _ASK_S)

    async def _round(self, batch: channel_pb2.Transmissions, rounds: Rounds) -> list[Reply | TescError]:
        read = frames.read_each(frames.read_transmission, batch.frames)
        with self._metrics.timed("channel"):
            if sum(frame.header.symbols for frame in read if isinstance(frame, Transmission)) < _INLINE_SYMBOLS:
                carried = logs.isolated(carry, read)
            else:
                carried = await asyncio.to_thread(logs.isolated, carry, read)
        arrivals = [arrival for arrival in carried if isinstance(arrival, Arrival)]
        sent: list[Any] = [frame for frame, arrival in zip(read, carried, strict=True) if isinstance(arrival, Arrival)]
        answers = carry_back(sent, arrivals, await rounds.send(frames.write_arrivals(arrivals))) if sent else []
        following = iter(answers)
        replies = [arrival if isinstance(arrival, TescError) else next(following) for arrival in carried]
        asyncio.get_running_loop().call_soon(reports.record_round, "carried", carried, replies, self._metrics)
        return replies

    async def _relay(self, method: Any, request: Any, context: ServicerContext) -> Any:
        try:
            return await self._receiver.ask(method, request, _ASK_S)
        except TescError as error:
            await errors.abort(context, error)


async def build(settings: Settings) -> Service:
    """The channel has nothing to load."""
    metrics = Metrics()
    proxy = Proxy(settings, metrics)
    app = make_app("channel", "Health and metrics of the channel proxy.", settings, metrics, proxy.check)
    return Service(app, partial(add_ChannelServicer_to_server, proxy))
