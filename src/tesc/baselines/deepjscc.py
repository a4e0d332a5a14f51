"""DeepJSCC: one network from text to symbols to answer, with no triplets and no text in between."""

from collections.abc import Sequence

from torch import Tensor

from tesc.baselines import learned
from tesc.baselines.inputs import story_table, text_rows, trimmed
from tesc.baselines.networks import MemoryNetwork
from tesc.baselines.store import open_baseline
from tesc.baselines.tokens import padded
from tesc.evaluation.scheme import Message, Scheme
from tesc.evaluation.setup import Setup
from tesc_shared.phy.combining import Observation
from tesc_shared.tasks.base import Answer, Codeword


class DeepJscc(Scheme):
    """A BiLSTM for labels, and an end-to-end memory network for questions."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.bundle = open_baseline("deepjscc", setup.task.name)
        self.tokenizer, self.network = learned.load(self.bundle)

    def encode(self, messages: Sequence[Message], rate: int) -> list[Codeword]:
        if isinstance(self.network, MemoryNetwork):
            sentences, table = story_table(self.tokenizer, messages)
            lengths = table.count_nonzero(1).tolist()
            sent = learned.transmit(self.network, lengths, lambda rows: sentences[trimmed(table[rows])])
        else:
            ids = text_rows(self.tokenizer, messages)
            sent = learned.transmit(self.network, list(map(len, ids)), lambda rows: padded([ids[r] for r in rows]))
        return [Codeword(symbols) for symbols in sent]

    def decode(self, observations: Sequence[Observation]) -> list[Answer]:
        return learned.receive(self.network, observations, self._answers)

    def _answers(self, logits: Tensor) -> list[Answer]:
        chances, best = logits.softmax(-1).max(-1)
        labels = self.bundle.config["labels"]
        return [Answer(labels[label], chance) for label, chance in zip(best.tolist(), chances.tolist(), strict=True)]
