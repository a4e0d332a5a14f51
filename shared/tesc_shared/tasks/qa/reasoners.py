"""What the decoder reasons with. Each takes items (batch, n, width), the question first, and beliefs about their
names (batch, n, MAX_NAMES, numbers), and returns a state for each item and a summary (batch, width)."""

import torch
from torch import Tensor, nn

from tesc_shared.networks.stm import Stm
from tesc_shared.tasks.qa.facts import MAX_NAMES

_HEADS = 8
_TIES = MAX_NAMES**2 + 2


class Block(nn.Module):
    """A Transformer layer. With `ties`, attention also weighs, and reports, how two items are tied."""

    def __init__(self, width: int, ties: int = 0) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width + _HEADS * ties))
        self.merge = nn.Linear(width + _HEADS * ties, width)
        self.mix = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width)
        )

    def forward(self, items: Tensor, ties: Tensor | None = None) -> Tensor:
        """`ties` is (batch, n, n, features)."""
        size = items.shape[-1] // _HEADS
        heads = self.project(items).unflatten(-1, (_HEADS, -1)).transpose(1, 2)
        query, key, value = heads[..., : 3 * size].chunk(3, -1)
        scores = query @ key.mT / size**0.5
        if ties is None:
            read = scores.softmax(-1) @ value
        else:
            attention = (scores + torch.einsum("bhif,bijf->bhij", heads[..., 3 * size :], ties)).softmax(-1)
            read = torch.cat([attention @ value, torch.einsum("bhij,bijf->bhif", attention, ties)], -1)
        items = items + self.merge(read.transpose(1, 2).flatten(2))
        return items + self.mix(items)


class AttentionReasoner(nn.Module):
    """Attention that is told which names of two items are the same, so it need not learn that name by name."""

    def __init__(self, width: int, layers: int = 3) -> None:
        super().__init__()
        self.blocks = nn.ModuleList(Block(width, _TIES) for _ in range(layers))
        self.norm = nn.LayerNorm(width)
        self.total = nn.Linear(width, width)

    def forward(self, items: Tensor, names: Tensor) -> tuple[Tensor, Tensor]:
        batch, n = items.shape[:2]
        present = names[..., 1:].flatten(1, 2)
        same = (present @ present.mT).view(batch, n, MAX_NAMES, n, MAX_NAMES).transpose(2, 3).flatten(3)
        square = items.new_ones(n, n)
        order = torch.stack([square.triu(1), square.tril(-1)], -1).expand(batch, -1, -1, -1)
        ties = torch.cat([same, order], -1)
        for block in self.blocks:
            items = block(items, ties)
        items = self.norm(items)
        return items, items[:, 0] + self.total(items[:, 1:].sum(1))  # a sum can count, which attention cannot


class StmReasoner(nn.Module):
    """The paper's decoder. It reads the question, each fact in turn, and the question again."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.prepare = nn.Sequential(nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width))
        self.stm = Stm(width)
        self.finish = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.GELU())
        self.output = nn.Sequential(nn.Linear(2 * width, width), nn.LayerNorm(width))

    def forward(self, items: Tensor, names: Tensor) -> tuple[Tensor, Tensor]:
        steps = torch.cat([items, items[:, :1]], 1)
        steps = steps + self.prepare(steps)
        states = self.output(self.finish(steps + self.stm(steps)))
        return states[:, :-1], states[:, -1]


REASONERS = {"attention": AttentionReasoner, "stm": StmReasoner}
