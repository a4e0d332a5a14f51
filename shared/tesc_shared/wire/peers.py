"""Calling another service: connections that share load and come back quickly, and a batch's rounds."""

import asyncio
import re
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import grpc

from tesc_shared.errors import BadInput, TescError, Unavailable
from tesc_shared.frames import Reply
from tesc_shared.wire import errors, frames, security
from tesc_shared.wire.settings import Settings

_ADDRESS = re.compile(r"([\w.-]+|\[[0-9a-fA-F:]+\]):(\d{1,5})", re.ASCII)
_OPTIONS = (
    ("grpc.enable_http_proxy", 0),  # proxy variables would divert even loopback
    ("grpc.lb_policy_name", "round_robin"),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 500),
    ("grpc.dns_min_time_between_resolutions_ms", 500),
    ("grpc.use_local_subchannel_pool", 1),  # a new connection must not inherit an old one's back-off
    ("grpc.keepalive_time_ms", 10_000),  # finds a peer that vanished without closing its socket
    ("grpc.keepalive_timeout_ms", 10_000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.max_receive_message_length", -1),
)


def connect(api: Any, address: str, settings: Settings) -> Any:
    """A channel of `api` (`grpc` or `grpc.aio`) to host:port, or to several with commas between them.

    Calls go in turn to each address that is up, and to each address of one name.
    """
    matches = [_ADDRESS.fullmatch(part.strip()) for part in address.split(",")]
    replicas = [match for match in matches if match and 0 < int(match[2]) < 65536]
    if len(replicas) < len(matches):
        raise BadInput("A service's address is its host and gRPC port, such as 127.0.0.1:8002, with no http://.")
    target = f"dns:///{replicas[0][0]}"
    if len(replicas) > 1:
        try:
            target = "ipv4:" + ",".join(f"{socket.gethostbyname(match[1])}:{match[2]}" for match in replicas)
        except OSError as error:
            raise Unavailable(f"Not every host of {address} has an IPv4 address. Check the names.") from error
    options = (*_OPTIONS, ("grpc.default_authority", replicas[0][0]))
    if credentials := security.client_credentials(settings):
        return api.secure_channel(target, credentials, options)
    return api.insecure_channel(target, options)


class Peer:
    """The next service on the link."""

    def __init__(self, service: str, address: str, stub: Callable[[grpc.aio.Channel], Any], settings: Settings) -> None:
        self.name = f"{service} at {address}"
        self.stub = stub(connect(grpc.aio, address, settings))
        self.metadata = security.bearer(settings.token)

    async def ask(self, method: Any, request: Any, timeout_s: float | None) -> Any:
        """Call one of the stub's unary methods."""
        try:
            return await method(request, timeout=timeout_s, metadata=self.metadata)
        except grpc.RpcError as failure:
            raise errors.from_rpc(failure, self.name) from None


class Rounds:
    """One batch's stream to a peer, which keeps all of its rounds on one replica."""

    def __init__(self, peer: Peer, method: Any, timeout_s: float) -> None:
        self._peer = peer
        self._call = method(timeout=timeout_s, metadata=peer.metadata)

    def close(self) -> None:
        """End the stream, unless the peer has. The receiver then drops the rounds that it holds."""
        self._call.cancel()

    async def send(self, batch: Any) -> list[Reply | TescError]:
        """One round. If the stream fails, that is the error of every frame."""
        try:
            with suppress(asyncio.InvalidStateError):  # the stream has ended, and reading says why
                await self._call.write(batch)
            answer = await self._call.read()
        except grpc.RpcError as failure:
            return [errors.from_rpc(failure, self._peer.name)] * len(batch.frames)
        if answer is grpc.aio.EOF or len(answer.replies) != len(batch.frames):
            return [Unavailable(f"The {self._peer.name} broke off the exchange. Try again.")] * len(batch.frames)
        return frames.read_each(frames.read_reply, answer.replies)


def wants_more(replies: list[Reply | TescError]) -> bool:
    """Whether the stream has another round to carry."""
    return any(isinstance(reply, Reply) and reply.more for reply in replies)
