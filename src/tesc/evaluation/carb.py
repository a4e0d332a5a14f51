"""Score clause triplets on CaRB (Bhardwaj et al. 2019), by its default word-overlap measure.

    python -m tesc.evaluation.carb FOLDER

FOLDER holds `dev_gold.tsv`. Its sentences are dealt alternately into a tuning half and a held-out half.
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tesc_shared.errors import BadInput, require_choice
from tesc_shared.triplets import Triplet
from tesc_transmitter.extraction import Extractor

HALVES = ("tuning", "held_out")
_SAYING = ("said", "told", "added", "adds", "says")
_ATTACHED = re.compile(r"n't\b|'(?:s|re|ve|ll|d|m)\b|(?<=s)'(?!\w)|[,;:](?!\d)|[()%$]")

Fact = tuple[list[str], list[str], list[str]]
"""The tokens of subject, relation and object."""


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float


def read_gold(folder: Path, half: str = "held_out") -> dict[str, list[Fact]]:
    """Each sentence's gold tuples. Later arguments join the object, and context arguments are left out."""
    require_choice("half", half, HALVES)
    path = folder / "dev_gold.tsv"
    if not path.is_file():
        raise BadInput(f"{path} is missing. Name the folder that holds CaRB's dev_gold.tsv.")
    gold: dict[str, list[Fact]] = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.strip():
            sentence, relation, *arguments = line.strip().split("\t")
            subject, *rest = [argument for argument in arguments if "C: " not in argument] or [""]
            gold.setdefault(sentence.strip(), []).append((subject.split(), relation.split(), " ".join(rest).split()))
    return dict(list(gold.items())[HALVES.index(half) :: 2])


def score(gold: Sequence[list[Fact]], extracted: Sequence[list[Triplet]]) -> Score:
    """Recall takes each gold tuple's best match. Precision pairs tuples and triplets one to one, best first."""
    precision = recall = 0.0
    for facts, triplets in zip(gold, extracted, strict=True):
        found = [_as_fact(triplet) for triplet in triplets]
        table = [[_match(fact, candidate) for candidate in found] for fact in facts]
        recall += sum(max((cell[1] for cell in row), default=0.0) for row in table)
        rows, columns = set(), set()
        cells = [(cell[0], i, j) for i, row in enumerate(table) for j, cell in enumerate(row)]
        for value, i, j in sorted(cells, key=lambda cell: -cell[0]):
            if i not in rows and j not in columns:
                precision += value
                rows.add(i)
                columns.add(j)
    precision /= max(1, sum(map(len, extracted)))
    recall /= max(1, sum(map(len, gold)))
    return Score(precision, recall, 2 * precision * recall / (precision + recall or 1))


def evaluate(extractor: Extractor, folder: Path, half: str = "held_out") -> Score:
    """The score of an extractor's clause triplets."""
    gold = read_gold(folder, half)
    extracted = [[t for t in triplets if t.source == "clause"] for triplets in extractor.extract(list(gold))]
    return score(list(gold.values()), extracted)


def _as_fact(triplet: Triplet) -> Fact:
    """The gold is tokenised, so commas and clitics are set apart from their words here too."""
    subject, relation, object_ = (_ATTACHED.sub(r" \g<0> ", field).split() for field in triplet[:3])
    return subject, relation, object_


def _match(gold: Fact, found: Fact) -> tuple[float, float]:
    straight = _overlap(gold, found)
    if any(verb in " ".join(gold[1]) for verb in _SAYING):  # speaker and speech may come in either order
        return max(straight, _overlap(gold, (found[2], found[1], found[0])))
    return straight


def _overlap(gold: Fact, found: Fact) -> tuple[float, float]:
    """Precision and recall of the words, field by field. Nothing counts unless the relations share a word."""
    pairs = [(ours, theirs) for ours, theirs in zip(found, gold, strict=True) if theirs]
    if not set(gold[1]) & set(found[1]) or not all(ours for ours, _ in pairs):
        return 0.0, 0.0
    shared = sum((Counter(ours) & Counter(theirs)).total() for ours, theirs in pairs)
    return shared / sum(len(ours) for ours, _ in pairs), shared / sum(map(len, gold))


def main() -> None:
    parser = argparse.ArgumentParser(description="Score clause triplets on both halves of CaRB dev.")
    parser.add_argument("folder", type=Path, help="the folder that holds dev_gold.tsv")
    folder = parser.parse_args().folder
    extractor = Extractor(sources=["clause"])
    for half in HALVES:
        print(json.dumps({"half": half, **evaluate(extractor, folder, half)._asdict()}))


if __name__ == "__main__":
    main()
