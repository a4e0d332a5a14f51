"""Byte-pair subwords of UTF-8, so that any text can be spelled. ASCII capitals are lowered and coded apart."""

from collections.abc import Iterable
from itertools import accumulate, pairwise
from typing import Self

from tokenizers import Regex, Tokenizer, models, pre_tokenizers, trainers

_WORD = r"'[a-z]{1,2}| ?[a-z\u0080-\u00ff]{1,32}| ?[0-9]{1,4}| ?[^ a-z0-9\u0080-\u00ff]{1,8}| "


class Subwords:
    """`spellings` holds each token's bytes. The token after the last of them, `end`, closes a phrase."""

    def __init__(self, definition: str) -> None:
        self.definition = definition
        self._tokenizer = Tokenizer.from_str(definition)
        vocabulary = self._tokenizer.get_vocab()
        self.spellings = [token.encode("latin-1") for token in sorted(vocabulary, key=vocabulary.__getitem__)]
        self.end = len(self.spellings)

    @classmethod
    def fit(cls, texts: Iterable[str], size: int) -> Self:
        """Learn at most `size` tokens."""
        tokenizer = Tokenizer(models.BPE())
        tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(_WORD), "isolated")
        trainer = trainers.BpeTrainer(
            vocab_size=size, min_frequency=2, initial_alphabet=list(map(chr, range(256))), show_progress=False
        )
        tokenizer.train_from_iterator((_spaced(text).lower().decode("latin-1") for text in texts), trainer)
        return cls(tokenizer.to_str())

    def split(self, text: str) -> tuple[list[int], list[bytes]]:
        """The tokens of a space and `text` (none if it is empty), and each one's bytes in their own case."""
        if not text:
            return [], []
        data = _spaced(text)
        tokens = self._tokenizer.encode(data.lower().decode("latin-1")).ids
        bounds = accumulate((len(self.spellings[token]) for token in tokens), initial=0)
        return tokens, [data[start:end] for start, end in pairwise(bounds)]


def join(pieces: Iterable[bytes]) -> str:
    """The text that `split` cut into these pieces."""
    return b"".join(pieces)[1:].decode()


def _spaced(text: str) -> bytes:
    return b" " + text.encode()
