"""The channel's stage: add fading and noise on the way out, and pass replies back untouched."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

from tesc_shared.batching import positions_by_key
from tesc_shared.errors import TescError
from tesc_shared.frames import Arrival, ChannelState, Reply, Transmission
from tesc_shared.phy.channel import propagate

_physics = attrgetter("channel.kind", "channel.snr_db", "channel.coherence", "channel.k_factor")


def carry(transmissions: Sequence[Transmission]) -> list[Arrival]:
    """Each frame as the receiver gets it. Neither the seed nor the clean symbols are in it."""
    arrivals: list[Any] = [None] * len(transmissions)
    for (kind, snr_db, coherence, _), positions in positions_by_key(list(map(_physics, transmissions))).items():
        headers, frames, channels, seeds, _ = zip(*(transmissions[p] for p in positions), strict=True)
        received, gains = propagate(frames, channels[0], seeds, [header.round for header in headers])
        for position, header, y, h in zip(positions, headers, received, gains, strict=True):
            arrivals[position] = Arrival(header, y, ChannelState(kind, coherence, snr_db, None if header.pilots else h))
    return arrivals


def carry_back(
    transmissions: Sequence[Transmission], arrivals: Sequence[Arrival], replies: Sequence[Reply | TescError]
) -> list[Reply | TescError]:
    """The error-free return path. Messages that asked for a trace get their noisy symbols."""
    return [
        reply._replace(noisy_symbols=arrival.symbols) if sent.trace and isinstance(reply, Reply) else reply
        for sent, arrival, reply in zip(transmissions, arrivals, replies, strict=True)
    ]
