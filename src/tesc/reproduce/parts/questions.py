"""The question tasks' own measurements."""

from typing import Any

from tesc.evaluation import qa_details as qa_evaluation
from tesc.evaluation import reading as reading_evaluation
from tesc.evaluation.qa_filter import filter_scores
from tesc.reproduce.study import Study
from tesc.training.qa.corpus import parse
from tesc_shared.errors import Unavailable
from tesc_shared.tasks.qa.data import load


def qa_filter(study: Study) -> dict[str, Any]:
    """The filter's cuts, its loss, and its match with the supporting facts."""
    examples = load(study.data)
    stride = len(examples) // len(study.cases("qa"))
    return filter_scores(study.link.task("qa"), parse(examples[::stride], study.extractor))


def qa_details(study: Study) -> dict[str, Any]:
    """The default decoder beside STM, and names that training never saw."""
    details = qa_evaluation.evaluate(study.link, study.data, study.sizes.sample, study.sizes.seeds)
    decoders = {name: rows[-1] for name, rows in details["by_task"].items()}
    return {"questions": details["questions"], "decoders": decoders, "unseen": details["unseen"]}


def reading(study: Study) -> dict[str, Any]:
    """Questions on real prose, beside the full passage and plain sentence picking."""
    folder = study.data / "squad"
    if not folder.is_dir():
        raise Unavailable("It needs a file in SQuAD's format in a folder `squad` among the data.")
    return reading_evaluation.evaluate(study.link, folder, study.sizes.passages, study.sizes.seeds)
