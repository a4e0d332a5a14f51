"""A corpus from a user's labelled texts."""

import random
from collections import defaultdict
from collections.abc import Sequence

from tesc.files.examples import Example as Row
from tesc.training.classify.corpus import Corpus, Example, with_triplets
from tesc_shared.errors import BadInput
from tesc_transmitter.stage import TripletSource

MAX_LABELS = 1_000

_VALIDATION_SHARE = 0.1
_MAX_VALIDATION_TEXTS = 5_000
_SMOOTHING = 0.03


def table_corpus(rows: Sequence[Row], source: str, extractor: TripletSource, seed: int) -> Corpus:
    """Hold out a tenth of each label's texts. Every row of a repeated text lands on the same side."""
    labels = sorted({row.label for row in rows})
    if not 2 <= len(labels) <= MAX_LABELS:
        raise BadInput(
            f"Training needs 2 to {MAX_LABELS:,} labels; the file has {len(labels):,}. Check --label-column."
        )
    keys = [" ".join(row.text.casefold().split()) for row in rows]
    by_label = defaultdict(list)
    for key, label in {key: row.label for key, row in zip(keys, rows, strict=True)}.items():
        by_label[label].append(key)
    share = min(_VALIDATION_SHARE, _MAX_VALIDATION_TEXTS / len(rows))
    rng = random.Random(seed)
    held_out = {
        key for own in by_label.values() if len(own) > 1 for key in rng.sample(own, max(1, round(share * len(own))))
    }
    if 2 * sum(len(own) > 1 for own in by_label.values()) <= len(labels):
        raise BadInput("Most labels have fewer than two different texts. Add rows, or check --label-column.")

    targets = {
        label: [_SMOOTHING / len(labels) + (1 - _SMOOTHING) * (other == label) for other in labels] for label in labels
    }
    parsed = with_triplets([Example(row.text, targets[row.label]) for row in rows], extractor)
    train = [example for key, example in zip(keys, parsed, strict=True) if key not in held_out]
    validation = [example for key, example in zip(keys, parsed, strict=True) if key in held_out]
    return Corpus(labels, train, validation, {"data": source, "texts": len(train)}, [])
