"""The same message by Huffman+RS, worked out in the transmitter's process and stored nowhere."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from fastapi import FastAPI
from fastapi import Request as HttpRequest

from tesc_shared.errors import BadInput, TooLarge
from tesc_shared.messages import Request
from tesc_shared.tasks import Tasks
from tesc_shared.wire.errors import Overloaded
from tesc_transmitter import schemas
from tesc_transmitter.stage import Transmitter

MAX_COMPARED_CHARS = 20_000
_MAX_WAITING = 32


class Comparison:
    """Loads nothing until the console is used, and works in one thread of its own, beside the link."""

    def __init__(self, transmitter: Transmitter) -> None:
        self._tasks = Tasks(transmitter.tasks.kb)  # its own, since a task is not shared between threads
        self._extractor = transmitter.extractor
        self._thread = ThreadPoolExecutor(1, "console")
        self._turn = asyncio.Lock()
        self._waiting = 0

    async def send(self, request: Request, call: HttpRequest) -> dict[str, Any]:
        if len(request.text) > MAX_COMPARED_CHARS:
            raise TooLarge(f"The comparison takes at most {MAX_COMPARED_CHARS:,} characters. Try a shorter text.")
        if self._waiting >= _MAX_WAITING:
            raise Overloaded("Too many comparisons are waiting. Try again in a moment.")
        self._waiting += 1
        try:
            async with self._turn:
                if await call.is_disconnected():  # the slider has moved on
                    return {}
                return await asyncio.wrap_future(self._thread.submit(self._send, request))
        finally:
            self._waiting -= 1

    def _send(self, request: Request) -> dict[str, Any]:
        from tesc.baselines.huffman_rs import send_text
        from tesc.evaluation import Message

        task = self._tasks.current(request.task)
        if task.needs_question and request.question is None:
            raise BadInput(f"The task '{task.name}' needs a question. Send one with the text.")
        return send_text(task, self._extractor, Message(request.text, request.question), request.channel)._asdict()


def add_comparison(app: FastAPI, transmitter: Transmitter) -> None:
    comparison = Comparison(transmitter)

    @app.post("/v1/console/baseline", include_in_schema=False)
    async def baseline(message: schemas.Message, call: HttpRequest) -> dict[str, Any]:
        return await comparison.send(message.submission().request, call)
