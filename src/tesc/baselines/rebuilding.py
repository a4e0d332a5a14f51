"""What the schemes that rebuild text share: whatever text came out goes to the task's own model."""

from abc import abstractmethod
from collections.abc import Sequence

from tesc.evaluation.scheme import Message, Scheme
from tesc_shared.phy.combining import Observation
from tesc_shared.tasks.base import Answer


class RebuildingScheme(Scheme):
    """A scheme that sends the whole text, and the question if there is one."""

    @abstractmethod
    def rebuild(self, observations: Sequence[Observation]) -> list[Message]:
        """Each message as the receiver makes it out, however garbled."""

    def decode(self, observations: Sequence[Observation]) -> list[Answer]:
        return self.setup.read(self.rebuild(observations))


def parts(message: Message) -> list[str]:
    """The text, then the question if there is one. The header says where one ends, so noise cannot mix them up."""
    return [part for part in message if part is not None]
