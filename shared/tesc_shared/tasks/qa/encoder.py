"""Kept triplets and the question to symbols.

A frame is the network's symbols, once or twice, and then the spelling of any new names. Its `code_size` is
(facts, copies), followed by the spelling's own code size if there is one.
"""

import math
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
import torch

from tesc_shared.batching import positions_by_key
from tesc_shared.errors import BadInput
from tesc_shared.messages import ChannelSettings
from tesc_shared.tasks.base import Codeword, Content
from tesc_shared.tasks.qa.facts import Grammar
from tesc_shared.tasks.qa.network import EncoderNet
from tesc_shared.tasks.qa.story import read_story
from tesc_shared.tasks.qa.vocabulary import Numbered, Vocabulary, fits

if TYPE_CHECKING:
    from tesc_shared.tasks.qa.spelling import Speller

MAX_COPIES = 2

_LOWEST_DB, _HIGHEST_DB = -10, 25  # a rate stands for a whole number of dB between these, and for fading or none
_SPELLING_MARGIN_DB = 2
_ONE_COPY_UNDER_FADING_DB = 20


@cache
def speller() -> "Speller":
    from tesc_shared.tasks.qa.spelling import Speller  # its channel codes take seconds to load

    return Speller()


class QaEncoder:
    def __init__(self, network: EncoderNet, vocabulary: Vocabulary) -> None:
        self.network, self.vocabulary = network, vocabulary
        self._grammar = Grammar(vocabulary.verbs)

    def rate(self, channel: ChannelSettings) -> int:
        pilot_loss_db = 10 * math.log10(1 + 1 / channel.pilots) if channel.pilots else 0
        snr_db = min(max(math.floor(channel.snr_db - pilot_loss_db), _LOWEST_DB), _HIGHEST_DB)
        return 2 * (snr_db - _LOWEST_DB) + (channel.kind != "awgn")

    @torch.inference_mode()
    def encode(self, contents: Sequence[Content], rate: int) -> list[Codeword]:
        snr_db, fading = rate // 2 + _LOWEST_DB, rate % 2
        copies = MAX_COPIES if fading and snr_db < _ONE_COPY_UNDER_FADING_DB else 1
        messages = [self.number(content) for content in contents]
        words: list[Any] = [None] * len(messages)
        for length, positions in positions_by_key([len(message.rows) for message in messages]).items():
            batch = self.network(torch.tensor([messages[position].rows for position in positions])).numpy()
            for position, symbols in zip(positions, np.tile(batch, MAX_COPIES), strict=True):
                words[position] = Codeword(symbols[: copies * batch.shape[1]], (length - 1, copies))
                if spelled := messages[position].spelled:
                    # Slots are harder to tell apart than known names, and a copy costs less than the spelling.
                    channel = ChannelSettings("rayleigh" if fading else "awgn", snr_db - _SPELLING_MARGIN_DB)
                    names = {number - self.vocabulary.first_slot: name for number, name in spelled.items()}
                    letters, size = speller().encode(names, channel)
                    words[position] = Codeword(np.concatenate([symbols, letters]), (length - 1, MAX_COPIES, *size))
        return words

    def number(self, content: Content) -> Numbered:
        """The rows that the network takes."""
        question, facts, _ = read_story(content.triplets, content.question or "", self._grammar)
        facts = self.vocabulary.usable(question, facts)
        if not fits(question, facts):
            raise BadInput("The qa encoder cannot send these triplets. Give it those that the task's filter kept.")
        return self.vocabulary.number(question, facts)
