"""Modifier triplets: a sentence cut into short statements, so that a filter can keep some and drop the rest.

Each piece starts at one word and takes the branches that fit. A branch that does not fit starts a piece of
its own, which repeats only the head word it hangs from. So every word lands in some piece.
"""

from tesc_transmitter.extraction import scope
from tesc_transmitter.extraction.packing import Packer
from tesc_transmitter.extraction.shapes import copula, fragment_draft, question_draft
from tesc_transmitter.extraction.statements import describes
from tesc_transmitter.extraction.tree import BE, OBJECTS, PREPOSITIONS, SUBJECTS, WH_TAGS, Tree
from tesc_transmitter.extraction.wording import Draft

_VERB_AS_PHRASE = frozenset({"amod", "acomp", "prep", "pobj", "pcomp", "xcomp"})


def piece_drafts(tree: Tree) -> list[Draft]:
    """The pieces, in the order of their own words in the text."""
    heads = [root for root in tree.roots if tree.size[root]]
    placed = []
    for head in heads:  # grows as branches are put off
        packer = Packer(tree, heads)
        draft = _piece(tree, head, packer)
        placed.append((head if tree.heads[head] == head else min(packer.taken), draft))
    drafts = [draft for _, draft in sorted(placed, key=lambda pair: pair[0])]
    # A head whose branches were all put off says nothing that their pieces do not repeat.
    contents = [tree.content(draft.indices) for draft in drafts]
    return [
        draft
        for draft, content in zip(drafts, contents, strict=True)
        if not any(content < other for other in contents)
        and (len(drafts) == 1 or {tree.lower[i] for i in content} - BE)
    ]


def _piece(tree: Tree, head: int, packer: Packer) -> Draft:
    first = tree.first_conjunct(head)  # a conjunct plays the part of the first in its list
    dep, anchor = tree.deps[first], tree.heads[first]
    has_subject = tree.child(head, SUBJECTS) is not None
    denial = scope.denial(tree, head)
    link = tree.conjunction(head)
    if link is not None and (has_subject or not denial or tree.lower[link] not in ("or", "nor")):
        packer.add_link(link)
    if has_subject or (tree.is_verb(head) and (dep not in _VERB_AS_PHRASE or tree.child(head, ("mark",)) is not None)):
        return _clause(tree, head, denial, packer)
    if anchor == first:
        packer.reserve(denial)
        return fragment_draft(tree, head, sorted({*packer.fill(head), *denial}))
    if (dep == "amod" and tree.is_noun(anchor)) or (dep == "appos" and describes(tree, first)):
        packer.reserve([anchor, anchor, *denial])  # the second stands for the implied verb
        return Draft([anchor], [copula(tree, anchor), *denial], packer.fill(head))
    if dep in SUBJECTS and tree.is_verb(anchor):
        complement = tree.child(anchor, OBJECTS)
        verb, object_ = scope.repeated(tree, anchor), [] if complement is None else scope.repeated(tree, complement)
        packer.reserve(denial + verb + object_)
        return Draft(denial + packer.fill(head), verb, object_)
    return _branch(tree, head, denial, packer)


def _branch(tree: Tree, head: int, denial: list[int], packer: Packer) -> Draft:
    """A phrase under the word it hangs from: (look, at, young women), (film, works as, drama)."""
    first = tree.first_conjunct(head)
    subject, relation = _frame(tree, first)
    if head != first and not denial:  # "is not funny but charming": the second escapes the "not"
        relation = [i for i in relation if i not in tree.negation(tree.heads[i])]
    missing = [i for i in denial if i not in subject and i not in relation]
    if relation and tree.is_verb(relation[0]):
        relation = sorted(relation + missing)
    else:
        subject = sorted(subject + missing)
    packer.reserve(subject + relation)
    words = packer.fill(head)
    cut = words.index(head) + 1 if tree.deps[first] in PREPOSITIONS or tree.is_verb(head) else 0
    if not relation and not cut and head < tree.heads[first]:
        return Draft(words + subject, [], [])
    return Draft(subject, relation + words[:cut], words[cut:])


def _frame(tree: Tree, branch: int) -> tuple[list[int], list[int]]:
    """The subject and relation under which a branch is stated."""
    anchor = tree.heads[branch]
    if anchor == branch:
        return [], []
    adverb_of_verb = tree.deps[anchor] == "advmod" and tree.is_verb(tree.heads[anchor])
    if tree.deps[branch] in ("pobj", "pcomp") or (adverb_of_verb and branch > anchor):
        subject, relation = _frame(tree, tree.first_conjunct(anchor))
        return subject, [*relation, *scope.repeated(tree, anchor)]
    if not tree.is_verb(anchor) or tree.deps[anchor] == "amod":
        return scope.repeated(tree, anchor), []
    subject = scope.repeated_subject(tree, anchor)
    if tree.deps[branch] in PREPOSITIONS:
        complement = tree.child(anchor, ("attr", "acomp"))
        if branch < anchor or not tree.tokens[branch - 1].is_word:
            return [i for i in subject if tree.deps[i] != "expl"], []
        if complement is not None and complement < branch and tree.lower[anchor] in BE:
            return [*tree.negation(anchor), *scope.repeated(tree, complement)], []
    return subject, scope.repeated(tree, anchor)


def _clause(tree: Tree, verb: int, denial: list[int], packer: Packer) -> Draft:
    """The short core of a clause."""
    own = tree.child(verb, SUBJECTS)
    borrowed = scope.repeated_subject(tree, verb) if own is None or tree.antecedent(own) is not None else []
    denial = [i for i in denial if i not in borrowed]
    modals = []
    if own is None and tree.deps[verb] == "conj" and not tree.is_finite(verb):
        modals = [kid for kid in tree.kids[tree.first_conjunct(verb)] if tree.tags[kid] == "MD"]
    packer.reserve(borrowed + denial + modals)
    words = packer.fill(verb)
    if tree.heads[verb] == verb and tree.is_question():
        return question_draft(tree, words)
    inside = tree.subtree(own) if own is not None and not borrowed and own < verb else []
    subject = borrowed + [i for i in words if i in inside]
    if subject:
        opening = [i for i in words if i < verb and (tree.opens_clause(i) or tree.tags[i] in WH_TAGS)]
        subject = [i for i in opening if i not in inside] + ([] if borrowed else denial) + subject
    relation = sorted({i for i in words + modals + denial if i <= verb and i not in subject})
    after = [i for i in words if i > verb and i not in subject]
    cut = 0
    while cut < len(after) - 1 and tree.deps[after[cut]] in ("neg", "prt", "prep", "agent"):
        cut += 1
    return Draft(subject, relation + after[:cut], after[cut:])
