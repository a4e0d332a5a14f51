import torch

from tesc_shared.networks.stm import Stm


def plain_sam(sam, memory):
    queries, keys, values = sam.norm(sam.project.weight @ memory).chunk(3)
    return torch.stack(
        [sum(torch.outer(torch.tanh(q * k), v) for k, v in zip(keys, values, strict=True)) for q in queries]
    )


def plain_stm(stm, inputs):
    """The published equations, one message, step and outer product at a time."""
    d = stm.size
    items, relations = torch.zeros(d, d).double(), torch.zeros(stm.queries, d, d).double()
    for e in inputs:
        f1, f2, f3 = stm.f1(e), stm.f2(e), stm.f3(e).softmax(0)
        gates = torch.stack([(stm.input_gates(e) + stm.memory_gates(row.tanh())).sigmoid() for row in items])
        items = gates[:, :d] * items + gates[:, d:] * torch.outer(f1, f2)
        recalled = sum(weight * relation @ f2 for weight, relation in zip(f3, relations, strict=True))
        relations = relations + stm.alpha[0] * plain_sam(stm.sam, items + stm.alpha[1] * torch.outer(recalled, f2))
        items = items + stm.alpha[2] * (stm.b1.weight @ relations.reshape(-1, d) + stm.b1.bias[:, None])
        yield stm.b3(torch.cat([stm.b2(relation.flatten()) for relation in relations]))


def test_stm_equals_a_plain_loop():
    torch.manual_seed(0)
    stm = Stm(width=7, size=5, queries=3, distilled=4).double()
    inputs = torch.randn(2, 4, 7).double()
    expected = torch.stack([torch.stack(list(plain_stm(stm, message))) for message in inputs])
    torch.testing.assert_close(stm(inputs), expected)
