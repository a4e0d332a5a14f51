"""Running a classifier's encoder over many messages while it is being trained."""

from collections.abc import Sequence

import torch
from torch import Tensor
from tqdm import tqdm

from tesc_shared.tasks.classify.networks import EncoderNetwork
from tesc_shared.triplets import Triplet

Message = Sequence[Triplet]

_BATCH = 1024


@torch.no_grad()
def encode_all(encoder: EncoderNetwork, messages: Sequence[Message], label: str) -> Tensor:
    """Complex (messages, symbols)."""
    starts = tqdm(range(0, len(messages), _BATCH), desc=label, unit="batch", mininterval=2, delay=2)
    return torch.cat([encoder(messages[start : start + _BATCH]) for start in starts])
