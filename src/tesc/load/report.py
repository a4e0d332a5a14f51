"""A load test's figures as a table or a plot, and the sum of several machines' tests."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from tesc.load.tally import Tally
from tesc_shared.errors import BadInput

Point = dict[str, Any]

_SETTINGS = ("task", "mode", "channel")  # runs can be added up only if these agree
_COLUMNS = {  # name: heading, format
    "snr_db": ("SNR dB", "g"),
    "messages": ("messages", ","),
    "accuracy": ("accuracy", ".1%"),
    "symbols": ("symbols", ".1f"),
    "throughput": ("replies/s", ".1f"),
    "p50_ms": ("p50 ms", ".1f"),
    "p90_ms": ("p90 ms", ".1f"),
    "p99_ms": ("p99 ms", ".1f"),
    "max_ms": ("max ms", ".1f"),
    "errors": ("errors", ","),
}


def points(settings: Mapping[str, Any], tallies: Mapping[float, Tally]) -> list[Point]:
    """One point for each SNR."""
    return [{**settings, "snr_db": snr_db, **tally.to_dict()} for snr_db, tally in sorted(tallies.items())]


def merge(paths: Sequence[Path]) -> list[Point]:
    """The points of tests that ran side by side, from the files that `--json` gave."""
    tallies: dict[float, Tally] = defaultdict(Tally)
    settings = set()
    for path in paths:
        try:
            for point in map(json.loads, path.read_text(encoding="utf-8-sig").strip().split("\n")):
                settings.add(tuple(point[name] for name in _SETTINGS))
                tallies[float(point["snr_db"])].merge(Tally.from_dict(point))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise BadInput(f"{path} is not the output of `tesc load --json`. Give that, unchanged.") from error
    if len(settings) > 1:
        raise BadInput("These tests differ in task, mode or channel. Merge only those that agree.")
    return points(dict(zip(_SETTINGS, settings.pop(), strict=True)), tallies)


def table(found: Sequence[Point]) -> Iterator[str]:
    """The lines of the table, and then the errors by cause."""
    yield _title(found)
    yield "".join(heading.rjust(10) for heading, _ in _COLUMNS.values())
    for point in found:
        cells = ("-" if point[name] is None else format(point[name], form) for name, (_, form) in _COLUMNS.items())
        yield "".join(cell.rjust(10) for cell in cells)
    for point in found:
        for cause, count in point["error_causes"].items():
            yield f"At {point['snr_db']:g} dB, {count:,} times: {cause}"


def plot(found: Sequence[Point], path: Path) -> None:
    """Accuracy, symbols, throughput with errors, and latency, each against SNR."""
    from matplotlib.figure import Figure

    figure = Figure((9, 6), layout="constrained")
    figure.suptitle(_title(found))
    snrs = [point["snr_db"] for point in found]
    failures = [p["errors"] / max(p["tally"]["ended"] - p["tally"]["started"], 1e-6) for p in found]
    panels = {
        "Accuracy (%)": {"accuracy": [p["accuracy"] and 100 * p["accuracy"] for p in found]},
        "Symbols a message": {"symbols": [p["symbols"] for p in found]},
        "Messages a second": {"replies": [p["throughput"] for p in found], "errors": failures},
        "Latency (ms)": {name: [p[f"{name}_ms"] for p in found] for name in ("p50", "p90", "p99")},
    }
    for axes, (label, curves) in zip(figure.subplots(2, 2).flat, panels.items(), strict=True):
        for name, values in curves.items():
            axes.plot(snrs, values, marker="o", markersize=4, label=name)
        axes.set(xlabel="SNR (dB)", ylabel=label, ylim=(0, 1.05 * axes.get_ylim()[1]))
        axes.grid(alpha=0.25)
        if len(curves) > 1:
            axes.legend()
    figure.savefig(path, dpi=110)


def _title(found: Sequence[Point]) -> str:
    first = found[0]
    return f"{first['task']} ({first['mode']}) over {first['channel']}"
