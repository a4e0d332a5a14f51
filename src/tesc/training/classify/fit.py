"""End-to-end training of a classifier's encoder and decoder through the channel."""

import random
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

from tesc.training.classify.corpus import Corpus, Example
from tesc.training.classify.inference import Message
from tesc.training.classify.pretrained import Pretrained
from tesc.training.classify.prior import learn_prior
from tesc.training.classify.recipe import Recipe
from tesc.training.loop import best_device, low_precision, optimise, remembered
from tesc_shared.networks.channel import Channel
from tesc_shared.tasks.base import Content
from tesc_shared.tasks.classify.filter import WordFilter
from tesc_shared.tasks.classify.networks import DecoderNetwork, EncoderNetwork

_FIRST_SHARE = 0.3  # of the steps, spent before there is a filter
_PLAIN_SHARE = 0.15  # of parsed examples, shown as plain text, which the baselines feed to this model
_NOISE_DRAWS = 4  # per message and channel: the decoder costs next to nothing beside the encoder
_HEAD_RATE = 2e-3


class Fitted(NamedTuple):
    """`prior` has the filter's weight for each word piece."""

    encoder: EncoderNetwork
    decoder: DecoderNetwork
    prior: Tensor
    steps: int


def fit(corpus: Corpus, base: Pretrained, recipe: Recipe, checkpoints: Path) -> Fitted:
    """Train on all triplets, learn the filter from that model, then train on what the filter keeps."""
    torch.manual_seed(recipe.seed)
    encoder = EncoderNetwork(base.vocabulary, recipe.symbols, base.shape)
    encoder.semantic.load_state_dict(base.state)
    encoder.semantic.token.requires_grad_(False)  # words that training never sees must stay comparable
    decoder = DecoderNetwork(recipe.symbols, len(corpus.labels))
    model = nn.ModuleList([encoder, decoder]).to(best_device())

    def phase(name: str, share: float, seed: int, triplets_of: Callable[[Example, random.Random], Message]) -> int:
        def loss_at(step: int) -> Tensor:
            rng = random.Random(f"{seed} {step}")
            batch = rng.choices(corpus.train, k=recipe.batch)
            messages = [
                triplets_of(e, rng) if e.triplets and rng.random() > _PLAIN_SHARE else Content.plain(e.text).triplets
                for e in batch
            ]
            with low_precision(best_device()):
                symbols = encoder(messages)
            return channel_loss(symbols, decoder, torch.tensor([e.target for e in batch]).float(), recipe)

        heads = [*encoder.channel.parameters(), *decoder.parameters()]
        return optimise(
            model,
            loss_at,
            steps=max(1, round(recipe.steps * share)),
            rate=recipe.rate,
            seed=seed,
            label=name,
            checkpoint=checkpoints / f"{name}.pt",
            groups=[{"params": encoder.semantic.parameters()}, {"params": heads, "lr": _HEAD_RATE}],
            minutes=recipe.minutes * share,
        )

    steps = phase("unfiltered", _FIRST_SHARE, 2 * recipe.seed, _finest)
    prior = remembered(checkpoints / "prior.pt", lambda: learn_prior(encoder, decoder, corpus.train, recipe))
    word_filter = WordFilter(base.vocabulary, prior.tolist(), recipe.filter)

    def filtered(example: Example, rng: random.Random) -> Message:
        budget = rng.choice([None, None, None, rng.uniform(0.5, 1.5), 100.0])  # users may set their own
        return example.kept(word_filter, budget)

    steps += phase("filtered", 1 - _FIRST_SHARE, 2 * recipe.seed + 1, filtered)
    return Fitted(encoder, decoder, prior, steps)


def _finest(example: Example, rng: random.Random) -> Message:
    """The short triplets, which are those a filter will mostly keep."""
    return [triplet for triplet in example.triplets if len(triplet.text.split()) <= 8] or example.triplets


def channel_loss(symbols: Tensor, decoder: DecoderNetwork, targets: Tensor, recipe: Recipe) -> Tensor:
    """Cross-entropy over each channel, and over a clean one, which is what coded mode gives the model."""
    targets = targets.to(symbols.device)
    losses = [nn.functional.cross_entropy(decoder.clean(symbols), targets)]
    symbols, targets = symbols.repeat(_NOISE_DRAWS, 1), targets.repeat(_NOISE_DRAWS, 1)
    for kind in recipe.channels:
        snr_db = torch.empty(len(symbols), 1).uniform_(*recipe.snr_range_db)
        losses.append(nn.functional.cross_entropy(decoder(*Channel(kind)(symbols, snr_db)), targets))
    return torch.stack(losses).mean()
