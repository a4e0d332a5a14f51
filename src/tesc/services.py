"""The three services as child processes."""

import json
import os
import random
import signal
import subprocess
import sys
import time
import urllib.error
import urllib.request
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Self

from tesc.client import Client
from tesc_shared.errors import BadInput, Unavailable
from tesc_shared.wire import ports, security
from tesc_shared.wire.settings import GRPC_OFFSETS, HTTP_OFFSETS, SERVICES, Settings, variable

_START_S = 600  # a first start fetches the parser model
_STOP_S = 30
_POLL_S = 0.1
_FREE_PORTS = range(20_000, 32_000)  # below those that the system hands to outgoing connections


class Services:
    """A context manager: all three are ready inside it, and gone after it, or if this process is killed.

    REST is on `port` and `port + 1` and gRPC on the next three; by default, on any free ones. `state` and
    `kb` set `TESC_STATE` and `TESC_KB`, and `settings` any other, by name: `{"log_level": "warning"}`.
    The services log to `log`, or to this process's standard error.
    """

    def __init__(
        self,
        port: int | None = None,
        *,
        state: str | Path | None = None,
        kb: str | Path | None = None,
        settings: Mapping[str, str | None] | None = None,
        log: IO[bytes] | None = None,
    ) -> None:
        given = {**(settings or {}), "state": state, "kb": kb}
        self._env = {variable(name): str(value) for name, value in given.items() if value}
        self.settings = Settings.read(settings)
        self._log = log
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        host = self.settings.host
        first = free_ports(host, 6) if port is None else port
        if not 0 < first <= 65535 - 4:
            raise BadInput("The port must be from 1 to 65531, since the next four are used too.")
        self.grpc_ports = {name: first + offset for name, offset in GRPC_OFFSETS.items()}
        self.http_ports = {name: first + offset for name, offset in HTTP_OFFSETS.items()}
        if port is not None:  # the user gave us five ports; the channel's HTTP has only health and metrics
            self.http_ports["channel"] = free_ports(host, 1)
        self.urls = {name: self.settings.url(number) for name, number in self.http_ports.items()}
        self.addresses = {name: self.settings.local(number) for name, number in self.grpc_ports.items()}

    @property
    def pids(self) -> dict[str, int]:
        """Each service's process id. The transmitter also has a child, which does its parsing and encoding."""
        return {name: process.pid for name, process in self.processes.items()}

    def client(self) -> Client:
        """A new client of these services."""
        return Client(self.addresses["transmitter"], token=self.settings.token, tls_ca=self.settings.trusted)

    def start(self, name: str) -> None:
        """Start one service, or start it again after it died."""
        own = {
            "port": str(self.http_ports[name]),
            "grpc_port": str(self.grpc_ports[name]),
            "channel_address": self.addresses["channel"],
            "receiver_address": self.addresses["receiver"],
        }
        self._stop(name)
        self.processes[name] = subprocess.Popen(
            [sys.executable, "-P", "-m", "tesc", "serve", name, "--stop-with-stdin"],
            env={**os.environ, **self._env, **{variable(key): value for key, value in own.items()}},
            stdin=subprocess.PIPE,
            stdout=self._log or sys.__stderr__,
            stderr=self._log,
            start_new_session=True,  # Ctrl-C reaches only us, and we stop them in order
        )

    def wait_ready(self) -> None:
        """Wait until the whole link works."""
        deadline = time.monotonic() + _START_S
        while problem := health_problem(self.urls["transmitter"], self.settings):
            self.require_alive()
            if time.monotonic() > deadline:
                raise Unavailable(f"The services were not ready after {_START_S} s. {problem}")
            time.sleep(_POLL_S)

    def require_alive(self) -> None:
        """Raise if a service has ended, and say which."""
        for name, process in self.processes.items():
            if (status := process.poll()) is not None:
                how = f"was killed by {signal.Signals(-status).name}" if status < 0 else f"exited with status {status}"
                raise Unavailable(f"The {name} (pid {process.pid}) {how}.")

    def __enter__(self) -> Self:
        ports.require_free(self.settings.host, *self.http_ports.values(), *self.grpc_ports.values())
        try:
            for name in SERVICES:
                self.start(name)
            self.wait_ready()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        for name in SERVICES:  # the transmitter first: what it has accepted needs the other two
            self._stop(name)

    def _stop(self, name: str) -> None:
        if process := self.processes.pop(name, None):
            with process:
                process.terminate()
                try:
                    process.wait(_STOP_S)
                except subprocess.TimeoutExpired:
                    process.kill()


def health_problem(url: str, settings: Settings) -> str | None:
    """Why the service at `url` is not healthy, or None if it is."""
    https = urllib.request.HTTPSHandler(context=security.client_context(settings)) if settings.trusted else None
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), *filter(None, [https]))
    try:
        opener.open(f"{url}/healthz", timeout=10).close()
    except urllib.error.HTTPError as response:
        return json.load(response)["error"]
    except OSError as error:
        return f"{url} does not answer: {getattr(error, 'reason', error)}."
    return None


def free_ports(host: str, count: int) -> int:
    """The first of `count` consecutive ports that are free."""
    *tries, last = random.SystemRandom().sample(_FREE_PORTS, 20)
    for first in tries:
        try:
            ports.require_free(host, *range(first, first + count))
        except BadInput:
            continue
        return first
    return last  # starting on it reports what is wrong
