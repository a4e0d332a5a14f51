"""The sections that answer to the paper's figures and tables."""

from tesc.evaluation.plots import CHANNEL_TITLES
from tesc.evaluation.registry import TITLES
from tesc.reproduce.report.markdown import accuracy, literal, number, percent, table
from tesc.reproduce.report.results import TASK_TITLES, Results

_REBUILDING = ("deepsc", "huffman_rs", "ldpc")
_UNDERTRAINED_POINTS = 2


def graph(results: Results) -> str:
    return f"> {results['graph']['text']}\n\n![The text's triplets, and those each task keeps](results/graph.png)"


def accuracy_against_snr(results: Results, task: str) -> str:
    schemes = results.schemes(task)
    gaps = {
        scheme: 100 * (results[f"{task}-{scheme}"]["error_free"] - results.point(task, scheme, "awgn", 20)["accuracy"])
        for scheme in schemes
        if scheme in _REBUILDING
    }
    blocks = [f"![Accuracy against SNR](results/{task}-snr.png)"]
    for channel in ("awgn", "rayleigh"):
        curves = {scheme: results.curve(task, scheme, channel) for scheme in schemes}
        headings = [f"{point['snr_db']:g} dB" for point in curves[schemes[0]]]
        rows = [
            [TITLES[scheme] + " (undertrained)" * (gaps.get(scheme, 0) > _UNDERTRAINED_POINTS)]
            + [percent(point["accuracy"]) if scheme == "error_free" else accuracy(point) for point in points]
            for scheme, points in curves.items()
        ]
        blocks.append(table([CHANNEL_TITLES[channel], *headings], rows))
    if gaps:
        listed = ", ".join(f"{TITLES[scheme]} {gap:.1f}" for scheme, gap in gaps.items())
        blocks.append(
            f"Points below Error_free at AWGN 20 dB, on the same messages: {listed}. "
            f"A scheme that rebuilds text and lies more than {_UNDERTRAINED_POINTS} below is marked undertrained."
        )
    return "\n\n".join(blocks)


def symbols(results: Results) -> str:
    return (
        "![Symbols a message](results/symbols.png)\n\n"
        "TESC's coded mode, Text + LDPC and Answer only choose their rate by the SNR, so their curves above spend "
        "more symbols towards the left. Read accuracy and symbols together:\n\n"
        "![Accuracy against symbols](results/accuracy-symbols.png)\n\n"
        + table(
            [
                "Symbols a message",
                *(f"{title}, {CHANNEL_TITLES[c]} {snr} dB" for title, _, c, snr in _symbol_columns()),
            ],
            [
                [
                    TITLES[scheme],
                    *(number(results.point(t, scheme, c, s)["symbols"]) for _, t, c, s in _symbol_columns()),
                ]
                for scheme in results.schemes("qa")
                if scheme != "error_free"
            ],
        )
    )


def _symbol_columns() -> list[tuple[str, str, str, int]]:
    settings = (("awgn", -5), ("awgn", 5), ("rayleigh", 5))
    return [(title.split()[0], task, *setting) for task, title in TASK_TITLES.items() for setting in settings]


def filter_cuts(results: Results) -> str:
    parts = [results[f"{task}-filter"] for task in TASK_TITLES]
    rows = {
        "Triplets a message after step 1 (duplicates and subsumed)": [number(p["triplets"], 2) for p in parts],
        "Kept after step 2 (relevance)": [number(p["kept"], 2) for p in parts],
        "Triplets dropped by step 2, %": [percent(p["triplets_dropped"]) for p in parts],
        "The text's words dropped, %": [percent(p["words_dropped"]) for p in parts],
        "Words in a kept triplet": [number(p.get("words_a_triplet")) for p in parts],
        "Accuracy without step 2, %": [percent(p["accuracy_unfiltered"]) for p in parts],
        "Accuracy with it, %": [percent(p["accuracy"]) for p in parts],
        "Accuracy on the supporting facts alone, %": [percent(p.get("accuracy_supporting_facts")) for p in parts],
    }
    return (
        "Pooled over each test set, with no channel. The networks are the shipped ones, trained on filtered triplets. "
        "Without step 2 the QA decoder gets as many of the story's latest facts as one message holds, which it was not "
        "trained for; the supporting facts show what a perfect filter would give.\n\n"
        + table(["", *TASK_TITLES.values()], [[name, *cells] for name, cells in rows.items()])
    )


def costs(results: Results) -> str:
    blocks = []
    for task, title in TASK_TITLES.items():
        part = results[f"{task}-costs"]
        rows = []
        for scheme, cost in part["schemes"].items():
            parses = scheme == "tesc" or (task == "qa" and scheme in _REBUILDING)
            row = [TITLES[scheme], number(cost["mflop"]), number(part["parser"]["mflop"]) if parses else "–"]
            row.append(number(cost["cpu_ms"], 2))
            if bundle := part["bundles"].get(scheme):
                networks = ("encoder", "decoder", "network")
                parameters = sum(count for name, count in bundle["parameters"].items() if name.startswith(networks))
                megabytes = results.bundle_bytes(task, scheme, *networks) / 1e6
                other = results.bundle_bytes(task, scheme) / 1e6 - megabytes
                row += [f"{parameters:,}", number(megabytes, 2), number(other, 2)]
            rows.append([*row, "–", "–", "–"][:7])
        parser = part["parser"]
        sizes = [f"{parser['parameters']:,}", number(parser["bytes"] / 1e6, 2), "–"]
        rows.append(["Extraction alone", "–", number(parser["mflop"]), number(parser["cpu_ms"], 2), *sizes])
        headings = ["Networks, MFLOP", "Parser, MFLOP", "CPU ms", "Parameters", "Networks, MB", "Other files, MB"]
        blocks.append(table([title, *headings], rows))
    return "\n\n".join(
        [
            f"Per message, from text to answer at AWGN 15 dB, over {part['messages']:,} test messages on one thread, "
            "with nothing cached. Operations are those of matrix products, two to a multiply-add, so Huffman and "
            "Reed-Solomon coding show only in the time. The parser's are an estimate: two per token for each weight "
            "outside its embeddings. The time includes the parser wherever a scheme uses it.",
            *blocks,
            "DeepSC and Huffman+RS end in TESC's own task model: its operations and time are in their rows, and its "
            "parameters come on top of theirs. Other files are the vocabulary, the filter's prior and coded mode's "
            "prior. Our DeepSC is smaller than the original and decodes all tokens at once, so it costs far less.",
        ]
    )


def quantization(results: Results) -> str:
    rows = [
        [title, TITLES[scheme], percent(scores["accuracy_32bit"], 2), percent(scores["accuracy_8bit"], 2)]
        for task, title in TASK_TITLES.items()
        for scheme, bundle in results[f"{task}-costs"]["bundles"].items()
        for scores in [bundle["scores"]]
    ]
    return (
        "Validation accuracy before and after rounding, from each bundle's manifest: training measures both, and only "
        "the 8-bit weights ship. DeepSC's is the share of tokens rebuilt.\n\n"
        + table(["Task", "Scheme", "32-bit, %", "8-bit, %"], rows)
    )


def worked_examples(results: Results) -> str:
    blocks = ["Our own stories at Rayleigh 10 dB, with seed 0. A story meets the same fade under every scheme."]
    for example in results["qa-examples"]["examples"]:
        blocks.append(
            f"> {example['text']} **{example['question']}** ({example['expected']}; "
            f"{example['faded_snr_db']:g} dB after the fade)"
        )
        rows = [
            [TITLES[scheme], literal(sent["shown"]), literal(sent["answer"]), sent["symbols"]]
            for scheme, sent in example["schemes"].items()
        ]
        blocks.append(table(["Scheme", "Triplets sent, or text rebuilt", "Answer", "Symbols"], rows))
    return "\n\n".join(blocks)
