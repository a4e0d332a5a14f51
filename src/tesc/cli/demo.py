"""`tesc demo`: start the three services, send examples, and show each stage."""

import argparse
import sys
import tempfile
import textwrap
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from tesc_shared.batching import unwrap
from tesc_shared.errors import BundleError
from tesc_shared.messages import ChannelSettings, Request, Result
from tesc_shared.triplets import words

if TYPE_CHECKING:
    from tesc.client import Client

_WIDTH = 100
_REVIEW = "I saw it with my sister on Sunday. The plot is thin, but the acting is wonderful and I loved every minute."
_STORY = (
    "Mary went to the kitchen. John travelled to the office. Mary picked up the milk. "
    "Sandra moved to the hallway. Mary went to the garden."
)


class Example(NamedTuple):
    title: str
    request: Request
    kind: str
    snrs_db: tuple[float, ...]


def _examples() -> list[Example]:
    complaint = "We booked a table for eight o'clock. The soup was cold and the waiter was not friendly."
    return [
        Example(
            "Sentiment: the meaning crosses as a few symbols", Request("sentiment", _REVIEW), "awgn", (15, 5, -5, -20)
        ),
        Example(
            "Fading: the receiver asks for more rounds until it is sure",
            Request("sentiment", complaint, max_rounds=4),
            "rayleigh",
            (15, 0, -10),
        ),
        Example(
            "Questions: only the facts that matter are sent",
            Request("qa", _STORY, "Where is the milk?"),
            "awgn",
            (15, 5, -20),
        ),
        Example(
            "Coded mode: the receiver reads the triplets themselves",
            Request("sentiment", _REVIEW, mode="coded"),
            "awgn",
            (15, 5),
        ),
    ]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=1, help="of fading and noise (default: 1)")


def run(args: argparse.Namespace) -> None:
    from tesc.services import Services

    channel = ChannelSettings(seed=args.seed)
    print("Starting the transmitter, channel and receiver (a first run fetches the parser model)...", file=sys.stderr)
    with (
        tempfile.TemporaryDirectory() as state,
        Services(state=state, settings={"log_level": "error", "database": f"{state}/results.db"}) as services,
        services.client() as client,
    ):
        tasks = client.tasks()
        examples = [example for example in _examples() if example.request.task in tasks]
        if not examples:
            raise BundleError("The demo needs the shipped tasks. Unset TESC_KB, or run `tesc kb add --shipped`.")
        for number, example in enumerate(examples, 1):
            print(f"\n{number}. {example.title}\n", flush=True)
            _show(client, example, replace(channel, kind=example.kind))
    print('\nNext: `tesc up` serves the link and a browser console, and `tesc send "your text"` uses it.')


def _show(client: "Client", example: Example, channel: ChannelSettings) -> None:
    request = example.request
    _row("Text", request.text)
    if request.question:
        _row("Question", request.question)
    requests = [replace(request, channel=replace(channel, snr_db=snr), trace=True) for snr in example.snrs_db]
    results = unwrap(client.send_requests(requests))
    first = results[0]
    for index, d in enumerate(first.triplets):
        _row("" if index else "Triplets", f"{'kept   ' if d.kept else 'dropped'} {d.triplet}: {d.reason}")
    kept = sum(len(words(triplet.text)) for triplet in first.kept)
    _row("Filter", f"{len(first.kept)} of {len(first.triplets)} triplets, {kept} of {len(words(request.text))} words")
    print(f"\n   {channel.kind.upper():>8}  Symbols  Rounds  {'First symbol: sent -> received':<34}Answer")
    for snr_db, result in zip(example.snrs_db, results, strict=True):
        verdict = f"{result.answer} (confidence {result.confidence:.2f})" if result.answer else result.note
        print(f"   {snr_db:>5g} dB  {result.symbols:>7}  {result.rounds:>6}  {_first_symbol(result):<34}{verdict}")
    if received := results[-1].received:
        print()
        _row("Received", " ".join(map(str, received)))


def _first_symbol(result: Result) -> str:
    return f"{result.trace[0].sent[0]:+.2f} -> {result.trace[0].received[0]:+.2f}" if result.trace else ""


def _row(label: str, text: str) -> None:
    print(textwrap.fill(text, _WIDTH, initial_indent=f"   {label:<10}", subsequent_indent=" " * 13), flush=True)
