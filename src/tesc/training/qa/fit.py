"""Training encoder and decoder together, through the channel."""

import math
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from tesc.training.loop import best_device, optimise
from tesc.training.qa.examples import Messages, draw
from tesc_shared.networks.channel import Channel, equalized
from tesc_shared.tasks.qa.network import DecoderNet, EncoderNet, Shape, one_hot
from tesc_shared.tasks.qa.relevance import MAX_FACTS

_RENAMED_SHARE = 0.25
_EXACT_SHARE = 0.25  # these skip the channel, as coded mode's triplets do
_HEARING_WEIGHT = 0.05  # small, so that the symbols go to what answers need
_POOL = 2048

# Channels to train on: how many pools of draws, the channel, and the range of its mean SNR in dB.
_CHANNELS = (
    (8, Channel("awgn"), 2, 7),
    (4, Channel("awgn"), -12, 14),
    (1, Channel("awgn"), 10, 40),
    (4, Channel("rayleigh"), -5, 15),
    (1, Channel("rayleigh", coherence=3), -5, 20),
    (1, Channel("tdl"), -30, 20),
)


def fit_networks(
    messages: Sequence[Messages],
    shape: Shape,
    *,
    steps: int,
    batch: int,
    seed: int,
    rate: float = 2e-3,
    minutes: float = math.inf,
    checkpoint: Path | None = None,
) -> tuple[EncoderNet, DecoderNet, int]:
    """The trained networks, on the CPU, and the steps taken."""
    device = best_device()
    torch.manual_seed(seed)
    encoder, decoder = EncoderNet(shape), DecoderNet(shape)
    model = nn.ModuleList([encoder, decoder]).to(device)
    gains, noise, snr_db = (tensor.to(device) for tensor in _channel_pool(shape.symbols(MAX_FACTS)))
    shares = torch.stack([group.weights.sum() for group in messages])
    groups = [Messages(*(tensor.to(device) for tensor in group)) for group in messages]
    exact = round(batch * _EXACT_SHARE)

    def loss_at(_: int) -> Tensor:
        rows, answers = draw(groups[int(torch.multinomial(shares, 1))], batch, shape.words, _RENAMED_SHARE)
        sent, truth = encoder(rows[exact:]), one_hot(rows, shape)
        link, hiss = torch.randint(len(gains), (2, len(sent)), device=device)
        length = sent.shape[1]
        heard = decoder.listen(*equalized(sent, gains[link, :length], noise[hiss, :length], snr_db[link]))
        chances = decoder.answer(torch.cat([truth[:exact], heard.exp()]))
        answering = -(chances.gather(2, answers[..., None]) + 1e-9).log().sum() / batch
        return answering - _HEARING_WEIGHT * (heard * truth[exact:]).sum(-1).mean()

    taken = optimise(
        model, loss_at, steps=steps, rate=rate, seed=seed, label="networks", checkpoint=checkpoint, minutes=minutes
    )
    return encoder.cpu(), decoder.cpu(), taken


def _channel_pool(length: int) -> tuple[Tensor, Tensor, Tensor]:
    """Gains and noise (draws, length) and mean SNRs (draws, 1), drawn ahead so that steps stay on the device."""
    parts = [
        (*channel.draw(pools * _POOL, length), torch.empty(pools * _POOL, 1).uniform_(low_db, high_db))
        for pools, channel, low_db, high_db in _CHANNELS
    ]
    gains, noise, snr_db = map(torch.cat, zip(*parts, strict=True))
    return gains, noise, snr_db
