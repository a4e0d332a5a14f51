"""Bits to symbols and back: CRC, a 5G polar or LDPC code, scrambling, QAM and soft demapping."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from tesc_shared.coding import crc, qam
from tesc_shared.coding.crc import Bits
from tesc_shared.coding.ldpc import LdpcCode
from tesc_shared.coding.polar import PolarCode
from tesc_shared.coding.rates import RATES, Layout, design_snr_db, layout
from tesc_shared.errors import BadInput, TooLarge
from tesc_shared.limits import MAX_FRAME_SYMBOLS
from tesc_shared.phy.combining import Observation
from tesc_shared.phy.seeds import derive
from tesc_shared.tasks.base import Codeword

_polar_code = lru_cache(maxsize=2048)(PolarCode)  # some 10 kB each
_ldpc_code = lru_cache(maxsize=96)(LdpcCode)  # up to 3 MB each


class ChannelCode:
    """Polar codes for short payloads and LDPC for long ones, or with `ldpc_only` for all.

    `rate` comes from `rates.rate_for`. A codeword's `code_size` is (rate, payload bits).
    """

    def __init__(self, ldpc_only: bool = False) -> None:
        self._ldpc_only = ldpc_only

    def layout(self, payload_bits: int, rate: int) -> Layout:
        """The code, modulation and block sizes for a payload."""
        return layout(payload_bits, rate, self._ldpc_only)

    def symbols(self, payload_bits: int, rate: int) -> int:
        """The length of a payload's codeword."""
        return self.layout(payload_bits, rate).symbols

    def encode(self, bits: Bits, rate: int) -> Codeword:
        """The codeword of (k,) zeros and ones."""
        frame = self.layout(len(bits), rate)
        if frame.symbols > MAX_FRAME_SYMBOLS:
            raise TooLarge(
                f"The message needs {frame.symbols:,} symbols; the limit is {MAX_FRAME_SYMBOLS:,}. "
                "Shorten the text or raise the SNR."
            )
        padded = np.zeros(frame.payload_bits, np.uint8)
        padded[: len(bits)] = bits
        blocks = np.stack([crc.attach(block) for block in padded.reshape(frame.blocks, -1)])
        coded = _code(frame).encode(blocks)
        symbols = qam.modulate(coded ^ _scrambler(coded.shape[1]), frame.order)
        # The blocks take turns, so that each meets all of the frame's fades.
        return Codeword(symbols.reshape(frame.blocks, -1).T.ravel(), (rate, len(bits)))

    def decode(self, observation: Observation) -> Bits | None:
        """The payload, or None if a CRC fails. Raises BadInput for sizes that `encode` cannot have made."""
        symbols, snr, code_size = observation
        frame = self._announced(code_size, len(symbols))
        code, payload, snr = _code(frame), [], _as_designed(snr, code_size[0])
        for block in range(frame.blocks):
            llrs = qam.demap(symbols[block :: frame.blocks], snr[block :: frame.blocks], frame.order)
            bits = code.decode(np.where(_scrambler(len(llrs)), -llrs, llrs))
            if bits is None:
                return None
            payload.append(bits[: -crc.CRC_BITS])
        padded = np.concatenate(payload)
        return None if padded[code_size[1] :].any() else padded[: code_size[1]]

    def _announced(self, code_size: tuple[int, ...], symbols: int) -> Layout:
        if len(code_size) == 2 and code_size[0] in RATES and 0 <= code_size[1] <= symbols * qam.ORDERS[-1]:
            frame = self.layout(code_size[1], code_size[0])
            if frame.symbols == symbols:
                return frame
        raise BadInput("Malformed frame: its code size does not fit its length. Send the frame as it was encoded.")


def _as_designed(snr: NDArray[np.float32], rate: int) -> NDArray[np.float32]:
    """The SNRs, scaled to lie around the design SNR.

    Only near it does the scale decide whether a frame decodes, so the nominal SNR need not be right.
    """
    return snr / np.sqrt(snr).mean() ** 2 * 10 ** (design_snr_db(rate) / 10)


def _code(frame: Layout) -> PolarCode | LdpcCode:
    k, n = frame.block_bits, frame.block_symbols * frame.order
    return _polar_code(k, n) if frame.code == "polar" else _ldpc_code(k, n, frame.order)


@lru_cache(maxsize=256)
def _scrambler(length: int) -> Bits:
    """A fixed random sequence. With it, even a payload of zeros uses the whole constellation."""
    return (derive(0, np.arange(length)) >> np.uint64(63)).astype(np.uint8)
