"""TESC: explainable semantic communication for text.

`Link` runs the whole link in this process, and `Client` talks to running services. Names load on first
use, so that importing the package does not import torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tesc_shared.errors import BadInput, BundleError, TescError, Unavailable
from tesc_shared.messages import ChannelSettings, Request, Result
from tesc_shared.triplets import Triplet

if TYPE_CHECKING:
    from tesc.client import Client
    from tesc.link import Link
    from tesc_shared.networks.channel import Channel

_LAZY = {"Link": "tesc.link", "Client": "tesc.client", "Channel": "tesc_shared.networks.channel"}

__all__ = [
    "BadInput",
    "BundleError",
    "Channel",
    "ChannelSettings",
    "Client",
    "Link",
    "Request",
    "Result",
    "TescError",
    "Triplet",
    "Unavailable",
]


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'tesc' has no attribute '{name}'")
    return getattr(import_module(_LAZY[name]), name)
