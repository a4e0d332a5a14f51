"""`tesc encode`: a message's symbols as a SigMF recording."""

import argparse
import json
from dataclasses import replace
from pathlib import Path

from tesc.cli import options
from tesc_shared.errors import BadInput
from tesc_shared.messages import CHANNEL_KINDS, MODES, ChannelSettings, Request, Result

_PILOTS = 32


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_text(parser)
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="NAME", help="writes NAME.sigmf-meta and NAME.sigmf-data")
    add("--force", action="store_true", help="replace a recording of that name")
    add("--task", type=str.lower, default="sentiment", help="default: sentiment")
    add("--question", help="for the tasks qa and reading")
    add("--mode", type=str.lower, choices=MODES, help="default: the task's own")
    add("--budget", type=float, metavar="SHARE", help="words the filter may keep, as a share of the text's")
    add("--channel", type=str.lower, choices=CHANNEL_KINDS, default="awgn", help="the channel to choose the rate for")
    add("--snr", type=float, default=10.0, metavar="DB", help="the SNR to choose the rate for; no noise is added")
    add("--coherence", type=int, metavar="N", help="repeat the pilots every N symbols (rayleigh and rician)")
    add("--pilots", type=int, metavar="N", help=f"pilots per fade (default: {_PILOTS}, or a quarter of a short fade)")
    add("--sample-rate", type=float, default=1e6, metavar="HZ", help="noted in the metadata (default: 1e6)")
    add("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> None:
    from tesc.link import Link
    from tesc.radio.recording import Recording, write_recording
    from tesc_shared.batching import unwrap
    from tesc_transmitter.exchange import Exchange

    channel = ChannelSettings(args.channel, args.snr, coherence=args.coherence)
    fitting = min(_PILOTS, max(1, channel.pilot_period // 4)) if channel.pilot_period else _PILOTS
    channel = replace(channel, pilots=fitting if args.pilots is None else args.pilots)
    request = Request(args.task, options.text(args), args.question, args.mode, 1, channel, args.budget)
    exchange = Exchange(Link().transmitter.prepare([request]))
    result: Result = unwrap(exchange.results)[0]
    if not exchange.pending:
        raise BadInput(f"There is nothing to send. {result.note}")
    header, symbols = exchange.pending[0][:2]
    path = write_recording(args.output, Recording(header, symbols, args.snr), args.sample_rate, overwrite=args.force)
    if args.json:
        shown = {name: result.to_dict()[name] for name in ("id", "task", "mode", "triplets")}
        print(json.dumps({"recording": str(path), "symbols": header.symbols, "pilots": header.pilots} | shown))
    else:
        print(f"{path}: {header.symbols} symbols, with {header.pilots} pilots per fade")
        print("\n".join(f"  kept {triplet}" for triplet in result.kept))
