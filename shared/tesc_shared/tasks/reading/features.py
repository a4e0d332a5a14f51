"""What the filter knows about a triplet: how it matches the question, and whether it offers what is asked for."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from tesc_shared.tasks.reading.terms import term, terms, tokens
from tesc_shared.triplets import Triplet

_MONTHS = "January|February|March|April|May|June|July|August|September|October|November|December"
_NUMBERS = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty|half|dozen|hundred|thousand|million"

# What a question can ask for: how it shows in the question, and in a word that could answer it.
_WANTS = {
    "a date": (
        r"\b(when|(what|which) (\w+ )?(year|date|day|month|century|decade|time|period))",
        rf"(1\d|20)\d\d$|({_MONTHS}|BCE?|AD|CE)$|centur",
    ),
    "a number": (
        r"\b(how (many|much|long|old|far|large|big|high|tall|often)|percent|number|population|amount|rank|age\b)",
        rf"(?!(1\d|20)\d\d$)\d|(?i:{_NUMBERS})$",
    ),
    "a share": (r"\b(percent|proportion|share of|rate\b)", r"%|percent"),
    "a name": (r"\b(who|whom|whose|name|named|called|title)\b", rf"(?!({_MONTHS})$)[A-ZÀ-Þ]"),
    "a place": (r"\b(where|(what|which) (\w+ )?(city|country|state|region|place))", rf"(?!({_MONTHS})$)[A-ZÀ-Þ]"),
    "a cause": (r"\b(why|reason|cause)", r"(because|due|since|result|order)$"),
}
_PREFIX = 4  # letters that two stems share to count as a loose match

FEATURES = 32 + 2 * len(_WANTS)


class _Statement:
    def __init__(self, triplet: Triplet) -> None:
        self.fields = [terms(field) for field in triplet[:3]]
        self.sequence = [stem for field in self.fields for stem in field]
        self.stems = set(self.sequence)
        self.prefixes = {stem[:_PREFIX] for stem in self.stems}
        self.pairs = set(pairwise(self.sequence))
        words = tokens(triplet.text)
        self.length = len(words)
        self.offers = [{term(w) for w in filter(re.compile(sign).match, words)} - {""} for _, sign in _WANTS.values()]


class Candidates:
    """A passage's triplets, ready for any number of questions. `rarity` is each common stem's weight, below 1."""

    def __init__(self, triplets: Sequence[Triplet], rarity: Mapping[str, float]) -> None:
        self._rarity = rarity
        self._statements = [_Statement(triplet) for triplet in triplets]
        self._sentence = np.unique([triplet.sentence for triplet in triplets], return_inverse=True)[1]
        sentences: dict[int, set[str]] = defaultdict(set)
        for sentence, statement in zip(self._sentence.tolist(), self._statements, strict=True):
            sentences[sentence] |= statement.stems
        self._sentences = [sentences[number] for number in range(len(sentences))]
        self._spread = Counter(stem for stems in self._sentences for stem in stems)

    def describe(self, question: str) -> tuple[NDArray[np.float32], list[str | None]]:
        """(triplets, FEATURES), and for each triplet the kind of answer that is asked for and that it offers."""
        asked = terms(question)
        general = {stem: self._rarity.get(stem, 1.0) for stem in asked}
        total = sum(general.values()) or 1.0
        general = {stem: weight / total for stem, weight in general.items()}
        # A word that is all over this passage points to no part of it.
        local = {stem: weight / self._spread[stem] for stem, weight in general.items() if stem in self._spread}
        wants = [re.search(cue, question.lower()) is not None for cue, _ in _WANTS.values()]
        own = np.array([self._own(s, asked, general, local, wants) for s in self._statements])
        by_sentence = np.array([[_held(general, stems), _held(local, stems)] for stems in self._sentences])
        around = np.pad(by_sentence[:, 1], 1)
        sentence = self._sentence
        matches = np.column_stack([own[:, :4], by_sentence[sentence]])
        best_in_sentence = np.zeros(len(by_sentence))
        np.maximum.at(best_in_sentence, sentence, own[:, 0])
        columns = [
            own,
            by_sentence[sentence],
            matches - matches.max(axis=0),
            own[:, 0] - best_in_sentence[sentence],
            around[sentence],
            around[sentence + 2],
            sentence == 0,
            sentence == len(by_sentence) - 1,
            np.diff(sentence, prepend=-1) > 0,
            1 / np.bincount(sentence)[sentence],
            np.tile(wants, (len(own), 1)),
        ]
        offered = [
            next((want for want, offer in zip(_WANTS, row, strict=True) if offer), None)
            for row in (own[:, -len(_WANTS) :] * wants).tolist()
        ]
        return np.column_stack(columns).astype(np.float32), offered

    def _own(
        self,
        statement: _Statement,
        asked: list[str],
        general: dict[str, float],
        local: dict[str, float],
        wants: list[bool],
    ) -> list[float]:
        pairs = list(pairwise(asked))
        offers = [len(stems - general.keys()) for stems in statement.offers]
        new = statement.stems - general.keys()
        return [
            _held(general, statement.stems),
            _held(local, statement.stems),
            sum(pair in statement.pairs for pair in pairs) / (len(pairs) or 1),
            sum(weight for stem, weight in general.items() if stem[:_PREFIX] in statement.prefixes),
            *(_held(general, set(field)) for field in statement.fields),
            *(bool(set(field) - general.keys()) for field in statement.fields),
            bool(asked) and asked[0] in statement.stems,
            bool(asked) and asked[-1] in statement.stems,
            math.log1p(statement.length),
            math.log1p(sum(self._rarity.get(stem, 1.0) for stem in sorted(new))),
            len(new) / (len(statement.stems) or 1),
            any(want and offer for want, offer in zip(wants, offers, strict=True)),
            any(want and not offer for want, offer in zip(wants, offers, strict=True)),
            *(min(offer, 2) / 2 for offer in offers),
        ]


def _held(weights: dict[str, float], stems: set[str]) -> float:
    return sum(weight for stem, weight in weights.items() if stem in stems)
