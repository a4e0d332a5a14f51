"""Find the words that head a statement of their own: clauses, conjoined verbs, participles, appositions."""

from tesc_transmitter.extraction.tree import NEGATORS, OBJECTS, PREPOSITIONS, SUBJECTS, Tree

_CLAUSES = frozenset({"conj", "ccomp", "advcl", "relcl", "acl", "parataxis", "dep"})
_CONDITIONS = frozenset({"if", "unless", "whether"})
_CONTRASTS = frozenset({"although", "though", "while", "whereas"})
_DOUBTING = frozenset({"wish", "wished", "doubt", "doubts", "hoped", "hoping", "expected", "denied", "pretend"})


def is_statement(tree: Tree, i: int) -> bool:
    dep = tree.deps[i]
    if tree.heads[i] == i:
        return tree.size[i] > 0
    if dep == "appos":
        return describes(tree, i) and not _is_unreal(tree, i)
    if dep not in _CLAUSES or not tree.is_verb(i) or tree.size[i] < 2 or _is_unreal(tree, i):
        return False
    has_subject = tree.child(i, SUBJECTS) is not None
    if dep == "conj":
        return has_subject or _is_second_predicate(tree, i)
    if dep in ("acl", "advcl") and not has_subject:
        participle = tree.tags[i] in ("VBN", "VBG", "VBD") and tree.child(i, ("mark", "aux")) is None
        return participle and tree.size[i] > 2 and tree.subject(i) is not None
    if dep == "relcl" and tree.kids[i][-1] < i and tree.subject(i) != tree.heads[i]:
        return False  # "the car I own" has no object of its own
    return tree.is_finite(i) and tree.subject(i) is not None


def stands_apart(tree: Tree, i: int) -> bool:
    """Whether the phrase that a statement hangs from is complete without it."""
    dep, head = tree.deps[i], tree.heads[i]
    if dep in ("relcl", "acl"):
        return tree.is_set_off(i)
    if dep == "advcl":
        mark = tree.child(i, ("mark",))
        return tree.child(i, SUBJECTS) is None or (mark is not None and tree.lower[mark] in _CONTRASTS)
    if dep == "ccomp":  # before its head it is a sentence run on, unless it is what someone said
        return i < head and tree.child(head, OBJECTS | PREPOSITIONS) is not None
    return True


def describes(tree: Tree, appos: int) -> bool:
    """Whether it says what its noun is: "Ada, a pilot", but not "Paris, France", a list or a gloss."""
    noun = tree.heads[appos]
    if not (tree.is_noun(appos) and tree.is_noun(noun) and tree.is_set_off(appos)):
        return False
    two_names = tree.tags[appos] == tree.tags[noun] == "NNP" and tree.child(appos, ("det", "poss")) is None
    others = [kid for i in (noun, appos) for kid in tree.kids[i] if tree.deps[kid] in ("cc", "appos") and kid != appos]
    first = min(tree.subtree(appos))
    return not (two_names or others or tree.deps[noun] == "appos" or "(" in tree.lower[max(0, first - 1) : first + 1])


def _is_second_predicate(tree: Tree, verb: int) -> bool:
    """True in "came home and left early", but not in "buy and sell shares" or "is here or is there"."""
    first, link = tree.first_conjunct(verb), tree.conjunction(verb)
    if link is not None and (tree.lower[link] in ("or", "nor") or (link - 1, link + 1) == (first, verb)):
        return False
    return tree.is_verb(first) and is_statement(tree, first)


def _is_unreal(tree: Tree, i: int) -> bool:
    """Whether a clause is denied or only supposed, and so would mislead on its own."""
    while (head := tree.heads[i]) != i:
        if any(tree.deps[kid] == "mark" and tree.lower[kid] in _CONDITIONS for kid in tree.kids[i]):
            return True
        if i > head and tree.deps[i] in ("ccomp", "xcomp", "attr", "acomp") and not tree.is_set_off(i):
            subject = tree.subject(head)
            nobody = subject is not None and (tree.lower[subject] in NEGATORS or bool(tree.negation(subject)))
            if nobody or tree.negation(head) or tree.lower[head] in _DOUBTING:
                return True
        i = head
    return False
