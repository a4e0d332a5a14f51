"""The plots. Each function draws one figure from the results."""

import textwrap
from collections.abc import Callable
from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from tesc.evaluation.plots import CHANNEL_TITLES, STYLES, draw_curves
from tesc.evaluation.registry import TITLES
from tesc.reproduce.report.results import PAPER_RIVALS, TASK_TITLES, Results

_CHANNELS = ("awgn", "rayleigh")
_KEPT, _DROPPED, _PLAIN = STYLES["tesc"]["color"], "#BBBBBB", "#333333"


def _legend_below(figure: Figure, axes: Axes, columns: int) -> None:
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=columns, frameon=False)


def headline(results: Results) -> Figure:
    """The paper's schemes, on the channel of each task's headline claim."""
    figure = Figure((11, 4.4), layout="constrained")
    for axes, task, channel in zip(figure.subplots(1, 2), TASK_TITLES, _CHANNELS, strict=True):
        schemes = ("tesc", *PAPER_RIVALS, "error_free")
        points = [point for scheme in schemes for point in results.curve(task, scheme, channel)]
        draw_curves(axes, points, f"{TASK_TITLES[task]}, {CHANNEL_TITLES[channel]}")
        labels = []
        for scheme in schemes:
            counts = sorted({round(point["symbols"]) for point in results.curve(task, scheme, channel)})
            span = f"{counts[0]}" if len(counts) == 1 else f"{counts[0]} to {counts[-1]}"
            labels.append(TITLES[scheme] + (f", {span} symbols" if counts[-1] else ""))
        axes.legend(axes.get_lines(), labels, loc="upper center", bbox_to_anchor=(0.5, -0.15), ncols=2, frameon=False)
    return figure


def accuracy_against_snr(results: Results, task: str) -> Figure:
    figure = Figure((11, 4.8), layout="constrained")
    for axes, channel in zip(figure.subplots(1, 2, sharey=True), _CHANNELS, strict=True):
        points = [point for scheme in results.schemes(task) for point in results.curve(task, scheme, channel)]
        draw_curves(axes, points, f"{TASK_TITLES[task]}, {CHANNEL_TITLES[channel]}")
    _legend_below(figure, axes, 4)
    return figure


def symbols(results: Results) -> Figure:
    figure = Figure((11, 3.8), layout="constrained")
    for axes, task in zip(figure.subplots(1, 2), TASK_TITLES, strict=True):
        schemes = [scheme for scheme in results.schemes(task) if scheme != "error_free"]
        for offset, channel, alpha in zip((-0.2, 0.2), _CHANNELS, (1, 0.45), strict=True):
            counts = [results.point(task, scheme, channel, 5)["symbols"] for scheme in schemes]
            colours = [STYLES[scheme]["color"] for scheme in schemes]
            bars = axes.barh([row + offset for row in range(len(schemes))], counts, 0.38, color=colours, alpha=alpha)
            axes.bar_label(bars, fmt="{:,.0f}", padding=2, fontsize=8)
        axes.set_yticks(range(len(schemes)), [TITLES[scheme] for scheme in schemes])
        axes.invert_yaxis()
        axes.margins(x=0.12)
        axes.set(title=TASK_TITLES[task], xlabel="Symbols a message at 5 dB (solid: AWGN; pale: Rayleigh)")
    return figure


def accuracy_against_symbols(results: Results) -> Figure:
    figure = Figure((11, 7), layout="constrained")
    for row, task in zip(figure.subplots(2, 2), TASK_TITLES, strict=True):
        for axes, channel in zip(row, _CHANNELS, strict=True):
            for scheme in results.schemes(task):
                point = results.point(task, scheme, channel, 5)
                if scheme == "error_free":
                    axes.axhline(100 * point["accuracy"], label=TITLES[scheme], **STYLES[scheme])
                else:
                    style = STYLES[scheme] | {"linestyle": "", "markersize": 8, "label": TITLES[scheme]}
                    axes.plot(point["symbols"], 100 * point["accuracy"], **style)
            title = f"{TASK_TITLES[task]}, {CHANNEL_TITLES[channel]} 5 dB"
            axes.set(title=title, xscale="log", xlabel="Symbols a message", ylabel="Accuracy (%)")
            axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axes.xaxis.set_major_formatter("{x:g}")
            axes.xaxis.set_minor_formatter("")
            axes.grid(alpha=0.25)
    _legend_below(figure, axes, 4)
    return figure


def graph(results: Results) -> Figure:
    """Subjects on the left and objects on the right, with a labelled arrow for each triplet."""
    tasks = results["graph"]["tasks"]
    extracted = tasks["qa"]["triplets"]
    figure = Figure((13, 1.2 + 0.6 * len(extracted)), layout="constrained")
    panels = [("All extracted triplets", extracted, _PLAIN)]
    for sent in tasks.values():
        asked = f"“{sent['question']}”" if sent["question"] else "Sentiment"
        panels.append((f"Kept for: {asked}\nAnswer: {sent['answer']}", sent["triplets"], _KEPT))
    for axes, (title, triplets, colour) in zip(figure.subplots(1, 3), panels, strict=True):
        colours = [colour if colour == _PLAIN or triplet["kept"] else _DROPPED for triplet in triplets]
        for subject in dict.fromkeys(triplet["subject"] for triplet in triplets):
            rows = [row for row, triplet in enumerate(triplets) if triplet["subject"] == subject]
            height = sum(rows) / len(rows)
            _label(axes, 0, height, subject, colour if colour in (colours[row] for row in rows) else _DROPPED)
            for row in rows:
                arrow = {"arrowstyle": "->", "color": colours[row], "shrinkA": 0, "shrinkB": 0}
                axes.annotate("", (0.78, row), (0.2, height), arrowprops=arrow)
                middle = (row + height) / 2
                _label(axes, 0.49, middle, triplets[row]["relation"], colours[row], "white")
                _label(axes, 1, row, triplets[row]["object"], colours[row])
        axes.set(title=title, xlim=(-0.3, 1.3), ylim=(len(triplets) - 0.5, -0.7), xticks=[], yticks=[])
    return figure


def _label(axes: Axes, x: float, y: float, text: str, colour: str, edge: str | None = None) -> None:
    box = {"boxstyle": "round,pad=0.35", "facecolor": "white", "edgecolor": edge or colour}
    axes.text(x, y, textwrap.fill(text or "–", 16), color=colour, ha="center", va="center", fontsize=9, bbox=box)


FIGURES: dict[str, Callable[[Results], Figure]] = {
    "headline": headline,
    "graph": graph,
    **{f"{task}-snr": partial(accuracy_against_snr, task=task) for task in TASK_TITLES},
    "symbols": symbols,
    "accuracy-symbols": accuracy_against_symbols,
}
