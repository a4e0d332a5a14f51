"""The results page: its sections in order, and writing it out with its plots."""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from tesc.evaluation.plots import save
from tesc.evaluation.registry import TITLES
from tesc.evaluation.sweep import Plan
from tesc.reproduce.report import beyond, paper, questions
from tesc.reproduce.report.claims import claims
from tesc.reproduce.report.figures import FIGURES
from tesc.reproduce.report.markdown import table
from tesc.reproduce.report.results import CURVES, CURVES_FILE, TASK_TITLES, NotMeasured, Results

_INTRODUCTION = """\
# Results

`tesc reproduce` generates this page and its plots from the JSON files in [results/](results/). \
[evaluation.md](evaluation.md) describes the schemes and the commands, and [Method](#method) gives the sample sizes.

![Accuracy against SNR for both tasks](results/headline.png)"""


def _method(results: Results) -> str:
    rows = []
    for task, title in TASK_TITLES.items():
        by_size: dict[tuple[int, int, int], list[str]] = {}
        for scheme in results.schemes(task):
            part = results[f"{task}-{scheme}"]
            sizes = part["test_set"], part["points"][0]["seeds"], part["points"][0]["rows"]
            by_size.setdefault(sizes, []).append(TITLES[scheme])
        rows += [[title, "; ".join(names), *(f"{size:,}" for size in sizes)] for sizes, names in by_size.items()]
    bundles = sorted({pair for part in results.values() for pair in part["inputs"]["bundles"].items()})
    minutes = sum(part["cpu_s"] for part in results.values()) / 60
    return "\n\n".join(
        [
            "Figures are on the test sets of SST-2 (Socher et al. 2013) and bAbI 1k (Weston et al. 2015), with the "
            "8-bit weights. An accuracy is the mean over seeds, ± half its 95% interval (Student's t). No answer "
            "counts as a wrong answer. Unless a table says otherwise, there is one round, Rayleigh fading holds one "
            "gain per message, and the receiver knows that gain.",
            table(["Task", "Schemes", "Test set", "Seeds", "Messages a seed"], rows),
            "Where a seed sends only part of the test set, each seed sends other messages, in equal shares from each "
            "bAbI task. The interval then covers the choice of messages as well as the channel.",
            "The QA filter's prior is learned from the supporting facts of bAbI's training set, and TESC's sentiment "
            "model starts from a pretrained encoder; see [models.md](models.md). DeepJSCC has neither, so part of "
            "TESC's lead over it comes from that knowledge and not from triplets. The other schemes end in TESC's own "
            "task model and share both. Our DeepJSCC is weak on QA even at 20 dB, where it misses many one-fact "
            "questions, so read TESC's lead over it as an upper bound.",
            f"The run took {minutes:.0f} CPU minutes on {' and '.join(sorted({p['cpu'] for p in results.values()}))}. "
            f"Bundles: {', '.join(f'{name} `{digest}`' for name, digest in bundles)}.",
        ]
    )


_SECTIONS: dict[str, Callable[[Results], str]] = {
    "The paper's claims": claims,
    "Triplets and the filter (Fig. 6)": paper.graph,
    "Sentiment against SNR (Fig. 7)": partial(paper.accuracy_against_snr, task="sentiment"),
    "QA against SNR (Fig. 8)": partial(paper.accuracy_against_snr, task="qa"),
    "Symbols (Fig. 9)": paper.symbols,
    "What triplets buy over LDPC and the answer alone": beyond.modern_rivals,
    "The filter (Table IV)": paper.filter_cuts,
    "Operations, parameters and size (Table V)": paper.costs,
    "8 bits against 32": paper.quantization,
    "Worked examples (Table VI)": paper.worked_examples,
    "Extraction ablations": beyond.ablation,
    "QA task by task": questions.by_task,
    "QA decoders and unseen names": questions.decoders_and_names,
    "Other channels": beyond.other_channels,
    "Coded mode": beyond.coded_mode,
    "Retransmission": beyond.retransmission,
    "Confidence": beyond.calibration,
    "Is the explanation faithful?": beyond.faithfulness,
    "Questions on real prose": questions.reading,
    "No signal": beyond.chance,
    "Method": _method,
}


def page(results: Results) -> str:
    """The whole page. A section whose parts are missing says which."""
    blocks = [_INTRODUCTION]
    if any(part["points"][0]["seeds"] < Plan().seeds for part in results.values() if "points" in part):
        blocks.append("**This is a quick run on a few messages. It shows that everything works, and nothing more.**")
    for title, section in _SECTIONS.items():
        try:
            blocks += [f"## {title}", section(results)]
        except NotMeasured as missing:
            blocks += [f"## {title}", f"Not measured: this needs the part `{missing}`."]
    return "\n\n".join(blocks) + "\n"


def curves_json(results: Results) -> str:
    """Every accuracy curve in one small file, one point a line. The console ships a copy."""
    fields = ("channel", "scheme", "snr_db", "accuracy", "symbols")
    points = [
        json.dumps({"task": task, **{name: point[name] for name in fields}, "title": TITLES[scheme]})
        for task in TASK_TITLES
        for scheme in CURVES
        for point in results.get(f"{task}-{scheme}", {"points": []})["points"]
    ]
    return "[\n" + ",\n".join(points) + "\n]\n"


def write_report(out: Path) -> Path:
    """Make the page and its plots from the JSON in `out`/results. Returns the page's path."""
    folder = out / "results"
    results = Results(folder)
    for name, draw in FIGURES.items():
        with suppress(NotMeasured):
            save(draw(results), folder / f"{name}.png")
    (folder / CURVES_FILE).write_text(curves_json(results), encoding="utf-8")
    path = out / "results.md"
    path.write_text(page(results), encoding="utf-8")
    return path
