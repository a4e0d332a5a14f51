"""The transmitter's worker process, which parses, filters and encodes.

In a thread of the service this work would share Python's lock with the network. Refusing a flood of calls
then starved it: throughput fell to a fifth. Calls and replies are pickles on standard input and output.
"""

import gc
import os
import pickle
import signal
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from tesc_shared.batching import unwrap
from tesc_shared.errors import TescError, TooLarge
from tesc_shared.kb import KnowledgeBase
from tesc_shared.messages import Request
from tesc_shared.tasks import Tasks
from tesc_shared.triplets import Triplet
from tesc_shared.wire import logs
from tesc_transmitter.exchange import Exchange
from tesc_transmitter.extraction import Extractor
from tesc_transmitter.stage import Outgoing, Transmitter

MAX_TRACE_SYMBOLS = 500_000
LENGTH_BYTES = 8

_EXCHANGE_SYMBOLS = 250_000


class Prepared(NamedTuple):
    """A batch ready to send: exchanges with their messages' ids, and the seconds that each step took."""

    exchanges: list[tuple[list[str], Exchange]]
    seconds: dict[str, float]


class Lane:
    """What the service can ask for. Each lane has its own thread and models; all share the parser."""

    def __init__(self, worker: "Worker") -> None:
        self._worker = worker
        self.thread = ThreadPoolExecutor(1)

    @cached_property
    def _stage(self) -> Transmitter:
        return Transmitter(Tasks(KnowledgeBase()), self._worker.extractor)

    def warm(self, name: str) -> None:
        """Load the parser and this task, and raise if they cannot be."""
        question = "Where is Mary?" if self._stage.tasks.current(name).needs_question else None
        unwrap(self._stage.prepare([Request(name, "Mary went to the garden.", question)]))
        gc.freeze()  # the models' objects need not be searched for garbage again

    def prepare(self, requests: dict[str, Request]) -> Prepared:
        """The whole stage, for requests by id."""
        start = time.perf_counter()
        selected = logs.isolated(self._stage.select, list(requests.values()))
        middle = time.perf_counter()
        messages = dict(zip(requests, map(_traceable, logs.isolated(self._stage.encode, selected)), strict=True))
        exchanges = [(ids, Exchange([messages[id_] for id_ in ids], ids)) for ids in _groups(messages)]
        return Prepared(exchanges, {"select": middle - start, "encode": time.perf_counter() - middle})

    def extract(self, texts: list[str]) -> list[list[Triplet]]:
        return self._worker.extractor.extract(texts)

    def tasks(self) -> list[dict[str, Any]]:
        """The tasks on offer, as both APIs list them. A bundle that cannot be opened is logged and left out."""
        entries = []
        for name in self._stage.tasks.kb.tasks():
            try:
                task = self._stage.tasks.current(name)
            except TescError as error:
                logs.log.warning("%s", error)
                continue
            entry = {"name": name, "kind": task.bundle.manifest.kind, "modes": list(task.modes)}
            entries.append({**entry, "needs_question": task.needs_question, "bundle": task.bundle.digest})
        return entries


class Worker:
    def __init__(self) -> None:
        self._replies = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # what a library prints must not get among the replies
        self._writing = threading.Lock()

    @cached_property
    def extractor(self) -> Extractor:
        return Extractor()

    def serve(self) -> None:
        """Answer calls until the service closes the pipe, or dies."""
        lanes: dict[str, Lane] = defaultdict(lambda: Lane(self))
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                number, name, method, arguments = pickle.load(sys.stdin.buffer)
                lanes[name].thread.submit(self._answer, number, getattr(lanes[name], method), arguments)

    def _answer(self, number: int, method: Any, arguments: tuple[Any, ...]) -> None:
        try:
            data = pickle.dumps((number, method(*arguments)))
        except Exception as error:
            data = pickle.dumps((number, error if isinstance(error, TescError) else logs.unexpected(error)))
        with self._writing:
            self._replies.write(len(data).to_bytes(LENGTH_BYTES) + data)
            self._replies.flush()


def main(log_level: str) -> None:
    """The process's entry point."""
    for number in (signal.SIGINT, signal.SIGTERM):  # the service needs us while it drains
        signal.signal(number, signal.SIG_IGN)
    logs.configure("transmitter", log_level)
    Worker().serve()
    os._exit(0)  # without waiting for the lanes: nobody wants their work now


def _symbols(message: Outgoing | TescError) -> int:
    return 0 if isinstance(message, TescError) or message.symbols is None else len(message.symbols)


def _traceable(message: Outgoing | TescError) -> Outgoing | TescError:
    if isinstance(message, Outgoing) and message.selected.request.trace:
        most = _symbols(message) * message.selected.request.max_rounds
        if most > MAX_TRACE_SYMBOLS:
            return TooLarge(
                f"The trace could hold {most:,} symbols; the limit is {MAX_TRACE_SYMBOLS:,}. "
                "Leave the trace out, or shorten the text."
            )
    return message


def _groups(messages: dict[str, Outgoing | TescError]) -> Iterator[list[str]]:
    """The ids in groups whose frames fit one gRPC message."""
    ids: list[str] = []
    total = 0
    for id_, message in messages.items():
        total += (size := _symbols(message))
        if ids and total > _EXCHANGE_SYMBOLS:
            yield ids
            ids, total = [], size
        ids.append(id_)
    yield ids
