"""Numbers and tables as Markdown."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def percent(share: float | None, decimals: int = 1) -> str:
    return "–" if share is None else f"{100 * share:.{decimals}f}"


def number(value: float | None, decimals: int = 1) -> str:
    return "–" if value is None else f"{value:,.{decimals}f}"


def accuracy(point: Mapping[str, Any], name: str = "accuracy") -> str:
    """A percentage with its confidence interval."""
    interval = point.get(f"{name}_ci")
    return percent(point[name]) + (f" ± {percent(interval)}" if interval is not None else "")


def ratio(top: float, bottom: float) -> float:
    """A quotient that is infinite, not an error, where a tiny sample left the divisor at zero."""
    return top / bottom if bottom else float("inf")


def yes(holds: bool) -> str:
    return "yes" if holds else "**no**"


def literal(text: str | None) -> str:
    """Any text, garbled too, as a code span that cannot break its table."""
    shown = "".join(c if c.isprintable() and c not in "`|" else "�" for c in text or "").strip()
    return f"`{shown}`" if shown else "–"
