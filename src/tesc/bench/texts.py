"""Texts for the benchmark, none of which is handed out twice."""

import random
import string
from collections.abc import Callable, Sequence
from functools import partial

from tesc.evaluation.scheme import Message
from tesc.load.made_up import made_up
from tesc_shared.errors import BadInput
from tesc_shared.triplets import words

_GENERATED = 2_000
_TRIES = 100


class Texts:
    """`sentences` serve tasks of the kind classify. Without them, and for other kinds, text is generated."""

    def __init__(self, sentences: Sequence[str] = ()) -> None:
        self._rng = random.Random(0)
        sentences = sentences or [made_up("classify", self._rng).message.text for _ in range(_GENERATED)]
        self._sentences = sorted(sentences, key=len)
        self._vocabulary = [word for sentence in sentences for word in sentence.split() if _is_swappable(word)]
        self._seen: set[Message] = set()

    def short(self, kind: str, count: int) -> list[Message]:
        """Messages of the usual length. Sentences come evenly from short to long, so that all samples are alike."""
        if kind != "classify":
            return [self._new(lambda _: made_up(kind, self._rng).message) for _ in range(count)]
        offset = self._rng.random()
        picks = [self._sentences[int((i + offset) / count * len(self._sentences))] for i in range(count)]
        self._rng.shuffle(picks)
        return [self._new(partial(self._varied, sentence)) for sentence in picks]

    def long(self, kind: str, count: int, length: int = 1_000) -> list[Message]:
        """Messages of about `length` words."""
        if kind != "classify":
            return [self._new(lambda _: made_up(kind, self._rng, length).message) for _ in range(count)]
        mean = sum(len(words(sentence)) for sentence in self._sentences) / len(self._sentences)
        parts = max(1, round(length / mean))
        return [Message(" ".join(part.text for part in self.short(kind, parts))) for _ in range(count)]

    def novel(self, count: int) -> list[Message]:
        """Short messages, each of two words that nobody has seen before."""
        fresh = ("".join(self._rng.choices(string.ascii_lowercase, k=9)) for _ in range(2 * count))
        return [Message(f"{next(fresh)} {next(fresh)}") for _ in range(count)]

    def _new(self, make: Callable[[int], Message]) -> Message:
        for attempt in range(_TRIES):
            if (message := make(attempt)) not in self._seen:
                self._seen.add(message)
                return message
        raise BadInput("The data has too few different texts for a benchmark. Give a larger file, or none.")

    def _varied(self, sentence: str, attempt: int) -> Message:
        """The sentence itself at first; once that is used, with one long word swapped for another."""
        parts = sentence.split()
        if attempt and self._vocabulary:
            places = [i for i, word in enumerate(parts) if _is_swappable(word)] or [0]
            parts[self._rng.choice(places)] = self._rng.choice(self._vocabulary)
        return Message(" ".join(parts))


def word_count(messages: Sequence[Message]) -> int:
    return sum(len(words(message.text)) for message in messages)


def _is_swappable(word: str) -> bool:
    return len(word) > 4 and word.isalpha()
