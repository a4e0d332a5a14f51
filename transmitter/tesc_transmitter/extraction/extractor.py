"""The extractor: tokens, parse, rules."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from tesc_shared.errors import BadInput, require_choice
from tesc_shared.triplets import Triplet
from tesc_transmitter.extraction.parser import Parse, Parser
from tesc_transmitter.extraction.rules import text_triplets
from tesc_transmitter.extraction.tokens import split_sentences

SOURCES = ("clause", "modifier")
_TEXTS_AT_ONCE = 512


class Extractor:
    """Turns English texts into triplets. Threads may share one.

    `model` is an installed spaCy model or its folder. The default is TESC_PARSER, or else en_core_web_sm,
    which is fetched on first use. `sources` selects clause triplets, modifier triplets or both.
    """

    def __init__(self, model: str | None = None, *, sources: Collection[str] = SOURCES) -> None:
        for source in sources or [""]:
            require_choice("triplet source", source, SOURCES)
        self.sources = frozenset(sources)
        self.parser = Parser(model)

    def extract(self, texts: Sequence[str]) -> list[list[Triplet]]:
        """Each text's triplets, in text order. A text without words has none."""
        return [text_triplets(parses, self.sources) for parses in self._parses(texts)]

    def parse(self, texts: Sequence[str]) -> list[list[Parse]]:
        """Each text's parsed sentences: the part of extraction that spaCy does."""
        return list(self._parses(texts))

    def _parses(self, texts: Sequence[str]) -> Iterator[list[Parse]]:
        if isinstance(texts, str):
            raise BadInput("Pass a list of texts, not one string.")
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            split = [split_sentences(text) for text in texts[start : start + _TEXTS_AT_ONCE]]
            parses = self.parser.parse([sentence for sentences in split for sentence in sentences])
            for sentences in split:
                yield list(islice(parses, len(sentences)))
