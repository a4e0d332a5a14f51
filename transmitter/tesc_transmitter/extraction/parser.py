"""Run spaCy's tagger and dependency parser, and copy the result out as plain lists."""

import os
import threading
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from threadpoolctl import ThreadpoolController

from tesc_shared.errors import BadInput
from tesc_transmitter.extraction.model import DEFAULT_MODEL, default_model_folder
from tesc_transmitter.extraction.tokens import Token

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

_BATCH_TOKENS = 2000
_MAX_WORD_CHARS = 40
_UNUSED = ["ner", "lemmatizer", "attribute_ruler", "senter"]
_FULL_FORMS = {"n't": "not", "'re": "are", "'m": "am", "'ve": "have", "'ll": "will", "i": "I"}
_BEFORE_NOT = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}
_NEVER_AFTER_MODAL = frozenset(
    {"is", "was", "has", "had", "went", "got", "took", "gave", "left", "ran", "drove", "came", "and"}
)


class Parse(NamedTuple):
    """One sentence: a Penn tag, a dependency label and the head's index for each token. A root heads itself."""

    tokens: list[Token]
    tags: list[str]
    deps: list[str]
    heads: list[int]


class Parser:
    """A spaCy pipeline that threads may share, and whose memory does not grow with new words."""

    def __init__(self, model: str | None = None) -> None:
        self.nlp = _load(model or os.environ.get("TESC_PARSER") or DEFAULT_MODEL)
        self._lock = threading.Lock()  # memory zones are not thread-safe
        self._blas = ThreadpoolController().select(user_api="blas")  # its products are too small for threads
        _speed_up(self.nlp)

    def parse(self, sentences: Sequence[list[Token]]) -> Iterator[Parse]:
        """Parse each sentence as a document of its own, so that its neighbours cannot change the result."""
        for batch in _batches(sentences):
            with self._lock, self._blas.limit(limits=1), self.nlp.memory_zone():
                parses = [self._read(doc, tokens) for doc, tokens in zip(self._docs(batch), batch, strict=True)]
            yield from parses

    def _docs(self, sentences: Sequence[list[Token]]) -> list["Doc"]:
        from spacy.tokens import Doc

        docs = [Doc(self.nlp.vocab, words=parser_words(tokens)) for tokens in sentences]
        return list(self.nlp.pipe(docs, batch_size=len(docs)))

    def _read(self, doc: "Doc", tokens: list[Token]) -> Parse:
        strings = self.nlp.vocab.strings
        columns = doc.to_array(["TAG", "DEP", "HEAD"]).T
        tags, deps = ([strings[key] for key in column] for column in columns[:2].tolist())
        return Parse(tokens, tags, deps, [i + step for i, step in enumerate(columns[2].astype(int).tolist())])


def parser_words(tokens: list[Token]) -> list[str]:
    """The spelling that the parser knows best: full forms, sentence case, no shouting."""
    words = [token.text[:_MAX_WORD_CHARS] for token in tokens]
    shouted = not any(word.islower() for word in words) and sum(word.isupper() for word in words) > 1
    for i, word in enumerate(words):
        lower = word.lower()
        if lower == "n't" and i:
            words[i - 1] = _BEFORE_NOT.get(words[i - 1].lower(), words[i - 1])
        if i and words[i - 1] == "Will" and (lower in _NEVER_AFTER_MODAL or _is_past(lower)):
            words[i - 1] = "John"  # a name, which the parser would take for a modal
        words[i] = _FULL_FORMS.get(lower, lower if shouted else word)
    first = next(i for i, token in enumerate(tokens) if token.is_word)
    words[first] = words[first][0].upper() + words[first][1:]
    return words


def _is_past(word: str) -> bool:
    return word.endswith("ed") and not word.endswith("eed")


def _batches(sentences: Sequence[list[Token]]) -> Iterator[list[list[Token]]]:
    batch: list[list[Token]] = []
    size = 0
    for tokens in sentences:
        batch.append(tokens)
        size += len(tokens)
        if size >= _BATCH_TOKENS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _speed_up(nlp: "Language") -> None:
    """Multiply with numpy's BLAS, twice as fast here as BLIS, and compute only the word features in use."""
    from spacy.attrs import intify_attr
    from thinc.api import NumpyOps

    ops = NumpyOps(use_blis=False)
    used = set()
    for _, pipe in nlp.pipeline:
        for node in pipe.model.walk() if hasattr(pipe, "model") else ():
            node.ops = ops if isinstance(node.ops, NumpyOps) else node.ops
            used |= {intify_attr(column) for column in node.attrs.get("columns", ())}
    vocab: Any = nlp.vocab
    vocab.lex_attr_getters = {key: get for key, get in vocab.lex_attr_getters.items() if key in used}


def _load(model: str) -> "Language":
    import spacy

    source = default_model_folder() if model == DEFAULT_MODEL else model
    remedy = f"Name an installed English spaCy model or its folder, or unset TESC_PARSER to use {DEFAULT_MODEL}."
    try:
        nlp = spacy.load(source, exclude=_UNUSED)
    except (OSError, ValueError, AttributeError) as error:
        if model == DEFAULT_MODEL:
            remedy = "Delete that folder, and it will be fetched again."
        raise BadInput(f"Cannot load the parser model {source}. {remedy}") from error
    if nlp.lang != "en" or not {"tagger", "parser"} <= set(nlp.pipe_names):
        raise BadInput(f"The model {source} has no English tagger and parser. {remedy}")
    return nlp
