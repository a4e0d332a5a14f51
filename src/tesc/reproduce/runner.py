"""The list of parts, and running those whose results are missing or out of date."""

import hashlib
import json
import os
import platform
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from fnmatch import fnmatchcase
from functools import cache, partial
from importlib import resources
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import torch

from tesc.baselines.store import find_baseline
from tesc.evaluation.progress import rare_collections
from tesc.evaluation.registry import SCHEMES
from tesc.evaluation.sweep import rounded
from tesc.reproduce.parts import ablation, costs, curves, examples, filters, modes, questions
from tesc.reproduce.study import TASKS, Study
from tesc_shared.errors import BadInput, Unavailable

# The code whose edits can change a result, by package.
_SOURCES = {
    "tesc": ("baselines/*.py", "evaluation/*.py", "reproduce/parts/*.py", "reproduce/study.py"),
    "tesc_shared": ("*.py", "coding/*.py", "networks/*.py", "phy/*.py", "tasks/**/*.py"),
    "tesc_transmitter": ("extraction/*.py", "stage.py", "exchange.py"),
    "tesc_channel_sim": ("stage.py",),
    "tesc_receiver": ("stage.py",),
}


class Part(NamedTuple):
    """One JSON file. It depends on the bundles and data of `tasks`, and on those tasks' `baselines`.

    `folder` and `other_bundle` name a data set and a bundle that the part opens by itself.
    """

    name: str
    measure: Callable[[Study], dict[str, Any]]
    tasks: tuple[str, ...]
    baselines: tuple[str, ...] = ()
    folder: str | None = None
    other_bundle: str | None = None


def all_parts() -> Iterator[Part]:
    for task in TASKS:
        for scheme in (*SCHEMES, "coded"):
            needs = ("deepjscc",) if scheme == "answer_only" else (scheme,)
            yield Part(f"{task}-{scheme}", partial(curves.curve, task=task, name=scheme), (task,), needs)
        for name, measure in {
            "channels": curves.other_channels,
            "chance": curves.chance,
            "coded_gain": modes.coded_gain,
            "rounds": modes.retransmission,
            "ablation": ablation.extractors,
        }.items():
            yield Part(f"{task}-{name}", partial(measure, task=task), (task,))
        yield Part(f"{task}-costs", partial(costs.costs, task=task), (task,), tuple(SCHEMES))
    yield Part("sentiment-faithfulness", filters.faithfulness, ("sentiment",))
    yield Part("sentiment-filter", filters.cuts, ("sentiment",))
    yield Part("qa-filter", questions.qa_filter, ("qa",))
    yield Part("qa-details", questions.qa_details, ("qa",), other_bundle="qa-stm")
    yield Part("qa-examples", examples.worked_examples, ("qa",), tuple(SCHEMES))
    yield Part("graph", examples.graph, TASKS)
    yield Part("carb", ablation.carb, (), folder="carb")
    yield Part("reading", questions.reading, (), folder="squad", other_bundle="reading")


def choose(patterns: Sequence[str]) -> list[Part]:
    """The parts whose names match any of these shell patterns; with none, all."""
    parts = list(all_parts())
    for pattern in patterns:
        if not any(fnmatchcase(part.name, pattern) for part in parts):
            raise BadInput(f"No part matches '{pattern}'. The parts are: {', '.join(part.name for part in parts)}.")
    return [part for part in parts if any(fnmatchcase(part.name, pattern) for pattern in patterns or ["*"])]


def run_parts(study: Study, parts: Sequence[Part], folder: Path) -> None:
    """Bring each part's file up to date. One whose optional data or package is absent is skipped, and said to be."""
    for task in dict.fromkeys(task for part in parts for task in part.tasks):
        study.cases(task)  # so that missing data stops the run before it starts
    folder.mkdir(parents=True, exist_ok=True)
    for number, part in enumerate(parts, 1):
        path = folder / f"{part.name}.json"
        inputs = _inputs(study, part)
        print(f"[{number}/{len(parts)}] {part.name}: ", end="", file=sys.stderr, flush=True)
        if _stored_inputs(path) == inputs:
            print("up to date", file=sys.stderr)
            continue
        started = time.process_time()
        try:
            with rare_collections():
                result = part.measure(study)
        except Unavailable as error:
            print(f"skipped. {error}", file=sys.stderr)
            continue
        cpu_s = round(time.process_time() - started, 1)
        staged = path.with_suffix(".partial")
        body = {"inputs": inputs, "cpu": _processor(), "cpu_s": cpu_s, **rounded(result)}
        staged.write_text(json.dumps(body, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
        staged.replace(path)
        print(f"{cpu_s} s", file=sys.stderr)


def _inputs(study: Study, part: Part) -> dict[str, Any]:
    """All that a part's result depends on."""
    tasks = [task for task in (*part.tasks, part.other_bundle) if task and task in study.kb.tasks()]
    bundles = {task: study.kb.current(task) for task in tasks}
    for task in part.tasks:
        found = {scheme: find_baseline(scheme, task) for scheme in part.baselines}
        bundles |= {f"{scheme}/{task}": bundle.digest for scheme, bundle in found.items() if bundle}
    own_data = sorted((study.data / part.folder).glob("*.*")) if part.folder else []
    return {
        "bundles": bundles,
        "data": _digest(
            json.dumps([study.cases(task) for task in part.tasks]).encode(), *map(Path.read_bytes, own_data)
        ),
        "code": _code_digest(),
        "sizes": _digest(json.dumps(asdict(study.sizes)).encode()),
        "parser": os.environ.get("TESC_PARSER") and _digest(os.environ["TESC_PARSER"].encode()),
        "textacy": find_spec("textacy") and version("textacy"),
    }


def _stored_inputs(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())["inputs"]
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None


def _digest(*pieces: bytes) -> str:
    return hashlib.sha256(b"".join(pieces)).hexdigest()[:16]


@cache
def _code_digest() -> str:
    files = []
    for package, patterns in _SOURCES.items():
        root = Path(str(resources.files(package)))
        files += sorted(path for pattern in patterns for path in root.glob(pattern))
    return _digest(*map(Path.read_bytes, files))


@cache
def _processor() -> str:
    return torch.cpu.get_capabilities().get("cpu_name") or platform.machine()
