"""The tasks on offer, as both APIs list them."""

import asyncio
from typing import Any

from tesc_shared.errors import TescError
from tesc_shared.tasks import Tasks
from tesc_shared.wire.logs import log


async def list_tasks(tasks: Tasks) -> list[dict[str, Any]]:
    """One entry per task. A bundle that cannot be opened is logged and left out."""
    return await asyncio.to_thread(_describe, tasks)  # opening a new kind of task imports its code


def _describe(tasks: Tasks) -> list[dict[str, Any]]:
    entries = []
    for name in tasks.kb.tasks():
        try:
            task = tasks.current(name)
        except TescError as error:
            log.warning("%s", error)
            continue
        entries.append(
            {
                "name": name,
                "kind": task.bundle.manifest.kind,
                "modes": list(task.modes),
                "needs_question": task.needs_question,
                "bundle": task.bundle.digest,
            }
        )
    return entries
