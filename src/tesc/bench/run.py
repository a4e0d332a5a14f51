"""One run of the benchmark."""

import os
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import psutil
from tqdm import tqdm

from tesc.bench import interfaces, parts
from tesc.bench.report import Report
from tesc.bench.texts import Texts
from tesc.datasets import find_dataset
from tesc.files import open_table
from tesc.link import Link
from tesc_shared.errors import BadInput
from tesc_shared.kb import KnowledgeBase
from tesc_transmitter.extraction import Extractor


def run_bench(names: Sequence[str], tasks: Sequence[str], data: Path | None, scale: float) -> Report:
    """Run the named parts on these tasks. With none: on the sentiment bundles, and one task of each kind."""
    kb = KnowledgeBase()
    offered = sorted(kb.require_tasks(), key=lambda task: task != "sentiment")
    kinds = {task: kb.open(task).manifest.kind for task in tasks or offered}
    on_sentences = [task for task in kinds if kinds[task] == "classify" and (tasks or task.startswith("sentiment"))]
    in_matrix = list(tasks) or list({kind: task for task, kind in reversed(kinds.items())}.values())[::-1]
    todo = {name: found for name in names if (found := in_matrix if name == "matrix" else on_sentences)}
    if not todo:
        raise BadInput("Those parts measure tasks that classify. For the others, use --part matrix.")
    description, sentences = _sentences(data)
    report = Report(description)
    extractor = Extractor()
    with tempfile.TemporaryDirectory(prefix="tesc-bench-") as folder, interfaces.remote(Path(folder)) as remote:
        bench = parts.Bench(Link(extractor=extractor), extractor, remote, Texts(sentences), report, Path(folder), scale)
        others = _busy_s() - remote.cpu_s()
        for name in (progress := tqdm(todo, unit="part", leave=False, disable=None)):
            progress.set_description(name)
            began = time.perf_counter()
            getattr(parts, name)(bench, todo[name])
            report.part_s[name] = round(time.perf_counter() - began)
        others = _busy_s() - remote.cpu_s() - others
        report.busy_elsewhere = max(0.0, others / max(1, sum(report.part_s.values())) / (os.cpu_count() or 1))
    return report


def _sentences(data: Path | None) -> tuple[str, list[str]]:
    if data is not None and not data.is_dir():
        description, path = data.name, data
    else:
        try:
            description, path = "SST-2 test", find_dataset("sst2", data) / "test.tsv"
        except BadInput:
            if data:
                raise
            return "generated, since SST-2 is not here (`tesc data` fetches it)", []
    with open_table(path) as table:
        return description, [row.text for row in table if not row.problem and any(map(str.isalpha, row.text))]


def _busy_s() -> float:
    """The machine's CPU time so far, less that of this process and its finished children."""
    machine = psutil.cpu_times()
    return machine.user + machine.system + getattr(machine, "nice", 0) - sum(os.times()[:4])
