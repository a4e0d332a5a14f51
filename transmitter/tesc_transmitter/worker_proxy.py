"""The service's handle on its worker process."""

import asyncio
import pickle
import sys
from collections.abc import Sequence
from itertools import count
from typing import Any, Self

from tesc_shared.batching import unwrap
from tesc_shared.errors import Unavailable
from tesc_shared.triplets import Triplet
from tesc_transmitter.worker import LENGTH_BYTES

_MAIN = "import sys, tesc_transmitter.worker as worker; worker.main(sys.argv[1])"
_DIED = "The transmitter's worker process died, perhaps for lack of memory. Restart the transmitter, and try again."


class WorkerProxy:
    """Calls the methods of `worker.Lane` from the event loop. Calls in one lane run in turn."""

    def __init__(self, process: Any) -> None:
        self._process = process
        self._numbers = count()
        self._waiting: dict[int, asyncio.Future[Any]] = {}
        self._loop = asyncio.get_running_loop()
        self._reading = asyncio.create_task(self._read())

    @classmethod
    async def start(cls, log_level: str) -> Self:
        pipe = asyncio.subprocess.PIPE
        command = sys.executable, "-P", "-c", _MAIN, log_level
        return cls(await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe))

    async def call(self, lane: str, method: str, *arguments: object) -> Any:
        """What the method returns or raises."""
        if self._reading.done():
            raise Unavailable(_DIED)
        number = next(self._numbers)
        self._process.stdin.write(pickle.dumps((number, lane, method, arguments)))
        self._waiting[number] = self._loop.create_future()
        return unwrap([await asyncio.shield(self._waiting[number])])[0]

    async def tasks(self) -> list[dict[str, Any]]:
        """The tasks on offer."""
        return await self.call("(tasks)", "tasks")

    def extract(self, texts: Sequence[str]) -> list[list[Triplet]]:
        """The worker's extractor, for any thread but the event loop's."""
        return asyncio.run_coroutine_threadsafe(self.call("(extract)", "extract", list(texts)), self._loop).result()

    async def watch(self) -> None:
        """Raise if the worker dies."""
        await asyncio.shield(self._reading)
        raise Unavailable(_DIED)

    async def _read(self) -> None:
        read = self._process.stdout.readexactly
        try:
            while True:
                number, value = pickle.loads(await read(int.from_bytes(await read(LENGTH_BYTES))))
                self._waiting.pop(number).set_result(value)
        except asyncio.IncompleteReadError:
            for future in self._waiting.values():
                future.set_result(Unavailable(_DIED))
        finally:  # the service is ending, and with this the worker does
            self._process.stdin.close()
            await self._process.wait()
