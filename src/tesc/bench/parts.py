"""The benchmark's parts. Each adds its table, and its goals, to the report."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tesc.bench import interfaces, references
from tesc.bench.meter import Subject
from tesc.bench.report import Report, ratio
from tesc.bench.texts import Texts
from tesc.link import Link
from tesc_shared.errors import TescError
from tesc_shared.messages import ChannelSettings, Request
from tesc_transmitter.extraction import Extractor

CHANNEL = ChannelSettings("awgn", 5.0)

_ROUNDS = 4  # subjects take turns, so that a slow spell of the machine falls on all alike


@dataclass
class Bench:
    """`scale` multiplies the number of messages."""

    link: Link
    extractor: Extractor
    remote: interfaces.Remote
    texts: Texts
    report: Report
    folder: Path
    scale: float

    def count(self, full: int) -> int:
        return max(1, round(full * self.scale))

    def template(self, task: str, mode: str | None = None) -> Request:
        return Request(task, "text", mode=mode or self.link.task(task).modes[0], channel=CHANNEL)


def cost(bench: Bench, tasks: list[str]) -> None:
    """CPU under load and lone latency on sentences, beside the references."""
    # Each subject with the messages it gets in all: under load, and alone.
    subjects = {"Parse alone": (references.parse(bench.extractor), 800, 60)}
    makers: dict[str, Callable[[], Subject]] = {
        "DistilBERT": references.distilbert,
        "DeepSC": lambda: references.deepsc(bench.link, CHANNEL),
    }
    for name, make in makers.items():
        try:
            subjects[name] = make(), 160, 30
        except TescError as error:
            bench.report.notes.append(f"{name} was left out. {error}")
    for task in tasks:
        template = bench.template(task)
        subjects[f"{task}, Python"] = interfaces.in_process(bench.link, template), 600, 60
        for api in ("gRPC", "REST"):
            subjects[f"{task}, {api}"] = bench.remote.subject(api, template), 800, 60
            subjects[f"{task}, {api} batches"] = bench.remote.subject(api, template, interfaces.BATCH), 600, 0
    cpu_ms = dict.fromkeys(subjects, 0.0)
    for subject, _, _ in subjects.values():
        subject.send(bench.texts.short("classify", 8))
    for _ in range(_ROUNDS):
        for name, (subject, loaded, _) in subjects.items():
            cpu_ms[name] += (
                subject.cost(bench.texts.short("classify", bench.count(loaded // _ROUNDS))).message_ms / _ROUNDS
            )
    lone_ms = {
        name: subject.latency_ms(bench.texts.short("classify", max(5, bench.count(alone))))
        for name, (subject, _, alone) in subjects.items()
        if alone
    }
    against = {
        name: (
            ratio(cpu_ms[name], cpu_ms.get("DistilBERT")),
            ratio(cpu_ms[name], cpu_ms["Parse alone"]),
            ratio(lone_ms.get(name), lone_ms.get("DistilBERT")),
        )
        for name in subjects
    }
    for name, (to_bert, to_parse, lone_to_bert) in against.items():
        row = {"": name, "CPU ms a message": cpu_ms[name], "CPU ÷ DistilBERT's": to_bert, "CPU ÷ the parse's": to_parse}
        bench.report.add("A sentence", row | {"Lone ms": lone_ms.get(name), "Lone ÷ DistilBERT's": lone_to_bert})
    for task in tasks:
        to_bert, to_parse, lone_to_bert = against[f"{task}, gRPC"]
        bench.report.goal(task, "CPU under load ÷ DistilBERT's", to_bert, 0.1)
        bench.report.goal(task, "CPU under load ÷ the batched parse's", to_parse, 2.5)
        bench.report.goal(task, "Lone latency ÷ DistilBERT's", lone_to_bert, 1 / 3)


def length(bench: Bench, tasks: list[str]) -> None:
    """How the services' CPU time grows with the length of a text and with the number of texts."""
    for task in tasks:
        subject, texts, few = bench.remote.subject("gRPC", bench.template(task)), bench.texts, bench.count(128)
        subject.send(texts.long("classify", 1, 3_000))  # the longest texts have a queue of their own to start
        inputs = {
            f"{few:,} sentences": texts.short("classify", few),
            f"{10 * few:,} sentences": texts.short("classify", 10 * few),
            "1,000-word reviews": texts.long("classify", bench.count(10)),
            "A 10,000-word review": texts.long("classify", 1, 10_000),
        }
        costs = {name: subject.cost(messages) for name, messages in inputs.items()}
        for name, found in costs.items():
            row = {
                "Task": task,
                "Input": name,
                "Words": found.words,
                "CPU s": found.cpu_s,
                "CPU µs a word": found.word_us,
            }
            bench.report.add("Length", row)
        some, many, review, long_review = (found.word_us for found in costs.values())
        bench.report.goal(task, "CPU a word: 1,000-word review ÷ sentence", ratio(review, many), 1)
        bench.report.goal(task, "CPU for ten times the words", ratio(10 * long_review, review), 12)
        bench.report.goal(task, "CPU for ten times the messages", ratio(10 * many, some), 12)


def memory(bench: Bench, tasks: list[str]) -> None:
    """The services' memory while every message brings new words. It is taken on the first task only."""
    subject = bench.remote.subject("gRPC", bench.template(tasks[0]), interfaces.BATCH)
    step, sizes = bench.count(5_000), []
    for _ in range(10):
        subject.send(bench.texts.novel(step))
        sizes.append(bench.remote.memory_mb())
    bench.report.add(
        "Memory over new words", {"Messages": "MB"} | {f"{step * (i + 1):,}": mb for i, mb in enumerate(sizes)}
    )
    bench.report.goal(tasks[0], "Memory of the three services, MB", max(sizes), 1_200)
    bench.report.goal(tasks[0], f"Memory after {10 * step:,} messages ÷ after {step:,}", sizes[-1] / sizes[0], 1.03)


def matrix(bench: Bench, tasks: list[str]) -> None:
    """Every task and mode, on short and long input, through every interface."""
    for task in map(bench.link.task, tasks):
        kind = task.bundle.manifest.kind
        for mode in task.modes:
            try:
                _matrix_rows(bench, bench.template(task.name, mode), kind)
            except TescError as error:
                bench.report.notes.append(f"{task.name} in {mode} mode was left out. {error}")
    bench.report.notes.append(
        f"With all those tasks and modes loaded, the services hold {bench.remote.memory_mb():,.0f} MB."
    )


def _matrix_rows(bench: Bench, template: Request, kind: str) -> None:
    subjects = {
        "Python": interfaces.in_process(bench.link, template),
        "gRPC": bench.remote.subject("gRPC", template),
        "REST": bench.remote.subject("REST", template),
    }
    command = interfaces.send_command(bench.remote.address, template)
    few = {"classify": 128, "qa": 64}.get(kind, 8)
    for subject in subjects.values():
        subject.send(bench.texts.short(kind, 1))
    for take, loaded, alone in ((bench.texts.short, few, 7), (bench.texts.long, 2, 1)):
        costs = {name: subject.cost(take(kind, bench.count(loaded))) for name, subject in subjects.items()}
        start_s, costs["`tesc run`"] = interfaces.run_command(template, take(kind, bench.count(loaded)), bench.folder)
        lone = {name: subject.latency_ms(take(kind, bench.count(alone))) for name, subject in subjects.items()}
        lone["`tesc send`"] = command.latency_ms(take(kind, 1))
        row = {
            "Task": template.task,
            "Mode": template.mode,
            "Words": round(costs["Python"].words / costs["Python"].messages),
        }
        cpu = {name: found.message_ms for name, found in costs.items()}
        bench.report.add("CPU ms a message", row | cpu | {"`tesc run` start-up, CPU s": start_s})
        bench.report.add("Lone latency, ms", row | lone)
