"""Split a text into sentences of tokens, in linear time.

spaCy's tokenizer is quadratic on punctuation, and its sentence breaks depend on the neighbouring
sentences. This one also reads treebank text (`does n't`, `-lrb-`) and ordinary text alike.
"""

from collections.abc import Iterator
from typing import NamedTuple

import regex

MAX_SENTENCE_TOKENS = 120
"""A longer sentence is cut, at a comma if it has one. This bounds the parser's memory and the rules' work."""

_TITLES = "mr|mrs|ms|dr|prof|st|mt|ft|jr|sr|vs|gen|gov|sen|lt|col|sgt|capt|messrs|approx|rev|hon|fr|pres|maj|adm|cf"
_ABBREVIATIONS = "inc|corp|co|ltd|bros|etc|jan|feb|aug|sept|oct|nov|dec|calif"
_LETTERS = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*+"
_DOMAIN_DOT = r"(?<=www)\. | \.(?=(?-i:com|org|net|edu|gov|io|co|uk|ru|de|fr|cn|jp|eu|ca|au)\b)"
_TOKEN = regex.compile(
    rf"""
      (?P<word>
          (?:\p{{L}}\.){{2,8}}(?!\p{{L}}) | (?:{_TITLES}|{_ABBREVIATIONS})\. | (?:no|vol|c|ca|pp)\.(?=\ \d)
        | (?-i:[A-F])-(?![\w-])  # a grade
        | (?: (?<![^\s(]) [-−+±~]?\.? (?=\d) )?  # a number's sign or leading point
          {_LETTERS} (?: (?: [-'’&_@^] | \*{{1,4}} | (?<=\d)(?:[.,:–]|\\?/)(?=\d) | {_DOMAIN_DOT} ) {_LETTERS} )*+
      )
    | (?P<clitic> ['’](?:s|re|ve|ll|d|m)\b(?!['’-]) )
    | (?P<bracket> -[lr][rcs]b- )
    | (?P<quote> ["“”„«»]++ | `++ | ''++ | ‘ )
    | (?P<stop> [.!?…。！？]++ )
    | (?P<dash> -{{2,}}+ | [—―]++ )
    | (?P<gap> \n\s*+ | \p{{Extended_Pictographic}}++ | • | <br\ ?/?> )
    | (?P<sign> \+\+ | [+×÷≤≥≈±−] | (?<=\s)[<>](?=\ ?\d) )
    | (?P<mark> [-–,;:()\[\]'’/&%=\#°\p{{Sc}}] ) (?P=mark)*+
    """,
    regex.VERBOSE | regex.IGNORECASE,
)
_ENDING = regex.compile(r"(?:n't|'(?:s|re|ve|ll|d|m)|(?<=^can)not)$", regex.IGNORECASE)
_BARE_NEGATIVE = regex.compile(r"(?:do|does|did|is|was|are|were|has|have|had|[cw]ould|should|ca|wo)nt")
_MARKS = {"’": "'", "[": "(", "]": ")"}
_LEADS_ON = frozenset(
    {",", "a", "an", "the", "of", "to", "in", "on", "at", "by", "for", "with", "from", "and", "or", "but"}
    | {"is", "was", "are", "were", "not", "that", "as", "very"}
)
_LETTERED = frozenset({"room", "building", "gate", "plan", "war", "zone", "lab", "hall", "bay", "an", "a"})
_WRAPPED_LINE_CHARS = 50


class Token(NamedTuple):
    """A word as written, or punctuation in one standard spelling, and its place in the text."""

    text: str
    start: int
    end: int
    is_word: bool


def split_sentences(text: str) -> list[list[Token]]:
    """The sentences that hold at least one word."""
    pieces = (piece for sentence in _sentences(text) for piece in _bounded(sentence))
    return [_closed(piece) for piece in pieces if any(token.is_word for token in piece)]


def _closed(tokens: list[Token]) -> list[Token]:
    """With a full stop if it had none, so that a sentence parses alike with and without one."""
    last = tokens[-1]
    return [*tokens, Token(".", last.end, last.end, False)] if last.is_word else tokens


def _sentences(text: str) -> Iterator[list[Token]]:
    tokens: list[Token] = []
    ended = False  # the next word starts a sentence
    paused = False  # it does so if it has a capital
    line_start = 0
    for match in _TOKEN.finditer(text):
        kind, found, (start, end) = match.lastgroup, match.group(), match.span()
        if kind == "word":
            if ended or (paused and found[0].isupper()):
                yield tokens
                tokens = []
            ended = False
            paused = found[-1] == "." and found.lower() == "etc."
            tokens += _split_word(found, start)
        elif kind == "gap":
            open_ended = not tokens or tokens[-1].text.lower() in _LEADS_ON
            if found[0] == "\n":
                short = start - line_start < _WRAPPED_LINE_CHARS
                ended |= found.count("\n") > 1 or (short and not open_ended)
                line_start = end
            else:
                paused |= not open_ended
        elif kind == "stop":
            if found == "." and _is_initial(tokens, start):
                tokens[-1] = Token(tokens[-1].text + ".", start - 1, end, True)
            elif found.startswith(("..", "…")):
                paused = True
                tokens.append(Token("...", start, end, False))
            elif not ended and not (text[start - 1 : start] == " " and text[end : end + 1].isalnum()):
                ended = True
                tokens.append(Token("?" if "?" in found else ".", start, end, False))
        elif kind == "clitic":
            tokens.append(Token("'" + found[1:], start, end, True))
        else:
            tokens.append(Token(_standard_mark(kind, found), start, end, False))
    yield tokens


def _standard_mark(kind: str | None, found: str) -> str:
    if kind == "bracket":
        return "(" if found[1] in "lL" else ")"
    if kind == "sign":
        return found
    if kind == "quote":
        return '"'
    return "--" if kind == "dash" else _MARKS.get(found[0], found[0])


def _split_word(word: str, start: int) -> list[Token]:
    """One token, or two for a contraction."""
    end = start + len(word)
    if word.isalpha() and word[-1] not in "tT":
        return [Token(word, start, end, True)]
    word = word.replace("’", "'")
    ending = _ENDING.search(word, pos=max(0, len(word) - 3))
    cut = ending.start() if ending else len(word) - 2 if _BARE_NEGATIVE.fullmatch(word.lower()) else 0
    if not cut:
        return [Token(word.replace("\\/", "/"), start, end, True)]
    clitic = f"{word[cut]}'{word[-1]}" if word[cut:].lower() == "nt" else word[cut:]
    return [Token(word[:cut], start, start + cut, True), Token(clitic, start + cut, end, True)]


def _is_initial(tokens: list[Token], stop: int) -> bool:
    """Whether the full stop follows an initial, as in "John F. Kennedy" but not in "room B. John left"."""
    if not tokens or tokens[-1].end != stop or len(tokens[-1].text) != 1 or not tokens[-1].text.isalpha():
        return False
    before = tokens[-2].text if len(tokens) > 1 else ","
    if before.lower() in _LETTERED:
        return False
    return before[0].isupper() or before in _LEADS_ON or tokens[-1].text.islower()


def _bounded(tokens: list[Token]) -> Iterator[list[Token]]:
    start = 0
    while len(tokens) - start > MAX_SENTENCE_TOKENS:
        limit = start + MAX_SENTENCE_TOKENS
        places = range(limit, start + MAX_SENTENCE_TOKENS // 3, -1)
        cut = next((i for mark in ";," for i in places if tokens[i - 1].text == mark), limit)
        yield tokens[start:cut]
        start = cut
    yield tokens[start:]
