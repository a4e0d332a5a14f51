"""Labelled texts with their triplets: what a classifier is trained on."""

import gzip
import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from tqdm import tqdm

from tesc_shared.tasks.base import Filter, Passage
from tesc_shared.triplets import Triplet, words

if TYPE_CHECKING:
    from tesc_transmitter.stage import TripletSource

_PARSE_BATCH = 512


class Example(NamedTuple):
    """`target` has one probability per label. A text with no `triplets` is learned as plain text only.

    Only `natural` texts, whole ones such as users will send, shape coded mode's source prior.
    """

    text: str
    target: Sequence[float]
    triplets: Sequence[Triplet] = ()
    natural: bool = True

    @property
    def label(self) -> int:
        return max(range(len(self.target)), key=self.target.__getitem__)

    def kept(self, filter_: Filter, budget: float | None = None) -> tuple[Triplet, ...]:
        """The triplets that pass a filter."""
        return filter_.select([Passage(self.triplets, None, len(words(self.text)), budget)])[0].kept


class Corpus(NamedTuple):
    """`origin` goes into the bundle's manifest as its training data, beside `credits`."""

    labels: list[str]
    train: list[Example]
    validation: list[Example]
    origin: dict[str, Any]
    credits: list[str]

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial")
        partial.write_bytes(gzip.compress(json.dumps(self).encode(), 6))
        partial.replace(path)

    @classmethod
    def load(cls, path: Path) -> "Corpus":
        labels, *splits, origin, credits = json.loads(gzip.decompress(path.read_bytes()))
        train, validation = (
            [
                Example(text, target, [Triplet(*t) for t in triplets], natural)
                for text, target, triplets, natural in split
            ]
            for split in splits
        )
        return cls(labels, train, validation, origin, credits)


def with_triplets(examples: Sequence[Example], extractor: "TripletSource") -> list[Example]:
    """The examples, parsed. Training has no use for the triplets' places, which would double its memory."""
    parsed = []
    with tqdm(total=len(examples), desc="extracting", unit="text", mininterval=2) as bar:
        for start in range(0, len(examples), _PARSE_BATCH):
            batch = examples[start : start + _PARSE_BATCH]
            for example, triplets in zip(batch, extractor.extract([e.text for e in batch]), strict=True):
                parsed.append(example._replace(triplets=[triplet._replace(spans=()) for triplet in triplets]))
            bar.update(len(batch))
    return parsed
