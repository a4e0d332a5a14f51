"""The 5G LDPC code: Sionna's encoder, and layered belief propagation on its parity checks that stops early."""

import numpy as np
from numpy.typing import NDArray

from tesc_shared.coding import crc
from tesc_shared.coding.crc import Bits
from tesc_shared.coding.jit import compiled
from tesc_shared.coding.qam import Llrs

_ITERATIONS = 60
_PATIENCE = 10  # iterations without fewer failed checks, after which a block is given up
_CERTAIN = 1e12


class LdpcCode:
    """`k` bits, the last 24 of which are their CRC, to `n` bits for QAM of `order` bits a symbol."""

    def __init__(self, k: int, n: int, order: int) -> None:
        from sionna.phy.fec.ldpc import LDPC5GEncoder

        matched = min(n, 5 * k - 1)  # below rate 1/5, bits are repeated
        self._encoder = code = LDPC5GEncoder(k, matched, device="cpu", check_input=False)
        columns = np.r_[2 * code.z : k, code.k_ldpc : code.n_ldpc][:matched]
        self._interleaver = code.generate_out_int(n, order)[0] % len(columns)
        self._sent = columns[self._interleaver]
        rows = max(4 * code.z, columns[-1] + 1 - code.k_ldpc)  # checks on parity that is not sent say nothing
        checks = code.pcm[:rows, : code.k_ldpc + rows]
        self._starts, self._columns = checks.indptr.astype(np.uint32), checks.indices.astype(np.uint32)
        self._known = np.zeros(checks.shape[1], np.float32)
        self._known[k : code.k_ldpc] = _CERTAIN  # filler bits are zeros

    def encode(self, blocks: Bits) -> Bits:
        """(blocks, k) to (blocks, n)."""
        import torch

        words = [self._encoder(part.float()).byte().numpy() for part in torch.from_numpy(blocks).split(16)]
        return np.concatenate(words)[:, self._interleaver]

    def decode(self, llrs: Llrs) -> Bits | None:
        """(n,) to (k,), or None if the CRC fails."""
        beliefs = (self._known + np.bincount(self._sent, llrs, len(self._known))).astype(np.float32)
        _propagate(self._starts, self._columns, beliefs, np.zeros(len(self._columns), np.float32))
        bits = (beliefs[: self._encoder.k] < 0).astype(np.uint8)
        return None if crc.remainder(bits) else bits


@compiled
def _propagate(starts: NDArray[np.uint32], columns: NDArray[np.uint32], beliefs: Llrs, messages: Llrs) -> None:
    """Update `beliefs` in place, check by check. `messages` holds one value for each edge.

    A check sends its least certain bit the sum of the others, and the others the sum of all.
    """
    fewest, stalled = len(starts), 0
    for _ in range(_ITERATIONS):
        failed = 0
        for check in range(len(starts) - 1):
            least = others = _CERTAIN
            negative = odd = False
            for edge in range(starts[check], starts[check + 1]):
                belief = beliefs[columns[edge]]
                messages[edge] = value = belief - messages[edge]
                odd ^= belief < 0
                negative ^= value < 0
                others = _box_plus(others, max(least, abs(value)))
                least = min(least, abs(value))
            failed += odd or least == 0
            everyone = _box_plus(others, least)
            for edge in range(starts[check], starts[check + 1]):
                value = messages[edge]
                size = others if abs(value) == least else everyone
                messages[edge] = -size if negative ^ (value < 0) else size
                beliefs[columns[edge]] = value + messages[edge]
        fewest, stalled = (failed, 0) if failed < fewest else (fewest, stalled + 1)
        if not failed or stalled == _PATIENCE:
            return


@compiled
def _box_plus(a: float, b: float) -> float:
    """The size of the LLR of two bits' sum, with log(1 + exp(-x)) drawn as a parabola."""
    near, far = max(0.0, 1 - 0.28 * abs(a - b)), max(0.0, 1 - 0.28 * (a + b))
    return min(a, b) - 0.67 * (near * near - far * far)
