"""Questions in SQuAD's format, their split by article, and SQuAD's two scores."""

import json
import re
import string
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tesc_shared.errors import BadInput
from tesc_shared.kb import Manifest

_PUNCTUATION = str.maketrans("", "", string.punctuation)
_ARTICLE = re.compile(r"\b(a|an|the)\b")


class Example(NamedTuple):
    """Any of `answers` is right. The first begins at character `start` of `text`."""

    article: str
    text: str
    question: str
    answers: tuple[str, ...]
    start: int


def load(path: str | Path) -> list[Example]:
    """The answerable questions of a JSON file, or of those in a folder or its subfolder `squad`."""
    path = Path(path)
    folder = path / "squad" if (path / "squad").is_dir() else path
    files = sorted(file for file in folder.iterdir() if file.suffix.lower() == ".json") if path.is_dir() else [path]
    examples = [example for file in files if file.exists() for example in _read(file)]
    if not examples:
        raise BadInput(
            f"There are no SQuAD questions in {path}. Get a file such as train-v1.1.json from "
            "https://rajpurkar.github.io/SQuAD-explorer/ and give it with --data."
        )
    return examples


def tuning_articles(examples: Sequence[Example]) -> list[str]:
    """The articles that training may use: every other one, by title."""
    return sorted({example.article for example in examples})[::2]


def held_out(examples: Sequence[Example], manifest: Manifest) -> list[Example]:
    """The questions on articles that this bundle was not tuned on."""
    tuned = set(manifest.training.get("articles", ()))
    return [example for example in examples if example.article not in tuned]


def score(answer: str | None, expected: Sequence[str]) -> tuple[float, float]:
    """Exact match and word F1 against the closest right answer, ignoring case, punctuation and articles."""
    if answer is None:
        return 0.0, 0.0
    given, wanted = normalised(answer), [normalised(one) for one in expected]
    exact = float(given in wanted)
    overlaps = [2 * (Counter(given) & Counter(one)).total() / (len(given) + len(one)) for one in wanted if one]
    return exact, max([exact, *overlaps])


def normalised(text: str) -> list[str]:
    """The words that the scores compare."""
    return _ARTICLE.sub(" ", text.lower().translate(_PUNCTUATION)).split()


def _read(file: Path) -> list[Example]:
    try:
        examples = [
            Example(
                str(article.get("title") or f"{file.stem} {number}"),
                paragraph["context"],
                item["question"],
                tuple(answer["text"] for answer in item["answers"]),
                item["answers"][0]["answer_start"],
            )
            for number, article in enumerate(json.loads(file.read_bytes())["data"], 1)
            for paragraph in article["paragraphs"]
            for item in paragraph["qas"]
            if item["answers"]
        ]
    except json.JSONDecodeError as error:
        raise BadInput(f"{file} is not valid JSON (line {error.lineno}). Give a file in SQuAD's format.") from None
    except UnicodeDecodeError:
        raise BadInput(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
    except KeyError as error:
        raise BadInput(f"{file} lacks the field {error}. Give a file in SQuAD's format.") from None
    except (TypeError, AttributeError):
        raise BadInput(f"{file} is not laid out as data > paragraphs > qas > answers. Use SQuAD's format.") from None
    if not all(isinstance(text, str) for e in examples for text in (e.text, e.question, *e.answers)):
        raise BadInput(f"{file} has a context, question or answer that is not a string. Put it in quotes.")
    if not all(isinstance(example.start, int | float) and example.start >= 0 for example in examples):
        raise BadInput(f"{file} has an answer_start that is not a number. Give the answer's place in the context.")
    return examples
