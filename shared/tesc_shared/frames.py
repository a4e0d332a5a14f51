"""What crosses the link. Content travels only as symbols; everything else here is a control field.

transmitter --Transmission--> channel --Arrival--> receiver, and a Reply comes back the same way.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tesc_shared.errors import BadInput
from tesc_shared.limits import MAX_FRAME_SYMBOLS, MAX_ROUNDS, MAX_SYMBOL_MAGNITUDE
from tesc_shared.messages import ChannelSettings
from tesc_shared.triplets import Triplet

Symbols = NDArray[np.complex64]


class Header(NamedTuple):
    """The clean part of a frame. `round` counts from 1; `symbols` is this round's, pilots included.

    Each `pilot_period` symbols (0: the whole frame) begin with `pilots` pilots. `code_size` is the few
    sizes that the decoder needs to cut the frame up.
    """

    id: str
    task: str
    mode: str
    bundle: str
    round: int
    max_rounds: int
    symbols: int
    pilots: int
    pilot_period: int
    code_size: tuple[int, ...]


class Transmission(NamedTuple):
    """A frame on its way into the channel. `seed` (used in place of `channel.seed`) stops at the proxy.

    With `trace`, the proxy puts the noisy symbols into the reply.
    """

    header: Header
    symbols: Symbols
    channel: ChannelSettings
    seed: int
    trace: bool = False


class ChannelState(NamedTuple):
    """What the proxy tells the receiver. `h` is one gain per symbol, or None when pilots are sent."""

    kind: str
    coherence: int | None
    snr_db: float
    h: Symbols | None


class Arrival(NamedTuple):
    """A frame as the receiver gets it."""

    header: Header
    symbols: Symbols
    state: ChannelState


class Reply(NamedTuple):
    """The return path. With `more` set the receiver asks for another round, and the rest is void."""

    answer: str | None
    confidence: float
    note: str | None = None
    received: tuple[Triplet, ...] | None = None
    more: bool = False
    noisy_symbols: Symbols | None = None


def check_frame(header: Header, symbols: Symbols, h: Symbols | None = None) -> None:
    """Refuse a malformed frame. Frames from a network or a file pass through here before any stage."""
    if not 1 <= header.round <= header.max_rounds <= MAX_ROUNDS:
        raise BadInput(f"Malformed frame: it needs 1 <= round <= max_rounds <= {MAX_ROUNDS}.")
    if not 0 <= header.pilots < (header.pilot_period or header.symbols) or header.pilot_period < 0:
        raise BadInput("Malformed frame: its pilot layout leaves no room for data.")
    if not header.pilots < header.symbols <= MAX_FRAME_SYMBOLS:
        raise BadInput(f"Malformed frame: it must hold data, and at most {MAX_FRAME_SYMBOLS:,} symbols.")
    for values in (symbols,) if h is None else (symbols, h):
        if values.shape != (header.symbols,):
            raise BadInput(f"Malformed frame: its header says {header.symbols} symbols, not {values.size}.")
        if not np.abs(values).max() < MAX_SYMBOL_MAGNITUDE:  # also false for NaN
            raise BadInput("Malformed frame: it holds non-finite or absurdly large values.")
