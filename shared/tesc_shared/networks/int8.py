"""Inference straight from 8-bit weights, without ever holding them as floats."""

import safetensors.torch
import torch
from torch import Tensor, nn

from tesc_shared.networks.quantize import SCALE, quantize_rows, unpack


class Int8Linear(nn.Module):
    """A linear layer in integer arithmetic. Each input row has its own scale, so rows never affect each other."""

    def __init__(self, weight: Tensor, scale: Tensor, bias: Tensor) -> None:
        super().__init__()
        self.weight, self.scale, self.bias = weight.T.contiguous(), scale.flatten(), bias

    def forward(self, x: Tensor) -> Tensor:
        rows, row_scale = quantize_rows(x)
        return torch.addcmul(self.bias, torch._int_mm(rows, self.weight).float().mul_(row_scale), self.scale)


class Int8Embedding(nn.Module):
    """An embedding table whose rows become floats only when they are looked up."""

    def __init__(self, weight: Tensor, scale: Tensor) -> None:
        super().__init__()
        self.weight, self.scale = weight, scale

    def forward(self, ids: Tensor) -> Tensor:
        return self.weight[ids] * self.scale[ids]


def cpu_has(feature: str) -> bool:
    """Whether this processor has an instruction set, by torch's name for it."""
    return bool(torch.cpu.get_capabilities().get(feature))


def load_for_inference(model: nn.Module, data: bytes) -> None:
    """Fill a model, which may be on the meta device, from a file that `quantize.pack` made.

    Without AVX-512 VNNI torch's integer product is a plain loop, so there the linear layers run in floats.
    """
    stored = safetensors.torch.load(data)

    def take(name: str) -> tuple[Tensor, Tensor]:
        return stored.pop(f"{name}.weight"), stored.pop(f"{name}.weight{SCALE}")

    for name, module in list(model.named_modules()):
        if isinstance(module, nn.Embedding):
            model.set_submodule(name, Int8Embedding(*take(name)))
        elif isinstance(module, nn.Linear) and cpu_has("avx512_vnni"):
            model.set_submodule(name, Int8Linear(*take(name), stored.pop(f"{name}.bias")))
    model.load_state_dict(unpack(safetensors.torch.save(stored)), assign=True)
    model.eval().requires_grad_(False)
