"""The link through each of its interfaces, as something to measure."""

import asyncio
import csv
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import AsyncExitStack, contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path

import psutil

from tesc.bench.meter import Cost, Subject
from tesc.bench.texts import word_count
from tesc.evaluation.scheme import Message
from tesc.link import Link
from tesc.load.driver import Call
from tesc.load.transports import grpc_calls, rest_calls
from tesc.services import Services
from tesc_shared.batching import unwrap
from tesc_shared.errors import Unavailable
from tesc_shared.messages import Request

CONCURRENCY = 64
BATCH = 128

_TIMEOUT_S = 600.0
_TESC = (sys.executable, "-m", "tesc")


def in_process(link: Link, template: Request) -> Subject:
    """`tesc.Link`. Like every subject here it raises if a message fails, since failing is cheap."""
    return Subject(lambda messages: unwrap(link.send_requests(_requests(template, messages))))


class Remote:
    """Running services. Their CPU time and memory are summed over all their processes, without the caller's."""

    def __init__(self, services: Services, runner: asyncio.Runner, calls: dict[str, Call]) -> None:
        self.address = services.addresses["transmitter"]
        started = [psutil.Process(pid) for pid in services.pids.values()]
        self._processes = [process for top in started for process in (top, *top.children(recursive=True))]
        self._runner, self._calls = runner, calls

    def cpu_s(self) -> float:
        return sum(map(_cpu_s, self._processes))

    def memory_mb(self) -> float:
        """Resident memory. Libraries that the processes share are counted once for each."""
        return sum(process.memory_info().rss for process in self._processes) / 1e6

    def subject(self, api: str, template: Request, batch: int = 1) -> Subject:
        """Callers that each wait for a reply: CONCURRENCY of them, or four if their calls carry batches."""

        async def send(messages: Sequence[Message]) -> None:
            requests = iter(_requests(template, messages))

            async def caller() -> None:
                while part := list(islice(requests, batch)):
                    unwrap(await self._calls[api](part))

            await asyncio.gather(*(caller() for _ in range(min(len(messages), CONCURRENCY if batch == 1 else 4))))

        return Subject(lambda messages: self._runner.run(send(messages)), self.cpu_s)


@contextmanager
def remote(folder: Path) -> Iterator[Remote]:
    """Start the three services, with their results in a database of their own in `folder`."""
    with (
        (folder / "services.log").open("wb") as log,
        Services(settings={"database": str(folder / "results.db")}, log=log) as services,
        asyncio.Runner() as runner,
    ):
        stack = AsyncExitStack()
        openers = {
            "gRPC": grpc_calls(services.addresses["transmitter"], _TIMEOUT_S),
            "REST": rest_calls(services.urls["transmitter"], _TIMEOUT_S),
        }
        try:
            yield Remote(
                services, runner, {api: runner.run(stack.enter_async_context(o)) for api, o in openers.items()}
            )
        finally:
            runner.run(stack.aclose())


def run_command(template: Request, messages: Sequence[Message], folder: Path) -> tuple[float, Cost]:
    """`tesc run` on a file: the CPU seconds until its models are ready, and the cost of the rows after that."""
    path = folder / "messages.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([Message._fields, *((" ".join(text.split()), ask) for text, ask in messages)])
    command = [*_TESC, "run", str(path), *_flags(template)]  # its header comes as soon as its models are ready
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        clock = [_cpu_s(process) for _ in islice(process.stdout, len(messages) + 1)]
        problem = process.communicate()[1].decode(errors="replace")
    if process.returncode:
        raise Unavailable(f"`tesc run` failed: {problem.strip()}")
    return clock[0], Cost(clock[-1] - clock[0], len(messages), word_count(messages))


def send_command(address: str, template: Request) -> Subject:
    """`tesc send`, a new process for each message."""

    def send(messages: Sequence[Message]) -> None:
        for text, question in messages:
            asked = ["--question", question] if question else []
            command = [*_TESC, "send", "--address", address, *_flags(template), *asked]
            done = subprocess.run(command, input=text, capture_output=True, text=True)
            if done.returncode:
                raise Unavailable(f"`tesc send` failed: {done.stderr.strip()}")

    return Subject(send)


def _flags(template: Request) -> list[str]:
    return ["--task", template.task, "--mode", str(template.mode), "--snr", str(template.channel.snr_db)]


def _requests(template: Request, messages: Sequence[Message]) -> list[Request]:
    return [replace(template, text=text, question=question) for text, question in messages]


def _cpu_s(process: psutil.Process) -> float:
    times = process.cpu_times()
    return times.user + times.system
