"""A whole training run, which picks up where it was interrupted."""

import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path

from tesc.training.classify.bundling import publish
from tesc.training.classify.corpus import Corpus
from tesc.training.classify.fit import Fitted, fit
from tesc.training.classify.pretrained import Pretrained
from tesc.training.classify.recipe import Recipe
from tesc_shared.kb import Bundle, KnowledgeBase
from tesc_shared.paths import cache_dir


def train(
    name: str,
    data: bytes,
    make_corpus: Callable[[], Corpus],
    base: Pretrained,
    recipe: Recipe,
    kb: KnowledgeBase,
    method: Callable[[Corpus, Pretrained, Recipe, Path], Fitted] = fit,
) -> Bundle:
    """Train and publish. A run resumes from the checkpoints of an earlier one with the same `data` and settings."""
    key = hashlib.sha256(data + repr((name, base.name, base.shape, recipe)).encode()).hexdigest()[:16]
    work = cache_dir() / "training" / f"{name}-{key}"
    work.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds the user's texts until the run ends
    corpus = _cached(work / "corpus.json.gz", make_corpus)
    bundle = publish(name, method(corpus, base, recipe, work), corpus, base, recipe, kb)
    shutil.rmtree(work)
    return bundle


def _cached(path: Path, make_corpus: Callable[[], Corpus]) -> Corpus:
    if not path.exists():
        make_corpus().save(path)
    return Corpus.load(path)
