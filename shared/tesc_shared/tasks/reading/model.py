"""The receiver's extractive question-answering model, from the Hugging Face hub or a folder."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from tesc_shared.errors import BundleError, TooLarge, Unavailable

_WINDOW_TOKENS = 384  # SQuAD models are trained on windows of this length, and stumble beyond it
_ANSWER_TOKENS = 30
_BATCH_TOKENS = 2048
_SPANS_PER_WINDOW = 20

_log = logging.getLogger(__name__)


class _Window(NamedTuple):
    owner: int
    inputs: dict[str, list[int]]
    offsets: NDArray[np.int64]  # (tokens, 2), in the context
    words: NDArray[np.int64]  # (tokens,): the word of the context that each is part of, or -1


class SpanModel:
    """Finds the stretch of a context that answers a question. Long contexts are read in overlapping windows."""

    def __init__(self, name: str) -> None:
        transformers.logging.disable_progress_bar()
        try:
            loaded = _load(name, local=True)
        except Exception as error:  # transformers has no common base for what a bad folder or download raises
            if Path(name).is_dir() or name.startswith(("/", ".")):
                raise _unusable(name) from error
            _log.warning("Fetching the reading model %s. This happens once.", name)
            try:
                loaded = _load(name, local=False)
            except Exception as failure:
                raise Unavailable(
                    f"Cannot fetch the reading model '{name}' from the Hugging Face hub. Check the name, the network "
                    "and that HF_HOME is writable, or set TESC_READER to a folder that holds the model."
                ) from failure
        self._tokenizer, self._model, untrained = loaded
        if untrained or not self._tokenizer.is_fast:
            raise _unusable(name)
        positions = getattr(self._model.config, "max_position_embeddings", _WINDOW_TOKENS)
        self._window = min(_WINDOW_TOKENS, self._tokenizer.model_max_length, positions)

    def answer(self, questions: Sequence[str], contexts: Sequence[Sequence[str]]) -> list[dict[str, float]]:
        """Each question's likeliest answers, with their probabilities. No answer runs across its context's parts."""
        texts = [" ".join(parts) for parts in contexts]
        borders = [np.cumsum([len(part) + 1 for part in parts]) for parts in contexts]
        windows = [w for owner, pair in enumerate(zip(questions, texts, strict=True)) for w in self._cut(owner, *pair)]
        windows.sort(key=lambda window: len(window.words))
        scores: list[dict[tuple[int, int], float]] = [{} for _ in texts]
        while windows:
            count = max(1, _BATCH_TOKENS // len(windows[-1].words))
            windows, batch = windows[:-count], windows[-count:]
            with torch.inference_mode():
                inputs = self._tokenizer.pad([w.inputs for w in batch], padding_side="right", return_tensors="pt")
                output = self._model(**inputs)
            for window, starts, ends in zip(batch, output.start_logits.numpy(), output.end_logits.numpy(), strict=True):
                found = scores[window.owner]
                for span, score in _spans(window, starts, ends, borders[window.owner]):
                    found[span] = max(score, found.get(span, score))
        return [_probabilities(text, found) for text, found in zip(texts, scores, strict=True)]

    def _cut(self, owner: int, question: str, context: str) -> list[_Window]:
        whole = self._tokenizer(question, context, return_offsets_mapping=True, verbose=False)
        offsets = np.array(whole.pop("offset_mapping"))
        sides = zip(whole.sequence_ids(), whole.word_ids(), strict=True)
        words = np.array([word if side == 1 else -1 for side, word in sides])
        inside, frame = np.flatnonzero(words >= 0), np.flatnonzero(words < 0)
        room = self._window - len(frame)
        if room < self._window // 4:
            raise TooLarge(f"The question has {len(frame)} tokens, too many for the reading model. Shorten it.")
        overlap = room // 4
        windows = []
        for start in range(0, max(len(inside) - overlap, min(len(inside), 1)), room - overlap):
            chosen = np.union1d(frame, inside[start : start + room]).tolist()
            inputs = {name: [values[i] for i in chosen] for name, values in whole.items()}
            windows.append(_Window(owner, inputs, offsets[chosen], words[chosen]))
        return windows


def _load(name: str, local: bool) -> tuple[Any, Any, bool]:
    model, report = transformers.AutoModelForQuestionAnswering.from_pretrained(
        name, local_files_only=local, trust_remote_code=False, output_loading_info=True, dtype=torch.float32
    )
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, local_files_only=local, trust_remote_code=False)
    if len(tokenizer) <= len(tokenizer.all_special_tokens):  # what transformers makes of missing tokenizer files
        raise FileNotFoundError(name)
    return tokenizer, model.eval(), bool(report["missing_keys"])


def _unusable(name: str) -> BundleError:
    return BundleError(
        f"'{name}' is not an extractive question-answering model with its tokenizer. "
        "Set TESC_READER to the hub name or the folder of one."
    )


def _spans(
    window: _Window, starts: NDArray[np.float32], ends: NDArray[np.float32], borders: NDArray[np.int64]
) -> list[tuple[tuple[int, int], float]]:
    """The window's best character ranges of whole words, with their scores."""
    words, offsets = window.words, window.offsets
    first = np.flatnonzero((words >= 0) & (np.diff(words, prepend=-1) != 0))[:, None]
    last = np.flatnonzero((words >= 0) & (np.diff(words, append=-1) != 0))[None]
    part = borders.searchsorted(offsets[:, 1])
    rows, columns = np.nonzero((first <= last) & (last - first < _ANSWER_TOKENS) & (part[first] == part[last]))
    a, b = first[rows, 0], last[0, columns]
    scores = starts[a] + ends[b]
    best = np.argsort(-scores, kind="stable")[:_SPANS_PER_WINDOW]
    return [((int(offsets[a[i], 0]), int(offsets[b[i], 1])), float(scores[i])) for i in best]


def _probabilities(text: str, scores: dict[tuple[int, int], float]) -> dict[str, float]:
    """A softmax over all windows' spans, in which spans that read the same count together."""
    odds: dict[str, float] = defaultdict(float)
    top = max(scores.values(), default=0.0)
    for (start, end), score in scores.items():
        odds[text[start:end]] += float(np.exp(score - top))
    total = sum(odds.values())
    return {answer: value / total for answer, value in odds.items()}
