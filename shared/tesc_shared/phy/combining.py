"""The receiver's front end: undo the gain, and combine a message's rounds by maximum ratio."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tesc_shared.errors import BadInput
from tesc_shared.frames import Arrival, Symbols
from tesc_shared.phy import pilots, ragged
from tesc_shared.phy.channel import noise_power


class Observation(NamedTuple):
    """All that a decoder learns of a message: `symbols[i]` is the one sent plus CN(0, 1 / `snr[i]`).

    Both are (data symbols,), and `snr` is linear and above zero.
    """

    symbols: Symbols
    snr: NDArray[np.float32]
    code_size: tuple[int, ...]


def combine(messages: Sequence[Sequence[Arrival]]) -> list[Observation]:
    """One observation per message, from the rounds of it that have arrived."""
    heard = [[_data(arrival) for arrival in rounds] for rounds in messages]
    lengths = [len(rounds[0][0]) for rounds in heard]
    matched = np.zeros(sum(lengths), np.complex128)
    snr = np.full(sum(lengths), 1e-30)
    depths = np.array([len(rounds) for rounds in heard])
    for depth in range(depths.max()):
        ys, hs, noise = zip(*(rounds[depth] for rounds in heard if len(rounds) > depth), strict=True)
        sizes = [len(y) for y in ys]
        if sizes != [size for size, rounds in zip(lengths, heard, strict=True) if len(rounds) > depth]:
            raise BadInput("Malformed frame: the rounds of one message must have the same length.")
        h = np.concatenate(hs)
        weight = h.conj() / np.repeat(noise, sizes)
        where = np.repeat(depths > depth, lengths)
        matched[where] += weight * np.concatenate(ys)
        snr[where] += (weight * h).real
    symbols = ragged.split((matched / snr).astype(np.complex64), lengths)
    snrs = ragged.split(np.minimum(snr, 1e30).astype(np.float32), lengths)
    return [Observation(x, s, m[0].header.code_size) for x, s, m in zip(symbols, snrs, messages, strict=True)]


def _data(arrival: Arrival) -> tuple[Symbols, Symbols, float]:
    """A round's data symbols, their gains, and the noise power on them."""
    header, y, state = arrival
    n0 = noise_power(state.snr_db)
    if header.pilots:  # the estimate's own error acts as more noise
        return *pilots.estimate(y, header.pilots, header.pilot_period), n0 * (1 + 1 / header.pilots)
    if state.h is None:
        raise BadInput("Malformed frame: it has neither pilots nor channel gains.")
    return y, state.h, n0
