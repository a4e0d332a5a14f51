"""The SAM-based two-memory model (STM) of Le, Tran and Venkatesh, 2020: an item memory and a relational memory."""

import torch
from torch import Tensor, nn


class Sam(nn.Module):
    """Self-attentive associative memory: turns an item memory (batch, d, d) into relations (batch, queries, d, d)."""

    def __init__(self, size: int, queries: int) -> None:
        super().__init__()
        self.project = nn.Linear(size, 3 * queries, bias=False)
        self.norm = nn.LayerNorm(size)

    def forward(self, memory: Tensor) -> Tensor:
        """`SAM(M)[s] = Σj tanh(Q[s] ⊙ K[j]) ⊗ V[j]`, with the sum of outer products as one matrix product."""
        query, key, value = self.norm(self.project(memory.mT).mT).chunk(3, 1)
        return torch.tanh(query[:, :, :, None] * key.mT[:, None]) @ value[:, None]


class Stm(nn.Module):
    """Reads (batch, steps, width) one step at a time, and gives an output of the same shape."""

    def __init__(self, width: int, size: int = 32, queries: int = 8, distilled: int = 48) -> None:
        super().__init__()
        self.size, self.queries = size, queries
        self.f1, self.f2, self.f3 = nn.Linear(width, size), nn.Linear(width, size), nn.Linear(width, queries)
        self.input_gates, self.memory_gates = nn.Linear(width, 2 * size), nn.Linear(size, 2 * size)
        self.sam = Sam(size, queries)
        self.alpha = nn.Parameter(torch.tensor([0.3, 0.1, 0.1]))
        self.b1 = nn.Linear(queries * size, size)
        self.b2, self.b3 = nn.Linear(size * size, distilled), nn.Linear(queries * distilled, width)

    def forward(self, inputs: Tensor) -> Tensor:
        items = inputs.new_zeros(len(inputs), self.size, self.size)
        relations = inputs.new_zeros(len(inputs), self.queries, self.size, self.size)
        projected = (self.f1(inputs), self.f2(inputs), self.f3(inputs).softmax(-1), self.input_gates(inputs))
        a1, a2, a3 = self.alpha
        distilled = []
        for f1, f2, f3, gates in zip(*(tensor.unbind(1) for tensor in projected), strict=True):
            forget, admit = (gates[:, None] + self.memory_gates(items.tanh())).sigmoid().chunk(2, -1)
            items = forget * items + admit * f1[:, :, None] * f2[:, None]
            recalled = (f3[:, None] @ relations.flatten(2)).view_as(items) @ f2[:, :, None]
            relations = relations + a1 * self.sam(items + a2 * recalled * f2[:, None])
            items = items + a3 * self.b1(relations.flatten(1, 2).mT).mT
            distilled.append(self.b2(relations.flatten(2)))
        return self.b3(torch.stack(distilled, 1).flatten(2))
