"""Mend the parser's usual failure on a short sentence: it finds no subject with a verb.

Without context it reads "Dogs chase cats" as one noun phrase, and the name in "Xavier put it down" as an adverb.
"""

from tesc_transmitter.extraction.parser import Parse
from tesc_transmitter.extraction.tree import NEGATORS, SUBJECTS

_SHORT_TOKENS = 14
_TENSED = frozenset({"VBD", "VBZ", "VBP"})
_TIMES = (("yesterday", "today", "tomorrow"), ("morning", "afternoon", "evening", "night"))  # first word, second
_NOT_NAMES = NEGATORS | (
    {"well", "just", "still", "also", "then", "so", "too", "very", "quite", "almost", "always", "often"}
    | {"once", "even", "best", "better", "much", "badly", "already", "sometimes", "rather", "half", "ever"}
)


def repair(parse: Parse) -> Parse:
    """A copy of the parse, with the mistakes mended that can be told from its shape."""
    parse = Parse(parse.tokens, parse.tags.copy(), parse.deps.copy(), parse.heads.copy())
    _join_subjects(parse)
    _free_time_word(parse)
    _find_subject(parse)
    return parse


def _join_subjects(parse: Parse) -> None:
    """Two subjects of one verb are conjuncts."""
    deps, heads = parse.deps, parse.heads
    subjects: dict[int, int] = {}
    for i, dep in enumerate(deps):
        verb = heads[i]
        if dep in ("nsubj", "nsubjpass") and (first := subjects.setdefault(verb, i)) != i:
            deps[i], heads[i] = "conj", first
            for j in range(first, i):
                if deps[j] == "cc" and heads[j] == verb:
                    heads[j] = first


def _free_time_word(parse: Parse) -> None:
    """Neither "Yesterday Grace" nor "This afternoon Grace" is one name."""
    tokens, _, deps, heads = parse
    for i, token in enumerate(tokens[:2]):
        name = heads[i]
        if (
            token.text.lower() in _TIMES[i]
            and deps[name] == "nsubj"
            and i < name < heads[name]
            and tokens[name].text.istitle()
        ):
            heads[0] = i
            deps[i], heads[i] = "npadvmod", heads[name]
            return


def _find_subject(parse: Parse) -> None:
    """Make a verb the root and put a subject under it, if a short sentence plainly has them."""
    tokens, tags, deps, heads = parse
    if len(tokens) > _SHORT_TOKENS or not all(token.is_word for token in tokens[:-1]):
        return
    root = deps.index("ROOT")
    if tags[root][0] in "VM" and any(dep in SUBJECTS and heads[i] == root for i, dep in enumerate(deps)):
        return
    verb = _main_verb(parse)
    if verb is None or (start := _subject_start(parse, verb)) == verb or not _is_opening(parse, start):
        return

    def attach(i: int, dep: str, head: int) -> None:
        deps[i], heads[i] = dep, head

    attach(verb, "ROOT", verb)
    tags[verb] = tags[verb] if tags[verb] in _TENSED else "VBD" if tags[verb] == "VBN" else "VBP"
    for i in range(start):
        attach(i, "dep" if i else "advmod", 0 if i else verb)
    joint = next((i for i in range(start + 1, verb - 1) if tags[i] == "CC"), verb)
    for first, end, dep, head in ((start, joint, "nsubj", verb), (joint + 1, verb, "conj", joint - 1)):
        for i in range(first, end):
            tags[i] = tags[i] if tags[i][0] in "NPD" else "NNP"
            attach(i, *((dep, head) if i == end - 1 else ("det" if tags[i] == "DT" else "compound", end - 1)))
    if joint < verb:
        attach(joint, "cc", joint - 1)
    for i in range(verb + 1, len(tokens)):
        if heads[i] < verb or heads[i] == i:
            attach(i, "dobj" if tags[i][0] == "N" else "prep" if tags[i] == "IN" else "dep", verb)


def _main_verb(parse: Parse) -> int | None:
    tokens, tags = parse.tokens, parse.tags
    last = len(tokens) - 1 - (not tokens[-1].is_word)
    for i in range(1, last + 1):
        past = tags[i] == "VBN" and tokens[0].text[0].isupper() and tags[i - 1] != "NN"
        if tags[i] in _TENSED or (past and i < last and tokens[i + 1].text != "by"):
            return i
    for i in range(1, last):
        # A compound noun has no article inside it, and seldom a plural at both ends.
        two_plurals = (
            tags[i + 1] == "NNS" and tokens[i - 1].text.endswith("s") and not tokens[i - 1].text.endswith(("ss", "us"))
        )
        if (
            tags[i][0] == "N"
            and tokens[i].text.islower()
            and (two_plurals or (tags[i - 1][0] == "N" and tags[i + 1] == "DT"))
        ):
            return i
    return None


def _is_name(parse: Parse, i: int, verb: int) -> bool:
    """Whether a capitalised word before a verb can only be a name, whatever its tag."""
    word, tag = parse.tokens[i].text, parse.tags[i]
    if not word.istitle() or word.lower() in _NOT_NAMES or (word.endswith("ly") and tag == "RB"):
        return False
    return tag[0] in "NJRU" or (tag == "VB" and i == verb - 1)


def _subject_start(parse: Parse, verb: int) -> int:
    tags, start = parse.tags, verb
    if tags[verb - 1] == "PRP":
        return verb - 1
    if _is_name(parse, verb - 1, verb):
        start -= 1
        if start > 1 and tags[start - 1] == "CC" and _is_name(parse, start - 2, verb):
            start -= 2
        return start
    while start and tags[start - 1][0] == "N":
        start -= 1
    return start - 1 if 0 < start < verb and tags[start - 1] == "DT" else start


def _is_opening(parse: Parse, end: int) -> bool:
    """Whether the words before the subject are none, or set the time: "then", "following that"."""
    if end == 1:
        return parse.tags[0] == "RB" or parse.deps[0] == "npadvmod"
    pair = [token.text.lower() for token in parse.tokens[:2]]
    return end == 0 or (end == 2 and (pair[0] in ("this", "that", "last") or pair[1] in ("that", "this")))
