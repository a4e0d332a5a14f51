"""Running a classifier's encoder over many messages while it is being trained."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import torch
from torch import Tensor
from tqdm import tqdm

from tesc_shared.triplets import Triplet

Message = Sequence[Triplet]
Item = TypeVar("Item")

_BATCH = 1024


@torch.no_grad()
def encode_all(encoder: Callable[[Sequence[Item]], Tensor], messages: Sequence[Item], label: str) -> Tensor:
    """Complex (messages, symbols). `encoder` is an encoder network, or its `from_windows`."""
    starts = tqdm(range(0, len(messages), _BATCH), desc=label, unit="batch", mininterval=2, delay=2)
    return torch.cat([encoder(messages[start : start + _BATCH]) for start in starts])
