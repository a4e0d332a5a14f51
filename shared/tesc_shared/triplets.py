"""Triplets, the readable unit of meaning, and what the filter decided about each."""

import re
from typing import Literal, NamedTuple

Source = Literal["clause", "modifier"]
Span = tuple[int, int]

_WORD = re.compile(r"[^\W_]+(?:['’-][^\W_]+)*")


class Triplet(NamedTuple):
    """One (subject, relation, object) statement. A field is empty when the text has nothing for it.

    `sentence` counts from 0. `spans` are the sorted (start, end) character ranges of the text that the
    fields were taken from. Triplets read by the receiver have the three fields only.
    """

    subject: str
    relation: str
    object: str
    source: Source = "clause"
    sentence: int = 0
    spans: tuple[Span, ...] = ()

    @property
    def text(self) -> str:
        """The three fields as one phrase."""
        return " ".join(filter(None, self[:3]))

    def fields(self) -> dict[str, str]:
        """The three fields by name."""
        return {"subject": self.subject, "relation": self.relation, "object": self.object}

    def __str__(self) -> str:
        return f"({self.subject}, {self.relation}, {self.object})"


class Decision(NamedTuple):
    """A triplet with the filter's verdict. A higher `score` means more useful to the task.

    `redundant` marks those dropped in the first step, as duplicates or subsumed.
    """

    triplet: Triplet
    kept: bool
    reason: str
    score: float = 0.0
    redundant: bool = False


def words(text: str) -> list[str]:
    """The words of a text, as every word count in TESC counts them: punctuation is not a word."""
    return _WORD.findall(text)
