"""Where the baselines' trained parts are kept: as bundles, the user's own before those that ship."""

from pathlib import Path

from tesc_shared.errors import BadInput
from tesc_shared.kb import Bundle, KnowledgeBase
from tesc_shared.paths import state_dir

SHIPPED = Path(__file__).parent / "weights"


def own_folder() -> Path:
    """Where `tesc train baseline` publishes by default. Each scheme has a knowledge base of its own in there."""
    return state_dir() / "baselines"


def find_baseline(scheme: str, task: str) -> Bundle | None:
    """A scheme's bundle for a task, if it has been trained for it."""
    for folder in (own_folder(), SHIPPED):
        if task in (kb := KnowledgeBase(folder / scheme)).tasks():
            return kb.open(task)
    return None


def open_baseline(scheme: str, task: str) -> Bundle:
    """A scheme's bundle for a task."""
    if bundle := find_baseline(scheme, task):
        return bundle
    raise BadInput(
        f"The scheme {scheme} has not been trained for the task '{task}'. "
        f"Run `tesc train baseline --scheme {scheme} --task {task} --data FILE`."
    )
