"""Bounded queues that batch. A lone item starts at once; what arrives meanwhile forms the next batch."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Generic, NamedTuple, TypeVar

from tesc_shared.errors import TescError
from tesc_shared.kb import KnowledgeBase
from tesc_shared.wire import logs
from tesc_shared.wire.errors import Overloaded
from tesc_shared.wire.metrics import Metrics

Item = TypeVar("Item")
Out = TypeVar("Out")


class _Entry(NamedTuple):
    item: Any
    cost: int
    future: asyncio.Future[Any]


class BatchQueue(Generic[Item, Out]):
    """Awaits `work` on one batch at a time. Use it on the event loop.

    Costs are in sentences or their like. A batch closes at `batch_cost`, and the queue is full while
    `limit` is unfinished. `then`, given the items and what `work` made of them, finishes a batch while
    `work` starts on the next. `size` counts the messages in an item.
    """

    def __init__(
        self,
        name: str,
        work: Callable[[list[Item]], Awaitable[Any]],
        metrics: Metrics,
        *,
        batch_cost: int,
        limit: int,
        size: Callable[[Item], int] = lambda _: 1,
        then: Callable[[list[Item], Any], Awaitable[Sequence[Out | TescError]]] | None = None,
    ) -> None:
        self._name, self._work, self._then = name, work, then
        self._batch_cost, self._limit, self._size = batch_cost, limit, size
        self._waiting: deque[_Entry] = deque()
        self._finishing: set[asyncio.Future[Any]] = set()  # the loop holds tasks only weakly
        self._busy = False
        self._depth = 0
        self._batch_size = metrics.batch_size.labels(name)
        metrics.queue_depth.labels(name).set_function(lambda: self._depth)

    def refusal(self) -> Overloaded | None:
        """The error for a new call, if the queue is full. A call that is let in may bring any amount."""
        if self._depth < self._limit:
            return None
        return Overloaded(f"The service is overloaded: its queue '{self._name}' is full. Try again, or send less.")

    def put(self, item: Item, cost: int = 1) -> asyncio.Future[Out | TescError]:
        """The item's outcome. Cancel it, and the item is skipped unless it has been started."""
        loop = asyncio.get_running_loop()
        future = loop.create_future()
        self._waiting.append(_Entry(item, cost, future))
        self._depth += cost
        if not self._busy:
            self._busy = True
            loop.call_soon(self._start)  # not at once: the caller may have more to put
        return future

    def _start(self) -> None:
        batch, cost = [], 0
        while self._waiting and cost < self._batch_cost:
            entry = self._waiting.popleft()
            if entry.future.cancelled():
                self._depth -= entry.cost
            else:
                batch.append(entry)
                cost += entry.cost
        self._busy = bool(batch)
        if batch:
            self._batch_size.observe(sum(self._size(entry.item) for entry in batch))
            task = asyncio.create_task(self._run(batch))
            self._finishing.add(task)
            task.add_done_callback(self._finishing.discard)

    async def _run(self, batch: list[_Entry]) -> None:
        loop = asyncio.get_running_loop()
        items = [entry.item for entry in batch]
        try:
            try:
                outcomes = await self._work(items)
            finally:
                loop.call_soon(self._start)
            if self._then:
                outcomes = await self._then(items, outcomes)
        except Exception as error:
            outcomes = [error if isinstance(error, TescError) else logs.unexpected(error)] * len(batch)
        for entry, outcome in zip(batch, outcomes, strict=True):
            self._depth -= entry.cost
            if not entry.future.cancelled():
                entry.future.set_result(outcome)


class Lanes(Generic[Item, Out]):
    """A queue for each task, and another for its long messages, each with its own thread and models.

    So a long text, a slow task or a model that is still downloading holds up only its like.
    `make` builds a lane from its name and whether it is for long messages.
    """

    def __init__(self, kb: KnowledgeBase, make: Callable[[str, bool], BatchQueue[Item, Out]]) -> None:
        self._kb, self._make = kb, make
        self._lanes: dict[tuple[str, bool], BatchQueue[Item, Out]] = {}

    def get(self, task: str, long: bool) -> BatchQueue[Item, Out]:
        """The lane for a message. Unknown tasks share one, where the stage refuses them."""
        if (task, long) not in self._lanes and task not in self._kb.tasks():
            task = "(unknown)"
        if (task, long) not in self._lanes:
            self._lanes[task, long] = self._make(task + " (long)" * long, long)
        return self._lanes[task, long]


def in_thread(work: Callable[[Item], Out]) -> Callable[[Item], Awaitable[Out]]:
    """Blocking work, given a thread of its own."""
    thread = ThreadPoolExecutor(1)
    return lambda items: asyncio.wrap_future(thread.submit(work, items))


def default_task(kb: KnowledgeBase) -> str:
    """The task that a service loads before it reports ready, and that health checks ask about."""
    tasks = kb.require_tasks()
    return "sentiment" if "sentiment" in tasks else tasks[0]
