"""constriction's range coder, made to end on a bit instead of a 32-bit word, which matters for short messages.

Writer and reader have the same method, so one piece of code can describe a format for both.
"""

import math
from typing import Protocol

import constriction
import numpy as np
from numpy.typing import NDArray

from tesc_shared.coding.crc import Bits

Weights = NDArray[np.float32]

_SPARE_BITS = 16  # the most that a lucky run of zeros may shorten a message by
_PRECISION_BITS = 24  # constriction gives every symbol at least this probability


class MalformedBits(ValueError):
    """No writer made these bits."""


class Coder(Protocol):
    def code(self, weights: Weights, symbol: int) -> int:
        """The next symbol, whose probabilities are proportional to `weights`. Only a writer looks at `symbol`."""


class Writer:
    def __init__(self) -> None:
        self._encoder = constriction.stream.queue.RangeEncoder()

    def code(self, weights: Weights, symbol: int) -> int:
        self._encoder.encode(symbol, _model(weights))
        return symbol

    def bits(self) -> Bits:
        """The fewest bits that, followed by zeros, decode to the symbols so far."""
        position, (low_64, width) = self._encoder.pos()
        size = 4 * position + 8
        inside = int.from_bytes(self._encoder.get_compressed().astype(">u4").tobytes().ljust(size, b"\0"))
        low = inside - (inside - low_64) % 2**64
        zeros = min(width.bit_length() + _SPARE_BITS, 8 * size)
        while -low % (1 << zeros) >= width:
            zeros -= 1
        point = low + -low % (1 << zeros)
        return np.unpackbits(np.frombuffer(point.to_bytes(size), np.uint8))[: 8 * size - zeros]


class Reader:
    def __init__(self, bits: Bits) -> None:
        data = np.packbits(bits).tobytes()
        words = np.frombuffer(data + bytes(-len(data) % 4 + 8), ">u4")
        self._decoder = constriction.stream.queue.RangeDecoder(words.astype(np.uint32))
        self._bits_left = 1.01 * len(bits) + 2 * _SPARE_BITS

    def code(self, weights: Weights, symbol: int) -> int:
        try:
            symbol = self._decoder.decode(_model(weights))
        except AssertionError as error:
            raise MalformedBits from error
        # A range decoder reads zeros for ever, so count what the symbols must have cost.
        self._bits_left += math.log2(min(1.0, weights[symbol] / weights.sum() + 4 * 2.0**-_PRECISION_BITS))
        if self._bits_left < 0:
            raise MalformedBits
        return symbol


def _model(weights: Weights) -> constriction.stream.model.Categorical:
    # In float32, constriction's rounding can leave the last symbols no probability, and then it panics.
    return constriction.stream.model.Categorical(weights.astype(np.float64), lazy=True)
