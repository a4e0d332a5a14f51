"""The sections on the two question tasks."""

from tesc.evaluation.plots import CHANNEL_TITLES
from tesc.evaluation.registry import TITLES
from tesc.reproduce.report.markdown import accuracy, number, percent, table
from tesc.reproduce.report.results import Results

_DECODERS = {"qa": "Default decoder (`qa`)", "qa-stm": "The paper's STM (`qa-stm`)"}


def by_task(results: Results) -> str:
    columns = {"Error_free": results.point("qa", "error_free", "awgn", 5)}
    for scheme in ("tesc", "deepjscc"):
        for channel in ("awgn", "rayleigh"):
            columns[f"{TITLES[scheme]}, {CHANNEL_TITLES[channel]} 5 dB"] = results.point("qa", scheme, channel, 5)
    tasks = sorted(columns["Error_free"]["groups"], key=int)
    rows = [[task, *(percent(point["groups"].get(task)) for point in columns.values())] for task in tasks]
    return table(["bAbI task", *columns], rows)


def decoders_and_names(results: Results) -> str:
    part = results["qa-details"]
    channels = {"clean": "Clean", "awgn_5db": "AWGN 5 dB", "rayleigh_5db": "Rayleigh 5 dB"}
    unseen = part["unseen"]
    runs = {_DECODERS[name]: scores for name, scores in part["decoders"].items()}
    runs |= {"Default decoder, bAbI's names": unseen["known"], "Default decoder, unseen names": unseen["unseen"]}
    rows = [
        [title, *(f"{percent(scores[c]['accuracy'])} ({number(scores[c]['symbols'])})" for c in channels)]
        for title, scores in runs.items()
    ]
    return (
        f"Accuracy in percent, with symbols in brackets. The decoders are compared on {part['questions']:,} questions. "
        f"The names are compared on {unseen['questions']:,}, with every person, place and object replaced, and without "
        "task 20, whose answers are not in the text.\n\n" + table(["", *channels.values()], rows)
    )


def reading(results: Results) -> str:
    part = results["reading"]
    titles = {
        "tesc": "Kept triplets (TESC)",
        "sentence": "The best-matching sentence",
        "full_passage": "The full passage",
    }
    rows = [
        [
            title, percent(row["exact_match"]), accuracy(row, "f1"), accuracy(row, "f1_share"),
            number(row["symbols"]), percent(row["symbols_share"]),
        ]
        for key, title in titles.items()
        for row in [part[key]]
    ]  # fmt: skip
    return (
        f"{part['questions']:,} questions on {part['articles']} articles of SQuAD v1.1 (Rajpurkar et al. 2016) that "
        f"the filter was not tuned on, at AWGN 5 dB. TESC crosses the channel with {part['seeds']} seeds. The other "
        "two are scored as if they always arrived, and charged for their text and the question under the same codes. "
        "Intervals are over the questions. The reader, `distilbert-base-cased-distilled-squad`, was trained on these "
        "articles, so every score here is optimistic.\n\n"
        + table(["Sent", "Exact match, %", "F1", "% of the full passage's F1", "Symbols", "% of its symbols"], rows)
    )
