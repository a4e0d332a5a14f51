"""Run one service: gRPC and HTTP on one event loop, until a signal drains them."""

import asyncio
import gc
import signal
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import grpc
import uvicorn
from fastapi import FastAPI
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from tesc_shared.limits import MAX_FRAME_SYMBOLS
from tesc_shared.wire import logs, ports, security
from tesc_shared.wire.settings import Settings, join

DRAIN_S = 25
MAX_FRAMES_BYTES = 20 * MAX_FRAME_SYMBOLS  # the largest frame: 8 bytes a symbol, as many of gains, and slack

_OPTIONS = (
    ("grpc.so_reuseport", 0),  # or two services would share a port silently
    ("grpc.max_connection_age_ms", 60_000),  # callers then look the name up again, and find new replicas
    ("grpc.http2.min_ping_interval_without_data_ms", 5_000),
    ("grpc.server.max_pending_requests", 30_000),  # our own queues refuse, and say why
    ("grpc.server.max_pending_requests_hard_limit", 30_000),
)


class Service(NamedTuple):
    """A service that has loaded its models. `register` adds its servicer to a gRPC server.

    `background` runs beside the servers. If it raises, the service drains and ends with that error.
    """

    app: FastAPI
    register: Callable[[grpc.aio.Server], None]
    background: Callable[[], Coroutine[Any, Any, None]] | None = None
    max_call_bytes: int = MAX_FRAMES_BYTES


class _HttpServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # uvicorn would raise the signal again and so kill gRPC's calls


def serve(name: str, settings: Settings, build: Callable[[Settings], Awaitable[Service]]) -> None:
    """Build the service and only then listen, so that no replica takes calls before it is ready."""
    logs.configure(name, settings.log_level)
    ports.require_free(settings.host, *settings.ports(name))
    credentials = security.server_credentials(settings)

    async def main() -> None:
        await _run(name, await build(settings), settings, credentials)

    with asyncio.Runner(loop_factory=uvicorn.Config("", log_config=None).get_loop_factory()) as runner:
        runner.run(main())


async def _run(name: str, service: Service, settings: Settings, credentials: Any) -> None:
    http_port, grpc_port = settings.ports(name)
    listener = ports.listen(settings.host, http_port)
    rpc = grpc.aio.server(
        interceptors=[security.TokenInterceptor(settings.token)] if settings.token else None,
        options=(*_OPTIONS, ("grpc.max_receive_message_length", service.max_call_bytes)),
    )
    service.register(rpc)
    status = health.aio.HealthServicer()
    health_pb2_grpc.add_HealthServicer_to_server(status, rpc)
    full_name = f"tesc.v1.{name.capitalize()}"
    await status.set(full_name, health_pb2.HealthCheckResponse.SERVING)
    reflection.enable_server_reflection((full_name, health.SERVICE_NAME, reflection.SERVICE_NAME), rpc)
    address = join(settings.host, grpc_port)
    try:
        rpc.add_secure_port(address, credentials) if credentials else rpc.add_insecure_port(address)
    except RuntimeError:
        raise ports.unusable(settings.host, grpc_port, "it is in use") from None
    http = _HttpServer(_http_config(service.app, settings))

    stop = asyncio.Event()
    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    gc.freeze()  # the models' millions of objects need not be searched for garbage again
    await rpc.start()
    serving = asyncio.create_task(http.serve([listener]))
    background = asyncio.create_task((service.background or asyncio.Event().wait)())
    for task in (serving, background):
        task.add_done_callback(lambda _: stop.set())
    logs.log.info("ready: REST on %s, gRPC on %s", join(settings.host, http_port), address)
    await stop.wait()

    logs.log.info("draining")
    await status.enter_graceful_shutdown()
    http.should_exit = True
    await asyncio.gather(rpc.stop(DRAIN_S), serving)
    if background.done():
        background.result()


def _http_config(app: FastAPI, settings: Settings) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        ws="none",
        timeout_keep_alive=75,
        timeout_graceful_shutdown=DRAIN_S,
        ssl_certfile=settings.tls_cert,
        ssl_keyfile=settings.tls_key,
    )
