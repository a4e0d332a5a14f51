"""Words reduced to the form in which a question and a passage are matched."""

import re
import unicodedata
from functools import lru_cache

import snowballstemmer

_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+|[%$€£]")
_LONGEST = 40  # letters; the stemmer's work grows with the word

# fmt: off
FUNCTION_WORDS = frozenset([
    "a", "an", "the", "of", "in", "on", "at", "to", "for", "from", "by", "with", "as", "into", "about", "and",
    "or", "but", "if", "than", "that", "this", "these", "those", "there", "is", "are", "was", "were", "be",
    "been", "being", "am", "do", "does", "did", "has", "have", "had", "will", "would", "can", "could", "should",
    "s", "t", "it", "its", "what", "which", "who", "whom", "whose", "when", "where", "why", "how", "many", "much",
])
# fmt: on


def tokens(text: str) -> list[str]:
    """Words, numbers and the signs of money and percentages, as written."""
    return _WORD.findall(unicodedata.normalize("NFC", text))


def terms(text: str) -> list[str]:
    """The stems of the words that carry meaning, in order."""
    return [stem for stem in map(term, tokens(text)) if stem]


@lru_cache(maxsize=2**16)
def term(word: str) -> str:
    """A word's stem, without case or accents; empty for a function word."""
    plain = "".join(c for c in unicodedata.normalize("NFD", word[:_LONGEST].casefold()) if not unicodedata.combining(c))
    return "" if plain in FUNCTION_WORDS else snowballstemmer.stemmer("english").stemWord(plain)
