"""The Stanford Sentiment Treebank's trees, which give every phrase one of five labels."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tesc_shared.errors import BadInput

_TOKEN = re.compile(r"\(([0-4]) |(\))|([^ ()]+)")  # a word may hold a no-break space
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "\\/": "/", "\\*": "*", "\xa0": " "}


class Phrase(NamedTuple):
    """Words `start` to `end` of a sentence. `label` runs from 0 (very negative) to 4; 2 is neutral."""

    start: int
    end: int
    label: int


class Tree(NamedTuple):
    """A sentence's words, in their own letter case, and its phrases; the last is the whole sentence."""

    words: list[str]
    phrases: list[Phrase]

    @property
    def label(self) -> int:
        return self.phrases[-1].label

    def text(self, phrase: Phrase | None = None) -> str:
        """A phrase, or the whole sentence, as SST writes it: with spaces around punctuation."""
        return " ".join(self.words[phrase.start : phrase.end] if phrase else self.words)


def read_trees(path: Path) -> Iterator[Tree]:
    """The trees of a file such as `sst2/trees/train.txt`."""
    with path.open(encoding="utf-8", errors="replace") as lines:
        for number, line in enumerate(lines, 1):
            if line.strip():
                try:
                    yield _parse(line.strip())
                except ValueError:
                    raise BadInput(f"Line {number} of {path.name} is not a tree. Run `tesc data` again.") from None


def _parse(line: str) -> Tree:
    words: list[str] = []
    phrases = []
    unclosed = []
    for label, closing, word in _TOKEN.findall(line):
        if label:
            unclosed.append((len(words), int(label)))
        elif not unclosed:
            raise ValueError
        elif closing:
            start, value = unclosed.pop()
            phrases.append(Phrase(start, len(words), value))
        else:
            for escape, character in _ESCAPES.items():
                word = word.replace(escape, character)
            words.append(word)
    if unclosed or not words:
        raise ValueError
    return Tree(words, phrases)
