"""Making a plan's calls, in an open or a closed loop."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from tesc.evaluation.cases import Case
from tesc.load.plan import Plan
from tesc.load.tally import Tally
from tesc.sender import for_row
from tesc_shared.errors import TescError
from tesc_shared.messages import Request

MAX_CALLS_IN_FLIGHT = 10_000

_PAUSE_AFTER_ERROR_S = 0.02  # so that a closed loop does not spin on a service that is down
_TOO_MANY = f"Not sent: {MAX_CALLS_IN_FLIGHT:,} calls were still waiting for replies."


class Answered(NamedTuple):
    """What a load test needs of a reply."""

    answer: str | None
    symbols: int
    mode: str


Call = Callable[[Sequence[Request]], Awaitable[Sequence[Answered | TescError]]]


class _Due(NamedTuple):
    case: Case
    request: Request | TescError
    listed_snr_db: float


class Driver:
    """One test. It takes `cases` in order and starts over at their end; `is_right` marks an answer."""

    def __init__(
        self,
        plan: Plan,
        call: Call,
        template: Request,
        cases: Sequence[Case],
        is_right: Callable[[str | None, Case], bool],
    ) -> None:
        self._plan, self._call, self._template, self._cases, self._is_right = plan, call, template, cases, is_right
        self.tallies: dict[float, Tally] = defaultdict(Tally)
        self.sent = 0
        self.progress = 0.0

    async def run(self) -> None:
        """Send everything, and wait for the last reply."""
        self._clock = asyncio.get_running_loop().time
        self._epoch, self._start = time.time(), self._clock()
        async with asyncio.TaskGroup() as calls:
            if self._plan.rate:
                await self._open_loop(self._plan.rate, calls)
            else:
                for _ in range(self._plan.concurrency):
                    calls.create_task(self._closed_loop())

    async def _open_loop(self, rate: float, calls: asyncio.TaskGroup) -> None:
        in_flight: set[asyncio.Task[bool]] = set()
        while messages := self._next(due_s := self.sent / rate):
            await asyncio.sleep(due_s - self._now_s())
            if len(in_flight) < MAX_CALLS_IN_FLIGHT:
                in_flight.add(task := calls.create_task(self._send(messages, due_s)))
                task.add_done_callback(in_flight.discard)
            else:
                self._record(messages, [TescError(_TOO_MANY)] * len(messages), due_s)

    async def _closed_loop(self) -> None:
        while messages := self._next(due_s := self._now_s()):
            if not await self._send(messages, due_s):
                await asyncio.sleep(_PAUSE_AFTER_ERROR_S)

    def _next(self, due_s: float) -> list[_Due]:
        messages: list[_Due] = []
        plan, template = self._plan, self._template
        while len(messages) < plan.batch and (progress := plan.progress(self.sent, due_s)) < 1:
            snr_db, listed = plan.snr(self.sent, progress)
            case = self._cases[self.sent % len(self._cases)]
            at_snr = replace(template, channel=replace(template.channel, snr_db=snr_db))
            messages.append(_Due(case, for_row(at_snr, self.sent, *case.message), listed))
            self.sent += 1
            self.progress = progress
        return messages

    async def _send(self, messages: list[_Due], due_s: float) -> bool:
        requests = [due.request for due in messages if isinstance(due.request, Request)]
        try:
            replies = iter(await self._call(requests) if requests else ())
        except TescError as error:
            replies = iter([error] * len(requests))
        outcomes = [next(replies) if isinstance(due.request, Request) else due.request for due in messages]
        self._record(messages, outcomes, due_s)
        return any(isinstance(outcome, Answered) for outcome in outcomes)

    def _record(self, messages: list[_Due], outcomes: Sequence[Answered | TescError], due_s: float) -> None:
        due, ended = self._epoch + due_s, self._epoch + self._now_s()
        for (case, _, listed), outcome in zip(messages, outcomes, strict=True):
            if isinstance(outcome, TescError):
                self.tallies[listed].add_error(due, ended, str(outcome))
            else:
                self.tallies[listed].add_reply(due, ended, self._is_right(outcome.answer, case), outcome.symbols)

    def _now_s(self) -> float:
        return self._clock() - self._start
