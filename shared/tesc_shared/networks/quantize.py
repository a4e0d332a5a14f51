"""Weights stored in 8 bits: each matrix as int8 with one scale per row, in a safetensors file."""

from collections.abc import Mapping

import safetensors.torch
import torch
from torch import Tensor

SCALE = ":scale"


def quantize_rows(matrix: Tensor) -> tuple[Tensor, Tensor]:
    """int8 values, and the float scale (..., 1) that takes each row back."""
    scale = matrix.abs().amax(-1, keepdim=True).clamp_min_(1e-12).div_(127)
    return (matrix / scale).round_().to(torch.int8), scale


def pack(state: Mapping[str, Tensor]) -> bytes:
    """A state dict as a file's bytes. Vectors (biases, norms) are too small to matter and stay float."""
    stored = {}
    for name, tensor in state.items():
        tensor = tensor.detach().cpu().contiguous()
        if tensor.is_floating_point() and tensor.dim() > 1:
            stored[name], stored[name + SCALE] = quantize_rows(tensor.float())
        else:
            stored[name] = tensor.clone()
    return safetensors.torch.save(stored)


def unpack(data: bytes) -> dict[str, Tensor]:
    """The float state dict of a file that `pack` made."""
    stored = safetensors.torch.load(data)
    return {
        name: tensor * stored[name + SCALE] if name + SCALE in stored else tensor
        for name, tensor in stored.items()
        if not name.endswith(SCALE)
    }
