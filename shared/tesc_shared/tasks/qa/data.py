"""Stories in bAbI's format: numbered lines, with `question<TAB>answer<TAB>supporting lines` among them."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tesc_shared.errors import BadInput, require_choice

SPLITS = ("train", "validation", "test")

_LINE = re.compile(r"\s*(\d{1,9})[.:)]?\s+(\S.*)")
_QUESTION = re.compile(r"(.*?(?:\?|(?=\t)))[\s;]*([^\t]*?)((?:[\s,;]+\d+)*)[\s;]*")
_TASK = re.compile(r"qa(\d+)_", re.IGNORECASE)
_TEST_FILE = re.compile(r"(?<![a-z])test(?![a-z])", re.IGNORECASE)


class Example(NamedTuple):
    """A question and the story up to it.

    `supporting` are positions in `sentences`. `task` is the number in the file's name, or 0; it serves
    reports and is never a model's input. `story` numbers the stories of a file.
    """

    sentences: tuple[str, ...]
    question: str
    answer: str
    supporting: tuple[int, ...]
    task: int
    story: int

    @property
    def text(self) -> str:
        """The story as it is sent."""
        return " ".join(self.sentences)


def is_right(answer: str | None, expected: str) -> bool:
    """Exact match, letter case and spaces aside. No answer is a wrong one."""
    return answer is not None and "".join(answer.casefold().split()) == "".join(expected.casefold().split())


def load(path: str | Path, split: str = "test", encoding: str = "utf-8-sig") -> list[Example]:
    """One split of a folder of story files, or of one file.

    Files with `test` in their name are the test split. Of the others, the stories that hold the last
    tenth of each file's questions are the validation split. A file named directly is its own test split.
    """
    require_choice("split", split, SPLITS)
    if examples := _load(Path(path), split, encoding):
        return examples
    raise BadInput(
        f"{path} has no {split} questions. Give bAbI's folder, or a .txt file of at least two stories in its "
        "format; in a folder, test files have 'test' in their name."
    )


def load_splits(path: str | Path, encoding: str = "utf-8-sig") -> dict[str, list[Example]]:
    """The train and validation splits, and the test split if `path` is a folder that has one."""
    splits = {split: load(path, split, encoding) for split in ("train", "validation")}
    if Path(path).is_dir() and (test := _load(Path(path), "test", encoding)):
        splits["test"] = test
    return splits


def _load(path: Path, split: str, encoding: str) -> list[Example]:
    files = [path]
    if path.is_dir():
        folder = next((f for f in (path / "babi" / "en", path / "en") if f.is_dir()), path)
        found = [file for file in sorted(folder.iterdir()) if file.suffix.lower() == ".txt"]
        files = [file for file in found if bool(_TEST_FILE.search(file.name)) == (split == "test")]
    examples = [example for file in files for example in _part(list(_read(file, encoding)), split)]
    return sorted(examples, key=lambda example: example.task)


def _part(examples: list[Example], split: str) -> list[Example]:
    if split == "test" or not examples:
        return examples
    first_held_out = examples[len(examples) * 9 // 10].story
    return [e for e in examples if (e.story >= first_held_out) == (split == "validation")]


def _read(file: Path, encoding: str) -> Iterator[Example]:
    try:
        lines = file.read_text(encoding=encoding).splitlines()
    except OSError as error:
        raise BadInput(f"Cannot read {file}: {error.strerror}.") from None
    except (UnicodeError, LookupError):
        raise BadInput(f"{file} is not {encoding} text. Name its encoding with --encoding.") from None
    task = int(named[1]) if (named := _TASK.match(file.name)) else 0
    story, previous = 0, 0
    sentences: dict[int, str] = {}
    for row, line in enumerate(lines, 1):
        if not (numbered := _LINE.fullmatch(line)):
            if previous and line.strip(" \t,;"):  # before the first story, it is a title
                raise BadInput(f"{file}, line {row}: each line of a story starts with its number, counted from 1.")
            continue
        number, text = int(numbered[1]), numbered[2].rstrip()
        if number <= previous:
            story, sentences = story + 1, {}
        previous = number
        if not (asked := _QUESTION.fullmatch(text)):
            sentences[number] = " ".join(text.split()) + ("" if text[-1] in ".!" else ".")
            continue
        supporting = [int(n) for n in re.findall(r"\d+", asked[3])]
        if not asked[2] or not sentences or not sentences.keys() >= set(supporting):
            raise BadInput(
                f"{file}, line {row}: a question follows its story, and has a tab, the answer, a tab and the "
                "numbers of earlier statements that support it."
            )
        positions = tuple(map(list(sentences).index, supporting))
        yield Example(tuple(sentences.values()), asked[1].strip(), asked[2], positions, task, story)
