"""Distillation: a small encoder learns to send the symbols that a trained one would, to the same decoder."""

import random
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from tesc.training.classify.corpus import Corpus
from tesc.training.classify.fit import Fitted
from tesc.training.classify.pretrained import Pretrained
from tesc.training.classify.recipe import Recipe
from tesc.training.loop import best_device, low_precision, optimise
from tesc_shared.networks.quantize import unpack
from tesc_shared.networks.transformer import MAX_TOKENS, Tokens
from tesc_shared.tasks.base import Content
from tesc_shared.tasks.classify.filter import WordFilter
from tesc_shared.tasks.classify.networks import EncoderNetwork
from tesc_shared.tasks.classify.task import PRIOR, ClassifyTask

SMALL = {"width": 64, "heads": 4, "hidden": 256, "layers": 3}

_NEIGHBOURS = 40
_NATURAL_COPIES = 4  # whole texts are few beside the phrases, and are what users send
_TEMPERATURE = 2.0


def as_teacher(task: ClassifyTask) -> Fitted:
    """A bundle's networks and prior."""
    return Fitted(*task.networks(), unpack(task.bundle.read(PRIOR))["weights"], 0)


def student_base(teacher: Fitted, name: str, shape: dict[str, int] = SMALL) -> Pretrained:
    """What the student starts from: the principal components of the teacher's token embeddings."""
    tokens = teacher.encoder.semantic.token.weight.detach().cpu()
    tokens = tokens - tokens.mean(0)
    reduced = tokens @ torch.linalg.eigh(tokens.T @ tokens).eigenvectors[:, -shape["width"] :]
    return Pretrained(name, teacher.encoder.vocabulary, shape, {"token.weight": 0.3 * reduced / reduced.std()})


def distil(teacher: Fitted, corpus: Corpus, base: Pretrained, recipe: Recipe, checkpoints: Path) -> Fitted:
    """The teacher labels every batch afresh, so the texts can be altered at will and none is seen twice."""
    torch.manual_seed(recipe.seed)
    device = best_device()
    student = EncoderNetwork(base.vocabulary, recipe.symbols, base.shape)
    student.semantic.load_state_dict(base.state, strict=False)
    for table in (student.semantic.position, student.semantic.segment):
        nn.init.normal_(table.weight, std=0.05)
    student.to(device)
    encoder, decoder = teacher.encoder, teacher.decoder
    nn.ModuleList([encoder, decoder]).to(device).eval().requires_grad_(False)
    word_filter = WordFilter(base.vocabulary, teacher.prior.tolist(), recipe.filter)
    windows = []
    for example in corpus.train:
        forms = [Content.plain(example.text).triplets, *([example.kept(word_filter)] * 2 if example.triplets else [])]
        windows += [base.vocabulary.windows(form)[0] for form in forms] * (_NATURAL_COPIES if example.natural else 1)
    alter = _Alterer(windows, encoder.semantic.token.weight, teacher.prior)

    def loss_at(step: int) -> Tensor:
        rng = random.Random(f"{recipe.seed} {step}")
        batch = [[alter(window, rng)] for window in rng.choices(windows, k=recipe.batch)]
        with torch.no_grad(), low_precision(device):
            wanted = encoder.from_windows(batch)
        sent = student.from_windows(batch)
        chances = (decoder.clean(wanted) / _TEMPERATURE).softmax(1)
        answering = nn.functional.cross_entropy(decoder.clean(sent) / _TEMPERATURE, chances)
        return _TEMPERATURE**2 * answering + torch.view_as_real(sent - wanted).square().mean()

    steps = optimise(
        student, loss_at, steps=recipe.steps, rate=recipe.rate, seed=recipe.seed, label="distilling",
        checkpoint=checkpoints / "student.pt", minutes=recipe.minutes,
    )  # fmt: skip
    return Fitted(student, decoder, teacher.prior, steps)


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
        if rng.random() < 0.3:
            other = rng.choice(self._windows)[1:-1]
            body = (body[: rng.randint(0, len(body))] + other[rng.randint(0, len(other)) // 2 :])[: MAX_TOKENS - 2]
        strength = 2 * rng.random()
        for place, (piece, segment) in enumerate(body):
            if rng.random() < strength * self._swap_chance[piece]:
                body[place] = rng.choice(self._near[piece] if rng.random() < 0.7 else self._any), segment
        return [window[0], *body, window[-1]]
