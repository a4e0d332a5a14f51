"""Loading a learned baseline, and running its two halves in batches."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import torch
from tokenizers import Tokenizer
from torch import Tensor

from tesc.baselines.networks import NETWORKS, Codec
from tesc.baselines.tokens import by_length
from tesc_shared.batching import positions_by_key
from tesc_shared.frames import Symbols
from tesc_shared.kb import Bundle
from tesc_shared.networks.channel import stack
from tesc_shared.networks.quantize import unpack
from tesc_shared.phy.combining import Observation

Out = TypeVar("Out")

_BATCH_SYMBOLS = 8_192


def load(bundle: Bundle) -> tuple[Tokenizer, Codec]:
    """The tokenizer and network of a bundle that `training.fit` made."""
    network = NETWORKS[bundle.config["network"]](**bundle.config["sizes"])
    network.load_state_dict(unpack(bundle.read("network.safetensors")))
    return Tokenizer.from_str(bundle.read("tokenizer.json").decode()), network.eval()


@torch.inference_mode()
def transmit(network: Codec, lengths: Sequence[int], tokens_of: Callable[[list[int]], Tensor]) -> list[Symbols]:
    """The symbols of rows with these lengths, without padding. `tokens_of` gives the tokens of a batch of them."""
    sent: dict[int, Symbols] = {}
    for rows in by_length(lengths):
        symbols, mask = network.transmit(tokens_of(rows))
        sent.update((row, x[:n]) for row, x, n in zip(rows, symbols.numpy(), mask.sum(1).tolist(), strict=True))
    return [sent[row] for row in range(len(lengths))]


@torch.inference_mode()
def receive(
    network: Codec, observations: Sequence[Observation], finish: Callable[[Tensor], Iterable[Out]]
) -> list[Out]:
    """What `finish` makes of each observation's logits. Batches are of equal length, so nothing is padded."""
    results: dict[int, Out] = {}
    for length, rows in positions_by_key([len(observation.symbols) for observation in observations]).items():
        step = max(1, _BATCH_SYMBOLS // length)
        for batch in (rows[start : start + step] for start in range(0, len(rows), step)):
            symbols, snr = stack([observations[row] for row in batch])
            logits = network.receive(symbols, snr, torch.ones_like(snr, dtype=torch.bool))
            results.update(zip(batch, finish(logits), strict=True))
    return [results[row] for row in range(len(observations))]
