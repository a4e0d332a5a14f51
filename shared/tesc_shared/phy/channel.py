"""The channel `y = h·x + n`, with Es = 1, E|h|² = 1 and n ~ CN(0, 10^(-snr_db/10)).

The noise never depends on the signal or the fade. Services, training and every baseline draw from here.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tesc_shared.frames import Symbols
from tesc_shared.messages import ChannelSettings
from tesc_shared.phy import fading, ragged
from tesc_shared.phy.seeds import complex_normal, derive


def noise_power(snr_db: Any) -> Any:
    """N0 per complex symbol, for a number, array or tensor."""
    return 10 ** (-snr_db / 10)


def draw(
    channel: ChannelSettings, lengths: Sequence[int], seeds: ArrayLike, rounds: ArrayLike = 1
) -> tuple[Symbols, Symbols]:
    """The gains and the unit-power noise of frames laid end to end; each is (sum of lengths,).

    A frame's values depend only on its seed and round.
    """
    frame, position = ragged.locate(lengths)
    streams = derive(derive(seeds, 0), rounds)
    h = fading.gains(channel, derive(streams, 0), frame, position)
    return h, complex_normal(derive(streams, 1)[frame], position)


def propagate(
    frames: Sequence[Symbols], channel: ChannelSettings, seeds: ArrayLike, rounds: ArrayLike = 1
) -> tuple[list[Symbols], list[Symbols]]:
    """Each frame as received, and its gains."""
    lengths = [len(frame) for frame in frames]
    h, noise = draw(channel, lengths, seeds, rounds)
    y = h * np.concatenate(frames, dtype=np.complex64) + np.float32(noise_power(channel.snr_db) ** 0.5) * noise
    return ragged.split(y, lengths), ragged.split(h, lengths)
