"""From triplets to the word pieces that the encoder reads."""

import re
from collections.abc import Sequence
from functools import lru_cache

from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from tesc_shared.networks.transformer import MAX_TOKENS, Tokens
from tesc_shared.triplets import Triplet

# Typed text and the treebank's tokens ("does n't", ``quotes'') must come out as the same pieces.
_QUOTES = str.maketrans("‘’´`“”", "''''\"\"")
_SPLIT_CLITIC = re.compile(r" (n't|'(?:s|re|ve|ll|d|m))\b")
_CACHED_WORDS = 2**14


def tidy_words(text: str) -> list[str]:
    """The blank-separated words of a text, in lower case, with plain quotes and whole contractions."""
    text = text.lower()
    if not text.isascii() or "`" in text:
        text = text.translate(_QUOTES)
    if "'" in text:
        text = _SPLIT_CLITIC.sub(r"\1", text.replace("''", '"'))
    return text.split()


class Vocabulary:
    """BERT's WordPiece over a list of pieces."""

    def __init__(self, pieces: Sequence[str]) -> None:
        self.pieces = list(pieces)
        ids = {piece: number for number, piece in enumerate(pieces)}
        self._tokenizer = Tokenizer(models.WordPiece(ids, unk_token="[UNK]"))
        self._tokenizer.normalizer = normalizers.BertNormalizer(lowercase=True)
        self._tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        self.start, self.end, self._comma = ids["[CLS]"], ids["[SEP]"], ids[","]
        self.word_ids = lru_cache(_CACHED_WORDS)(self._word_ids)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Vocabulary":
        return cls(data.decode().split("\n"))

    def to_bytes(self) -> bytes:
        return "\n".join(self.pieces).encode()

    def windows(self, triplets: Sequence[Triplet]) -> list[Tokens]:
        """The triplets, separated by commas and in alternating segments, in as many windows as they need.

        A window ends between triplets, unless one triplet alone is too long for it. Nothing is cut off.
        """
        room = MAX_TOKENS - 2
        bodies: list[Tokens] = [[]]
        segment = 0
        for triplet in triplets:
            ids = [id_ for word in tidy_words(triplet.text) for id_ in self.word_ids(word)]
            for start in range(0, len(ids), room):
                part = ids[start : start + room]
                if bodies[-1] and len(bodies[-1]) + 1 + len(part) > room:
                    bodies.append([])
                if bodies[-1]:
                    bodies[-1].append((self._comma, segment))
                segment = 1 - segment if bodies[-1] else 0
                bodies[-1] += [(id_, segment) for id_ in part]
        return [[(self.start, 0), *body, (self.end, 0)] for body in bodies]

    def _word_ids(self, word: str) -> list[int]:
        return self._tokenizer.encode(word, add_special_tokens=False).ids
