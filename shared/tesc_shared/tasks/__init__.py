"""The tasks, one folder for each kind. A bundle's manifest names its kind.

Another package adds a kind with an entry point in the group `tesc.tasks` that names a subclass of `Task`.
"""

import time
from functools import lru_cache
from importlib.metadata import EntryPoint, entry_points

from tesc_shared.errors import BundleError
from tesc_shared.kb import Bundle, KnowledgeBase
from tesc_shared.tasks.base import Task

_KINDS = {
    "classify": "tesc_shared.tasks.classify.task:ClassifyTask",
    "qa": "tesc_shared.tasks.qa.task:QaTask",
    "reading": "tesc_shared.tasks.reading.task:ReadingTask",
}
_RECHECK_S = 0.5


def load_task(bundle: Bundle) -> Task:
    """The task that runs this bundle."""
    kind = bundle.manifest.kind
    if kind in _KINDS:
        return EntryPoint(kind, _KINDS[kind], "tesc.tasks").load()(bundle)
    for plugin in entry_points(group="tesc.tasks", name=kind):
        return plugin.load()(bundle)
    raise BundleError(
        f"The bundle '{bundle.manifest.task}' is of kind '{kind}', which no installed package provides. "
        f"Install the one that does; built in are: {', '.join(_KINDS)}."
    )


class Tasks:
    """A knowledge base's tasks, loaded when first asked for. A newly published bundle is picked up."""

    def __init__(self, kb: KnowledgeBase) -> None:
        kb.require_tasks()
        self.kb = kb
        self._live: dict[str, tuple[float, str]] = {}
        self.version = lru_cache(maxsize=16)(self._load)

    def current(self, name: str) -> Task:
        """The task with its live bundle."""
        expires, digest = self._live.get(name, (0.0, ""))
        if (now := time.monotonic()) >= expires:
            digest = self.kb.current(name)
            self._live[name] = now + _RECHECK_S, digest
        return self.version(name, digest)

    def _load(self, name: str, digest: str) -> Task:
        return load_task(self.kb.open(name, digest))
