"""Mend the parser's usual failure on a short sentence: it finds no subject with a verb.

Without context it reads "Dogs chase cats" as one noun phrase, and the name in "Xavier put it down" as an adverb.
"""

from tesc_transmitter.extraction.parser import Parse
from tesc_transmitter.extraction.tree import NEGATORS, SUBJECTS

_SHORT_TOKENS = 14
_TENSED = frozenset({"VBD", "VBZ", "VBP"})
_TIMES = frozenset({"yesterday", "today", "morning", "afternoon", "evening", "night"})
_NOT_NAMES = NEGATORS | (
    {"well", "just", "still", "also", "then", "so", "too", "very", "quite", "almost", "always", "often"}
    | {"once", "even", "best", "better", "much", "badly", "already", "sometimes", "rather", "half", "ever"}
)


def repair(parse: Parse) -> Parse:
    """The parse with the mistakes mended that can be told from its shape."""
    return _with_subject(_tidy(parse))


def _tidy(parse: Parse) -> Parse:
    """Two subjects of one verb are conjuncts, and "Yesterday Grace" is not one name."""
    tokens, tags, deps, heads = parse.tokens, parse.tags, parse.deps.copy(), parse.heads.copy()
    subjects: dict[int, int] = {}
    for i, dep in enumerate(parse.deps):
        if dep in ("nsubj", "nsubjpass"):
            if heads[i] in subjects:
                verb, first = heads[i], subjects[heads[i]]
                deps[i], heads[i] = "conj", first
                for j in range(first, i):
                    heads[j] = first if deps[j] == "cc" and heads[j] == verb else heads[j]
            else:
                subjects[heads[i]] = i
    for i, token in enumerate(tokens[:2]):
        name = heads[i]
        if token.text.lower() in _TIMES and deps[i] == "compound" and deps[name] == "nsubj":
            if tokens[name].text.istitle() and (i or token.text.lower().endswith("day")):
                deps[i], heads[i] = "npadvmod", heads[name]
                heads[0] = i if i and heads[0] == name else heads[0]
    return Parse(tokens, tags, deps, heads)


def _with_subject(parse: Parse) -> Parse:
    """Make a verb the root and put a subject under it, if a short sentence plainly has them."""
    tokens, tags, deps, heads = parse
    if len(tokens) > _SHORT_TOKENS or not all(token.is_word for token in tokens[:-1]):
        return parse
    root = deps.index("ROOT")
    if tags[root][0] in "VM" and any(dep in SUBJECTS and heads[i] == root for i, dep in enumerate(deps)):
        return parse
    verb = _main_verb(parse)
    start = verb if verb is None else _subject_start(parse, verb)
    if verb is None or start is None or start == verb or not _is_opening(parse, start):
        return parse
    tags, deps, heads = tags.copy(), deps.copy(), heads.copy()

    def attach(i: int, dep: str, head: int) -> None:
        deps[i], heads[i] = dep, head

    attach(verb, "ROOT", verb)
    tags[verb] = tags[verb] if tags[verb] in _TENSED else "VBD" if tags[verb] == "VBN" else "VBP"
    for i in range(start):
        attach(i, *(("pobj", 0) if i else ("prep" if start > 1 else "advmod", verb)))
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
    return Parse(tokens, tags, deps, heads)


def _main_verb(parse: Parse) -> int | None:
    tokens, tags = parse.tokens, parse.tags
    last = len(tokens) - 1 - (not tokens[-1].is_word)
    for i in range(1, last + 1):
        past = tags[i] == "VBN" and tokens[0].text[0].isupper() and tags[i - 1] != "NN"
        if tags[i] in _TENSED or (past and i < last and tokens[i + 1].text != "by"):
            return i
    for i in range(1, last):
        # English compounds seldom have a plural inside, or an article after them.
        plural_before = tags[i - 1] in ("NNS", "NNPS") or (i == 1 and tokens[0].text.endswith("s"))
        if tags[i][0] == "N" and tags[i - 1][0] == "N" and tokens[i].text.islower():
            if (plural_before and tags[i + 1][0] in "NJ") or tags[i + 1] == "DT":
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
