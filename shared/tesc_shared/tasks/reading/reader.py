"""The receiver's side: join the triplets into prose, ask the model, and say how sure the answer is."""

import hashlib
import math
import os
import re
import time
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from cachetools import LRUCache

from tesc_shared.errors import BadInput, TescError
from tesc_shared.tasks.base import Answer, Content
from tesc_shared.tasks.reading.terms import terms

if TYPE_CHECKING:
    from tesc_shared.tasks.reading.model import SpanModel

DEFAULT_MODEL = "distilbert/distilbert-base-cased-distilled-squad"

_RETRY_S = 10.0
_REMEMBERED_ANSWERS = 50_000
_LOOSE_ENDS = re.compile(r"^[\s,;:!?)\]–—]+|[\s,;:(\[–—-]+$")
_INITIALS = re.compile(r"\b(\w\.\w|Jr|Sr|Inc|Ltd|Co)\.$")
_NOTHING = Answer(None, 0.0, "The received text has no words that the reading model knows. Send English text.")


class PassageReader:
    """`calibration` weighs the terms of `evidence` into the log odds that the answer is exactly right.

    The model takes a hundred times as long as the rest of the link, and a sweep sends the same content
    again and again, so answers are remembered.
    """

    def __init__(self, calibration: Sequence[float]) -> None:
        self.model_name = os.environ.get("TESC_READER") or DEFAULT_MODEL
        self._calibration = calibration
        self._model: SpanModel | None = None
        self._failure: tuple[float, TescError] | None = None
        self._answers: LRUCache[bytes, Answer] = LRUCache(_REMEMBERED_ANSWERS)

    def read(self, contents: Sequence[Content]) -> list[Answer]:
        keys = [hashlib.sha256(repr((_sentences(c), c.question)).encode()).digest() for c in contents]
        known = {key: self._answers[key] for key in keys if key in self._answers}
        new = {key: content for key, content in zip(keys, contents, strict=True) if key not in known}
        for key, (text, evidence) in zip(new, self.evidence(list(new.values())) if new else (), strict=True):
            log_odds = sum(weight * value for weight, value in zip(self._calibration, evidence, strict=True))
            known[key] = self._answers[key] = Answer(text, 1 / (1 + math.exp(-log_odds))) if text else _NOTHING
        return [known[key] for key in keys]

    def evidence(self, contents: Sequence[Content]) -> list[tuple[str, tuple[float, float, float]]]:
        """Each answer with: 1, the model's log odds for it, and the share of the question's words in the content."""
        questions = [content.question for content in contents if content.question is not None]
        if len(questions) < len(contents):
            raise BadInput("The task 'reading' needs a question. Send one with the text.")
        contexts = [_sentences(content) for content in contents]
        results = []
        for question, context, spans in zip(
            questions, contexts, self._loaded().answer(questions, contexts), strict=True
        ):
            answers: dict[str, float] = defaultdict(float)
            for span, probability in spans.items():
                answers[_tidied(span)] += probability
            text = max((a for a in answers if any(map(str.isalnum, a))), key=answers.__getitem__, default="")
            chance = min(max(answers[text], 1e-3), 1 - 1e-3)
            asked = set(terms(question))
            overlap = len(asked.intersection(terms(" ".join(context)))) / (len(asked) or 1)
            results.append((text, (1.0, math.log(chance / (1 - chance)), overlap)))
        return results

    def _loaded(self) -> "SpanModel":
        if self._model is None:
            from tesc_shared.tasks.reading.model import SpanModel  # transformers takes seconds to import

            if self._failure and time.monotonic() < self._failure[0]:  # or each message of a batch would try the hub
                raise self._failure[1].with_traceback(None)
            try:
                self._model = SpanModel(self.model_name)
            except TescError as error:
                self._failure = time.monotonic() + _RETRY_S, error
                raise
        return self._model


def _sentences(content: Content) -> list[str]:
    return [t.text if t.text.endswith((".", "!", "?")) else t.text + "." for t in content.triplets]


def _tidied(span: str) -> str:
    """The span without the punctuation around it, or half a pair of brackets or quotes."""
    text = _LOOSE_ENDS.sub("", " ".join(span.split()))
    if not _INITIALS.search(text):
        text = text.rstrip(". ")
    if text.count('"') % 2:
        text = text.replace('"', "")
    for opening, closing in ("()", "[]", "“”"):
        if text.count(opening) > text.count(closing):
            text = text[1:] if text.startswith(opening) else text + closing
        elif text.count(opening) < text.count(closing):
            text = text.replace(closing, "", 1)
    return text
