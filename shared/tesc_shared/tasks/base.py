"""The contract of a task: a filter and an encoder at the transmitter, a decoder or reader at the receiver."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Protocol

from tesc_shared.errors import BadInput
from tesc_shared.frames import Symbols
from tesc_shared.kb import Bundle
from tesc_shared.messages import MODES, ChannelSettings
from tesc_shared.phy.combining import Observation
from tesc_shared.triplets import Decision, Triplet

if TYPE_CHECKING:
    from torch import nn

    from tesc_shared.coding.codec import Codec


class Passage(NamedTuple):
    """A filter's input. `words` counts the text's words; `budget` is None for the task's default."""

    triplets: Sequence[Triplet]
    question: str | None
    words: int
    budget: float | None = None


class Selection(NamedTuple):
    """One decision per triplet, in their order. With a `note` the task declines, and nothing is sent."""

    decisions: list[Decision]
    note: str | None = None

    @property
    def kept(self) -> tuple[Triplet, ...]:
        return tuple(decision.triplet for decision in self.decisions if decision.kept)


class Content(NamedTuple):
    """All that reaches an encoder: the kept triplets, in text order, and the question."""

    triplets: tuple[Triplet, ...]
    question: str | None = None

    @classmethod
    def plain(cls, text: str, question: str | None = None) -> "Content":
        """Unparsed text, for a reader whose task `reads_text`."""
        return cls((Triplet("", "", text),), question)


class Codeword(NamedTuple):
    """A message's data symbols (n,) at Es = 1, and the sizes that go into the header."""

    symbols: Symbols
    code_size: tuple[int, ...] = ()


class Answer(NamedTuple):
    """`confidence` is the chance that `text` is right. With `more`, another round would be worth its cost."""

    text: str | None
    confidence: float
    note: str | None = None
    more: bool = False


class Filter(Protocol):
    def select(self, passages: Sequence[Passage]) -> list[Selection]: ...


class Encoder(Hashable, Protocol):
    """Hashable, since the transmitter groups a batch by encoder and rate."""

    def rate(self, channel: ChannelSettings) -> int:
        """Which of the encoder's rates suits this channel's kind and mean SNR."""

    def encode(self, contents: Sequence[Content], rate: int) -> list[Codeword]:
        """A codeword depends on its content and the rate alone: never on chance or on its batch."""


class Decoder(Protocol):
    def decode(self, observations: Sequence[Observation]) -> list[Answer]:
        """Raises BadInput for a length or code size that the encoder cannot have made."""


class Reader(Protocol):
    def read(self, contents: Sequence[Content]) -> list[Answer]:
        """Run the task on exact content: the receiver's model in coded mode, and the baselines' too."""


class Task(ABC):
    """One bundle, ready to run. Each part loads on first use, so each end holds only what it needs."""

    modes: ClassVar[tuple[str, ...]] = MODES  # the first is the default
    needs_question: ClassVar[bool] = False
    reads_text: ClassVar[bool] = False  # whether the reader also takes `Content.plain`

    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self.name = bundle.manifest.task

    @cached_property
    @abstractmethod
    def filter(self) -> Filter: ...

    @cached_property
    @abstractmethod
    def reader(self) -> Reader: ...

    @cached_property
    def encoder(self) -> Encoder:
        """A task that offers neural mode overrides this and `decoder`."""
        raise NotImplementedError

    @cached_property
    def decoder(self) -> Decoder:
        raise NotImplementedError

    def networks(self) -> "tuple[nn.Module, nn.Module]":
        """Fresh float copies of the encoder and decoder networks, to study or train further."""
        raise BadInput(f"The task '{self.name}' has no neural encoder and decoder.")

    @cached_property
    def codec(self) -> "Codec":
        """Coded mode's source and channel codes, with this bundle's prior."""
        from tesc_shared.coding.codec import Codec  # Sionna takes seconds to import

        return Codec(self.bundle)
