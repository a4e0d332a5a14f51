"""Huffman+RS, the paper's traditional scheme: character Huffman, Reed-Solomon at rate 5/7, 16-QAM."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from bitarray import bitarray, decodetree
from bitarray.util import huffman_code
from reedsolo import ReedSolomonError, RSCodec

from tesc.baselines.rebuilding import RebuildingScheme, parts
from tesc.baselines.store import find_baseline, open_baseline
from tesc.evaluation.scheme import Message, cross
from tesc.evaluation.setup import Setup, read_texts
from tesc_shared.coding import qam
from tesc_shared.messages import ChannelSettings
from tesc_shared.phy.combining import Observation
from tesc_shared.phy.seeds import fresh_seed
from tesc_shared.tasks.base import Codeword, Task
from tesc_transmitter.stage import TripletSource

BLOCK_BYTES = 180  # RS(252, 180), the longest and so the strongest code of rate 5/7 over bytes

_BITS_PER_SYMBOL = 4
_CAPITALS = 0.02  # a share of each letter's count goes to its capital, since some corpora have none

_reed_solomon = cache(RSCodec)


def count_bytes(texts: Iterable[str]) -> list[int]:
    """How often each of the 256 byte values occurs in UTF-8. In English text a byte is a character."""
    counts = Counter("".join(texts).encode())
    return [counts[value] for value in range(256)]


class HuffmanRsCode:
    """Text to symbols and back. The header's code size is the bits of the text, and of the question."""

    def __init__(self, task: str) -> None:
        """A task without a character table of its own gets that of the English reviews."""
        self.bundle = find_baseline("huffman_rs", task) or open_baseline("huffman_rs", "sentiment")
        weights = {value: count + 1.0 for value, count in enumerate(self.bundle.config["counts"])}
        for capital in range(ord("A"), ord("Z") + 1):
            weights[capital] = max(weights[capital], _CAPITALS * weights[capital + 32])
        self._code = huffman_code(weights)
        self._tree = decodetree(self._code)

    def encode(self, message: Message) -> Codeword:
        bits, ends = bitarray(), [0]
        for part in parts(message):
            bits.encode(self._code, part.encode())
            ends.append(len(bits))
        data = bits.tobytes()
        coded = b"".join(_reed_solomon(parity).encode(data[at : at + size]) for at, size, parity in _blocks(len(data)))
        symbols = qam.modulate(np.unpackbits(np.frombuffer(coded, np.uint8)), _BITS_PER_SYMBOL)
        return Codeword(symbols, tuple(np.diff(ends).tolist()))

    def decode(self, observation: Observation) -> Message:
        """A block with more errors than its code corrects is read as it arrived."""
        symbols, snr, sizes = observation
        heard = np.packbits(qam.demap(symbols, np.ones_like(snr), _BITS_PER_SYMBOL) < 0).tobytes()
        bits, start = bitarray(), 0
        for _, size, parity in _blocks(-(-sum(sizes) // 8)):
            block = heard[start : start + size + parity]
            start += size + parity
            with suppress(ReedSolomonError):
                block = _reed_solomon(parity).decode(block)[0]
            bits.frombytes(block[:size])
        return Message(*(self._text(bits[start:end]) for start, end in pairwise(accumulate(sizes, initial=0))))

    def _text(self, bits: bitarray) -> str:
        data = bytearray()
        with suppress(ValueError):  # noise may leave half a character at the end
            for value in bits.decode(self._tree):
                data.append(value)
        return data.decode(errors="replace")


def _blocks(size: int) -> list[tuple[int, int, int]]:
    """Each block's first byte, data bytes and parity bytes. Blocks are shortened alike, and keep the rate."""
    count = -(-size // BLOCK_BYTES)
    edges = [size * block // count for block in range(count + 1)]
    return [(start, end - start, 2 * max(1, round((end - start) / 5))) for start, end in pairwise(edges)]


class HuffmanRs(RebuildingScheme):
    max_energy = 1.801

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.code = HuffmanRsCode(setup.task.name)
        self.bundle = self.code.bundle

    def encode(self, messages: Sequence[Message], rate: int) -> list[Codeword]:
        return list(map(self.code.encode, messages))

    def rebuild(self, observations: Sequence[Observation]) -> list[Message]:
        return list(map(self.code.decode, observations))


class Rebuilt(NamedTuple):
    """One message as it came out, the task's answer to that, and the symbols sent."""

    text: str
    question: str | None
    answer: str | None
    symbols: int


def send_text(task: Task, extractor: TripletSource, message: Message, channel: ChannelSettings) -> Rebuilt:
    """Send one message by Huffman+RS. With the channel's seed set, it meets the same fade as TESC's would."""
    code = HuffmanRsCode(task.name)
    seed = fresh_seed() if channel.seed is None else channel.seed
    (observation,), (symbols,) = cross([code.encode(message)], channel, [seed])
    rebuilt = code.decode(observation)
    return Rebuilt(*rebuilt, read_texts(task, extractor, [rebuilt])[0].text, symbols)
