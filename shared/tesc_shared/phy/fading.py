"""Channel gains `h` with E|h|² = 1, one function per kind of channel."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from tesc_shared.frames import Symbols
from tesc_shared.messages import ChannelSettings
from tesc_shared.phy.seeds import complex_normal

TDL_SPACING_HZ = 30e3
TDL_DELAY_SPREAD_S = 100e-9
TDL_SUBCARRIERS = 612  # a 20 MHz NR carrier at this spacing

# TDL-A of 3GPP TR 38.901, table 7.7.2-1: delays in units of the delay spread, and tap powers.
# fmt: off
TDL_A_DELAYS = (
    0.0, 0.3819, 0.4025, 0.5868, 0.4610, 0.5375, 0.6708, 0.5750, 0.7618, 1.5375, 1.8978, 2.2242,
    2.1718, 2.4942, 2.5119, 3.0582, 4.0810, 4.4579, 4.5695, 4.7966, 5.0066, 5.3043, 9.6586,
)
TDL_A_POWERS_DB = (
    -13.4, 0.0, -2.2, -4.0, -6.0, -8.2, -9.9, -10.5, -7.5, -15.9, -6.6, -16.7,
    -12.4, -15.2, -10.8, -11.3, -12.7, -16.2, -18.3, -18.9, -16.6, -19.9, -29.7,
)
# fmt: on


def gains(
    channel: ChannelSettings, seeds: NDArray[np.uint64], frame: NDArray[np.intp], position: NDArray[np.intp]
) -> Symbols:
    """The gain of each symbol. `seeds` is (frames,); `frame`, `position` and the result are (symbols,)."""
    if channel.kind == "awgn":
        return np.ones(len(frame), np.complex64)
    if channel.kind == "tdl":  # symbol i rides subcarrier i, wrapping into the next OFDM symbol
        subcarrier = position % TDL_SUBCARRIERS
        taps = complex_normal(seeds[:, None], np.arange(len(TDL_A_DELAYS)))
        return (taps @ _tap_responses()[:, : subcarrier.max() + 1])[frame, subcarrier].astype(np.complex64)
    if channel.coherence:
        scattered = complex_normal(seeds[frame], position // channel.coherence)
    else:
        scattered = complex_normal(seeds, 0)[frame]
    k = float(channel.k_factor) if channel.kind == "rician" else 0.0
    return (k / (k + 1)) ** 0.5 + (1 / (k + 1)) ** 0.5 * scattered


@cache
def _tap_responses() -> NDArray[np.complex128]:
    """(taps, subcarriers): the frequency response of each tap, weighted by its share of the power.

    In double precision, so that the order of a batch's sums leaves no trace in the gains.
    """
    power = 10 ** (np.array(TDL_A_POWERS_DB) / 10)
    cycles = np.outer(TDL_A_DELAYS, np.arange(TDL_SUBCARRIERS)) * TDL_DELAY_SPREAD_S * TDL_SPACING_HZ
    return np.sqrt(power / power.sum())[:, None] * np.exp(-2j * np.pi * cycles)
