"""The link through running services."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from typing import Any, Self

import grpc

from tesc.sender import Sender
from tesc_proto.v1 import transmitter_pb2 as pb
from tesc_proto.v1.transmitter_pb2_grpc import TransmitterStub
from tesc_shared.errors import BadInput, TescError
from tesc_shared.messages import Request, Result
from tesc_shared.wire import errors, messages, peers, security
from tesc_shared.wire.settings import Settings, default_address

# Small enough that a call of the slowest task ends well within its deadline, and others get their turn.
_CALL_MESSAGES = 256
_CALL_CHARS = 200_000


class Client(Sender):
    """Talks gRPC to a transmitter. Threads may share one.

    `address` is host:port, with commas between replicas. Each argument defaults to its variable:
    `TESC_ADDRESS` (else 127.0.0.1:8002), `TESC_TOKEN`, `TESC_TLS_CA` and `TESC_TIMEOUT_S` (else 120).
    """

    def __init__(
        self,
        address: str | None = None,
        *,
        token: str | None = None,
        tls_ca: str | os.PathLike[str] | None = None,
        timeout_s: float | None = None,
    ) -> None:
        settings = Settings.read({"token": token, "tls_ca": None if tls_ca is None else os.fspath(tls_ca)})
        self.address = address or os.environ.get("TESC_ADDRESS") or default_address("transmitter")
        self.timeout_s = timeout_s or settings.timeout_s
        self._channel = peers.connect(grpc, self.address, settings)
        self._stub = TransmitterStub(self._channel)
        self._metadata = security.bearer(settings.token)

    def send_requests(
        self, requests: Sequence[Request], keys: Sequence[str | None] | None = None
    ) -> list[Result | TescError]:
        """Send any number of messages. One that fails has its error in its place, and harms no other.

        `keys` are idempotency keys, one for each: a request sent again with its key gives the same result.
        """
        outcomes: list[Result | TescError] = []
        for batch in _calls(_write(requests, keys)):
            try:
                reply = self._stub.SendBatch(batch, timeout=self.timeout_s, metadata=self._metadata)
            except grpc.RpcError as failure:
                outcomes += [self._error(failure)] * len(batch.requests)
            else:
                outcomes += map(messages.read_outcome, reply.outcomes)
        return outcomes

    def submit(
        self, requests: Sequence[Request], keys: Sequence[str | None] | None = None
    ) -> Future[list[Result | TescError]]:
        """Start one call of up to 1,024 messages, and return without waiting for it."""
        batch = pb.Requests(requests=_write(requests, keys))
        future: Future[list[Result | TescError]] = Future()
        future.set_running_or_notify_cancel()

        def finish(call: grpc.Future) -> None:
            if call.code() is grpc.StatusCode.OK:
                future.set_result(list(map(messages.read_outcome, call.result().outcomes)))
            else:
                future.set_result([self._error(call)] * len(batch.requests))

        self._stub.SendBatch.future(batch, timeout=self.timeout_s, metadata=self._metadata).add_done_callback(finish)
        return future

    def tasks(self) -> list[str]:
        """The names of the tasks on offer."""
        try:
            reply = self._stub.ListTasks(pb.ListTasksRequest(), timeout=self.timeout_s, metadata=self._metadata)
        except grpc.RpcError as failure:
            raise self._error(failure) from None
        return [task.name for task in reply.tasks]

    def close(self) -> None:
        """Drop the connection. Calls that are under way fail."""
        self._channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _error(self, failure: Any) -> TescError:
        return errors.from_rpc(failure, f"transmitter at {self.address}")


def _write(requests: Sequence[Request], keys: Sequence[str | None] | None) -> list[pb.Request]:
    if keys is None:
        return list(map(messages.write_request, requests))
    if len(keys) != len(requests):
        raise BadInput(f"There are {len(requests)} requests and {len(keys)} keys. Give one for each.")
    return list(map(messages.write_request, requests, keys))


def _calls(requests: list[pb.Request]) -> Iterator[pb.Requests]:
    start = chars = 0
    for end, request in enumerate(requests, 1):
        chars += len(request.text)
        if end - start == _CALL_MESSAGES or chars >= _CALL_CHARS or end == len(requests):
            yield pb.Requests(requests=requests[start:end])
            start, chars = end, 0
