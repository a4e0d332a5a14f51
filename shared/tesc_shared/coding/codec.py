"""Coded mode's encoder and decoder: the source coder, then the channel code."""

from collections.abc import Sequence

import numpy as np
from cachetools import LRUCache

from tesc_shared.coding.channel_code import ChannelCode
from tesc_shared.coding.crc import Bits
from tesc_shared.coding.prior import Prior
from tesc_shared.coding.rates import rate_for
from tesc_shared.coding.source import SourceCoder
from tesc_shared.kb import Bundle
from tesc_shared.messages import ChannelSettings
from tesc_shared.phy.combining import Observation
from tesc_shared.tasks.base import Codeword, Content

_REMEMBERED_CHARACTERS = 16_000_000
_ENTRY_CHARACTERS = 200  # what an entry, or a triplet in it, costs beside its text


class Codec:
    """Content to symbols and back, under the bundle's prior. With `ldpc_only`, short messages use LDPC too.

    A sweep sends the same content at many rates and seeds, so recent work of the source coder is remembered.
    Writing and reading remember apart: what is decoded always comes from the bits that arrived.
    """

    def __init__(self, bundle: Bundle, ldpc_only: bool = False) -> None:
        self.source = SourceCoder(Prior.load(bundle))
        self.channel_code = ChannelCode(ldpc_only)
        self._written: LRUCache[Content, tuple[Content, Bits]] = LRUCache(_REMEMBERED_CHARACTERS, _entry_size)
        self._read: LRUCache[bytes, tuple[Content, Bits]] = LRUCache(_REMEMBERED_CHARACTERS, _entry_size)

    def rate(self, channel: ChannelSettings) -> int:
        """The rate that suits this channel's kind, mean SNR and pilots."""
        return rate_for(channel)

    def symbols(self, contents: Sequence[Content], rate: int) -> list[int]:
        """The lengths of the codewords that `encode` would make."""
        return [self.channel_code.symbols(len(self._compress(content)), rate) for content in contents]

    def encode(self, contents: Sequence[Content], rate: int) -> list[Codeword]:
        """One codeword for each content."""
        words = []
        for bits in map(self._compress, contents):
            # Filled up, so that the header tells no more about the content than the frame's length does.
            payload = np.zeros(self.channel_code.layout(len(bits), rate).payload_bits, np.uint8)
            payload[: len(bits)] = bits
            words.append(self.channel_code.encode(payload, rate))
        return words

    def decode(self, observations: Sequence[Observation]) -> list[Content | None]:
        """Each content, or None where the CRC fails. Raises BadInput for sizes that `encode` cannot have made."""
        payloads = [self.channel_code.decode(observation) for observation in observations]
        return [None if bits is None else self._decompress(bits) for bits in payloads]

    def _compress(self, content: Content) -> Bits:
        entry = self._written.get(content)
        if entry is None:
            entry = content, self.source.compress(content)
            _remember(self._written, content, entry)
        return entry[1]

    def _decompress(self, bits: Bits) -> Content | None:
        key = bits.tobytes()
        if entry := self._read.get(key):
            return entry[0]
        if content := self.source.decompress(bits):
            _remember(self._read, key, (content, bits))
        return content


def _entry_size(entry: tuple[Content, Bits]) -> int:
    content, bits = entry
    return _ENTRY_CHARACTERS + len(bits) + sum(_ENTRY_CHARACTERS + len(triplet.text) for triplet in content.triplets)


def _remember(cache: LRUCache, key: object, entry: tuple[Content, Bits]) -> None:
    if _entry_size(entry) <= cache.maxsize:
        cache[key] = entry
