"""5G's Gray-labelled square QAM at unit energy: mapping, soft demapping and capacity. `order` is bits a symbol."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from tesc_shared.coding.crc import Bits
from tesc_shared.coding.jit import compiled
from tesc_shared.frames import Symbols

ORDERS = (2, 4, 6, 8, 10)
SNR_GRID_DB = range(-40, 51)

Llrs = NDArray[np.float32]  # log P(0) / P(1)


def modulate(bits: Bits, order: int) -> Symbols:
    """(symbols * order,) bits to (symbols,)."""
    return _constellation(order)[bits.reshape(-1, order) @ (1 << np.arange(order - 1, -1, -1))]


def demap(symbols: Symbols, snr: NDArray[np.float32], order: int) -> Llrs:
    """Max-log LLRs, (symbols * order,), of symbols that each have their own linear `snr`."""
    axes = np.ascontiguousarray(symbols, np.complex64).view(np.float32)
    return _max_log(axes, snr.astype(np.float32), _levels(order), np.empty(len(symbols) * order, "f4"))


@cache
def information(order: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Capacity (bits a symbol) and dispersion (bits²) of bit-interleaved coded modulation, over SNR_GRID_DB."""
    levels = _levels(order).astype(np.float64)
    noise, weights = np.polynomial.hermite.hermgauss(32)
    gain = 10 ** (np.array(SNR_GRID_DB) / 20)
    distance = gain[:, None, None, None] * (levels[:, None, None] - levels) + noise[:, None]
    likelihood = np.exp(-(distance**2))  # (SNR, level sent, noise, level supposed)
    labels = np.arange(len(levels))
    density = np.zeros(likelihood.shape[:3])
    for bit in range(order // 2):
        agrees = (labels[:, None] ^ labels) >> bit & 1 == 0
        density += 1 + np.log2(np.einsum("slnm,lm->sln", likelihood, agrees) / likelihood.sum(-1))
    mean, square = ((moment @ weights).mean(-1) / np.pi**0.5 for moment in (density, density**2))
    # Rounded, because frame lengths follow from these and must not depend on the machine's last digit.
    return np.round(2 * mean, 5), np.round(2 * np.abs(square - mean**2), 5)


@cache
def _constellation(order: int) -> Symbols:
    from sionna.phy.mapping import qam  # takes seconds to import

    return qam(order).astype(np.complex64)


@cache
def _levels(order: int) -> NDArray[np.float32]:
    """One axis's amplitudes by label. A symbol's bits alternate between its two axes."""
    return _constellation(order).real.reshape((2,) * order)[(slice(None), 0) * (order // 2)].ravel()


@compiled
def _max_log(axes: NDArray[np.float32], weights: NDArray[np.float32], levels: NDArray[np.float32], out: Llrs) -> Llrs:
    per_axis = len(out) // len(axes)
    for place in range(len(axes)):
        for bit in range(per_axis):
            zero = one = -np.inf
            for label in range(len(levels)):
                closeness = levels[label] * (2.0 * axes[place] - levels[label])
                if label >> (per_axis - 1 - bit) & 1:
                    one = max(one, closeness)
                else:
                    zero = max(zero, closeness)
            llr = (zero - one) * weights[place // 2]
            out[(place // 2 * per_axis + bit) * 2 + place % 2] = max(-1e6, min(1e6, llr))
    return out
