"""`tesc up`: the three services, until interrupted."""

import argparse
import signal
import sys
import time
from dataclasses import fields

from tesc.cli.serve import add_settings
from tesc_shared.wire.settings import DEFAULT_PORT, Settings

_OWN = ("port", "grpc_port", "channel_address", "receiver_address")
_WATCH_S = 0.2


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port", metavar="N", help="console and REST on N (default: 8000), results on N+1, gRPC on N+2 to N+4"
    )
    add_settings(parser, omit=_OWN)


def run(args: argparse.Namespace) -> None:
    from tesc.services import Services

    port = Settings.read(vars(args)).port or DEFAULT_PORT
    flags = {setting.name: getattr(args, setting.name) for setting in fields(Settings) if setting.name not in _OWN}
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    print("Starting the transmitter, channel and receiver...", file=sys.stderr)
    try:
        with Services(port, state=args.state, kb=args.kb, settings=flags) as services:
            urls, address = services.urls, services.addresses["transmitter"]
            print(
                f"TESC is up. Ctrl-C stops it.\n"
                f"  Console  {urls['transmitter']}/\n"
                f"  REST     {urls['transmitter']}/docs\n"
                f"  Results  {urls['receiver']}/v1/results\n"
                f"  Metrics  {', '.join(f'{url}/metrics' for url in urls.values())}\n"
                f'  gRPC     tesc send --address {address} "I loved every minute."',
                flush=True,
            )
            while True:
                services.require_alive()
                time.sleep(_WATCH_S)
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
