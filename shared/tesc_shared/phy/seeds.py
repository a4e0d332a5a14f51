"""Counter-based random numbers: a value depends on its seed and index alone, never on its batch.

numpy's generators take some 20 microseconds to seed, more than the rest of a message's channel. Here
SplitMix64 (Steele et al. 2014) is evaluated at any index directly, for a whole batch at once.
"""

import secrets

import numpy as np
from numpy.typing import ArrayLike, NDArray

_STEP = np.uint64(0x9E3779B97F4A7C15)


def fresh_seed() -> int:
    """A seed for a message that came without one."""
    return secrets.randbits(63)


def row_seeds(run_seed: int, rows: ArrayLike) -> list[int]:
    """The seeds that a run gives to the rows with these numbers."""
    return (derive(derive(run_seed, 0), rows) >> np.uint64(1)).tolist()


def derive(seeds: ArrayLike, index: ArrayLike) -> NDArray[np.uint64]:
    """Output number `index` of the streams that start at `seeds`; the two broadcast."""
    x = np.atleast_1d(np.asarray(seeds, np.uint64))
    x = x + (np.atleast_1d(np.asarray(index, np.uint64)) + np.uint64(1)) * _STEP
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))


def complex_normal(seeds: ArrayLike, index: ArrayLike) -> NDArray[np.complex64]:
    """CN(0, 1) values, by Box-Muller: 40 bits give the radius and 24 the phase."""
    bits = derive(seeds, index)
    radius = np.sqrt(-np.log(((bits >> np.uint64(24)) + 0.5) * 2.0**-40)).astype(np.float32)
    phase = (bits & np.uint64(0xFFFFFF)).astype(np.float32) * np.float32(2 * np.pi * 2.0**-24)
    return radius * (np.cos(phase) + np.complex64(1j) * np.sin(phase))
