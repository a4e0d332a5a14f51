"""Messages as the token tables that the learned baselines' networks take."""

import re
from collections.abc import Sequence

import torch
from tokenizers import Tokenizer
from torch import Tensor

from tesc.baselines.networks import BLOCK_TOKENS, MemoryNetwork
from tesc.baselines.tokens import padded, token_ids
from tesc.evaluation.scheme import Message

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")


def blocks(length: int) -> list[slice]:
    """The blocks that DeepSC cuts a text of this many tokens into."""
    return [slice(start, min(start + BLOCK_TOKENS, length)) for start in range(0, length, BLOCK_TOKENS)]


def text_rows(tokenizer: Tokenizer, messages: Sequence[Message]) -> list[list[int]]:
    """The tokens of each text, lower-cased."""
    return token_ids(tokenizer, [message.text.lower() for message in messages])


def story_table(tokenizer: Tokenizer, messages: Sequence[Message]) -> tuple[Tensor, Tensor]:
    """The distinct sentences (sentences, words), and each message's rows of that table (messages, units).

    A message is its question, then the sentences that fit the memory from the last back. Row 0 is padding.
    """
    numbers = {"": 0}
    rows = []
    for text, question in messages:
        latest = _SENTENCE_END.split(text.strip())[: -MemoryNetwork.MEMORIES - 1 : -1]
        rows.append([numbers.setdefault(unit.lower(), len(numbers)) for unit in (question or "?", *latest)])
    sentences = padded(token_ids(tokenizer, list(numbers)))[:, : MemoryNetwork.WORDS]
    return sentences, padded(rows)


def trimmed(table: Tensor) -> Tensor:
    """A batch of rows without the columns that are padding in all of them."""
    return table[:, : int(torch.count_nonzero(table, 1).max())]
