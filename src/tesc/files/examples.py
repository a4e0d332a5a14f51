"""Labelled examples from a user's file, for training, evaluation and load tests."""

import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from tesc.files.options import TableOptions
from tesc.files.table import Row, open_table
from tesc_shared.errors import BadInput
from tesc_shared.limits import MAX_QUESTION_CHARS
from tesc_shared.messages import check_text

_POLARITY = {"0": "negative", "1": "positive", "neg": "negative", "pos": "positive"}
_NO_VALUE = re.compile(r"NaN|nan|#N/A|#[A-Z/0]+[!?]")


class Example(NamedTuple):
    """A text with its right answer, and the line of the file on which it starts."""

    text: str
    label: str
    question: str | None = None
    line: int = 0


def report_row(line: int, problem: str) -> None:
    """Tell the user about a bad row."""
    print(f"line {line}: {problem}", file=sys.stderr)


def label_key(label: str) -> str:
    """What two spellings of one label share: case, spacing and a full stop do not count, and 1.0 is 1."""
    key = " ".join(unicodedata.normalize("NFKC", label).casefold().split()).rstrip(".")
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", key)


def same_label(answer: str, label: str) -> bool:
    """Whether a task's answer is what a file's label means."""
    return label_key(answer) in (key := label_key(label), _POLARITY.get(key))


def read_examples(
    source: str | Path,
    options: TableOptions | None = None,
    *,
    labels: Sequence[str] | None = None,
    questions: bool = False,
    report: Callable[[int, str], None] = report_row,
) -> list[Example]:
    """The good rows of a file, in order. Each bad one goes to `report`; a file of mostly bad rows is refused.

    Given a task's `labels`, examples get those spellings, and a row with any other label is bad. Without
    them, each label gets its commonest spelling in the file.
    """
    known = _spellings(labels) if labels else None
    examples, bad = [], 0
    with open_table(source, options, questions=questions, labels=True) as table:
        for row in table:
            try:
                examples.append(_example(row, known))
            except BadInput as error:
                bad += 1
                report(row.line, str(error))
                if bad >= 20 and not examples:
                    break
    if bad >= len(examples):
        cause = "Most rows are bad, as listed above. Mend them" if bad else "The file has no rows. Add some"
        raise BadInput(f"{cause}, or check the choice of columns.")
    if known is None:
        known = _spellings([label for label, _ in Counter(example.label for example in examples).most_common()])
        examples = [example._replace(label=known[label_key(example.label)]) for example in examples]
    return examples


def _spellings(labels: Sequence[str]) -> dict[str, str]:
    """Each label's key with its first spelling. SST writes negative and positive as 0 and 1."""
    known = {label_key(label): label for label in reversed(labels)}
    if known.keys() == set(_POLARITY.values()):
        known |= {short: known[label] for short, label in _POLARITY.items()}
    return known


def _example(row: Row, known: dict[str, str] | None) -> Example:
    if row.problem:
        raise BadInput(row.problem)
    check_text("text", row.text)
    if row.question is not None:
        check_text("question", row.question, MAX_QUESTION_CHARS)
    label = row.label or ""
    if _NO_VALUE.fullmatch(label):
        raise BadInput("The label is a missing value or a spreadsheet's error. Fill it in.")
    if known is not None:
        if (key := label_key(label)) not in known:
            raise BadInput(f"The label is none of the task's: {', '.join(sorted(set(known.values())))}.")
        label = known[key]
    return Example(row.text, label, row.question, row.line)
