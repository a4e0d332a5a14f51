"""The interface that every scheme implements, yours too."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple

import numpy as np

from tesc_channel_sim.stage import carry
from tesc_shared.errors import BadInput
from tesc_shared.frames import Header, Transmission
from tesc_shared.messages import ChannelSettings
from tesc_shared.phy import pilots
from tesc_shared.phy.combining import Observation, combine
from tesc_shared.tasks.base import Answer, Codeword

if TYPE_CHECKING:
    from tesc.evaluation.setup import Setup


class Message(NamedTuple):
    """What a scheme is given to send. It never sees the label."""

    text: str
    question: str | None = None


class Outcome(NamedTuple):
    """What came of one message. `symbols` counts all that were sent, and `code_size` is the header's.

    `exact` says whether the content arrived unchanged, for schemes that can tell.
    """

    answer: str | None
    confidence: float
    symbols: int
    rounds: int = 1
    code_size: tuple[int, ...] = ()
    exact: bool | None = None


class Contender(ABC):
    """Anything that can be measured. Most schemes subclass `Scheme` instead."""

    def __init__(self, setup: "Setup") -> None:
        self.setup = setup

    @abstractmethod
    def send(self, messages: Sequence[Message], channel: ChannelSettings, seeds: Sequence[int]) -> list[Outcome]:
        """Send each message with its own seed."""


class Scheme(Contender):
    """A way to get a task's answer across the channel. Implement `encode` and `decode`.

    The channel, its pilots and the counting of symbols are done for you, the same way for every scheme.
    """

    # More energy would be a higher SNR than the one stated. QAM is at Es = 1 over its constellation, not over
    # each message, so a scheme that uses it sets this to the energy of its corner points.
    max_energy: ClassVar[float] = 1.001

    def __init__(self, setup: "Setup") -> None:
        super().__init__(setup)
        self._codewords: dict[int, dict[Message, Codeword]] = {}

    def rate(self, channel: ChannelSettings) -> int:
        """Which of the scheme's rates suits this channel's kind and mean SNR. Each is encoded only once."""
        return 0

    @abstractmethod
    def encode(self, messages: Sequence[Message], rate: int) -> list[Codeword]:
        """Each message's complex symbols, at Es = 1."""

    @abstractmethod
    def decode(self, observations: Sequence[Observation]) -> list[Answer]:
        """Each message's answer, from its equalized symbols and the SNR of each."""

    def send(self, messages: Sequence[Message], channel: ChannelSettings, seeds: Sequence[int]) -> list[Outcome]:
        rate = self.rate(channel)
        known = self._codewords.setdefault(rate, {})
        if new := [message for message in dict.fromkeys(messages) if message not in known]:
            known.update(zip(new, self._checked(new, rate), strict=True))
        observations, counts = cross([known[message] for message in messages], channel, seeds)
        answers = self.decode(observations)
        if len(answers) != len(messages):
            raise BadInput(f"The scheme's decode gave {len(answers)} answers for {len(messages)} messages.")
        return [
            Outcome(answer.text, answer.confidence, count, 1, observation.code_size)
            for answer, count, observation in zip(answers, counts, observations, strict=True)
        ]

    def _checked(self, messages: list[Message], rate: int) -> list[Codeword]:
        words = self.encode(messages, rate)
        if len(words) != len(messages) or not all(
            isinstance(word, Codeword) and np.ndim(word.symbols) == 1 and len(word.symbols) for word in words
        ):
            raise BadInput("A scheme's encode must give one Codeword per message, each with a flat array of symbols.")
        energy = np.max([np.mean(np.abs(word.symbols) ** 2) for word in words])
        if not energy <= self.max_energy:
            raise BadInput(
                f"One of the scheme's messages has a mean energy of {energy:.3g} a symbol. Scale each to Es = 1; "
                "for QAM, set the class's max_energy."
            )
        return words


def cross(
    codewords: Sequence[Codeword], channel: ChannelSettings, seeds: Sequence[int], rounds: int = 1
) -> tuple[list[Observation], list[int]]:
    """What the receiver observes of each codeword sent `rounds` times, and the symbols that took, with pilots."""
    period = channel.pilot_period if channel.pilots else 0
    frames = [pilots.insert(word.symbols, channel.pilots, period) for word in codewords]
    arrivals = [
        carry(
            [
                Transmission(
                    Header("", "", "", "", round_, rounds, len(frame), channel.pilots, period, word.code_size),
                    frame, channel, seed,
                )
                for word, frame, seed in zip(codewords, frames, seeds, strict=True)
            ]
        )
        for round_ in range(1, rounds + 1)
    ]  # fmt: skip
    return combine(list(zip(*arrivals, strict=True))), [rounds * len(frame) for frame in frames]
