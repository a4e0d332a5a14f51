"""Plots of measured points, in one style."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tesc.evaluation.registry import TITLES
from tesc.evaluation.sweep import Point
from tesc_shared.batching import positions_by_key

CHANNEL_TITLES = {"awgn": "AWGN", "rayleigh": "Rayleigh", "rician": "Rician", "tdl": "TDL-A"}

STYLES: dict[str, dict[str, Any]] = {  # Okabe and Ito's colours, which stay apart for colour-blind readers
    "tesc": {"color": "#D55E00", "marker": "o", "linewidth": 2.4, "zorder": 5},
    "coded": {"color": "#E69F00", "marker": "o", "linestyle": "--", "linewidth": 1.2},
    "error_free": {"color": "black", "linestyle": ":", "linewidth": 1.2},
    "deepjscc": {"color": "#0072B2", "marker": "s"},
    "deepsc": {"color": "#009E73", "marker": "^"},
    "huffman_rs": {"color": "#CC79A7", "marker": "v"},
    "ldpc": {"color": "#56B4E9", "marker": "D", "linestyle": "--", "linewidth": 1.2},
    "answer_only": {"color": "#888888", "marker": "x", "linestyle": "--", "linewidth": 1.2},
}


def draw_curves(axes: Axes, points: Sequence[Point], title: str) -> None:
    """Accuracy against SNR, one curve per scheme, each with its confidence band."""
    for scheme, positions in positions_by_key([point["scheme"] for point in points]).items():
        curve = sorted((points[position] for position in positions), key=lambda point: point["snr_db"])
        snrs = [point["snr_db"] for point in curve]
        style = {"markersize": 4, **STYLES.get(scheme, {"marker": "P"})}
        (line,) = axes.plot(snrs, [100 * p["accuracy"] for p in curve], label=TITLES.get(scheme, scheme), **style)
        low, high = ([100 * (p["accuracy"] + side * (p["accuracy_ci"] or 0)) for p in curve] for side in (-1, 1))
        axes.fill_between(snrs, low, high, color=line.get_color(), alpha=0.15, linewidth=0)
    axes.set(title=title, xlabel="SNR (dB)", ylabel="Accuracy (%)")
    axes.grid(alpha=0.25)


def save(figure: Figure, path: Path) -> None:
    """Write a figure in the format that the file's name gives."""
    figure.savefig(path, dpi=110)


def plot_sweep(points: Sequence[Point], path: Path) -> None:
    """The plot of `tesc eval`: one panel per channel."""
    panels = positions_by_key([point["channel"] for point in points])
    figure = Figure((6 * len(panels), 4.4), layout="constrained")
    for axes, (channel, at) in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels.items(), strict=True):
        draw_curves(axes, [points[position] for position in at], f"{points[0]['task']}, {CHANNEL_TITLES[channel]}")
        axes.legend()
    save(figure, path)
