"""Measured points on standard output, each as soon as it is known: a table, JSON Lines or CSV."""

import json
from collections.abc import Iterable, Iterator, Sequence

from tesc.evaluation.sweep import Point

_COLUMNS = {  # name: heading, factor, decimals
    "snr_db": ("SNR dB", 1, 1),
    "accuracy": ("accuracy %", 100, 2),
    "accuracy_ci": ("± 95%", 100, 2),
    "f1": ("F1 %", 100, 2),
    "symbols": ("symbols", 1, 1),
    "rounds": ("rounds", 1, 2),
    "answered": ("answered %", 100, 1),
    "exact": ("exact %", 100, 1),
    "ece": ("ECE", 1, 3),
    "auroc": ("AUROC", 1, 3),
    "header_guess": ("header guess %", 100, 1),
}


def json_lines(points: Iterable[Point]) -> Iterator[str]:
    return map(json.dumps, points)


def csv_lines(points: Iterable[Point]) -> Iterator[str]:
    """No cell holds the user's text: they are numbers, and names that start with a letter or digit."""
    for number, point in enumerate(points):
        flat = {name: value for name, value in point.items() if name != "groups"}
        flat |= {f"accuracy_{group}": value for group, value in point.get("groups", {}).items()}
        if not number:
            yield ",".join(flat)
        yield ",".join("" if value is None else str(value) for value in flat.values())


def table_lines(points: Iterable[Point], schemes: Sequence[str]) -> Iterator[str]:
    width = max(len("scheme"), *map(len, schemes))
    for number, point in enumerate(points):
        columns = {name: column for name, column in _COLUMNS.items() if name in point}
        if not number:
            yield f"{point['task']} over {point['channel']}: {point['seeds']} seeds of {point['rows']:,} messages"
            yield "  ".join(["scheme".ljust(width), *(heading.rjust(7) for heading, _, _ in columns.values())])
        cells = [
            ("-" if point[name] is None else f"{point[name] * factor:.{decimals}f}").rjust(max(7, len(heading)))
            for name, (heading, factor, decimals) in columns.items()
        ]
        yield "  ".join([point["scheme"].ljust(width), *cells])
        if groups := point.get("groups"):
            yield "  by group: " + ", ".join(f"{group}: {100 * value:.1f}" for group, value in groups.items())
