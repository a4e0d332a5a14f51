"""Names outside the vocabulary, sent letter by letter under a channel code and its CRC."""

from collections.abc import Mapping

import numpy as np

from tesc_shared.coding.channel_code import ChannelCode
from tesc_shared.coding.range_coder import MalformedBits, Reader, Writer
from tesc_shared.coding.rates import rate_for
from tesc_shared.messages import ChannelSettings
from tesc_shared.phy.combining import Observation
from tesc_shared.tasks.base import Codeword
from tesc_shared.tasks.qa.facts import MAX_CHARACTERS
from tesc_shared.tasks.qa.vocabulary import SLOTS

_END = 256
_BY_FREQUENCY = b"eaoirtnsl cdhmupgbykfwvjxzq"


class Speller:
    """Each name is its slot, its UTF-8 bytes and an end mark, range-coded by English letter frequency."""

    def __init__(self) -> None:
        self._code = ChannelCode()
        self._letters = np.full(_END + 1, 0.003, np.float32)
        self._letters[list(_BY_FREQUENCY.upper())] = 0.02
        self._letters[list(_BY_FREQUENCY)] = 0.9 ** np.arange(len(_BY_FREQUENCY))
        self._letters[_END] = 1.3
        self._slots = np.array([1] * SLOTS + [SLOTS], np.float32)  # the last says that no name follows

    def encode(self, names: Mapping[int, str], channel: ChannelSettings) -> Codeword:
        """`names` are by slot, from 0. They go in slot order, which is random."""
        writer = Writer()
        for slot, name in sorted(names.items()):
            writer.code(self._slots, slot)
            for letter in (*name.encode(), _END):
                writer.code(self._letters, letter)
        writer.code(self._slots, SLOTS)
        return self._code.encode(writer.bits(), rate_for(channel))

    def decode(self, observation: Observation) -> dict[int, str]:
        """The names by slot: all of them, or none if the CRC fails."""
        if (bits := self._code.decode(observation)) is None:
            return {}
        names = {}
        try:
            reader = Reader(bits)
            while (slot := reader.code(self._slots, 0)) < SLOTS and slot not in names:
                name = bytearray()
                while len(name) < 4 * MAX_CHARACTERS and (letter := reader.code(self._letters, 0)) != _END:
                    name.append(letter)
                names[slot] = name.decode()
        except (MalformedBits, UnicodeDecodeError):
            return {}
        return names
