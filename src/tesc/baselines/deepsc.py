"""DeepSC: a Transformer sends every token in 8 symbols, and the rebuilt text goes to the task's model."""

from collections.abc import Sequence
from itertools import chain, islice

import numpy as np

from tesc.baselines import learned
from tesc.baselines.inputs import blocks
from tesc.baselines.rebuilding import RebuildingScheme, parts
from tesc.baselines.store import open_baseline
from tesc.baselines.tokens import padded, token_ids
from tesc.evaluation.scheme import Message
from tesc.evaluation.setup import Setup
from tesc_shared.phy import ragged
from tesc_shared.phy.combining import Observation
from tesc_shared.tasks.base import Codeword


class DeepSc(RebuildingScheme):
    """The header's code size is the number of tokens in the text, and in the question."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.bundle = open_baseline("deepsc", setup.task.name)
        self.tokenizer, self.network = learned.load(self.bundle)

    def encode(self, messages: Sequence[Message], rate: int) -> list[Codeword]:
        tokens = [token_ids(self.tokenizer, parts(message)) for message in messages]
        cut = [[ids[block] for ids in message for block in blocks(len(ids))] for message in tokens]
        flat = list(chain.from_iterable(cut))
        sent = iter(learned.transmit(self.network, list(map(len, flat)), lambda rows: padded([flat[r] for r in rows])))
        return [
            Codeword(np.concatenate(list(islice(sent, len(pieces)))), tuple(map(len, message)))
            for message, pieces in zip(tokens, cut, strict=True)
        ]

    def rebuild(self, observations: Sequence[Observation]) -> list[Message]:
        pieces: list[Observation] = []
        for symbols, snr, counts in observations:
            lengths = [self.network.symbols * (b.stop - b.start) for count in counts for b in blocks(count)]
            pieces += map(Observation, ragged.split(symbols, lengths), ragged.split(snr, lengths), [()] * len(lengths))
        tokens = chain.from_iterable(learned.receive(self.network, pieces, lambda logits: logits.argmax(-1).tolist()))
        return [
            Message(*(self.tokenizer.decode(list(islice(tokens, count))).strip() for count in observation.code_size))
            for observation in observations
        ]
