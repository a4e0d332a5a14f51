"""Measuring some work: CPU time of chosen processes, and the wall-clock time of lone messages."""

import statistics
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tesc.bench.texts import word_count
from tesc.evaluation.scheme import Message

Send = Callable[[Sequence[Message]], object]


class Cost(NamedTuple):
    """CPU time spent on some messages."""

    cpu_s: float
    messages: int
    words: int

    @property
    def message_ms(self) -> float:
        return 1e3 * self.cpu_s / self.messages

    @property
    def word_us(self) -> float:
        return 1e6 * self.cpu_s / self.words


class Subject(NamedTuple):
    """A way to get messages answered, and the clock of the CPU that does the work."""

    send: Send
    cpu_s: Callable[[], float] = time.process_time

    def cost(self, messages: Sequence[Message]) -> Cost:
        """With all the messages offered at once."""
        before = self.cpu_s()
        self.send(messages)
        return Cost(self.cpu_s() - before, len(messages), word_count(messages))

    def latency_ms(self, messages: Sequence[Message]) -> float:
        """The median, with each message alone."""
        times = []
        for message in messages:
            start = time.perf_counter()
            self.send([message])
            times.append(time.perf_counter() - start)
        return 1e3 * statistics.median(times)
