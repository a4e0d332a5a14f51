"""Error_free: the task's own model on the whole clean input."""

from collections.abc import Sequence

from tesc.evaluation.scheme import Contender, Message, Outcome
from tesc_shared.messages import ChannelSettings


class ErrorFree(Contender):
    """The reference that no channel touches, so it counts no symbols."""

    def send(self, messages: Sequence[Message], channel: ChannelSettings, seeds: Sequence[int]) -> list[Outcome]:
        return [Outcome(answer.text, answer.confidence, 0, 0) for answer in self.setup.read(messages)]
