"""A service's settings. Each is a flag (`--grpc-port`) and a variable (`TESC_GRPC_PORT`); the flag wins."""

import os
from collections.abc import Callable, Mapping
from dataclasses import Field, dataclass, field, fields
from typing import Any, Self

from tesc_shared.errors import BadInput, require_choice

SERVICES = ("transmitter", "channel", "receiver")
DEFAULT_PORT = 8000
HTTP_OFFSETS = {"transmitter": 0, "receiver": 1, "channel": 5}
GRPC_OFFSETS = {"transmitter": 2, "channel": 3, "receiver": 4}

_LOG_LEVELS = ("debug", "info", "warning", "error")


def _setting(
    default: Any, help_: str, read: Callable[[str], Any] = str, within: tuple[float, float] | None = None
) -> Any:
    return field(default=default, metadata={"help": help_, "read": read, "within": within})


def default_address(service: str) -> str:
    """Where a service's gRPC listens unless told otherwise."""
    return f"127.0.0.1:{DEFAULT_PORT + GRPC_OFFSETS[service]}"


def variable(name: str) -> str:
    """The environment variable of a setting."""
    return f"TESC_{name.upper()}"


@dataclass(frozen=True)
class Settings:
    """Everything that can be set on a service. A client uses `token` and the TLS settings."""

    host: str = _setting("127.0.0.1", "address to listen on")
    port: int | None = _setting(None, "HTTP port (transmitter 8000, receiver 8001, channel 8005)", int, (1, 65535))
    grpc_port: int | None = _setting(None, "gRPC port (transmitter 8002, channel 8003, receiver 8004)", int, (1, 65535))
    channel_address: str = _setting(default_address("channel"), "the channel's host:port; commas between replicas")
    receiver_address: str = _setting(default_address("receiver"), "the receiver's host:port; commas between replicas")
    database: str | None = _setting(None, "SQLite file or postgresql:// URL (default: results.db in TESC_STATE)")
    retention_days: float | None = _setting(None, "delete older results (default: keep them)", float, (1e-6, 36_500))
    token: str | None = _setting(None, "bearer token to demand and to send; prefer the variable to the flag")
    tls_cert: str | None = _setting(None, "PEM certificate chain; turns on TLS for REST and gRPC")
    tls_key: str | None = _setting(None, "PEM private key of that certificate")
    tls_ca: str | None = _setting(None, "PEM certificates that peers are checked against (default: the own chain)")
    allowed_hosts: str = _setting("", "names that REST answers to besides localhost and IP addresses, with commas")
    queue: int = _setting(1024, "unfinished sentences per task beyond which messages are refused", int, (1, 10**7))
    timeout_s: float = _setting(120.0, "deadline of a call that brings none", float, (0.001, 86_400))
    threads: int = _setting(1, "torch threads", int, (1, 1024))
    log_level: str = _setting("info", ", ".join(_LOG_LEVELS), str.lower)

    def __post_init__(self) -> None:
        require_choice("log level", self.log_level, _LOG_LEVELS)
        if bool(self.tls_cert) != bool(self.tls_key):
            raise BadInput("TLS needs a certificate and its key. Set both TESC_TLS_CERT and TESC_TLS_KEY.")
        if self.token is not None and not (self.token.isascii() and self.token.isprintable() and " " not in self.token):
            raise BadInput("TESC_TOKEN must be printable ASCII without spaces. Try `openssl rand -hex 32`.")

    @classmethod
    def read(cls, flags: Mapping[str, str | None] | None = None) -> Self:
        """The settings that `flags`, by setting name, and then the environment give. Empty means unset."""
        texts = {f: (flags or {}).get(f.name) or os.environ.get(variable(f.name)) for f in fields(cls)}
        return cls(**{f.name: _parse(f, text) for f, text in texts.items() if text})

    def ports(self, service: str) -> tuple[int, int]:
        """The service's HTTP and gRPC ports."""
        return self.port or DEFAULT_PORT + HTTP_OFFSETS[service], self.grpc_port or DEFAULT_PORT + GRPC_OFFSETS[service]

    @property
    def trusted(self) -> str | None:
        """The file of certificates that peers are checked against; None when TLS is off."""
        return self.tls_ca or self.tls_cert

    def local(self, port: int) -> str:
        """The host:port by which this machine reaches a service that listens on `host`."""
        return join({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host), port)

    def url(self, port: int) -> str:
        """The address of a service's REST API from this machine."""
        return f"{'https' if self.tls_cert else 'http'}://{self.local(port)}"


def join(host: str, port: int) -> str:
    """host:port, with an IPv6 address in brackets."""
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _parse(setting: Field[Any], text: str) -> Any:
    read, within = setting.metadata["read"], setting.metadata["within"]
    if within is None:
        return read(text)
    low, high = within
    try:
        if low <= (value := read(text)) <= high:
            return value
    except ValueError:
        pass
    kind = "whole number" if read is int else "number"
    flag = setting.name.replace("_", "-")
    raise BadInput(f"{variable(setting.name)} (--{flag}) must be a {kind} from {low:,} to {high:,}.")
