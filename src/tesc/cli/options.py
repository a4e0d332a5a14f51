"""Options that several commands share."""

import argparse
import sys

from tesc_shared.errors import BadInput
from tesc_shared.limits import MAX_ROUNDS, MAX_TEXT_CHARS
from tesc_shared.messages import CHANNEL_KINDS, MODES, ChannelSettings, Request

_DEFAULT = ChannelSettings()


def add_text(parser: argparse.ArgumentParser) -> None:
    """The text of one message; read it with `text`."""
    parser.add_argument("text", nargs="?", default="-", help="the text (default, or -: standard input)")


def text(args: argparse.Namespace) -> str:
    """The text given as an argument or on standard input."""
    if args.text != "-":
        return args.text
    try:
        return sys.stdin.read(MAX_TEXT_CHARS + 1)
    except UnicodeDecodeError as error:
        raise BadInput(f"Standard input is not {error.encoding} text. Convert it first.") from None


def add_link(parser: argparse.ArgumentParser) -> None:
    """Task, mode and channel, all but the SNR."""
    add = parser.add_argument
    add(
        "--task",
        type=str.lower,
        default="sentiment",
        help="a task of the knowledge base (default: sentiment)",
    )
    add("--mode", type=str.lower, choices=MODES, help="default: the task's own")
    add(
        "--max-rounds",
        type=int,
        default=1,
        metavar="N",
        help=f"rounds the receiver may use, up to {MAX_ROUNDS}",
    )
    add("--budget", type=float, metavar="SHARE", help="words the filter may keep, as a share of the text's")
    add("--channel", type=str.lower, choices=CHANNEL_KINDS, default=_DEFAULT.kind, help="default: awgn")
    add("--coherence", type=int, metavar="N", help="symbols per fade (default: one fade per round)")
    add("--k-factor", type=float, default=_DEFAULT.k_factor, metavar="K", help="Rician K, linear (default: 3)")
    add(
        "--pilots",
        type=int,
        default=0,
        metavar="N",
        help="pilots per fade (default: none, the gain is known)",
    )
    add("--seed", type=int, help="makes fading and noise repeatable")


def add_message(parser: argparse.ArgumentParser) -> None:
    """Everything about a message but its text."""
    add_link(parser)
    add = parser.add_argument
    add("--snr", type=float, default=_DEFAULT.snr_db, metavar="DB", help="mean Es/N0 in dB (default: 10)")
    add("--question", help="for the tasks qa and reading")
    add("--json", action="store_true", help="print JSON Lines")


def channel(args: argparse.Namespace, snr_db: float) -> ChannelSettings:
    """The channel that the options of `add_link` describe."""
    return ChannelSettings(args.channel, snr_db, args.seed, args.coherence, args.k_factor, args.pilots)


def request(args: argparse.Namespace, text: str) -> Request:
    """The request that the options of `add_message` describe."""
    return Request(args.task, text, args.question, args.mode, args.max_rounds, channel(args, args.snr), args.budget)
