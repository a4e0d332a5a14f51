"""Errors on the wire. Each keeps its class from hop to hop, and has one gRPC and one HTTP status."""

from typing import Any, NamedTuple, NoReturn

import grpc

from tesc_proto.v1 import common_pb2
from tesc_shared.errors import BadInput, BundleError, TescError, TooLarge, Unavailable

_TRAILER = "tesc-error"
_Status = grpc.StatusCode


class Overloaded(Unavailable):
    """A queue is full, so the message was refused before any work was done on it."""


class Misconfigured(TescError):
    """Two ends disagree on a setting, such as the token."""


class Kind(NamedTuple):
    """How one class of error is reported."""

    code: str
    grpc_status: grpc.StatusCode
    http_status: int


_KINDS: dict[type, Kind] = {
    BadInput: Kind("bad_input", _Status.INVALID_ARGUMENT, 422),
    TooLarge: Kind("too_large", _Status.OUT_OF_RANGE, 413),
    BundleError: Kind("bundle", _Status.FAILED_PRECONDITION, 503),
    Misconfigured: Kind("misconfigured", _Status.FAILED_PRECONDITION, 503),
    Unavailable: Kind("unavailable", _Status.UNAVAILABLE, 503),
    Overloaded: Kind("overloaded", _Status.UNAVAILABLE, 503),
    TescError: Kind("internal", _Status.INTERNAL, 500),
}
_CLASSES = {kind.code: cls for cls, kind in _KINDS.items()}


def kind_of(error: TescError) -> Kind:
    """The kind of the error's nearest listed class."""
    return next(_KINDS[cls] for cls in type(error).__mro__ if cls in _KINDS)


def to_json(error: TescError) -> dict[str, Any]:
    """The body of a REST error."""
    return {"error": str(error), "code": kind_of(error).code, "retryable": isinstance(error, Unavailable)}


def to_proto(error: TescError) -> common_pb2.Error:
    """The error in a message's place in a batch."""
    return common_pb2.Error(code=kind_of(error).code, message=str(error), retryable=isinstance(error, Unavailable))


def from_code(code: str, message: str) -> TescError:
    """The error that a peer reported."""
    return _CLASSES.get(code, TescError)(message)


async def abort(context: grpc.aio.ServicerContext, error: TescError) -> NoReturn:
    """Fail a whole call."""
    kind = kind_of(error)
    await context.abort(kind.grpc_status, str(error), ((_TRAILER, kind.code),))
    raise AssertionError("abort always raises")


def from_rpc(failure: Any, peer: str) -> TescError:
    """What a failed call to `peer` ("channel at host:port") means for the caller."""
    for key, value in failure.trailing_metadata() or ():
        if key == _TRAILER:
            return from_code(value, failure.details())
    match failure.code():
        case _Status.UNAUTHENTICATED:
            return Misconfigured(f"The {peer} refused the token. Give both ends the same TESC_TOKEN.")
        case _Status.UNIMPLEMENTED:
            return Misconfigured(f"There is no {peer}: another service has that port. Check the address.")
        case _Status.RESOURCE_EXHAUSTED if "larger than max" in failure.details():
            return TooLarge(f"The call is larger than the {peer} takes. Split it up.")
        case _Status.DEADLINE_EXCEEDED:
            return Unavailable(f"The {peer} did not answer in time. Try again.")
    return Unavailable(
        f"The {peer} cannot be reached. Start it (`tesc up` starts all three services), "
        "or check the address and TLS settings, and try again."
    )
