"""How much the qa filter drops, whether it keeps the supporting facts, and what accuracy it costs."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, cast

from tesc.training.qa.corpus import Parsed
from tesc_shared.tasks.base import Task
from tesc_shared.tasks.qa.data import is_right
from tesc_shared.tasks.qa.relevance import MAX_FACTS
from tesc_shared.tasks.qa.story import read_story
from tesc_shared.tasks.qa.task import QaTask
from tesc_shared.tasks.qa.vocabulary import fits
from tesc_shared.triplets import Triplet, words


def filter_scores(task: Task, parsed: Sequence[Parsed]) -> dict[str, Any]:
    """Shares are pooled over all questions. Precision counts kept triplets, and recall supporting sentences.

    The accuracies are the decoder's on exact triplets: those kept, those of the supporting sentences, and
    the story's latest, as many as one message holds.
    """
    selections = task.filter.select([question.passage for question in parsed])
    total: Counter[str] = Counter()
    for question, selection in zip(parsed, selections, strict=True):
        lines = [line for line, decision in zip(question.lines, selection.decisions, strict=True) if decision.kept]
        supporting = set(question.example.supporting)
        total.update(
            triplets=sum(not decision.redundant for decision in selection.decisions),
            kept=len(lines),
            words=question.passage.words,
            kept_words=sum(len(words(triplet.text)) for triplet in selection.kept),
            kept_supporting=sum(line in supporting for line in lines),
            supporting=len(supporting),
            found=len(supporting.intersection(lines)),
            declined=selection.note is not None,
        )
    choices: dict[str, Sequence[Sequence[Triplet]]] = {
        "accuracy": [selection.kept for selection in selections],
        "accuracy_supporting_facts": [
            [triplet for triplet, line in zip(q.triplets, q.lines, strict=True) if line in q.example.supporting]
            for q in parsed
        ],
        "accuracy_unfiltered": [question.triplets for question in parsed],
    }
    return {
        "triplets": total["triplets"] / len(parsed),
        "kept": total["kept"] / len(parsed),
        "triplets_dropped": 1 - total["kept"] / total["triplets"],
        "words_dropped": 1 - total["kept_words"] / total["words"],
        "precision": total["kept_supporting"] / max(total["kept"], 1),
        "recall": total["found"] / max(total["supporting"], 1),
        "declined": total["declined"] / len(parsed),
        **{name: _accuracy(cast(QaTask, task), parsed, triplets) for name, triplets in choices.items()},
    }


def _accuracy(task: QaTask, parsed: Sequence[Parsed], choices: Sequence[Sequence[Triplet]]) -> float:
    messages, expected = [], []
    for (example, _, _), triplets in zip(parsed, choices, strict=True):
        question, facts, _ = read_story(triplets, example.question, task.filter.grammar)
        facts = task.vocabulary.usable(question, facts)[-MAX_FACTS:]
        while facts and not fits(question, facts):
            facts = facts[1:]
        if facts:
            messages.append(task.vocabulary.number(question, facts))
            expected.append(example.answer)
    answers = task.decoder.decode_exact(messages)
    return sum(is_right(answer.text, right) for answer, right in zip(answers, expected, strict=True)) / len(parsed)
