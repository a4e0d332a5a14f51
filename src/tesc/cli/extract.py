"""`tesc extract`: show the triplets of a text."""

import argparse
import json

from tesc.cli import options
from tesc_shared.errors import BadInput, TooLarge
from tesc_shared.limits import MAX_TEXT_CHARS
from tesc_shared.triplets import words


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_text(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object per triplet")


def run(args: argparse.Namespace) -> None:
    from tesc_transmitter.extraction import Extractor

    text = options.text(args)
    if len(text) > MAX_TEXT_CHARS:
        raise TooLarge(f"The text is over {MAX_TEXT_CHARS:,} characters. Split it into shorter ones.")
    if not words(text):
        raise BadInput("The text has no words. Give some as an argument or on standard input.")
    for triplet in Extractor().extract([text])[0]:
        print(json.dumps(triplet._asdict()) if args.json else f"{triplet.source:<8}  {triplet}")
