"""Link adaptation: the rate that suits a channel, and the code and frame length that a rate gives a payload.

A rate is a design SNR, counted in half decibels from the lowest. A block gets the symbols that the normal
approximation of finite-length capacity (Polyanskiy, Poor and Verdú 2010) asks for at that SNR, less a
measured gap for the real code. So short blocks get the larger margin that they need.
"""

import math
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tesc_shared.coding import polar, qam
from tesc_shared.coding.crc import CRC_BITS
from tesc_shared.messages import ChannelSettings
from tesc_shared.phy.channel import draw, noise_power

RATES = range(97)  # -12 dB to 36 dB

_MIN_BLOCK_BITS = 32
_MAX_BLOCK_BITS = 3840  # the largest that both LDPC base graphs take
_REPEATED_POLAR_BITS = 256  # up to here, a polar code with repeated bits still beats LDPC
_MAX_CODE_RATE = 0.9
_DEVIATIONS = {"polar": 1.0, "ldpc": 2.4}
# Weights of the terms in `_gap_db`: a least-squares fit to the SNRs at which simulated blocks fail 0.4% of the
# time (36 to 3,840 bits, code rates 0.08 to 0.88), raised by the fit's own scatter.
_GAP_DB = {"polar": (0.15, 0.316, -2.14, 0.201, 0.05, -1.5), "ldpc": (2.05, -0.13, 0.07, 0.124, 0.05, 2.8)}
_OUTAGE = 0.1  # of first rounds under fading, as in cellular links: further rounds cost less than more margin
_AWGN_OUTAGE = 0.02  # of frames whose pilots mislead by more than the rate allows for
_TYPICAL_BLOCK_BITS = 128
_TRIALS = 1000


class Layout(NamedTuple):
    """`blocks` code blocks, each of `block_bits` (CRC included) in `block_symbols` of `order` bits."""

    code: str
    order: int
    block_bits: int
    block_symbols: int
    blocks: int = 1

    @property
    def payload_bits(self) -> int:
        return self.blocks * (self.block_bits - CRC_BITS)

    @property
    def symbols(self) -> int:
        return self.blocks * self.block_symbols


def design_snr_db(rate: int) -> float:
    """The AWGN SNR from which frames of this rate arrive."""
    return rate / 2 - 12


def rate_for(channel: ChannelSettings) -> int:
    """The highest rate that the channel carries, given its kind, mean SNR and pilots."""
    if channel.kind == "awgn" and not channel.pilots:
        return min(max(math.floor(2 * (channel.snr_db - design_snr_db(0))), 0), RATES[-1])
    return _rate_under_fading(replace(channel, seed=None))


@lru_cache(maxsize=16384)
def layout(payload_bits: int, rate: int, ldpc_only: bool = False) -> Layout:
    """The shortest frame for this payload. Block sizes come in 16 steps an octave, so that codes are reused."""
    blocks = max(1, -(-payload_bits // (_MAX_BLOCK_BITS - CRC_BITS)))
    bits = max(_MIN_BLOCK_BITS, -(-payload_bits // blocks) + CRC_BITS)
    bits += -bits % (1 << bits.bit_length() - 5)
    snr_db = design_snr_db(rate) - 0.04 * (blocks - 1).bit_length()  # every block must arrive
    options = [
        Layout(code, order, bits, _symbols(code, order, bits, snr_db), blocks)
        for code in (["ldpc"] if ldpc_only else _GAP_DB)
        for order in qam.ORDERS
    ]
    return min(filter(_exists, options), key=lambda option: option.block_symbols)


def _exists(option: Layout) -> bool:
    if option.order > 2 and option.block_bits < 0.3 * option.order * option.block_symbols:
        return False  # dense QAM under a very low code rate gains nothing, and the gaps do not hold there
    fits = option.block_symbols * option.order <= polar.MAX_CODED_BITS
    return option.code == "ldpc" or fits or option.block_bits <= _REPEATED_POLAR_BITS


def _symbols(code: str, order: int, bits: int, snr_db: float) -> int:
    """The least n with n·capacity - deviations·sqrt(n·dispersion) >= bits."""
    code_rate = 0.5
    for _ in range(4):  # the gap depends on the code rate, and that on the gap
        at_db = snr_db - _gap_db(code, order, bits, code_rate)
        capacity, dispersion = (float(np.interp(at_db, qam.SNR_GRID_DB, y)) for y in qam.information(order))
        margin = _DEVIATIONS[code] * math.sqrt(dispersion)
        root = (margin + math.sqrt(margin * margin + 4 * capacity * bits)) / (2 * capacity)
        code_rate = min(bits / order / root**2, _MAX_CODE_RATE)
    return math.ceil(round(bits / order / code_rate, 6))


def _gap_db(code: str, order: int, bits: int, code_rate: float) -> float:
    terms = (1, math.log2(bits), code_rate, (order - 2) * (1 - code_rate), order - 2, max(0, 0.25 - code_rate))
    return sum(weight * term for weight, term in zip(_GAP_DB[code], terms, strict=True))


@lru_cache(maxsize=1024)
def _rate_under_fading(channel: ChannelSettings) -> int:
    """The highest rate at which a typical frame, in simulation, seldom holds less capacity than it was made for."""
    low, high = RATES[0], RATES[-1]
    while low < high:
        rate = (low + high + 1) // 2
        frame = layout(_TYPICAL_BLOCK_BITS - CRC_BITS, rate)
        carried = _capacity(frame.order, _symbol_snr_db(channel, min(frame.symbols, 256))).mean(axis=1)
        worst = np.quantile(carried, _AWGN_OUTAGE if channel.kind == "awgn" else _OUTAGE)
        low, high = (rate, high) if worst >= _capacity(frame.order, design_snr_db(rate)) else (low, rate - 1)
    return low


def _symbol_snr_db(channel: ChannelSettings, symbols: int) -> NDArray[np.float64]:
    """(trials, symbols): each symbol's SNR, where the error of a gain estimated from pilots counts as noise."""
    h, noise = (x.reshape(_TRIALS, symbols) for x in draw(channel, [symbols] * _TRIALS, np.arange(_TRIALS)))
    snr = np.abs(h).astype(np.float64) ** 2 / noise_power(channel.snr_db)
    if channel.pilots:
        snr /= 1 + np.abs(noise[:, np.arange(symbols) // (channel.pilot_period or symbols)]) ** 2 / channel.pilots
    return 10 * np.log10(snr + 1e-30)


def _capacity(order: int, snr_db: ArrayLike) -> NDArray[np.float64]:
    return np.interp(np.asarray(snr_db, np.float64), qam.SNR_GRID_DB, qam.information(order)[0])
