"""The source coder: triplets or plain text, with a question, to bits and back, exactly."""

from bisect import bisect_left
from itertools import count

import numpy as np

from tesc_shared.coding import capitals, cuts, subwords
from tesc_shared.coding.crc import Bits
from tesc_shared.coding.ngrams import Trigrams
from tesc_shared.coding.phrases import Phrase, is_plain, phrases
from tesc_shared.coding.predictor import Kind, Predictor
from tesc_shared.coding.prior import ASKS, CASED, MORE, MORE_ROWS, PLAIN, Prior
from tesc_shared.coding.range_coder import Coder, MalformedBits, Reader, Writer
from tesc_shared.errors import TooLarge
from tesc_shared.limits import MAX_TEXT_CHARS
from tesc_shared.tasks.base import Content
from tesc_shared.triplets import Triplet

MAX_TOKENS = 5 * MAX_TEXT_CHARS  # a character is four tokens at worst


class SourceCoder:
    """Range coding under a prior."""

    def __init__(self, prior: Prior) -> None:
        self.prior = prior
        self.subwords = subwords.Subwords(prior.subwords.tobytes().decode())
        self.models = Trigrams([prior.text_trigrams, prior.triplet_trigrams], self.subwords.end + 1)
        self.habits: list[int] = prior.habits.tolist()
        self.cuts = prior.cuts.astype(np.float32)

    def compress(self, content: Content) -> Bits:
        """The bits of the triplets' three fields and of the question. Zeros may be added after them."""
        known = phrases(content, self.subwords)
        if sum(len(phrase.tokens) + 1 for phrase in known) > MAX_TOKENS:
            raise TooLarge(f"The kept triplets hold over {MAX_TOKENS:,} subwords. Lower the budget or split the text.")
        writer = Writer()
        _Message(self, writer).code(known, is_plain(content))
        return writer.bits()

    def decompress(self, bits: Bits) -> Content | None:
        """The content, or None for bits that `compress` did not make."""
        question, triplets = None, []
        try:
            for kind, _, pieces, (first, second) in _Message(self, Reader(bits)).code([], False):
                if kind == Kind.QUESTION:
                    question = subwords.join(pieces)
                else:
                    fields = pieces[:first], pieces[first:second], pieces[second:]
                    triplets.append(
                        Triplet(subwords.join(fields[0]), subwords.join(fields[1]), subwords.join(fields[2]))
                    )
        except (MalformedBits, UnicodeDecodeError):
            return None
        return Content(tuple(triplets), question)


class _Message:
    """The format, for writing and reading alike. A writer is given what is `known`; a reader is given nothing."""

    def __init__(self, source: SourceCoder, coder: Coder) -> None:
        self._source, self._coder = source, coder
        self._predictor = Predictor(source.models, source.subwords.end)
        self._earlier_cases: dict[int, int] = {}
        self._tokens_left = MAX_TOKENS

    def code(self, known: list[Phrase], plain: bool) -> list[Phrase]:
        plain = self._flag(PLAIN, plain)
        asks = self._flag(ASKS, any(phrase.kind == Kind.QUESTION for phrase in known))
        cased = self._flag(CASED, any(phrase.cased for phrase in known))
        found: list[Phrase] = []
        source = iter(known)
        for kind in [Kind.QUESTION] * asks + [Kind.TEXT] * plain:
            found.append(self._phrase(next(source, Phrase(kind, [], [])), cased))
        while not plain and self._flag(MORE + min(len(found) - asks, MORE_ROWS - 1), len(found) < len(known)):
            found.append(self._phrase(next(source, Phrase(Kind.TRIPLET, [], [])), cased))
        return found

    def _flag(self, row: int, value: bool) -> bool:
        return bool(self._coder.code(self._source.prior.flags[row], int(value)))

    def _phrase(self, known: Phrase, cased: bool) -> Phrase:
        source = self._source
        tokens = self._tokens(known)
        pieces = list(known.pieces) or [source.subwords.spellings[token] for token in tokens]
        if cased:
            for position, situation in capitals.situations(tokens, pieces, source.habits, self._earlier_cases):
                pieces[position] = capitals.code_case(self._coder, source.prior.cases[situation], pieces[position])
        if known.kind != Kind.TRIPLET:
            return Phrase(known.kind, tokens, pieces)
        gaps, found = cuts.gaps(pieces), []
        for table, cut in zip(source.cuts, known.cuts, strict=True):
            if len(gaps) > 1:
                a, b, c, d = table[cuts.features(tokens, gaps, source.subwords.end)].T
                gaps = gaps[self._coder.code(a * b * c * d, bisect_left(gaps, cut)) :]
            found.append(gaps[0])
        return Phrase(known.kind, tokens, pieces, (found[0], found[1]))

    def _tokens(self, known: Phrase) -> list[int]:
        end, mixture, tokens = self._source.subwords.end, self._source.prior.mixture, []
        self._predictor.begin(known.kind)
        for position in count():
            weights = self._predictor.predict(mixture[self._predictor.situation])
            token = self._coder.code(weights, known.tokens[position] if position < len(known.tokens) else end)
            self._predictor.update(token)
            self._tokens_left -= 1
            if self._tokens_left < 0:
                raise MalformedBits
            if token == end:
                break
            tokens.append(token)
        return tokens
