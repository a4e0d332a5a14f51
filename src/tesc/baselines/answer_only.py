"""Solve the task at the transmitter, and send nothing but the answer."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from tesc.baselines.store import find_baseline
from tesc.evaluation.scheme import Message, Scheme
from tesc.evaluation.setup import NO_ANSWER, Setup
from tesc_shared.messages import ChannelSettings
from tesc_shared.phy.combining import Observation
from tesc_shared.tasks.base import Answer, Codeword, Content

_BIT_SNR_DB = 9.8  # of a bit's repeats together: one error in a thousand bits
_FADE_MARGIN_DB = 7.0
_MOST_REPEATS = 1_024


class AnswerOnly(Scheme):
    """An answer's number in a list that both ends hold, each bit repeated over QPSK as often as the SNR calls for.

    The list is the task's labels, or the answers of the training set that DeepJSCC learned from. Any other
    answer is sent as text, with coded mode's source and channel codes.
    """

    max_energy = 3.0

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        trained = find_baseline("deepjscc", setup.task.name)
        self.answers: list[str] = setup.task.bundle.config.get("labels") or (
            trained.config["labels"] if trained else []
        )
        self._numbers = {answer: number for number, answer in enumerate(self.answers)}
        bits = max(1, (len(self.answers) - 1).bit_length())
        self._signs = 1 - 2 * (np.arange(len(self.answers))[:, None] >> np.arange(bits) & 1).astype(np.float32)
        self._channels: list[ChannelSettings] = []

    def rate(self, channel: ChannelSettings) -> int:
        if channel not in self._channels:
            self._channels.append(channel)
        return self._channels.index(channel)

    def encode(self, messages: Sequence[Message], rate: int) -> list[Codeword]:
        channel = self._channels[rate]
        wanted_db = _BIT_SNR_DB + (channel.kind != "awgn") * _FADE_MARGIN_DB
        repeats = min(math.ceil(10 ** ((wanted_db - channel.snr_db) / 10)), _MOST_REPEATS)
        book = self._book(math.ceil(repeats * self._signs.shape[1] / 2))
        answers = [answer.text or "" for answer in self.setup.read(messages)]
        words = {answer: Codeword(book[number]) for answer, number in self._numbers.items()}
        if unlisted := list(set(answers) - words.keys()):
            codec = self.setup.task.codec
            words.update(
                zip(unlisted, codec.encode(list(map(Content.plain, unlisted)), codec.rate(channel)), strict=True)
            )
        return [words[answer] for answer in answers]

    def decode(self, observations: Sequence[Observation]) -> list[Answer]:
        return [self._spelled(o) if o.code_size else self._likeliest(o) for o in observations]

    def _book(self, symbols: int) -> np.ndarray:
        """(answers, symbols): every listed answer's codeword."""
        axes = self._signs[:, np.arange(2 * symbols) % self._signs.shape[1]] * np.float32(0.5**0.5)
        return np.ascontiguousarray(axes).view(np.complex64)

    def _likeliest(self, observation: Observation) -> Answer:
        symbols, snr, _ = observation
        chances = softmax(2 * (self._book(len(symbols)).conj() @ (symbols * snr)).real)
        return Answer(self.answers[chances.argmax()], float(chances.max()))

    def _spelled(self, observation: Observation) -> Answer:
        (content,) = self.setup.task.codec.decode([observation])
        text = content and content.triplets[0].object
        return Answer(text, 1.0) if text else NO_ANSWER
