"""A user's file as a stream of rows, whatever its format."""

import io
import json
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from tesc.files.columns import distinct, find_columns, named_columns
from tesc.files.delimited import Record, records, used_width
from tesc.files.layout import TREC_LINE, Layout, find_layout
from tesc.files.lines import MAX_ROW_CHARS, Line, Lines
from tesc.files.options import TableOptions
from tesc_shared.errors import BadInput

_UNDECODED = re.compile("[\udc80-\udcff]")  # what `surrogateescape` makes of a byte that does not fit


class Row(NamedTuple):
    """A row that is not empty. `cells` holds all its columns; with a `problem`, the rest may be void."""

    line: int
    cells: dict[str, Any]
    text: str = ""
    question: str | None = None
    label: str | None = None
    problem: str | None = None


class Table:
    """Iterate over it once. `columns` are the header's names; in JSON Lines, those of the first rows."""

    def __init__(self, stream: TextIO, suffix: str, options: TableOptions, roles: Sequence[str]) -> None:
        self.stream = stream
        self._lines = Lines(stream)
        self._misread = f"is not {options.encoding} text. Name the encoding with --encoding, such as cp1252 or utf-16"
        self._find = partial(find_columns, roles=roles, options=options)
        head = self._lines.head()
        if not head:
            raise BadInput("The file is empty. It needs one message a row.")
        if "\0" in head[0].text[:16]:
            raise BadInput(f"The file {self._misread}. Save a workbook as CSV, and unpack an archive.")
        self.has_bom = self._lines.has_bom
        self.layout: Layout = find_layout(head, suffix, options)
        if self.layout.format == "text" and len(roles) > 1:
            raise BadInput(f"The file is plain text, with no {roles[1]} column. Use a table with a header row.")
        try:
            self.columns = self._json_columns(head) if self.layout.format == "jsonl" else self._fixed_columns()
        except BadInput:
            if any(_UNDECODED.search(line.text) for line in head[:3]):
                raise BadInput(f"The file {self._misread}. Save a workbook as CSV, and unpack an archive.") from None
            raise

    def __iter__(self) -> Iterator[Row]:
        if self.layout.format == "delimited":
            return self._delimited_rows()
        parse = {"jsonl": self._json_row, "trec": self._trec_row, "text": self._text_row}[self.layout.format]
        return (parse(line) for line in self._lines if line.text.strip())

    def share_read(self) -> float | None:
        """Roughly how much of the file has been read, from 0 to 1; None for a pipe."""
        size = os.fstat(self.stream.fileno()).st_size
        return min(1.0, self.stream.buffer.tell() / size) if size and self.stream.seekable() else None

    def _fixed_columns(self) -> list[str]:
        if self.layout.header:
            names = self.layout.header.cells
        elif self.layout.format == "trec":
            names = ["label", "fine", "text"]
        else:
            names = ["text"] if self.layout.width == 1 else [""] * self.layout.width
        self._positions = self._find(names)
        return distinct(names)

    def _json_columns(self, head: list[Line]) -> list[str]:
        names = list(dict.fromkeys(name for line in head for name in _json_cells(line) or ()))
        if not names:
            raise BadInput(f"Line {head[0].number} is not a JSON object. JSON Lines has one object on each line.")
        keys = list({name.strip().casefold(): name for name in names}.values())
        self._keys = {role: keys[position] for role, position in self._find(keys).items()}
        return names

    def _delimited_rows(self) -> Iterator[Row]:
        _, delimiter, width, header = self.layout
        if header:
            self._lines.put_back([next(line for line in self._lines if line.number == header.line)])
        for record in records(self._lines, delimiter, width):
            if not header or (record.line > header.line and not _repeats(record, header)):
                yield self._delimited_row(record)

    def _delimited_row(self, record: Record) -> Row:
        line, cells, problem = record
        width = len(self.columns)
        if (used := used_width(cells)) > width:
            delimiter = self.layout.delimiter
            problem = problem or f"The row has {used} cells, not {width}. Quote any cell that holds {delimiter!r}."
            cells = [*cells[: width - 1], delimiter.join(cells[width - 1 :])]
        cells = cells[:width] + [""] * (width - len(cells))
        return self._row(line, dict(zip(self.columns, cells, strict=True)), self._positions, problem)

    def _text_row(self, line: Line) -> Row:
        return self._row(line.number, {"text": line.text}, self._positions)

    def _trec_row(self, line: Line) -> Row:
        if match := TREC_LINE.match(line.text):
            return self._row(line.number, dict(zip(self.columns, match.groups(), strict=True)), self._positions)
        return Row(line.number, {"text": line.text}, problem="The line is not of the form 'COARSE:fine question'.")

    def _json_row(self, line: Line) -> Row:
        if (cells := _json_cells(line)) is None:
            return self._row(line.number, {}, {}, "The line is not a JSON object.", line.text)
        found = {role: named_columns(list(cells), key) for role, key in self._keys.items()}
        absent = [f"The object has no key {self._keys[role]!r}." for role in found if not found[role]]
        positions = {role: candidates[0] for role, candidates in found.items() if candidates}
        return self._row(line.number, cells, positions, absent[0] if absent else None, line.text)

    def _row(
        self, line: int, cells: dict[str, Any], positions: dict[str, int], problem: str | None = None, raw: str = ""
    ) -> Row:
        values = list(cells.values())
        raw = raw or "".join(values)
        if len(raw) > MAX_ROW_CHARS - len(values):
            return Row(line, {}, problem=f"The row has over {MAX_ROW_CHARS:,} characters. Split it up.")
        if _UNDECODED.search(raw):
            problem = f"The row {self._misread}."
        fields = {role: _as_text(values[position]) for role, position in positions.items()}
        if missing := [role for role, value in fields.items() if not value]:
            problem = problem or f"The {missing[0]} is empty or is not text."
        return Row(line, cells, fields.get("text", ""), fields.get("question"), fields.get("label"), problem)


@contextmanager
def open_table(
    source: str | Path, options: TableOptions | None = None, *, questions: bool = False, labels: bool = False
) -> Iterator[Table]:
    """Open a file, or standard input for '-'. With `questions` or `labels`, it must have that column."""
    options = options or TableOptions()
    roles = ["text"] + ["question"] * questions + ["label"] * labels
    try:
        binary = open(sys.stdin.fileno(), "rb", closefd=False) if str(source) == "-" else Path(source).open("rb")  # noqa: SIM115
    except OSError as error:
        raise BadInput(f"Cannot read {source}: {error.strerror}. Give a CSV, TSV, JSON Lines or text file.") from None
    with binary:
        try:
            stream = io.TextIOWrapper(binary, options.encoding, errors="surrogateescape")
        except LookupError:
            raise BadInput("Unknown --encoding. Usual ones are utf-8, cp1252, latin-1 and utf-16.") from None
        yield Table(stream, Path(source).suffix, options, roles)


def _json_cells(line: Line) -> dict[str, Any] | None:
    try:
        value = json.loads(line.text, parse_constant=lambda _: None)  # NaN, which JSON output cannot hold
    except (ValueError, RecursionError):
        return None
    return {"text": value} if isinstance(value, str) else value if isinstance(value, dict) else None


def _repeats(record: Record, header: Record) -> bool:
    """Joined exports repeat their header."""
    return len(header.cells) > 1 and record.cells == header.cells


def _as_text(value: object) -> str:
    """A cell as text. JSON also has numbers and booleans, which serve as labels."""
    if isinstance(value, str):
        return value.strip()
    return json.dumps(value) if isinstance(value, int | float) else ""
