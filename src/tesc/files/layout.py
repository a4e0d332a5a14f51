"""Working out a file's format, delimiter and header from its name and first lines."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from tesc.files.columns import named_columns, usual_columns
from tesc.files.delimited import Record, records, separators, used_width
from tesc.files.lines import Line, Lines
from tesc.files.options import TableOptions
from tesc_shared.errors import BadInput

TREC_LINE = re.compile(r"\s*([A-Z]+):([a-z]+)\s+(.*)")
SUFFIXES = {".csv": "csv", ".tsv": "tsv", ".tab": "tsv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl"}

_DELIMITERS = ",\t;|"  # the first wins a tie


class Layout(NamedTuple):
    """`format` is delimited, jsonl, trec or text. A delimited file has `width` columns, and perhaps a header."""

    format: str
    delimiter: str = ","
    width: int = 1
    header: Record | None = None


def find_layout(head: Sequence[Line], suffix: str, options: TableOptions) -> Layout:
    """The layout of the file that starts with these lines, of which the first is not blank."""
    stated = options.input_format or SUFFIXES.get(suffix.lower())
    texts = [line.text for line in head if line.text.strip()]
    if stated in (None, "jsonl") and re.fullmatch(r"\s*(\[|\{|\[\s*\{.*)\s*", texts[0]):
        raise BadInput("This is one JSON document. Save it as JSON Lines, one object a line, as `jq -c '.[]'` does.")
    if stated in ("jsonl", "trec", "text"):
        return Layout(stated)
    if stated is None and any(map(_is_json_object, texts[:3])):
        return Layout("jsonl")
    if stated is None and 2 * sum(TREC_LINE.match(text) is not None for text in texts) > len(texts):
        return Layout("trec")
    is_table = stated is not None or options.no_header or options.text_column is not None
    tables = {delimiter: list(records(Lines(None, head), delimiter)) for delimiter in _DELIMITERS}
    if not options.no_header and (layout := _by_names(tables, options, is_table)):
        return layout
    if layout := _by_shape(tables, options, is_table):
        return layout
    return Layout("delimited", "\t" if stated == "tsv" else ",") if is_table else Layout("text")


def _by_names(tables: dict[str, list[Record]], options: TableOptions, is_table: bool) -> Layout | None:
    """The row that names the most roles, provided that what stands above it can be a title."""
    best, best_score = None, (0, 0, 0)
    any_grid = any(_is_grid(rows, delimiter) for delimiter, rows in tables.items())
    for delimiter, rows in tables.items():
        for position, row in enumerate(rows):
            filled = _filled(row)
            is_cut = _is_cut(row, delimiter)
            exact = filled == 1 or not (is_table or is_cut)  # prose may well end in 'review'
            roles = {i for role in ("text", "question", "label") for i in _columns(row, role, options, exact)[:1]}
            if len(roles) > 1:
                fits = True
            elif not _columns(row, "text", options, exact):
                fits = False
            elif filled == 1:  # a lone 'Reviews' is a title if a table follows
                fits = position < (4 if is_table else 1) and not any_grid
            elif not is_cut:  # 'id, text' is a header, and 'Story, cast and music all shine' is not
                is_brief = all(re.fullmatch(r"\s*[\w#]*( \w+)?\s*", cell) for cell in row.cells)
                fits = position == 0 and is_brief and (is_table or all(len(r.cells) == len(row.cells) for r in rows))
            else:
                fits = _could_follow_title(row, rows[:position])
            score = len(roles), filled, len(_columns(row, "text", options, exact=True)[:1])
            if fits and score > best_score:
                best, best_score = Layout("delimited", delimiter, len(row.cells), row), score
    return best


def _could_follow_title(row: Record, above: Sequence[Record]) -> bool:
    """Whether the rows above are all narrower, or few and set off by an empty line."""
    return all(_filled(other) < _filled(row) for other in above) or (len(above) < 10 and row.line > above[-1].line + 1)


def _by_shape(tables: dict[str, list[Record]], options: TableOptions, is_table: bool) -> Layout | None:
    """The delimiter that gives most rows the same number of cells. The header is the first row that full."""
    best, best_share = None, 0.0
    for delimiter in sorted(tables, key=",".__eq__):  # a comma is the likeliest to be there by chance
        rows = tables[delimiter]
        if not _is_grid(rows, delimiter) or (not is_table and len(rows) < 2):
            continue
        width, count = Counter(len(row.cells) for row in rows).most_common(1)[0]
        if count / len(rows) > best_share:
            usual_fill = Counter(map(_filled, rows)).most_common(1)[0][0]
            header = next(row for row in rows if _filled(row) >= min(usual_fill, 2))
            named = Layout("delimited", delimiter, len(header.cells), header)
            best = Layout("delimited", delimiter, width) if options.no_header else named
            best_share = count / len(rows)
    return best


def _is_grid(rows: Sequence[Record], delimiter: str) -> bool:
    """Whether most rows are cut by this delimiter in a way that prose is not."""
    cut = [row for row in rows if used_width(row.cells) > 1 and _is_cut(row, delimiter)]
    return 2 * len(cut) > len(rows)


def _is_cut(row: Record, delimiter: str) -> bool:
    return separators(delimiter.join(cell.replace(delimiter, "") for cell in row.cells), delimiter) > 0


def _columns(row: Record, role: str, options: TableOptions, exact: bool) -> list[int]:
    wanted = options.column(role)
    if wanted and not wanted.isdecimal():
        return named_columns(row.cells, wanted)
    return usual_columns(row.cells, role, exact=exact)


def _filled(row: Record) -> int:
    return sum(1 for cell in row.cells if cell.strip())


def _is_json_object(text: str) -> bool:
    try:
        return isinstance(json.loads(text), dict)
    except (ValueError, RecursionError):
        return False
