"""The receiver's side: noisy symbols, or exact triplets, to an answer and its confidence."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from tesc_shared.batching import positions_by_key
from tesc_shared.errors import BadInput
from tesc_shared.phy.combining import Observation
from tesc_shared.tasks.base import Answer, Content
from tesc_shared.tasks.qa.encoder import MAX_COPIES, speller
from tesc_shared.tasks.qa.filter import TRY_READING, QaFilter
from tesc_shared.tasks.qa.network import DecoderNet, one_hot
from tesc_shared.tasks.qa.relevance import MAX_FACTS
from tesc_shared.tasks.qa.vocabulary import FIRST_WORD, NOTHING, UNKNOWN, Numbered, Vocabulary

_LOST = "The answer is a name whose spelling was lost to noise. Raise the SNR or max_rounds."
_GARBLED = "No answer could be made out in the noise. Raise the SNR or max_rounds."
_LEFT_OPEN = f"What arrived of the story leaves the answer open. {TRY_READING}"


class Tuning(NamedTuple):
    """Set on validation data. `calibration` weighs `confidence_features`; under `enough`, another round is asked
    for, unless the combined SNR has passed `quiet_snr_db`, where doubt is no longer the channel's doing."""

    calibration: Sequence[float] = (1.0, 0.0, 0.0, 0.0)
    enough: float = 0.95
    quiet_snr_db: float = 10.0


def best_answers(chances: Tensor) -> tuple[list[list[int]], Tensor]:
    """From (batch, places, numbers): each answer's numbers up to its end, and the chance of all of them."""
    chances = chances.double()
    chances[:, 0, :FIRST_WORD] = 0  # an answer has at least one word
    best, numbers = chances.max(-1)
    ends = numbers == NOTHING
    within = ends.cumsum(1) - ends.long() == 0
    lengths = (within & ~ends).sum(1).tolist()
    return [row[:n] for row, n in zip(numbers.tolist(), lengths, strict=True)], best.where(within, 1).prod(1)


def confidence_features(chance: Tensor, snr: Tensor) -> Tensor:
    """(batch, 4), from the network's own chance of being right and the mean linear SNR, each (batch,)."""
    odds, doubt = chance.logit(1e-7), 1 / (1 + snr.double())
    return torch.stack([odds, odds * doubt, doubt, torch.ones_like(odds)], 1)


def _worded(numbers: list[int], confidence: float, spelled: Mapping[int, str], vocabulary: Vocabulary) -> Answer:
    if min(numbers) < FIRST_WORD:
        return Answer(None, 0.0, _GARBLED)
    first_slot = vocabulary.first_slot
    words = [vocabulary.words[n - FIRST_WORD] if n < first_slot else spelled.get(n - first_slot) for n in numbers]
    if UNKNOWN in words:
        return Answer(None, 0.0, _LEFT_OPEN)
    if None in words:
        return Answer(None, 0.0, _GARBLED if spelled else _LOST)
    return Answer(",".join(filter(None, words)), confidence)


class QaDecoder:
    def __init__(self, network: DecoderNet, vocabulary: Vocabulary, tuning: Tuning) -> None:
        self.network, self.vocabulary, self.tuning = network, vocabulary, tuning
        self._calibration = torch.tensor(tuning.calibration, dtype=torch.float64)

    @torch.inference_mode()
    def decode(self, observations: Sequence[Observation]) -> list[Answer]:
        answers: list[Any] = [None] * len(observations)
        quiet = 10 ** (self.tuning.quiet_snr_db / 10)
        for (length, copies), positions in positions_by_key(list(map(self._layout, observations))).items():
            group, end = [observations[position] for position in positions], length * copies
            symbols = torch.from_numpy(np.array([o.symbols[:end] for o in group])).view(-1, copies, length)
            snrs = torch.from_numpy(np.array([o.snr[:end] for o in group])).view(-1, copies, length)
            snr = snrs.sum(1)
            beliefs = self.network.listen((symbols * (snrs / snr[:, None])).sum(1), snr).exp()
            rows = zip(positions, group, *self.conclude(beliefs, snr.mean(1)), snr.mean(1).tolist(), strict=True)
            for position, (heard, heard_snr, code_size), numbers, confidence, mean_snr in rows:
                size = code_size[2:]
                spelled = speller().decode(Observation(heard[end:], heard_snr[end:], size)) if size else {}
                answer = _worded(numbers, confidence, spelled, self.vocabulary)
                doubtful = confidence < self.tuning.enough and mean_snr < quiet
                more = doubtful or (answer.text is None and answer.note != _LEFT_OPEN)
                answers[position] = answer._replace(more=True) if more else answer
        return answers

    @torch.inference_mode()
    def decode_exact(self, messages: Sequence[Numbered]) -> list[Answer]:
        """Answer from rows that are known for certain."""
        answers: list[Any] = [None] * len(messages)
        for positions in positions_by_key([len(message.rows) for message in messages]).values():
            beliefs = one_hot(torch.tensor([messages[position].rows for position in positions]), self.network.shape)
            concluded = self.conclude(beliefs, torch.full((len(positions),), torch.inf))
            for position, numbers, confidence in zip(positions, *concluded, strict=True):
                spelled = {n - self.vocabulary.first_slot: name for n, name in messages[position].spelled.items()}
                answer = _worded(numbers, confidence, spelled, self.vocabulary)
                answers[position] = answer if answer.text else answer._replace(note=_LEFT_OPEN)
        return answers

    def conclude(self, beliefs: Tensor, snr: Tensor) -> tuple[list[list[int]], list[float]]:
        """Each message's answer as numbers, and the calibrated chance that it is right."""
        numbers, chance = best_answers(self.network.answer(beliefs))
        return numbers, (confidence_features(chance, snr) @ self._calibration).sigmoid().tolist()

    def _layout(self, observation: Observation) -> tuple[int, int]:
        """The length of one copy of the network's symbols, and the number of copies."""
        facts, copies, *spelling = (*observation.code_size, 0, 0)[: max(2, len(observation.code_size))]
        length = self.network.shape.symbols(facts)
        rest = len(observation.symbols) - length * copies
        if 1 <= facts <= MAX_FACTS and 1 <= copies <= MAX_COPIES and (rest > 0 if spelling else rest == 0):
            return length, copies
        raise BadInput("Malformed frame: its code size does not fit its length. Send the frame as it was encoded.")


class QaReader:
    """Answers from exact triplets: those kept or, since it runs the filter's search itself, a whole story's."""

    def __init__(self, filter_: QaFilter, decoder: QaDecoder) -> None:
        self._filter, self._decoder = filter_, decoder

    def read(self, contents: Sequence[Content]) -> list[Answer]:
        vocabulary = self._decoder.vocabulary
        findings = [self._filter.find(content.triplets, content.question or "") for content in contents]
        messages = [
            vocabulary.number(finding.story.question, vocabulary.usable(finding.story.question, finding.facts))
            for finding in findings
            if not finding.note
        ]
        answers = iter(self._decoder.decode_exact(messages))
        return [Answer(None, 0.0, finding.note) if finding.note else next(answers) for finding in findings]
