"""The sections on what the paper does not measure."""

from tesc.evaluation.plots import CHANNEL_TITLES
from tesc.reproduce.report.markdown import accuracy, number, percent, ratio, table
from tesc.reproduce.report.results import TASK_TITLES, Results


def modern_rivals(results: Results) -> str:
    blocks = []
    for task, title in TASK_TITLES.items():
        tesc, coded, ldpc, answer = (
            results.point(task, s, "awgn", 5) for s in ("tesc", "coded", "ldpc", "answer_only")
        )
        blocks.append(
            f"- {title}, AWGN 5 dB: the full text under LDPC takes {number(ratio(ldpc['symbols'], tesc['symbols']))} "
            f"times TESC's symbols ({number(ratio(ldpc['symbols'], coded['symbols']))} times coded mode's) and scores "
            f"{percent(ldpc['accuracy'])} against {percent(tesc['accuracy'])}. The answer alone takes "
            f"{number(answer['symbols'])} symbols against {number(tesc['symbols'])} and scores "
            f"{percent(answer['accuracy'])}."
        )
    return (
        "\n".join(blocks) + "\n\n"
        "Over the full text, triplets buy symbols. In neural mode they also buy a slope in place of a cliff: a frame "
        "in a deep fade gives a less sure answer, where a failed CRC gives none. The full text keeps what the filter "
        "would have lost, and serves any task.\n\n"
        "Over the answer alone, triplets buy neither symbols nor accuracy. If the transmitter can run the whole model "
        "and the receiver needs only its verdict, send the answer. Triplets are for a receiver that must do the "
        "reasoning, or see the grounds: in coded mode the transmitter runs no task network, and the receiver reads "
        "and stores the statements behind each answer."
    )


def coded_mode(results: Results) -> str:
    rows = []
    for task, title in TASK_TITLES.items():
        part = results[f"{task}-coded_gain"]
        point, full = part["awgn"], part["full_text_symbols"]
        rows.append([
            title, f"{point['seeds'] * point['rows']:,}", percent(point["exact"], 2), accuracy(point),
            percent(part["clean"]), number(point["symbols"]), number(full), percent(point["symbols"] / full),
        ])  # fmt: skip
    headings = ["Messages", "Exact, %", "Accuracy, %", "Clean, %", "Symbols", "Full text's symbols", "Share, %"]
    return (
        "At AWGN 5 dB. The full text is counted under the same source and channel codes. A message that the task "
        "declines is not sent, and counts as neither exact nor right.\n\n" + table(["Task", *headings], rows)
    )


def retransmission(results: Results) -> str:
    rows = []
    for task, title in TASK_TITLES.items():
        part = results[f"{task}-rounds"]
        once = part["fixed"][0]
        rows.append([title, 1, accuracy(once), number(once["symbols"]), "1.00", "–", "–", "–"])
        for run in part["on_demand"]:
            closed = ratio(run["accuracy"] - once["accuracy"], part["clean"] - once["accuracy"])
            rows.append([
                title, run["max_rounds"], accuracy(run), number(run["symbols"]),
                number(run["symbols"] / once["symbols"], 2), percent(closed, 0), percent(run["fixed_accuracy"]),
                f"{100 * run['lead']:+.2f} ± {percent(run['lead_ci'], 2)}",
            ])  # fmt: skip
        rows.append([title, "clean channel", percent(part["clean"]), "–", "–", "–", "–", "–"])
    headings = ["`max_rounds`", "Accuracy, %", "Symbols", "× one round", "Gap closed, %", "Fixed repetition, %", "Lead"]
    return (
        "Neural mode at Rayleigh 5 dB. Fixed repetition spends the same mean symbols, on messages chosen blindly, and "
        "combines its rounds the same way. A message meets the same fades in both, so the lead (in points) is a "
        "paired difference.\n\n" + table(["Task", *headings], rows)
    )


def calibration(results: Results) -> str:
    curves = {
        f"{title}, {CHANNEL_TITLES[channel]}": results.curve(task, "tesc", channel)
        for task, title in TASK_TITLES.items()
        for channel in ("awgn", "rayleigh")
    }
    headings = [f"{point['snr_db']:g} dB" for point in next(iter(curves.values()))]
    return "\n\n".join(
        [
            "Neural mode, over the messages that got an answer. ECE is the expected calibration error in ten bins. "
            "AUROC is the chance that a right answer is more confident than a wrong one.",
            *(
                table(
                    [name.upper(), *headings],
                    [[title, *(number(p[name], 3) for p in c)] for title, c in curves.items()],
                )
                for name in ("ece", "auroc")
            ),
        ]
    )


def faithfulness(results: Results) -> str:
    part = results["sentiment-faithfulness"]
    top, other, qa = part["top"], part["other"], results["qa-filter"]
    return (
        f"Sentiment, on the {part['messages']:,} test sentences that keep a second triplet within two words of the "
        f"top-ranked one's length. Removing the top-ranked triplet ({number(top['words'])} words on average) changes "
        f"{percent(top['changed'])}% of the answers. Removing the other ({number(other['words'])} words) changes "
        f"{percent(other['changed'])}%. The ratio is {number(ratio(top['changed'], other['changed']))}.\n\n"
        f"QA, against the supporting facts that bAbI marks: {percent(qa['precision'])}% of the kept triplets come from "
        f"one (precision), and {percent(qa['recall'])}% of them are kept (recall)."
    )


def ablation(results: Results) -> str:
    sentiment, qa = (results[f"{task}-ablation"] for task in TASK_TITLES)
    carb = results.get("carb", {"variants": {}})["variants"]
    rows = [
        [
            title, percent(reviews["covered"]), number(reviews["triplets"]), accuracy(reviews),
            accuracy(qa["variants"][title]) if title in qa["variants"] else "–",
            percent(carb.get(title, {}).get("f1")),
        ]
        for title, reviews in sentiment["variants"].items()
    ]  # fmt: skip
    headings = ["SST-2 sentences with a triplet, %", "Triplets a sentence", "Sentiment, %", "QA, %", "CaRB F1"]
    return (
        f"Accuracy at AWGN 5 dB on {sentiment['messages']:,} sentences and {qa['messages']:,} questions. The filters "
        "and networks were trained on our extractor and are not retrained, which favours it. A text without a triplet "
        "counts as wrong. CaRB F1 is for clause triplets, on the half of its development set that the rules were not "
        "tuned on. The textacy rows need the extra `tesc[textacy]`.\n\n" + table(["Extractor", *headings], rows)
    )


def other_channels(results: Results) -> str:
    parts = [results[f"{task}-channels"]["channels"] for task in TASK_TITLES]
    rows = [
        [channel, *(cell for part in parts for cell in (accuracy(part[channel]), number(part[channel]["symbols"])))]
        for channel in parts[0]
    ]
    headings = [heading for title in TASK_TITLES.values() for heading in (f"{title}, %", "Symbols")]
    return "TESC in neural mode at 5 dB, one round. Pilots are counted.\n\n" + table(["Channel", *headings], rows)


def chance(results: Results) -> str:
    rows = [
        [title, mode, accuracy(point), percent(point["header_guess"])]
        for task, title in TASK_TITLES.items()
        for mode in ("neural", "coded")
        for point in [results[f"{task}-chance"][mode]]
    ]
    return (
        "At -50 dB only the header gets through, so accuracy above a guess from it would mean a leak. That guess is "
        "the commonest answer for each frame length and code size, cross-validated on the test messages.\n\n"
        + table(["Task", "Mode", "Accuracy at -50 dB, %", "Guess from the header, %"], rows)
    )
