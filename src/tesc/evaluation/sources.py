"""Labelled cases from a public set's folder or file, the user's own file, or standard input."""

from pathlib import Path

from tesc.datasets import data_dir, find_dataset
from tesc.evaluation.cases import Case
from tesc.evaluation.scheme import Message
from tesc.files import TableOptions, read_examples
from tesc_shared.errors import BadInput
from tesc_shared.kb import Manifest
from tesc_shared.tasks.qa import data as babi
from tesc_shared.tasks.reading import data as squad

_SST2 = {"train": "train.tsv", "validation": "dev.tsv", "test": "test.tsv"}
_TREC = {"train": "train_5500.label", "test": "TREC_10.label"}


def load_cases(
    manifest: Manifest, data: str | Path | None, split: str = "test", options: TableOptions | None = None
) -> list[Case]:
    """The cases of a bundle's task. `split` chooses within a public set; a file of your own is taken whole."""
    options = options or TableOptions()
    path = Path(data) if data else None
    if path and str(data) != "-" and not path.exists():
        raise BadInput(f"{path} does not exist. Give a labelled file, a data set's folder, or - for standard input.")
    if manifest.kind == "qa" and (path is None or path.is_dir() or _holds_stories(path, options)):
        encoding = "utf-8-sig" if options.encoding == "utf-8" else options.encoding
        stories = babi.load(path or find_dataset("babi"), split, encoding)
        return [Case(Message(story.text, story.question), (story.answer,), str(story.task)) for story in stories]
    if manifest.kind == "reading" and (path is None or path.is_dir() or path.suffix.lower() == ".json"):
        return _squad(manifest, path or data_dir(), split)
    if path is None or path.is_dir():
        path = _labelled_file(manifest.task, path, split)
    questions = manifest.kind in ("qa", "reading") or options.question_column is not None
    examples = read_examples(str(path), options, labels=manifest.config.get("labels"), questions=questions)
    return [Case(Message(example.text, example.question), (example.label,)) for example in examples]


def _holds_stories(path: Path, options: TableOptions) -> bool:
    """Stories in bAbI's format come as .txt; a table with a question column has another suffix, or options."""
    return path.suffix.lower() == ".txt" and not (options.input_format or options.question_column)


def _labelled_file(task: str, folder: Path | None, split: str) -> Path:
    if task in ("sentiment", "sentiment-fast"):
        return find_dataset("sst2", folder) / _SST2[split]
    if folder and split in _TREC:
        for candidate in (folder / _TREC[split], folder / "trec" / _TREC[split]):
            if candidate.is_file():
                return candidate
    raise BadInput(f"There is no public {split} set for the task '{task}' here. Give a labelled file with --data.")


def _squad(manifest: Manifest, path: Path, split: str) -> list[Case]:
    """The test split is the articles that the bundle was not tuned on; the other splits are those it was."""
    examples = squad.load(path)
    unseen = {example.article for example in squad.held_out(examples, manifest)}
    return [
        Case(Message(e.text, e.question), e.answers) for e in examples if (e.article in unseen) == (split == "test")
    ]
