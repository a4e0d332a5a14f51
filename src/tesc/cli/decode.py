"""`tesc decode`: answer from a SigMF recording."""

import argparse
import json
from pathlib import Path

from tesc_shared.messages import ChannelSettings, Result


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("recording", type=Path, help="a recording that `tesc encode` wrote, with or without its extension")
    add("--samples", type=Path, metavar="FILE", help="raw received samples, in place of the recording's own")
    add("--snr", type=float, metavar="DB", help="the true SNR (default: estimated from the pilots)")
    add("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> None:
    from tesc.radio.acquire import acquire
    from tesc.radio.recording import read_recording
    from tesc_receiver.stage import Receiver
    from tesc_shared.batching import unwrap
    from tesc_shared.kb import KnowledgeBase
    from tesc_shared.tasks import Tasks

    snr_db = None if args.snr is None else ChannelSettings(snr_db=args.snr).snr_db  # checks its range
    arrival, start = acquire(read_recording(args.recording, args.samples), snr_db)
    [reply] = unwrap(Receiver(Tasks(KnowledgeBase())).receive([arrival], {}))
    header = arrival.header
    received = None if reply.received is None else list(reply.received)
    result = Result(header.id, header.task, header.mode, *reply[:3], header.symbols, 1, [], received)
    if args.json:
        body = result.to_dict() | {"snr_db": round(arrival.state.snr_db, 2), "start": start}
        del body["triplets"]  # only the transmitter knows them
        print(json.dumps(body))
    else:
        print(f"{result}\n  from sample {start}, at an SNR of {arrival.state.snr_db:.1f} dB")
