"""`tesc run`: a file of messages through the link, in this process."""

import argparse
import os
import sys
from dataclasses import replace
from pathlib import Path

from tesc.cli import options
from tesc.files import add_table_options, open_table, table_options
from tesc.files.writer import ResultWriter, open_output, output_delimiter
from tesc_shared.errors import BadInput, TescError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", default="-", help="CSV, TSV, JSON Lines or text (default: standard input)")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help=".csv, .tsv or .jsonl (default: stdout)")
    options.add_message(parser)
    add_table_options(parser, labels=False)
    parser.epilog = "A bad row is reported, and written with its error; the rest go on, and the exit status is 1."


def run(args: argparse.Namespace) -> int:
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # the models are too small to gain from more
    from tqdm import tqdm

    from tesc.files.run import CSV_COLUMNS, JSON_COLUMNS, result_cells, send_rows
    from tesc.link import Link
    from tesc_shared.batching import unwrap

    if args.question and args.question_column:
        raise BadInput("Give either --question, for all rows, or --question-column.")
    template = options.request(args, "Mary went to the garden.")
    link = Link()
    questions = link.task(args.task).needs_question and not args.question
    sent = bad = 0
    with open_table(args.file, table_options(args), questions=questions) as table:
        delimiter = output_delimiter(args.output, table, as_json=args.json)
        # Settings that would fail every row do so once, here, before an earlier output is overwritten.
        unwrap(link.send_requests([replace(template, question="Where is Mary?") if questions else template]))
        bom = table.has_bom and args.output is not None and delimiter is not None  # Excel needs it back
        pause_s = 0.2 if sys.stderr.isatty() else 10  # a log needs fewer lines than a terminal
        with (
            open_output(args.output, table, bom=bom) as stream,
            tqdm(unit=" rows", delay=pause_s, mininterval=pause_s, leave=False) as progress,
        ):
            writer = ResultWriter(stream, delimiter, table, CSV_COLUMNS if delimiter else JSON_COLUMNS)
            stream.flush()
            for batch in send_rows(link, table, template):
                if sys.stderr.isatty():
                    progress.clear()
                for row, outcome in batch:
                    writer.write(row.cells, result_cells(row, outcome))
                    if isinstance(outcome, TescError):
                        bad += 1
                        print(f"line {row.line}: {outcome}", file=sys.stderr)
                stream.flush()
                sent += len(batch)
                if share := table.share_read():
                    progress.total = round(sent / share)
                progress.update(len(batch))
    print(f"{sent - bad:,} of {sent:,} rows sent.", file=sys.stderr)
    return 1 if bad else 0
