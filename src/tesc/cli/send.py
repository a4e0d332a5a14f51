"""`tesc send`: one message through running services."""

import argparse
import json

from tesc.cli import options
from tesc_shared.batching import unwrap


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_text(parser)
    options.add_message(parser)
    add = parser.add_argument
    add("--address", metavar="HOST:PORT", help="the transmitter's gRPC (default: TESC_ADDRESS, or 127.0.0.1:8002)")
    add("--idempotency-key", metavar="KEY", help="the same message with the same key gives one result")


def run(args: argparse.Namespace) -> None:
    from tesc.client import Client

    request = options.request(args, options.text(args))
    with Client(args.address) as client:
        [result] = unwrap(client.send_requests([request], [args.idempotency_key]))
    print(json.dumps(result.to_dict(), ensure_ascii=False) if args.json else result)
