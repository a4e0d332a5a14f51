"""The `tesc` command.

Each command is a module here, named after it, with `configure(parser)` and `run(args) -> int | None`.
Only the chosen command's module is imported, and it leaves torch and spaCy to `run`, so help is instant.
Data goes to stdout and progress to stderr. A TescError becomes one line and exit status 1.
"""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version

from tesc_shared.errors import TescError

COMMANDS = {
    "demo": "start the three services, send examples and show each stage",
    "up": "run the three services and the console until interrupted",
    "serve": "run one service",
    "send": "send one message through running services",
    "run": "send a file of messages through the link, in this process",
    "extract": "show the triplets of a text",
    "train": "train a task and publish its bundle",
    "eval": "measure accuracy and symbols against SNR",
    "reproduce": "regenerate the paper's figures and tables",
    "data": "fetch the public data sets",
    "kb": "list, show, verify, add or remove bundles",
    "encode": "write a message's symbols as a SigMF recording",
    "decode": "answer from a SigMF recording",
    "load": "drive running services with labelled text",
    "bench": "measure the link's cost against DistilBERT and the parse",
}


def parse(argv: Sequence[str]) -> argparse.Namespace:
    """The command and its options."""
    parser = argparse.ArgumentParser(prog="tesc", description="Explainable semantic communication for text.")
    parser.add_argument("--version", action="version", version=f"tesc {version('tesc')}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
        if name in argv[:1]:
            import_module(f"tesc.cli.{name}").configure(command)
    return parser.parse_args(argv or ["--help"])


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    args = parse(sys.argv[1:] if argv is None else argv)
    try:
        status = import_module(f"tesc.cli.{args.command}").run(args) or 0
        sys.stdout.flush()
    except BrokenPipeError:  # the reader (`| head`) has what it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (TescError, OSError) as error:
        print(f"tesc {args.command}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return status
