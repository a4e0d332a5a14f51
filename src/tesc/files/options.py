"""What a user can say about a file, in Python and on the command line."""

import argparse
from dataclasses import dataclass, fields

FORMATS = ("csv", "tsv", "jsonl", "trec", "text")


@dataclass(frozen=True)
class TableOptions:
    """How to read a file; whatever is left out is worked out from it. A column is a name, or a number from 1."""

    text_column: str | None = None
    question_column: str | None = None
    label_column: str | None = None
    encoding: str = "utf-8"
    input_format: str | None = None
    no_header: bool = False

    def column(self, role: str) -> str | None:
        """The column that the user named for a role: text, question or label."""
        return getattr(self, f"{role}_column")


def add_table_options(parser: argparse.ArgumentParser, *, labels: bool = True) -> None:
    """The options of every command that reads a table; `table_options` collects them."""
    add = parser.add_argument_group("reading the file").add_argument
    for role in ("text", "question", "label") if labels else ("text", "question"):
        add(f"--{role}-column", metavar="NAME", help=f"the {role}'s column, by name or number (default: a usual name)")
    add("--encoding", default="utf-8", help="such as cp1252, latin-1 or utf-16 (default: utf-8)")
    add("--input-format", type=str.lower, choices=FORMATS, help="default: from the file's name and first lines")
    add("--no-header", action="store_true", help="the first row is data; give columns by number")


def table_options(args: argparse.Namespace) -> TableOptions:
    """What the options of `add_table_options` say."""
    return TableOptions(**{field.name: getattr(args, field.name, None) for field in fields(TableOptions)})  # type: ignore[arg-type]
