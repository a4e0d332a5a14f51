"""A BERT-style Transformer encoder that runs sequences of many lengths as one flat array of tokens."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

MAX_TOKENS = 64

Tokens = list[tuple[int, int]]  # (token id, segment) for each place in a sequence


class Block(NamedTuple):
    """Sequences of one length that lie together in the flat array. `real` (count, length) is False on padding."""

    count_: int
    length: int
    real: Tensor | None


class Layer(nn.Module):
    """Self-attention and a feed-forward network, each followed by a residual sum and a layer norm."""

    def __init__(self, width: int, heads: int, hidden: int) -> None:
        super().__init__()
        self.heads = heads
        self.qkv = nn.Linear(width, 3 * width)
        self.merge = nn.Linear(width, width)
        self.attention_norm = nn.LayerNorm(width, eps=1e-12)
        self.expand = nn.Linear(width, hidden)
        self.contract = nn.Linear(hidden, width)
        self.output_norm = nn.LayerNorm(width, eps=1e-12)

    def forward(self, x: Tensor, blocks: Sequence[Block]) -> Tensor:
        """(tokens, width) in and out."""
        qkv, attended = self.qkv(x), []
        with torch.autocast("cpu", enabled=False):  # a CPU trains attention seven times faster in 32 bits than in 16
            for block, part in _parts(qkv if qkv.is_cuda else qkv.float(), blocks):
                q, k, v = part.unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
                mask = None if block.real is None else block.real[:, None, None]
                mixed = functional.scaled_dot_product_attention(q, k, v, mask)
                attended.append(mixed.transpose(1, 2).reshape(-1, x.shape[1]))
        x = self.attention_norm(x + _drop(self.merge(torch.cat(attended)), self.training))
        return self.output_norm(x + _drop(self.contract(functional.gelu(self.expand(x))), self.training))


class Transformer(nn.Module):
    """Token, position and segment embeddings, encoder layers, and the mean over each sequence."""

    def __init__(self, vocabulary: int, width: int, heads: int, hidden: int, layers: int) -> None:
        super().__init__()
        self.token = nn.Embedding(vocabulary, width)
        self.position = nn.Embedding(MAX_TOKENS, width)
        self.segment = nn.Embedding(2, width)
        self.norm = nn.LayerNorm(width, eps=1e-12)
        self.layers = nn.ModuleList(Layer(width, heads, hidden) for _ in range(layers))

    def forward(self, sequences: Sequence[Tokens]) -> Tensor:
        """(sequences, width). Outside training nothing is padded, so no sequence affects another."""
        on_gpu = next(self.norm.parameters()).is_cuda  # few large kernels suit a GPU; on a CPU, fit the cache
        step = 32 if on_gpu else 4 if self.training else 1
        tokens_per_pass = 100_000 if on_gpu or self.training else 384
        order = sorted(range(len(sequences)), key=lambda i: len(sequences[i]))
        ends = np.cumsum([len(sequences[i]) for i in order]) // tokens_per_pass
        passes = np.split(np.array(order), np.flatnonzero(np.diff(ends)) + 1)
        pooled = torch.cat([self._pool([sequences[i] for i in members], step) for members in passes])
        return pooled[torch.from_numpy(np.argsort(order))]

    def _pool(self, sequences: Sequence[Tokens], step: int) -> Tensor:
        """Run sequences that are sorted by length, each padded up to a multiple of `step`."""
        device = self.norm.weight.device
        blocks, flat = [], []
        places: list[int] = []
        for length, group in groupby(sequences, lambda tokens: -(-len(tokens) // step) * step):
            sizes = []
            for tokens in group:
                flat += tokens + [(0, 0)] * (length - len(tokens))
                places += range(length)
                sizes.append(len(tokens))
            real = None if step == 1 else (torch.arange(length) < torch.tensor(sizes)[:, None]).to(device)
            blocks.append(Block(len(sizes), length, real))
        ids, segments = torch.from_numpy(np.array(flat)).to(device).T
        x = self.token(ids) + self.segment(segments) + self.position(torch.tensor(places, device=device))
        x = _drop(self.norm(x), self.training)
        for layer in self.layers:
            x = layer(x, blocks)
        return torch.cat([_mean(part, block.real) for block, part in _parts(x, blocks)])


def _parts(x: Tensor, blocks: Sequence[Block]) -> Iterator[tuple[Block, Tensor]]:
    """Each block with its share of the flat array, as (count, length, features)."""
    for block, part in zip(blocks, x.split([block.count_ * block.length for block in blocks]), strict=True):
        yield block, part.view(block.count_, block.length, -1)


def _mean(part: Tensor, real: Tensor | None) -> Tensor:
    return part.mean(1) if real is None else (part * real[..., None]).sum(1) / real.sum(1, keepdim=True)


def _drop(x: Tensor, training: bool) -> Tensor:
    return functional.dropout(x, 0.1) if training else x
