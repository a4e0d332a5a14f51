"""Writing results beside a user's own columns, as CSV, TSV or JSON Lines."""

import csv
import io
import json
import os
import re
import stat
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from tesc.files.columns import unused
from tesc.files.layout import SUFFIXES
from tesc.files.table import Table
from tesc_shared.errors import BadInput

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?", re.ASCII)


def spreadsheet_cell(value: object) -> str:
    """A value as a CSV cell that no spreadsheet runs: what could start a formula gets an apostrophe."""
    if value is None:
        return ""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return "'" + text if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


class ResultWriter:
    """Writes each row's own cells and then its result. A `delimiter` of None means JSON Lines.

    Results keep their names, so that scripts can rely on them. A user's column of the same name becomes
    `input_<name>`.
    """

    def __init__(self, stream: TextIO, delimiter: str | None, table: Table, result_columns: Sequence[str]) -> None:
        self.stream = stream
        self._result_columns = result_columns
        self._columns = dict.fromkeys(table.columns)
        self._has_rest = table.layout.format == "jsonl"  # a late object may have keys that the header lacks
        self._csv = csv.writer(stream, delimiter=delimiter) if delimiter else None
        if self._csv:
            own = self._renamed([*self._columns, *[unused("other_fields", self._columns)] * self._has_rest])
            self._csv.writerow(map(spreadsheet_cell, [*own, *result_columns]))

    def write(self, cells: Mapping[str, Any], result: Mapping[str, Any]) -> None:
        """One row. Columns that `result` lacks are left empty."""
        results = {name: result.get(name) for name in self._result_columns}
        if self._csv is None:
            own = dict(zip(self._renamed(list(cells)), cells.values(), strict=True))
            self.stream.write(json.dumps(own | results, ensure_ascii=False) + "\n")
            return
        values = [cells.get(name) for name in self._columns]
        if self._has_rest:
            values.append({name: value for name, value in cells.items() if name not in self._columns} or None)
        self._csv.writerow(map(spreadsheet_cell, [*values, *results.values()]))

    def _renamed(self, names: list[str]) -> list[str]:
        results = self._result_columns
        return [unused(f"input_{name}", names) if name in results else name for name in names]


def output_delimiter(output: Path | None, table: Table, *, as_json: bool = False) -> str | None:
    """The output's delimiter, or None for JSON Lines: by its name, and otherwise like the input."""
    wanted = SUFFIXES.get(output.suffix.lower()) if output else None
    if output and output.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise BadInput("Workbooks cannot be written. Name the output .csv, which every spreadsheet opens.")
    if as_json or (wanted or table.layout.format) == "jsonl":
        return None
    if wanted == "tsv":
        return "\t"
    return "," if wanted == "csv" and table.layout.delimiter != ";" else table.layout.delimiter


@contextmanager
def open_output(output: Path | None, table: Table, *, bom: bool = False) -> Iterator[TextIO]:
    """The UTF-8 stream for a file or, without one, standard output. It is never the table's own file."""
    source = os.fstat(table.stream.fileno())
    try:
        target = output.stat() if output else os.fstat(sys.stdout.fileno())
    except (FileNotFoundError, io.UnsupportedOperation):
        target = None
    if target and stat.S_ISREG(source.st_mode) and os.path.samestat(source, target):
        raise BadInput("The output is the input file, which would be lost. Write to another file.")
    binary = output.open("wb") if output else sys.stdout.buffer
    # Bytes of a bad row that could not be decoded are spelled out, so that the output is always valid.
    stream = io.TextIOWrapper(binary, "utf-8-sig" if bom else "utf-8", errors="backslashreplace", newline="")
    try:
        yield stream
    finally:
        if output:
            stream.close()
        else:
            stream.detach()
