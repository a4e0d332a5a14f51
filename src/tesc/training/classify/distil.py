"""Distillation: a small encoder learns from the corpus, and from many altered texts that a trained task labels."""

import random
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from tesc.training.classify.corpus import Corpus
from tesc.training.classify.fit import Fitted, channel_loss
from tesc.training.classify.inference import encode_all
from tesc.training.classify.pretrained import Pretrained
from tesc.training.classify.recipe import Recipe
from tesc.training.loop import best_device, optimise, remembered
from tesc_shared.networks.quantize import unpack
from tesc_shared.networks.transformer import MAX_TOKENS, Tokens
from tesc_shared.tasks.base import Content
from tesc_shared.tasks.classify.networks import DecoderNetwork, EncoderNetwork
from tesc_shared.tasks.classify.task import PRIOR, ClassifyTask

_SHAPE = {"width": 64, "heads": 4, "hidden": 256, "layers": 2}
_NEIGHBOURS = 40


def student_base(teacher: ClassifyTask) -> Pretrained:
    """What the student starts from: the principal components of the teacher's token embeddings."""
    tokens = _embeddings(teacher)
    tokens = tokens - tokens.mean(0)
    reduced = tokens @ torch.linalg.eigh(tokens.T @ tokens).eigenvectors[:, -_SHAPE["width"] :]
    name = f"the bundle {teacher.name} {teacher.bundle.digest}"
    return Pretrained(name, teacher.vocabulary, _SHAPE, {"token.weight": 0.2 * reduced / reduced.std()})


def distil(teacher: ClassifyTask, corpus: Corpus, base: Pretrained, recipe: Recipe, checkpoints: Path) -> Fitted:
    """The student keeps the teacher's filter. `recipe.probes` is the number of altered texts."""
    torch.manual_seed(recipe.seed)
    rng = random.Random(recipe.seed)
    prior = unpack(teacher.bundle.read(PRIOR))["weights"]
    windows, targets = [], []
    for example in corpus.train:
        kept = [example.kept(teacher.filter)] if example.triplets else []
        for message in (Content.plain(example.text).triplets, *kept):
            if len(own := base.vocabulary.windows(message)) == 1:
                windows += own
                targets.append(example.target)
    alter = _Alterer(windows, _embeddings(teacher), prior)
    altered = [alter(window, rng) for window in rng.choices(windows, k=recipe.probes)]
    taught = remembered(checkpoints / "taught.pt", lambda: _ask(teacher, altered))
    windows, chances = windows + altered, torch.cat([torch.tensor(targets).float(), taught])

    torch.manual_seed(recipe.seed)
    encoder = EncoderNetwork(base.vocabulary, recipe.symbols, base.shape)
    encoder.semantic.load_state_dict(base.state, strict=False)
    for table in (encoder.semantic.position, encoder.semantic.segment):
        nn.init.normal_(table.weight, std=0.05)
    decoder = DecoderNetwork(recipe.symbols, len(corpus.labels))
    model = nn.ModuleList([encoder, decoder]).to(best_device())

    def loss_at(_: int) -> Tensor:
        rows = torch.randint(len(windows), (recipe.batch,))
        symbols = encoder.from_windows([[windows[row]] for row in rows.tolist()])
        return channel_loss(symbols, decoder, chances[rows], recipe)

    steps = optimise(
        model, loss_at, steps=recipe.steps, rate=recipe.rate, seed=recipe.seed, label="distilling",
        checkpoint=checkpoints / "student.pt", minutes=recipe.minutes,
    )  # fmt: skip
    return Fitted(encoder, decoder, prior, steps)


def _embeddings(teacher: ClassifyTask) -> Tensor:
    return teacher.encoder.network.semantic.token(torch.arange(len(teacher.vocabulary.pieces)))


@torch.no_grad()
def _ask(teacher: ClassifyTask, windows: Sequence[Tokens]) -> Tensor:
    symbols = encode_all(teacher.encoder.network.from_windows, [[window] for window in windows], "asking the teacher")
    return teacher.decoder.network.clean(symbols).softmax(1)


class _Alterer:
    """Splices windows and swaps word pieces, mostly weighty ones, so that the student meets the whole vocabulary."""

    def __init__(self, windows: Sequence[Tokens], embeddings: Tensor, prior: Tensor) -> None:
        self._windows = windows
        vectors = nn.functional.normalize(embeddings)
        self._near = torch.cat([(part @ vectors.T).topk(_NEIGHBOURS).indices for part in vectors.split(2048)]).tolist()
        self._swap_chance = (0.08 * prior.clamp(0.5, 4)).tolist()
        self._any = torch.multinomial(prior + 0.3, 2**20, replacement=True).tolist()

    def __call__(self, window: Tokens, rng: random.Random) -> Tokens:
        body = window[1:-1]
        if rng.random() < 0.5:
            other = rng.choice(self._windows)[1:-1]
            body = (body[: rng.randint(0, len(body))] + other[rng.randint(0, len(other)) // 2 :])[: MAX_TOKENS - 2]
        strength = 0.5 + 2 * rng.random()
        for place, (piece, segment) in enumerate(body):
            if rng.random() < strength * self._swap_chance[piece]:
                body[place] = rng.choice(self._near[piece] if rng.random() < 0.7 else self._any), segment
        return [window[0], *body, window[-1]]
