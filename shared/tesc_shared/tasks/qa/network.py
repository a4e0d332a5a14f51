"""The two networks: facts to symbols, and noisy symbols to an answer. A batch holds messages of one length."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from tesc_shared.networks.channel import soft_features, unit_power
from tesc_shared.tasks.qa.facts import MAX_NAMES
from tesc_shared.tasks.qa.lexicon import TIMES
from tesc_shared.tasks.qa.reasoners import REASONERS, Block
from tesc_shared.tasks.qa.relevance import MAX_FACTS
from tesc_shared.tasks.qa.vocabulary import SLOTS

MAX_ANSWER_WORDS = 6

_POINTER_WIDTH = 32


class Shape(NamedTuple):
    """The networks' sizes. `words` counts the numbers below the first slot."""

    patterns: int
    words: int
    reasoner: str = "attention"
    question_symbols: int = 5
    fact_symbols: int = 6
    width: int = 128

    @property
    def fields(self) -> list[int]:
        """How many values each field of a row can take."""
        return [self.patterns, len(TIMES) + 1, *[self.words + SLOTS] * MAX_NAMES]

    def symbols(self, facts: int) -> int:
        return self.question_symbols + facts * self.fact_symbols


def one_hot(rows: Tensor, shape: Shape) -> Tensor:
    """Rows (batch, items, fields) as certain beliefs, (batch, items, sum of shape.fields)."""
    fields = zip(rows.unbind(-1), shape.fields, strict=True)
    return torch.cat([field[..., None] == torch.arange(size, device=rows.device) for field, size in fields], -1).float()


class EncoderNet(nn.Module):
    """Embeds each fact, and the question, by itself: the transmitter cannot put two of them together."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.embed = nn.Linear(sum(shape.fields), shape.width)
        nn.init.normal_(self.embed.weight, std=0.5)
        self.mix = nn.Sequential(nn.GELU(), nn.Linear(shape.width, shape.width), nn.GELU())
        self.question = nn.Linear(shape.width, 2 * shape.question_symbols)
        self.fact = nn.Linear(shape.width, 2 * shape.fact_symbols)

    def forward(self, rows: Tensor) -> Tensor:
        """Rows (batch, 1 + facts, fields) to complex (batch, shape.symbols(facts)) at Es = 1."""
        hidden = self.mix(self.embed(one_hot(rows, self.shape)))
        parts = (self.question(hidden[:, :1]), self.fact(hidden[:, 1:]))
        return torch.cat([unit_power(torch.complex(*part.chunk(2, -1))).flatten(1) for part in parts], 1)


class DecoderNet(nn.Module):
    """`listen` turns symbols into beliefs about each row; `answer` reasons over beliefs, certain or not."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape, width = shape, shape.width
        self.hear_question = nn.Linear(3 * shape.question_symbols, 2 * width)
        self.hear_fact = nn.Linear(3 * shape.fact_symbols, 2 * width)
        self.demap = nn.Sequential(nn.GELU(), nn.Linear(2 * width, width), nn.GELU(), nn.Linear(width, width))
        self.places = nn.Parameter(0.2 * torch.randn(2, MAX_FACTS + 1, width))
        self.context = Block(width)
        self.believe = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, sum(shape.fields)))
        self.embed = nn.Linear(sum(shape.fields), width)
        nn.init.normal_(self.embed.weight, std=0.3)
        self.reasoner = REASONERS[shape.reasoner](width)
        self.ask = nn.Sequential(nn.Linear(width, width), nn.GELU())
        self.queries = nn.Linear(width, MAX_ANSWER_WORDS * (_POINTER_WIDTH + shape.words))
        self.keys = nn.Linear(width, MAX_NAMES * _POINTER_WIDTH)

    def listen(self, symbols: Tensor, snr: Tensor) -> Tensor:
        """Equalized symbols and their SNR, (batch, n), to log-beliefs (batch, items, sum of shape.fields)."""
        heard = soft_features(symbols, snr).flatten(1)
        cut = self.hear_question.in_features
        facts = heard[:, cut:].unflatten(1, (-1, self.hear_fact.in_features))
        hidden = self.demap(torch.cat([self.hear_question(heard[:, None, :cut]), self.hear_fact(facts)], 1))
        logits = self.believe(self.context(self._placed(hidden)))
        return torch.cat([field.log_softmax(-1) for field in logits.split(self.shape.fields, -1)], -1)

    def answer(self, beliefs: Tensor) -> Tensor:
        """The chance of each number at each place of the answer, (batch, MAX_ANSWER_WORDS, words + SLOTS).

        A word is either said outright or copied from a name in a row, and only copying can give a slot.
        """
        names = beliefs[..., sum(self.shape.fields[:2]) :].unflatten(-1, (MAX_NAMES, -1))
        items, summary = self.reasoner(self._placed(self.embed(beliefs)), names)
        queries = self.queries(self.ask(summary)).unflatten(1, (MAX_ANSWER_WORDS, -1))
        keys = self.keys(items).view(len(items), -1, _POINTER_WIDTH)
        pointed = queries[..., :_POINTER_WIDTH] @ keys.mT / _POINTER_WIDTH**0.5
        chances = torch.cat([queries[..., _POINTER_WIDTH:], pointed], -1).softmax(-1)
        said, copied = chances[..., : self.shape.words], chances[..., self.shape.words :]
        return nn.functional.pad(said, (0, SLOTS)) + copied @ names.flatten(1, 2)

    def _placed(self, items: Tensor) -> Tensor:
        """Add each item's place, counted from the first and from the last."""
        from_first, from_last = self.places[:, : items.shape[1]]
        return items + from_first + from_last.flip(0)
