"""Frames and replies to and from protobuf. Whatever is read here has been checked."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from tesc_proto.v1 import channel_pb2, common_pb2, frames_pb2, receiver_pb2
from tesc_shared.errors import BadInput, TescError
from tesc_shared.frames import Arrival, ChannelState, Header, Reply, Symbols, Transmission, check_frame
from tesc_shared.messages import ChannelSettings
from tesc_shared.triplets import Triplet
from tesc_shared.wire import errors

Proto = TypeVar("Proto")
Value = TypeVar("Value")

MESSAGE_ID = re.compile(r"[\w-]{1,64}", re.ASCII)

_SYMBOL = np.dtype("<c8")
_DEFAULT = ChannelSettings()
_checked_channel = lru_cache(maxsize=256)(ChannelSettings)  # a batch's messages mostly share one


def read_each(read: Callable[[Proto], Value], protos: Iterable[Proto]) -> list[Value | TescError]:
    """Read a batch. What is malformed has its error in its place."""
    values: list[Value | TescError] = []
    for proto in protos:
        try:
            values.append(read(proto))
        except TescError as error:
            values.append(error)
    return values


def write_symbols(symbols: ArrayLike) -> bytes:
    return np.asarray(symbols, _SYMBOL).tobytes()


def read_symbols(data: bytes) -> Symbols:
    if len(data) % _SYMBOL.itemsize:
        raise BadInput("Malformed frame: its symbols are not whole pairs of 32-bit floats.")
    return np.frombuffer(data, _SYMBOL)


def write_channel(channel: ChannelSettings, seed: int | None) -> common_pb2.ChannelSettings:
    return common_pb2.ChannelSettings(
        kind=channel.kind,
        snr_db=channel.snr_db,
        seed=seed,
        coherence=channel.coherence,
        k_factor=channel.k_factor,
        pilots=channel.pilots,
    )


def read_channel(proto: common_pb2.ChannelSettings) -> ChannelSettings:
    has = proto.HasField
    return _checked_channel(
        proto.kind if has("kind") else _DEFAULT.kind,
        proto.snr_db if has("snr_db") else _DEFAULT.snr_db,
        proto.seed if has("seed") else None,
        proto.coherence if has("coherence") else None,
        proto.k_factor if has("k_factor") else _DEFAULT.k_factor,
        proto.pilots,
    )


def write_received(triplets: Iterable[Triplet] | None) -> common_pb2.Received | None:
    return None if triplets is None else common_pb2.Received(triplets=[triplet.fields() for triplet in triplets])


def read_received(proto: common_pb2.Received) -> list[Triplet]:
    return [Triplet(t.subject, t.relation, t.object) for t in proto.triplets]


def write_transmissions(transmissions: Iterable[Transmission]) -> channel_pb2.Transmissions:
    batch = channel_pb2.Transmissions()
    for header, symbols, channel, seed, trace in transmissions:
        batch.frames.add(
            header=header._asdict(),
            symbols=write_symbols(symbols),
            channel=write_channel(channel, None),
            seed=seed,
            trace=trace,
        )
    return batch


def read_transmission(proto: channel_pb2.Transmission) -> Transmission:
    header, symbols = _read_header(proto.header), read_symbols(proto.symbols)
    check_frame(header, symbols)
    return Transmission(header, symbols, read_channel(proto.channel), proto.seed, proto.trace)


def write_arrivals(arrivals: Iterable[Arrival]) -> receiver_pb2.Arrivals:
    batch = receiver_pb2.Arrivals()
    for header, symbols, (kind, coherence, snr_db, h) in arrivals:
        gains = None if h is None else write_symbols(h)
        state = receiver_pb2.ChannelState(kind=kind, coherence=coherence, snr_db=snr_db, h=gains)
        batch.frames.add(header=header._asdict(), symbols=write_symbols(symbols), state=state)
    return batch


def read_arrival(proto: receiver_pb2.Arrival) -> Arrival:
    header, symbols, state = _read_header(proto.header), read_symbols(proto.symbols), proto.state
    h = read_symbols(state.h) if state.HasField("h") else None
    check_frame(header, symbols, h)
    channel = _checked_channel(state.kind, state.snr_db, None, state.coherence or None)
    return Arrival(header, symbols, ChannelState(channel.kind, channel.coherence, channel.snr_db, h))


def write_replies(replies: Iterable[Reply | TescError]) -> frames_pb2.Replies:
    batch = frames_pb2.Replies()
    for reply in replies:
        if isinstance(reply, TescError):
            batch.replies.add(error=errors.to_proto(reply))
            continue
        batch.replies.add(
            answer=reply.answer,
            confidence=reply.confidence,
            note=reply.note,
            received=write_received(reply.received),
            more=reply.more,
            noisy_symbols=None if reply.noisy_symbols is None else write_symbols(reply.noisy_symbols),
        )
    return batch


def read_reply(proto: frames_pb2.Reply) -> Reply:
    has = proto.HasField
    if has("error"):
        raise errors.from_code(proto.error.code, proto.error.message)
    return Reply(
        proto.answer if has("answer") else None,
        proto.confidence,
        proto.note if has("note") else None,
        tuple(read_received(proto.received)) if has("received") else None,
        proto.more,
        read_symbols(proto.noisy_symbols) if has("noisy_symbols") else None,
    )


def _read_header(h: frames_pb2.Header) -> Header:
    if not MESSAGE_ID.fullmatch(h.id):  # it goes into logs and addresses
        raise BadInput("Malformed frame: its id must be 1 to 64 letters, digits, '-' and '_'.")
    return Header(
        h.id, h.task, h.mode, h.bundle, h.round, h.max_rounds, h.symbols, h.pilots, h.pilot_period, tuple(h.code_size)
    )
