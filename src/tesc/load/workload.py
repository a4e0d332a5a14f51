"""The labelled messages that a load test sends."""

import random
import sys

from tesc.evaluation.cases import Case, spread
from tesc.evaluation.sources import load_cases
from tesc.files import TableOptions
from tesc.files.examples import same_label
from tesc.load.made_up import made_up
from tesc_shared.errors import BadInput
from tesc_shared.kb import KnowledgeBase, Manifest
from tesc_shared.tasks.qa import data as qa
from tesc_shared.tasks.reading import data as reading

_GENERATED = 5_000


def manifest_of(task: str) -> Manifest:
    """The task as this machine knows it. One that only the services have is taken to classify."""
    kb = KnowledgeBase()
    return kb.open(task).manifest if task in kb.tasks() else Manifest(task, "classify", {})


def is_right(kind: str, answer: str | None, case: Case) -> bool:
    """Exact match, as the task's kind counts it. No answer is a wrong one."""
    if kind == "reading":
        return bool(reading.score(answer, case.answers)[0])
    if kind == "qa":
        return any(qa.is_right(answer, expected) for expected in case.answers)
    return answer is not None and any(same_label(answer, expected) for expected in case.answers)


def workload(manifest: Manifest, data: str | None, options: TableOptions) -> list[Case]:
    """The user's data, or else the task's public set, or else generated messages. They are shuffled."""
    try:
        cases = load_cases(manifest, data, "test", options)
    except BadInput:
        is_polar = set(manifest.config.get("labels", ())) == {"negative", "positive"}
        if data or not (is_polar or manifest.kind in ("qa", "reading")):
            raise
        print("Sending generated text, which is easy. For true accuracy, give --data.", file=sys.stderr)
        rng = random.Random(0)
        return [made_up(manifest.kind, rng) for _ in range(_GENERATED)]
    return [cases[row] for row in spread(cases)]
