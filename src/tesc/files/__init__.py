"""Users' files of messages: CSV, TSV, JSON Lines, TREC's .label files and plain text, read as streams."""

from tesc.files.examples import Example, read_examples
from tesc.files.options import TableOptions, add_table_options, table_options
from tesc.files.table import Row, Table, open_table

__all__ = [
    "Example",
    "Row",
    "Table",
    "TableOptions",
    "add_table_options",
    "open_table",
    "read_examples",
    "table_options",
]
