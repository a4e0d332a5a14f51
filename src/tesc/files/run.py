"""Sending every row of a table over a link, a batch at a time."""

from collections.abc import Iterable, Iterator
from typing import Any

from tesc.files.table import Row
from tesc.sender import Sender, for_row
from tesc_shared.errors import BadInput, BundleError, TescError
from tesc_shared.messages import Request, Result

JSON_COLUMNS = (
    "line", "task", "mode", "answer", "confidence", "note", "symbols", "rounds", "triplets", "received", "error",
)  # fmt: skip
CSV_COLUMNS = ("answer", "confidence", "symbols", "rounds", "kept_triplets", "note", "error")

_BATCH_ROWS = 256
_BATCH_CHARS = 200_000


def send_rows(sender: Sender, rows: Iterable[Row], template: Request) -> Iterator[list[tuple[Row, Result | TescError]]]:
    """Batches of rows with their outcomes, in order. The template's question serves rows that have none."""
    done = 0
    for batch in _batches(rows):
        requests = [
            BadInput(row.problem)
            if row.problem
            else for_row(template, number, row.text, row.question or template.question)
            for number, row in enumerate(batch, done)
        ]
        outcomes = sender.send_rows(requests)
        for outcome in outcomes:
            if isinstance(outcome, BundleError):  # no fault of the row's, and every other would meet it too
                raise outcome
        done += len(batch)
        yield list(zip(batch, outcomes, strict=True))


def result_cells(row: Row, outcome: Result | TescError) -> dict[str, Any]:
    """What is written for a row, under the names of JSON_COLUMNS and CSV_COLUMNS."""
    if isinstance(outcome, TescError):
        return {"line": row.line, "error": str(outcome)}
    return outcome.to_dict() | {"line": row.line, "kept_triplets": " ".join(map(str, outcome.kept))}


def _batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    batch, chars = [], 0
    for row in rows:
        batch.append(row)
        chars += len(row.text)
        if len(batch) == _BATCH_ROWS or chars >= _BATCH_CHARS:
            yield batch
            batch, chars = [], 0
    if batch:
        yield batch
