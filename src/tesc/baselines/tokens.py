"""The learned baselines' vocabulary: byte-level BPE, so that no word is unknown and text comes back exactly."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
from torch import Tensor

PAD = 0
_MOST_TOKENS = 6_000


def learn_tokenizer(texts: Iterable[str]) -> Tokenizer:
    """A vocabulary in which the common words of `texts` are one token each."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=True)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=_MOST_TOKENS,
        min_frequency=2,
        special_tokens=["\0pad"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator(texts, trainer)
    return tokenizer


def token_ids(tokenizer: Tokenizer, texts: Sequence[str]) -> list[list[int]]:
    """Each text's tokens."""
    return [encoding.ids for encoding in tokenizer.encode_batch_fast(list(texts))]


def padded(rows: Sequence[Sequence[int]]) -> Tensor:
    """(rows, longest), filled with PAD."""
    table = np.full((len(rows), max(map(len, rows))), PAD, np.int64)
    for target, row in zip(table, rows, strict=True):
        target[: len(row)] = row
    return torch.from_numpy(table)


def by_length(lengths: Sequence[int], budget: int = 8_192) -> list[list[int]]:
    """Positions in batches of like length, each padding out to at most `budget` (or holding one row)."""
    batches: list[list[int]] = []
    for position in sorted(range(len(lengths)), key=lengths.__getitem__):
        if not batches or (len(batches[-1]) + 1) * lengths[position] > budget:
            batches.append([])
        batches[-1].append(position)
    return batches
