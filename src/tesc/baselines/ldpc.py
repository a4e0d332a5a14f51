"""The whole text, compressed by the task's own prior and sent under a 5G LDPC code at a rate that suits the SNR."""

from collections.abc import Sequence

from tesc.evaluation.scheme import Message, Outcome, Scheme
from tesc.evaluation.setup import NO_ANSWER, Setup
from tesc_shared.coding.codec import Codec
from tesc_shared.messages import ChannelSettings
from tesc_shared.phy.combining import Observation
from tesc_shared.tasks.base import Answer, Codeword, Content


class Ldpc(Scheme):
    """An arithmetic code leaves nothing to read after an error, so a failed CRC gives no answer."""

    max_energy = 3.0

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.codec = Codec(setup.task.bundle, ldpc_only=True)
        self._rebuilt: list[Message | None] = []

    def rate(self, channel: ChannelSettings) -> int:
        return self.codec.rate(channel)

    def encode(self, messages: Sequence[Message], rate: int) -> list[Codeword]:
        return self.codec.encode([Content.plain(*message) for message in messages], rate)

    def decode(self, observations: Sequence[Observation]) -> list[Answer]:
        contents = self.codec.decode(observations)
        self._rebuilt = [content and Message(content.triplets[0].object, content.question) for content in contents]
        answers = iter(self.setup.read([message for message in self._rebuilt if message]))
        return [next(answers) if message else NO_ANSWER for message in self._rebuilt]

    def send(self, messages: Sequence[Message], channel: ChannelSettings, seeds: Sequence[int]) -> list[Outcome]:
        outcomes = super().send(messages, channel, seeds)
        return [o._replace(exact=got is not None) for o, got in zip(outcomes, self._rebuilt, strict=True)]
