"""`tesc load`: drive running services with labelled text."""

import argparse
import asyncio
import json
import re
import sys
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

from tesc.cli import options
from tesc.cli.eval import snr_values
from tesc.files import add_table_options, table_options
from tesc.load import report
from tesc.load.plan import PATTERNS, Plan
from tesc_shared.batching import unwrap
from tesc_shared.errors import BadInput
from tesc_shared.messages import Request

_WARM_UP_S = 600.0  # a task's first message may compile a decoder or download a model


def configure(parser: argparse.ArgumentParser) -> None:
    parser._negative_number_matcher = re.compile(r"-\.?\d")  # so that `-5,0` is not taken for an option
    options.add_link(parser)
    add = parser.add_argument
    add("--data", metavar="PATH", help="as for `tesc eval` (default: the task's public set, or else generated text)")
    add("--snr", nargs="+", action="extend", metavar="DB", help="values, or FROM:TO:STEP (default: -5,0,5,10)")
    add("--pattern", choices=PATTERNS, default="list", help="the SNRs in turn (default), interleaved, or as a slide")
    length = parser.add_mutually_exclusive_group().add_argument
    length("--duration", type=float, default=5.0, metavar="S", help="seconds for each SNR (default: 5)")
    length("--messages", type=int, metavar="N", help="messages for each SNR")
    loop = parser.add_mutually_exclusive_group().add_argument
    loop("--concurrency", type=int, default=16, metavar="N", help="callers that each wait for a reply (default: 16)")
    loop("--rate", type=float, metavar="N", help="messages a second; latency counts from when each was due")
    add("--batch", type=int, default=1, metavar="N", help="messages in a call (default: 1)")
    add("--timeout", type=float, default=30.0, metavar="S", help="deadline of a call (default: 30)")
    via = parser.add_mutually_exclusive_group().add_argument
    via("--address", metavar="HOST:PORT", help="the transmitter's gRPC (default: TESC_ADDRESS, or 127.0.0.1:8002)")
    via("--rest", nargs="?", const="http://127.0.0.1:8000", metavar="URL", help="use REST (default URL: %(const)s)")
    via("--merge", nargs="+", type=Path, metavar="FILE", help="send nothing; add up several machines' --json output")
    add("--json", action="store_true", help="print JSON Lines, one for each SNR")
    add("--plot", type=Path, metavar="FILE", help="also draw the figures, as .png, .pdf or .svg")
    add_table_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.plot and not (args.plot.suffix.lower() in (".png", ".pdf", ".svg") and args.plot.parent.is_dir()):
        raise BadInput("--plot needs a file in an existing folder, ending in .png, .pdf or .svg.")
    points = report.merge(args.merge) if args.merge else asyncio.run(_test(args))
    if not points:
        return 130
    print("\n".join(map(json.dumps, points) if args.json else report.table(points)))
    if args.plot:
        report.plot(points, args.plot)
    return 0 if any(point["messages"] > point["errors"] for point in points) else 1


async def _test(args: argparse.Namespace) -> list[report.Point]:
    from tqdm import tqdm

    from tesc.load.driver import Driver
    from tesc.load.transports import grpc_calls, rest_calls
    from tesc.load.workload import is_right, manifest_of, workload

    snrs = snr_values(args.snr or ["-5,0,5,10"])
    plan = Plan(snrs, args.pattern, args.duration, args.messages, args.concurrency, args.rate, args.batch)
    if not 0 < args.timeout <= 86_400:
        raise BadInput("--timeout must be above 0 and at most 86,400.")
    channel, *_ = [options.channel(args, snr_db) for snr_db in snrs]  # which checks each
    manifest = manifest_of(args.task)
    cases = workload(manifest, args.data, table_options(args))
    template = Request(args.task, "text", None, args.mode, args.max_rounds, channel, args.budget)
    calls, target = (rest_calls, args.rest) if args.rest else (grpc_calls, args.address)
    async with calls(target, _WARM_UP_S) as call:  # not counted; a wrong address or task stops the test here
        text, question = cases[0].message
        [first] = unwrap(await call([replace(template, text=text, question=question)]))
    async with calls(target, args.timeout) as call:
        driver = Driver(plan, call, template, cases, partial(is_right, manifest.kind))
        cpu_s, wall_s = time.process_time(), time.perf_counter()
        test = asyncio.create_task(driver.run())
        with tqdm(total=1.0, bar_format="{l_bar}{bar}| {elapsed}<{remaining}", leave=False, disable=None) as bar:
            try:
                while not (await asyncio.wait([test], timeout=0.25))[0]:
                    bar.set_description(f"{driver.sent:,} sent", refresh=False)
                    bar.update(driver.progress - bar.n)
                test.result()
            except asyncio.CancelledError:  # Ctrl-C: what has been measured is still worth having
                test.cancel()
                await asyncio.wait([test])
                print("Interrupted; messages that were under way are left out.", file=sys.stderr)
    if time.process_time() - cpu_s > 0.9 * max(time.perf_counter() - wall_s, 1):
        print("This process was at its own limit. Use --batch, or run several and --merge them.", file=sys.stderr)
    settings = {"task": args.task, "mode": first.mode, "channel": args.channel, "pattern": plan.pattern}
    loop = {"rate": plan.rate} if plan.rate else {"concurrency": plan.concurrency}
    return report.points(
        settings | loop | {"batch": plan.batch, "api": "rest" if args.rest else "grpc"}, driver.tallies
    )
