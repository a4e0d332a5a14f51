"""The bearer token and TLS, for gRPC and REST alike."""

import hmac
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable
from pathlib import Path
from typing import Any

import grpc

from tesc_shared.errors import BadInput
from tesc_shared.wire.settings import Settings

TOKEN_NEEDED = "This service needs its token. Send the header `Authorization: Bearer TOKEN`."


def bearer(token: str | None) -> tuple[tuple[str, str], ...]:
    """The headers, or gRPC metadata, that present a token."""
    return (("authorization", f"Bearer {token}"),) if token else ()


def authorized(header: str, token: str) -> bool:
    """Whether an Authorization header presents this token."""
    scheme, _, presented = header.partition(" ")
    return scheme.lower() == "bearer" and hmac.compare_digest(presented.strip().encode(), token.encode())


class TokenInterceptor(grpc.aio.ServerInterceptor):
    """Refuses every call without the token, except health checks."""

    def __init__(self, token: str) -> None:
        self._token = token

    async def intercept_service(self, continuation: Callable[[Any], Awaitable[Any]], details: Any) -> Any:
        header = dict(details.invocation_metadata).get("authorization", "")
        if details.method.startswith("/grpc.health.") or authorized(header, self._token):
            return await continuation(details)
        return grpc.stream_stream_rpc_method_handler(_refuse)


async def _refuse(_requests: AsyncIterator[bytes], context: grpc.aio.ServicerContext) -> None:
    await context.abort(grpc.StatusCode.UNAUTHENTICATED, TOKEN_NEEDED)


def server_credentials(settings: Settings) -> grpc.ServerCredentials | None:
    """The service's own certificate and key, or None when TLS is off."""
    if not (settings.tls_cert and settings.tls_key):
        return None
    try:  # gRPC would report a bad pair as a port that cannot be bound
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(settings.tls_cert, settings.tls_key, password="")
    except OSError as error:
        raise BadInput(
            f"Cannot use {settings.tls_cert} and {settings.tls_key} for TLS ({error.strerror}). "
            "They must be a PEM certificate and its key, without a passphrase."
        ) from error
    return grpc.ssl_server_credentials([(Path(settings.tls_key).read_bytes(), Path(settings.tls_cert).read_bytes())])


def client_context(settings: Settings) -> ssl.SSLContext | None:
    """How an HTTP client checks a service's certificate, or None when TLS is off."""
    if settings.trusted is None:
        return None
    try:
        context = ssl.create_default_context(cafile=settings.trusted)
    except OSError as error:
        raise BadInput(
            f"Cannot read certificates from {settings.trusted} ({error.strerror}). Name a PEM file."
        ) from error
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # as gRPC does: the file may hold the service's own
    return context


def client_credentials(settings: Settings) -> grpc.ChannelCredentials | None:
    """How a gRPC client checks a service's certificate, or None when TLS is off."""
    if client_context(settings) is None:
        return None
    return grpc.ssl_channel_credentials(Path(str(settings.trusted)).read_bytes())
