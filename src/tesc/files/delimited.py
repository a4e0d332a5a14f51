"""Cutting lines into cells, for files that quote their cells and for files that do not.

`csv` alone reads an unclosed quote as the start of one huge cell, and the rows after it vanish. Here a
quoted cell goes on past its line only if it closes properly and what it takes in does not look like rows.
"""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from tesc.files.lines import MAX_ROW_CHARS, Line, Lines

_UNCLOSED = 'A quote (") opens and never closes. Close it, or double it inside a quoted cell.'


class Record(NamedTuple):
    """A row's cells and its first line. With a `problem`, the cells are a rough cut of that line."""

    line: int
    cells: list[str]
    problem: str | None = None


def records(lines: Lines, delimiter: str, width: int | None = None) -> Iterator[Record]:
    """The rows that are not empty. `width` is the header's number of cells, once that is known."""
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_ROW_CHARS))
    for line in lines:
        record = _quoted(line, lines, delimiter, width) if '"' in line.text else _cut(line, delimiter, width)
        if any(map(str.strip, record.cells)):
            yield record


def used_width(cells: list[str]) -> int:
    """The number of cells up to the last one with something in it."""
    return next((count for count in range(len(cells), 0, -1) if cells[count - 1].strip()), 0)


def separators(text: str, delimiter: str) -> int:
    """How often the delimiter occurs in a way that prose would not use it: not as in 'yes, 1,000'."""
    if delimiter == "\t":
        return text.count(delimiter)
    return len(re.findall(rf"{re.escape(delimiter)}(?! |(?<=\d,)\d{{3}}\b|$)", text))


def _cut(line: Line, delimiter: str, width: int | None) -> Record:
    if width == 1:  # with one column, a comma can only be part of the text
        return Record(line.number, [line.text])
    return Record(line.number, line.text.split(delimiter))


def _quoted(first: Line, lines: Lines, delimiter: str, width: int | None) -> Record:
    taken: list[Line] = []
    plain = _cut(first, delimiter, width)
    try:
        cells = next(csv.reader(_feed(first, lines, taken), delimiter=delimiter, strict=True, skipinitialspace=True))
    except csv.Error:
        cells = []
    if cells and not taken:
        return plain if width == 1 and used_width(cells) > 1 else Record(first.number, cells)
    if cells and (width is None or (used_width(cells) <= width and not _are_rows([first, *taken], delimiter, width))):
        return Record(first.number, cells)
    lines.put_back(taken)
    closes = not taken and first.text.count('"') % 2 == 0  # as in: "Jaws" is a classic
    if len(plain.cells) == width and (closes or delimiter == "\t"):  # TSV is often not quoted at all
        return plain
    if closes:
        return Record(first.number, next(csv.reader([first.text], delimiter=delimiter, skipinitialspace=True)))
    return plain._replace(problem=_UNCLOSED)


def _feed(first: Line, lines: Lines, taken: list[Line]) -> Iterator[str]:
    """`first`, then as many more lines as `csv` asks for, each noted in `taken`."""
    yield first.text + "\n"
    size = len(first.text)
    for line in lines:
        taken.append(line)
        size += len(line.text) + 1
        if size > MAX_ROW_CHARS:
            return
        yield line.text + "\n"


def _are_rows(lines: list[Line], delimiter: str, width: int) -> bool:
    return width > 1 and all(separators(line.text, delimiter) >= width - 1 for line in lines if line.text.strip())
