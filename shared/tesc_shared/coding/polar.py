"""The 5G uplink polar code as Sionna constructs it, with a CRC-aided list decoder.

Sionna's decoders are made for large batches of one length. Here nearly every message has a length of its
own, so the decoder is a compiled loop over one block.
"""

import numpy as np
from numpy.typing import NDArray

from tesc_shared.coding import crc
from tesc_shared.coding.crc import Bits
from tesc_shared.coding.jit import compiled
from tesc_shared.coding.qam import Llrs

MAX_CODED_BITS = 1088  # beyond this, bits are only repeated
_LIST_SIZES = (1, 16)  # most blocks pass with one path, at a tenth of the cost
_UPLINK_CRC_BITS = 11
_CERTAIN = 1e12


class PolarCode:
    """`k` bits, the last 24 of which are their CRC, to `n` bits."""

    def __init__(self, k: int, n: int) -> None:
        from sionna.phy.fec.polar import Polar5GEncoder

        matched = n if n <= MAX_CODED_BITS else 1024
        code = Polar5GEncoder(k - _UPLINK_CRC_BITS, matched, device="cpu")  # our longer CRC takes its place
        size = code.n_polar
        self._is_info = np.ones(size, np.bool_)
        self._is_info[code.frozen_pos] = False
        buffer = code.subblock_interleaving(np.arange(size))
        punctured = matched < size and 16 * k <= 7 * matched  # TS 38.212, 5.4.1.2
        selected = buffer[size - matched :] if punctured else np.resize(buffer, matched)
        self._sent = np.resize(selected[code.channel_interleaver(np.arange(matched))], n).astype(np.int32)
        self._known = np.zeros(size, np.float32)
        self._known[buffer[size if punctured else matched :]] = _CERTAIN  # shortened bits are zeros

    def encode(self, blocks: Bits) -> Bits:
        """(blocks, k) to (blocks, n)."""
        words = np.zeros((len(blocks), len(self._is_info)), np.uint8)
        words[:, self._is_info] = blocks
        for stage in range(len(self._is_info).bit_length() - 1):
            pairs = words.reshape(-1, 2, 1 << stage)
            pairs[:, 0] ^= pairs[:, 1]
        return words[:, self._sent]

    def decode(self, llrs: Llrs) -> Bits | None:
        """(n,) to the likeliest (k,) in the list that passes its CRC."""
        size = len(self._is_info)
        heard = self._known + np.bincount(self._sent, llrs, size)
        for paths in _LIST_SIZES:
            soft = np.empty((paths, 2 * size), np.float32)
            soft[0, size:] = heard
            costs = np.full(paths, np.inf)
            costs[0] = 0
            candidates = np.empty((paths, np.count_nonzero(self._is_info)), np.uint8)
            _list_decode(self._is_info, soft, costs, candidates)
            for path in costs.argsort():
                if not crc.remainder(candidates[path]):
                    return candidates[path]
        return None


@compiled
def _list_decode(is_info: NDArray[np.bool_], soft: Llrs, costs: NDArray[np.float64], out: Bits) -> None:
    """Successive-cancellation list decoding with min-sum updates, into `costs` (paths,) and `out` (paths, k).

    Stage s of the decoding tree lies at [2^s, 2^(s+1)) of a row of `soft` (LLRs) and `hard` (the left
    child's bits). A path that forks copies no data, only its row numbers in `rows`: (paths, 2, stages).
    """
    paths, size, depth = len(costs), len(is_info), 0
    while 1 << depth < size:
        depth += 1
    hard = np.zeros((paths, 2 * size), np.uint8)
    rows = np.zeros((paths, 2, depth + 1), np.int64)
    parents = np.zeros((paths, out.shape[1]), np.int64)
    bits = np.zeros(out.shape, np.uint8)
    flipped = costs.copy()
    position = decided = 0
    while position < size:
        top = 0
        while top < depth and not position >> top & 1:
            top += 1
        run = 0
        while run < 1 << top and not is_info[position + run]:
            run += 1
        leaf = 0  # a subtree of frozen bits is settled at once
        while 2 << leaf <= run:
            leaf += 1
        for stage in range(min(top, depth - 1), leaf - 1, -1):
            half = 1 << stage
            for path in range(paths):
                above, left = rows[path, 0, stage + 1], rows[path, 1, stage]
                for i in range(half):
                    a, b = soft[above, 2 * half + i], soft[above, 3 * half + i]
                    if stage == top:
                        soft[path, half + i] = b - a if hard[left, half + i] else b + a
                    else:
                        soft[path, half + i] = max(min(a, b), -max(a, b))
                rows[path, 0, stage] = path
        if run:
            for path in range(paths):
                for i in range(1 << leaf, 2 << leaf):
                    costs[path] += max(0.0, -soft[path, i])
        else:
            for path in range(paths):
                parents[path, decided], bits[path, decided] = path, soft[path, 1] < 0
                flipped[path] = costs[path] + abs(soft[path, 1])
            while True:  # the best unlikely bit replaces the worst path, while that is a gain
                best = worst = 0
                for path in range(paths):
                    best = path if flipped[path] < flipped[best] else best
                    worst = path if costs[path] > costs[worst] else worst
                if flipped[best] >= costs[worst]:
                    break
                costs[worst], flipped[best], flipped[worst] = flipped[best], np.inf, np.inf
                parents[worst, decided], bits[worst, decided] = best, 1 - bits[best, decided]
                for stage in range(depth + 1):
                    rows[worst, 0, stage], rows[worst, 1, stage] = rows[best, 0, stage], rows[best, 1, stage]
            decided += 1
        done = leaf  # re-encode up to the largest subtree that these bits complete
        while position >> done & 1:
            done += 1
        end = 2 << done
        for path in range(paths):
            for i in range(end - (1 << leaf), end):
                hard[path, i] = 0 if run else bits[path, decided - 1]
            for stage in range(leaf, done):
                half, left = 1 << stage, rows[path, 1, stage]
                for i in range(half):
                    hard[path, end - 2 * half + i] = hard[left, half + i] ^ hard[path, end - half + i]
            rows[path, 1, done] = path
        position += 1 << leaf
    for path in range(paths):
        ancestor = path
        for i in range(decided - 1, -1, -1):
            out[path, i], ancestor = bits[ancestor, i], parents[ancestor, i]
