"""Progress on standard error, and the process settings that suit a long run."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm


class Progress:
    """A bar in a terminal. In a log or a pipe, one line for each stage."""

    def __init__(self, messages: int) -> None:
        self.bar = tqdm(total=messages, unit="msg", unit_scale=True, leave=False, disable=None)
        self._total, self._done = messages, 0

    def begin(self, stage: str) -> None:
        if self.bar.disable:
            print(f"{100 * self._done // self._total:3}% measuring {stage}", file=sys.stderr)
        else:
            self.bar.set_description(stage)

    def advance(self, messages: int) -> None:
        self._done += messages
        self.bar.update(messages)

    def print(self, line: str) -> None:
        """A line of results, on standard output."""
        self.bar.clear()
        print(line, flush=True)


@contextmanager
def rare_collections() -> Iterator[None]:
    """A sweep makes millions of short-lived tuples. At its usual pace, Python's collector takes most of the time."""
    thresholds = gc.get_threshold()
    gc.set_threshold(100_000, *thresholds[1:])
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
