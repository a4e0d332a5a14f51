"""Training DeepSC and DeepJSCC through the differentiable channel: one model for all SNRs, AWGN and Rayleigh."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import cross_entropy

from tesc.baselines.inputs import blocks, story_table, text_rows, trimmed
from tesc.baselines.networks import NETWORKS, Codec
from tesc.baselines.tokens import PAD, learn_tokenizer, padded, token_ids
from tesc.evaluation.cases import Case
from tesc.training.loop import best_device, optimise
from tesc_shared.networks.channel import Channel
from tesc_shared.networks.quantize import pack, unpack

SNR_RANGE_DB = (-5.0, 20.0)

_CHANNELS = ("awgn", "rayleigh")
_DEFAULTS = {  # steps, batch, learning rate
    "transformer": (12_000, 128, 2e-3),
    "bilstm": (3_000, 256, 2e-3),
    "memory": (20_000, 96, 2e-3),
}

Batches = Callable[[Tensor], tuple[Tensor, Tensor]]  # row numbers -> tokens and targets


class Schedule(NamedTuple):
    """How long to train. `steps` defaults to the network's own; `minutes` cuts them short."""

    steps: int | None = None
    minutes: float = float("inf")
    seed: int = 0
    checkpoint: Path | None = None


class Trained(NamedTuple):
    """The parts of a baseline's bundle."""

    config: dict
    training: dict
    scores: dict
    files: dict[str, bytes]


def fit(scheme: str, train: Sequence[Case], validation: Sequence[Case], schedule: Schedule) -> Trained:
    """Train `deepsc` or `deepjscc`. Scores are on `validation` at AWGN 20 dB: of tokens for DeepSC, else of answers."""
    kind = "transformer" if scheme == "deepsc" else "memory" if train[0].message.question else "bilstm"
    texts = dict.fromkeys(part for case in train for part in case.message if part)
    tokenizer = learn_tokenizer(texts if scheme == "deepsc" else map(str.lower, texts))
    labels = [] if scheme == "deepsc" else sorted({case.answers[0] for case in train})
    sizes = {"vocabulary": tokenizer.get_vocab_size()} | ({"classes": len(labels)} if labels else {})
    torch.manual_seed(schedule.seed)
    device = best_device()
    network = NETWORKS[kind](**sizes).to(device)
    lengths, batch_of = _batches(kind, tokenizer, labels, train)
    steps, batch, rate = _DEFAULTS[kind]
    channels = [Channel(name) for name in _CHANNELS]

    def loss_at(step: int) -> Tensor:
        # Draw four batches and keep one run of like length, so that little is padding.
        drawn = torch.randint(len(lengths), (4 * batch,))
        rows = drawn[lengths[drawn].argsort(stable=True)].view(4, batch)[step // 2 % 4]
        tokens, targets = batch_of(rows)
        if kind != "memory":
            tokens = _with_random_tokens(tokens, sizes["vocabulary"])
            targets = tokens.masked_fill(tokens == PAD, -100) if kind == "transformer" else targets
        snr_db = torch.empty(batch, 1).uniform_(*SNR_RANGE_DB)
        symbols, mask = network.transmit(tokens.to(device))
        heard, snr = channels[step % 2](symbols, snr_db)
        logits = network.receive(heard, snr, mask)
        return cross_entropy(logits.flatten(0, -2), targets.flatten().to(device))

    taken = optimise(
        network, loss_at, steps=schedule.steps or steps, rate=rate, seed=schedule.seed, label=scheme,
        checkpoint=schedule.checkpoint, minutes=schedule.minutes,
    )  # fmt: skip
    held_out = _batches(kind, tokenizer, labels, validation)
    scores = {"accuracy_32bit": _accuracy(network, *held_out)}
    weights = pack(network.state_dict())
    network.load_state_dict(unpack(weights))
    scores["accuracy_8bit"] = _accuracy(network, *held_out)
    return Trained(
        {"network": kind, "sizes": sizes, "labels": labels},
        {"examples": len(train), "steps": taken, "batch": batch, "seed": schedule.seed, "snr_db": SNR_RANGE_DB},
        scores,
        {"network.safetensors": weights, "tokenizer.json": json.dumps(json.loads(tokenizer.to_str())).encode()},
    )


def _batches(kind: str, tokenizer: Tokenizer, labels: list[str], cases: Sequence[Case]) -> tuple[Tensor, Batches]:
    """Each row's length, and a function from row numbers to a batch."""
    messages = [case.message for case in cases]
    if kind == "transformer":
        parts = token_ids(tokenizer, [part for message in messages for part in message if part])
        table = padded([ids[block] for ids in parts for block in blocks(len(ids))])
        return table.count_nonzero(1), lambda rows: (t := trimmed(table[rows]), t.masked_fill(t == PAD, -100))
    numbers = {label: number for number, label in enumerate(labels)}
    targets = torch.tensor([numbers.get(case.answers[0], -1) for case in cases])
    if kind == "bilstm":
        table = padded(text_rows(tokenizer, messages))
        return table.count_nonzero(1), lambda rows: (trimmed(table[rows]), targets[rows])
    sentences, table = story_table(tokenizer, messages)
    return table.count_nonzero(1), lambda rows: (sentences[trimmed(table[rows])], targets[rows])


def _with_random_tokens(tokens: Tensor, vocabulary: int) -> Tensor:
    """Some tokens replaced at random, so that a small corpus is not learned by heart and rare tokens get a code."""
    replaced = (torch.rand(tokens.shape) < 0.3 * torch.rand(len(tokens), 1) ** 2) & (tokens != PAD)
    return torch.where(replaced, torch.randint_like(tokens, PAD + 1, vocabulary), tokens)


@torch.inference_mode()
def _accuracy(network: Codec, lengths: Tensor, batch_of: Batches) -> float:
    device = next(network.parameters()).device
    torch.manual_seed(0)
    right = total = 0
    for rows in lengths.argsort().split(128):
        tokens, targets = batch_of(rows)
        symbols, mask = network.transmit(tokens.to(device))
        heard, snr = Channel("awgn", 20.0)(symbols)
        guesses = network.receive(heard, snr, mask).argmax(-1).cpu()
        right += int((guesses == targets).sum())
        total += int((targets != -100).sum())
    return round(right / total, 4)
