"""The benchmark's findings, as Markdown or JSON."""

import os
import platform
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

import psutil


@dataclass
class Report:
    """Tables by title, each a list of rows that map a heading to a value; None is shown as a dash."""

    text: str
    tables: dict[str, list[dict[str, Any]]] = field(default_factory=lambda: {"Goals": []})
    notes: list[str] = field(default_factory=list)
    part_s: dict[str, int] = field(default_factory=dict)
    busy_elsewhere: float = 0.0

    def add(self, title: str, row: dict[str, Any]) -> None:
        self.tables.setdefault(title, []).append(row)

    def goal(self, task: str, name: str, measured: float | None, limit: float) -> None:
        """A figure that should be at most `limit`. One that could not be measured is left out."""
        if measured is not None:
            self.add(
                "Goals", {"Task": task, "Goal": name, "Measured": measured, "At most": limit, "Met": measured <= limit}
            )

    def to_dict(self) -> dict[str, Any]:
        return {"machine": machine(), **vars(self)}

    def markdown(self) -> Iterator[str]:
        yield f"Machine: {machine()}. Other processes used {self.busy_elsewhere:.0%} of its CPU during the run."
        yield f"Sentences: {self.text}. Parts: {', '.join(f'{name} {s} s' for name, s in self.part_s.items())}."
        yield from self.notes
        for title, rows in self.tables.items():
            if rows:
                headings = list(dict.fromkeys(heading for row in rows for heading in row))
                yield f"\n### {title}\n"
                yield f"| {' | '.join(headings)} |"
                yield "|" + "---|" * len(headings)
                yield from (f"| {' | '.join(_cell(row.get(heading)) for heading in headings)} |" for row in rows)


def ratio(figure: float | None, reference: float | None) -> float | None:
    return None if figure is None or not reference else figure / reference


def machine() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, "
        f"{psutil.virtual_memory().total / 1e9:.0f} GB; Python {platform.python_version()}, "
        f"torch {version('torch')}, spaCy {version('spacy')}"
    )


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "**no**"
    if isinstance(value, int | float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return "-" if value is None else str(value)
