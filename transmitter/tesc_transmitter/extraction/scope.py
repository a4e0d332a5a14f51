"""What a word must bring along when a piece repeats it or stands under it: negation, degree, modals."""

from tesc_transmitter.extraction.tree import AUXILIARIES, NEGATORS, OBJECTS, PREPOSITIONS, SUBJECTS, WH_TAGS, Tree

_INHERITS = OBJECTS | PREPOSITIONS | {"xcomp", "ccomp", "dative", "pobj", "pcomp", "amod", "advmod", "conj", "relcl"}
_TURNS = frozenset({"but", "yet", "just", "rather", "only"})
_DEFINITE = frozenset({"the", "this", "that", "these", "those"})
_REVERSING_DEGREE = frozenset({"too", "less", "least", "more", "little", "few"})


def denial(tree: Tree, i: int) -> list[int]:
    """The negation above a word that also governs it: "NOT funny or clever", "NOT a good film"."""
    start, prepositions = i, 0
    while tree.deps[i] in _INHERITS and not tree.negation(i):
        head, dep = tree.heads[i], tree.deps[i]
        prepositions += dep in PREPOSITIONS
        if prepositions > 1 or _escapes(tree, i):
            return []
        link = tree.conjunction(i)
        if link is not None and tree.lower[link] == "nor":
            return [link]
        if tree.lower[head] in NEGATORS:
            return [head]
        if negation := tree.negation(head):
            return [*negation, head] if dep == "ccomp" and i == start else negation
        i = head
    return []


def _escapes(tree: Tree, i: int) -> bool:
    """Whether a branch lies outside any negation of its head."""
    head, dep = tree.heads[i], tree.deps[i]
    if dep == "conj":
        link = tree.conjunction(i)
        word = "" if link is None else tree.lower[link]
        own_clause = tree.is_verb(i) and tree.is_finite(i) and (word != "or" or tree.child(i, SUBJECTS) is not None)
        if word in _TURNS or own_clause:
            return True
        # "no plot and bad acting", "not funny and far too long", "not bad, just dull"
        own_degree = tree.child(i, ("advmod",))
        if word == "and":
            return own_degree is not None or (tree.is_noun(head) and bool(tree.negation(head)))
        return not word and own_degree is not None and tree.lower[own_degree] in _TURNS
    if dep == "ccomp":
        first = min(tree.subtree(i))
        asks = tree.tags[first] in WH_TAGS or tree.lower[first] in ("if", "whether")  # "can't say how good it is"
        return i < head or asks or tree.is_set_off(i)
    if dep == "relcl":
        return tree.deps[head] not in ("attr", "ROOT") or tree.is_set_off(i)
    if tree.is_verb(head):
        return i < head or (dep in PREPOSITIONS and not tree.tokens[i - 1].is_word)
    # "never come to this overpriced place" takes the price for granted; "is not the best place" does not.
    definite = any(tree.deps[kid] == "poss" or tree.lower[kid] in _DEFINITE for kid in tree.kids[head])
    return definite and tree.deps[head] not in ("attr", "ROOT") and tree.tags[i] not in ("JJS", "RBS")


def repeated(tree: Tree, i: int) -> list[int]:
    """A word as a piece repeats it: bare, save for the words without which it would say the opposite."""
    negation = tree.negation(i)
    helpers = [
        kid
        for kid in tree.kids[i]
        if tree.deps[kid] == "prt"
        or (tree.deps[kid] in AUXILIARIES and (tree.tags[kid] == "MD" or kid + 1 in negation))
        or (tree.lower[kid] in _REVERSING_DEGREE and kid == i - 1)
    ]
    return sorted({i, *negation, *helpers})


def repeated_subject(tree: Tree, verb: int) -> list[int]:
    subject = tree.subject(verb)
    return [] if subject is None else repeated(tree, subject)
