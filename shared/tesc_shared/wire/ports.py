"""Listening sockets, with a clear error when a port cannot be had."""

import socket

from tesc_shared.errors import BadInput
from tesc_shared.wire.settings import join


def listen(host: str, port: int) -> socket.socket:
    """A TCP socket that listens there."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise unusable(host, port, str(error.strerror).partition(" (")[0]) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or a reply's body waits 40 ms for an ACK
    return listener


def require_free(host: str, *ports: int) -> None:
    """Refuse now, rather than after the models have loaded."""
    for port in ports:
        listen(host, port).close()


def unusable(host: str, port: int, cause: str) -> BadInput:
    """The error for a port that cannot be listened on."""
    return BadInput(f"Cannot listen on {join(host, port)}: {cause}. Stop what has that port, or choose another.")
