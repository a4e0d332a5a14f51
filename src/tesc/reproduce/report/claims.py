"""Each claim of the paper beside our measurement."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from tesc.evaluation.plots import CHANNEL_TITLES
from tesc.evaluation.registry import TITLES
from tesc.reproduce.report.markdown import number, percent, ratio, table, yes
from tesc.reproduce.report.results import PAPER_RIVALS, TASK_TITLES, NotMeasured, Results

Verdict = tuple[str, bool]

_LEAD_UP_TO_DB = 10


def _gain(results: Results, task: str, rival: str, channel: str, claimed: float) -> Verdict:
    ours, theirs = (results.point(task, scheme, channel, 5)["accuracy"] for scheme in ("tesc", rival))
    gain = ratio(ours, theirs) - 1
    return f"{100 * gain:+.1f}% ({percent(ours)} against {percent(theirs)})", gain >= claimed


def _symbols(results: Results) -> Verdict:
    shares = {
        channel: ratio(*(results.point("qa", scheme, channel, 5)["symbols"] for scheme in ("tesc", "huffman_rs")))
        for channel in ("awgn", "rayleigh")
    }
    text = ", ".join(f"{percent(share)}% at {CHANNEL_TITLES[channel]} 5 dB" for channel, share in shares.items())
    return text, max(shares.values()) <= 0.08


def _cut(results: Results, name: str, claimed: float) -> Verdict:
    cut = results["qa-filter"][name]
    return f"{percent(cut)}%", cut >= claimed


def _filter_loss(results: Results) -> Verdict:
    loss = results["qa-filter"]["accuracy_unfiltered"] - results["qa-filter"]["accuracy"]
    return f"{'loses' if loss > 0 else 'gains'} {percent(abs(loss))} points", loss <= 0.004


def _computation(results: Results, measure: str) -> Verdict:
    schemes, parser = results["qa-costs"]["schemes"], results["qa-costs"]["parser"]
    parse = parser["mflop"] if measure == "mflop" else 0  # the times hold it already
    share = ratio(schemes["tesc"][measure] + parse, schemes["huffman_rs"][measure] + parse)
    return f"{percent(share, 0)}%, with the parser and the task's model on both sides", share < 0.5


def _size(results: Results) -> Verdict:
    megabytes = results.bundle_bytes("qa", "tesc", "encoder", "decoder") / 1e6
    return f"{number(megabytes, 2)} MB for encoder and decoder; the parser comes on top", megabytes <= 1.14


def _lead(results: Results, task: str) -> Verdict:
    behind = []
    for rival in PAPER_RIVALS:
        for channel in ("awgn", "rayleigh"):
            pairs = zip(results.curve(task, "tesc", channel), results.curve(task, rival, channel), strict=False)
            lost = [
                f"{ours['snr_db']:g} dB ({percent(ours['accuracy'])} against {percent(theirs['accuracy'])})"
                for ours, theirs in pairs
                if ours["snr_db"] == theirs["snr_db"] <= _LEAD_UP_TO_DB and ours["accuracy"] <= theirs["accuracy"]
            ]
            behind += [f"behind {TITLES[rival]} at {CHANNEL_TITLES[channel]} {', '.join(lost)}"] if lost else []
    return "; ".join(behind) or "leads at every SNR measured, on both channels", not behind


def claims(results: Results) -> str:
    gains = [("sentiment", "huffman_rs", "awgn", 0.805)]
    gains += [("qa", rival, "rayleigh", gain) for rival, gain in zip(PAPER_RIVALS, (0.075, 0.206, 1.5), strict=True)]
    checks: dict[str, Callable[[], Verdict]] = {
        f"{TASK_TITLES[task]}, {CHANNEL_TITLES[channel]} 5 dB: +{100 * gain:g}% over {TITLES[rival]}": partial(
            _gain, results, task, rival, channel, gain
        )
        for task, rival, channel, gain in gains
    }
    checks |= {
        "QA takes 8% of Huffman+RS's symbols": partial(_symbols, results),
        "The QA filter drops 76.1% of the triplets": partial(_cut, results, "triplets_dropped", 0.761),
        "The QA filter drops 83.8% of the words": partial(_cut, results, "words_dropped", 0.838),
        "The QA filter loses 0.4 points": partial(_filter_loss, results),
        "QA takes under half of Huffman+RS's computation: operations": partial(_computation, results, "mflop"),
        "The same, in CPU time": partial(_computation, results, "cpu_ms"),
        "The QA model takes 1.14 MB": partial(_size, results),
    }
    for task, title in TASK_TITLES.items():
        claim = f"{title}: TESC leads DeepJSCC, DeepSC and Huffman+RS up to {_LEAD_UP_TO_DB} dB"
        checks[claim] = partial(_lead, results, task)
    rows = []
    for claim, check in checks.items():
        row = [claim, "not measured", "–"]
        with suppress(NotMeasured):
            measured, holds = check()
            row[1:] = measured, yes(holds)
        rows.append(row)
    return (
        "The paper is *Explainable Semantic Communication for Text Tasks* ([paper.md](paper.md)). Its gains "
        "are relative, and accuracies are in percent.\n\n" + table(["The paper says", "We measure", "Holds"], rows)
    )
