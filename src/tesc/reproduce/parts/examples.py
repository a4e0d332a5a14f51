"""Single messages in full: a text's triplets under each filter (the paper's Fig. 6), and worked examples (Table VI).

The texts are ours, in the manner of the data sets.
"""

import math
from typing import Any

from tesc.baselines.rebuilding import RebuildingScheme
from tesc.evaluation.scheme import Message, cross
from tesc.reproduce.study import Study
from tesc_shared.batching import unwrap
from tesc_shared.messages import ChannelSettings
from tesc_shared.phy.channel import draw
from tesc_shared.phy.seeds import row_seeds

_GRAPH_TEXT = (
    "Sandra picked up the ticket. Sandra went to the cinema. Daniel stayed in the office. "
    "The film was wonderful, and the actors were charming."
)
_GRAPH_QUESTION = "Where is the ticket?"

_STORIES = (
    (
        "Daniel travelled to the office. Mary got the apple there. John moved to the hallway. "
        "Mary journeyed to the garden.",
        "Where is the apple?",
        "garden",
    ),
    (
        "Sandra is in the kitchen. John went back to the bedroom. Sandra is no longer in the kitchen.",
        "Is Sandra in the kitchen?",
        "no",
    ),
    (
        "Fred grabbed the milk there. Jeff went to the hallway. Fred handed the milk to Bill.",
        "Who received the milk?",
        "Bill",
    ),
    (
        "The garden is east of the office. The bathroom is west of the office.",
        "What is east of the office?",
        "garden",
    ),
)
_CHANNEL = ChannelSettings("rayleigh", 10.0)


def graph(study: Study) -> dict[str, Any]:
    """One text, with each task's decisions and answer at AWGN 10 dB."""
    tasks = {}
    for task, question in (("sentiment", None), ("qa", _GRAPH_QUESTION)):
        result = study.link.send(_GRAPH_TEXT, task=task, question=question, seed=0)
        triplets = [{**d.triplet.fields(), "kept": d.kept, "reason": d.reason} for d in result.triplets]
        tasks[task] = {"question": question, "answer": result.answer, "symbols": result.symbols, "triplets": triplets}
    return {"text": _GRAPH_TEXT, "tasks": tasks}


def worked_examples(study: Study) -> dict[str, Any]:
    """Each story under each scheme at Rayleigh 10 dB. A story meets the same fade under all of them."""
    messages = [Message(text, question) for text, question, _ in _STORIES]
    seeds = row_seeds(0, range(len(messages)))
    gains, _ = draw(_CHANNEL, [1] * len(messages), seeds)
    examples: list[dict[str, Any]] = [
        {
            "text": text,
            "question": question,
            "expected": expected,
            "faded_snr_db": round(_CHANNEL.snr_db + 20 * math.log10(abs(gain)), 1),
            "schemes": {},
        }
        for (text, question, expected), gain in zip(_STORIES, gains, strict=True)
    ]
    for name in ("tesc", "deepjscc", "deepsc", "huffman_rs"):
        scheme = study.scheme("qa", name)
        shown: list[str | None] = [None] * len(messages)
        if name == "tesc":
            shown = [" ".join(map(str, one.content.triplets)) for one in unwrap(scheme.setup.select(messages))]
        elif isinstance(scheme, RebuildingScheme):
            rebuilt = scheme.rebuild(cross(scheme.encode(messages, 0), _CHANNEL, seeds)[0])
            shown = [f"{text} {question}" for text, question in rebuilt]
        for example, text, outcome in zip(examples, shown, scheme.send(messages, _CHANNEL, seeds), strict=True):
            example["schemes"][name] = {"shown": text, "answer": outcome.answer, "symbols": outcome.symbols}
    return {"examples": examples}
