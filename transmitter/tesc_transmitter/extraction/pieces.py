"""Modifier triplets: a sentence cut into short statements, so that a filter can keep some and drop the rest.

Each piece starts at one word and takes the branches that fit. A branch that does not fit starts a piece of
its own, which repeats only the head word it hangs from. So every word lands in some piece.
"""

from tesc_transmitter.extraction.clauses import copula, fragment_draft, question_draft
from tesc_transmitter.extraction.tree import (
    ARTICLES,
    AUXILIARIES,
    BE,
    NEGATORS,
    OBJECTS,
    PREPOSITIONS,
    SUBJECTS,
    WH_TAGS,
    Tree,
)
from tesc_transmitter.extraction.wording import Draft

PIECE_WORDS = 6

_BOUND = AUXILIARIES | {"neg", "det", "predet", "preconj", "prt", "case", "mark", "quantmod", "expl"}
_BOUND_IF_SHORT = frozenset({"compound", "nummod", "nmod", "poss"})
_NEEDED = frozenset({"pobj", "pcomp"})
_COMPLEMENTS = OBJECTS | {"xcomp", "ccomp", "dative"}
_UNDER_NEGATION = _COMPLEMENTS | _NEEDED | PREPOSITIONS | {"amod", "advmod", "conj"}
_SILENT_LINKS = frozenset({"and", "that", "both"})
_TURNS = frozenset({"but", "yet"})


def piece_drafts(tree: Tree) -> list[Draft]:
    """The pieces, in the order of their own words in the text."""
    return _Cutter(tree).cut()


class _Cutter:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.waiting = [root for root in tree.roots if tree.size[root]]
        self.taken: list[int] = []  # the words of the piece being built
        self.room = 0

    def cut(self) -> list[Draft]:
        placed = []
        for head in self.waiting:  # grows as branches are put off
            self.taken, self.room = [], PIECE_WORDS
            draft = self._piece(head)
            placed.append((min(self.taken, default=head) if self.tree.heads[head] != head else head, draft))
        return [draft for _, draft in sorted(placed, key=lambda pair: pair[0])]

    def _add(self, tokens: list[int]) -> None:
        self.taken += tokens
        self.room -= sum(self.tree.weight[i] for i in tokens)

    def _take(self, head: int, spare: int = 0) -> None:
        """Take a word, the words it cannot go without, and then what fits with `spare` words left over."""
        tree = self.tree
        self._add([head])
        needed, optional = [], []
        for kid in tree.kids[head]:
            dep = tree.deps[kid]
            if not tree.size[kid]:
                if tree.lower[kid] not in ARTICLES and (
                    tree.tokens[kid].is_word or dep != "punct" or (kid < head and tree.lower[kid] == "-")
                ):
                    self._add([kid])
            elif (dep == "cc" and kid > head and tree.size[kid] <= 3 and self._joins(kid)) or tree.antecedent(
                kid
            ) is not None:
                continue  # a conjunction goes with its conjunct
            elif self._is_bound(kid):
                self._add(
                    [i for i in self._branch(kid) if dep not in ("mark", "cc") or tree.lower[i] not in _SILENT_LINKS]
                )
            elif dep in _NEEDED or dep in SUBJECTS:
                needed.append(kid)
            else:
                optional.append(kid)
        complement = self._complement(head, optional)
        if complement is not None:
            optional.remove(complement)
            needed.append(complement)
        for n, kid in enumerate(needed):
            later = sum(min(tree.size[other], 3) for other in needed[n + 1 :])
            if tree.deps[kid] == "ccomp" and self.room - spare < self._least(kid):
                self.waiting.append(kid)
            elif tree.deps[kid] in SUBJECTS or self.room - spare >= self._least(kid) or self.room >= PIECE_WORDS - 3:
                self._take(kid, spare + later)
            elif tree.deps[kid] in _NEEDED and not tree.is_verb(kid):
                self._take(kid, spare)
            else:
                self.waiting.append(kid)
        for kid in sorted(optional, key=lambda kid: (tree.deps[kid] not in ("amod", "advmod"), abs(kid - head))):
            link = tree.conjunction(kid) if tree.deps[kid] == "conj" else None
            whole = tree.size[kid] + (link is not None) <= self.room - spare
            lone_adverb = tree.deps[kid] == "advmod" and tree.size[kid] == 1 and self.room - spare >= 0
            if lone_adverb or (whole and self._reads_on(kid)):
                self._add(self._branch(kid) + ([] if link is None else self._branch(link)))
            else:
                self.waiting.append(kid)

    def _joins(self, link: int) -> bool:
        tree = self.tree
        return any(tree.deps[kid] == "conj" and tree.conjunction(kid) == link for kid in tree.kids[tree.heads[link]])

    def _branch(self, head: int) -> list[int]:
        tree = self.tree
        return [
            i
            for i in tree.subtree(head)
            if tree.lower[i] not in ARTICLES or tree.lower[i + 1 : i + 2] in (["little"], ["few"], ["bit"], ["lot"])
        ]

    def _is_bound(self, kid: int) -> bool:
        tree = self.tree
        dep, head, size = tree.deps[kid], tree.heads[kid], tree.size[kid]
        if size > 4:
            return False
        if dep in _BOUND or dep == "cc" or tree.tags[kid] in WH_TAGS:
            return True
        if dep == "advmod":
            degree = not tree.is_verb(head) and size <= 3
            return degree or (size <= 2 and any(tree.lower[i] in NEGATORS for i in tree.subtree(kid)))
        return dep in _BOUND_IF_SHORT and size <= 2

    def _least(self, head: int) -> int:
        """The fewest words with which a branch can be taken."""
        tree = self.tree
        least = tree.weight[head]
        for kid in tree.kids[head]:
            if self._is_bound(kid):
                least += tree.size[kid] * (tree.deps[kid] != "cc")
            elif tree.deps[kid] in _NEEDED or tree.deps[kid] in SUBJECTS or tree.deps[kid] in OBJECTS:
                least += self._least(kid)
        return least

    def _complement(self, head: int, kids: list[int]) -> int | None:
        """The branch that completes a verb, which is worth taking even in part."""
        tree = self.tree
        if not tree.is_verb(head):
            return None
        after = [kid for kid in kids if kid > head]
        for kid in after:
            if tree.deps[kid] in _COMPLEMENTS and tree.deps[kid] != "dative":
                return kid
        return next((kid for kid in after[:2] if tree.deps[kid] in PREPOSITIONS and tree.tokens[kid - 1].is_word), None)

    def _reads_on(self, kid: int) -> bool:
        """Whether a branch that fits also belongs in this piece: it is no clause, and no gap comes before it."""
        tree = self.tree
        if tree.is_verb(kid) and tree.child(kid, SUBJECTS) is not None and tree.deps[kid] != "relcl":
            return False
        head = tree.heads[kid]
        if kid < head:
            return not tree.is_verb(head) or tree.deps[kid] == "advmod"
        before = min(tree.subtree(kid)) - 1
        while before > head and (not tree.weight[before] or tree.deps[before] == "cc"):
            before -= 1
        return before in self.taken

    def _piece(self, head: int) -> Draft:
        tree = self.tree
        link = tree.conjunction(head) if tree.deps[head] == "conj" else None
        lead = [] if link is None else [i for i in self._branch(link) if tree.lower[i] not in _SILENT_LINKS]
        first = tree.first_conjunct(head)
        dep, anchor = tree.deps[first], tree.heads[first]
        own_subject = tree.child(head, SUBJECTS) is not None
        denial = self._denial(head)
        if denial and not own_subject and [tree.lower[i] for i in lead] in (["or"], ["nor"]):
            lead = []
        self._add(lead)
        marked = tree.child(head, ("mark",)) is not None
        if own_subject or (
            tree.is_verb(head) and (marked or dep not in ("amod", "acomp", "prep", "pobj", "pcomp", "xcomp"))
        ):
            return self._clause(head, denial)
        if anchor == first:
            self._repeat(denial)
            self._take(head)
            return fragment_draft(tree, head, sorted(self.taken + denial))
        if dep in ("amod", "appos", "nmod", "compound") and tree.is_noun(anchor):
            self._repeat([anchor, anchor, *denial])
            self._take(head)
            return Draft([anchor], [copula(tree, anchor), *denial], sorted(self.taken))
        if dep in SUBJECTS and tree.is_verb(anchor):
            rest = [*self._verb_words(anchor)]
            complement = tree.child(anchor, OBJECTS)
            object_ = [] if complement is None else [*tree.negation(complement), complement]
            self._repeat(rest + object_)
            self._take(head)
            return Draft(sorted(self.taken), rest, object_)
        subject, relation = self._frame(anchor, first)
        if not tree.is_verb(anchor) or not set(denial) <= set(relation):
            extra = [i for i in denial if i not in subject and i not in relation]
            if relation and tree.is_verb(relation[0]):
                relation = sorted(relation + extra)
            else:
                subject = sorted(subject + extra)
        self._repeat(subject + relation)
        self._take(head)
        words = sorted(self.taken)
        if tree.deps[head] in PREPOSITIONS or tree.is_verb(head) or tree.tags[head] == "IN":
            cut = words.index(head) + 1
            relation, words = relation + words[:cut], words[cut:]
        return Draft(subject, relation, words)

    def _repeat(self, tokens: list[int]) -> None:
        self.room -= sum(self.tree.weight[i] for i in tokens)

    def _denial(self, i: int) -> list[int]:
        """The negation above a word that also governs it: "NOT funny or clever", "NOT a good film"."""
        tree = self.tree
        prepositions = 0
        while tree.deps[i] in _UNDER_NEGATION and not tree.negation(i):
            head, dep = tree.heads[i], tree.deps[i]
            prepositions += dep in PREPOSITIONS
            if prepositions > 1 or (dep == "ccomp" and tree.tags[min(tree.subtree(i))] in WH_TAGS):
                return []
            if dep == "conj":
                link = tree.conjunction(i)
                if (link is not None and tree.lower[link] in _TURNS) or (tree.is_verb(i) and tree.is_finite(i)):
                    return []
                if link is not None and tree.lower[link] == "nor":
                    return [link]
                if link is not None and tree.lower[link] == "and" and tree.negation(head):
                    return []
            elif tree.is_verb(head) and (i < head or (dep in PREPOSITIONS and not tree.tokens[i - 1].is_word)):
                return []
            if tree.lower[head] in NEGATORS:
                return [head]
            if negation := tree.negation(head):
                return [*negation, head] if dep == "ccomp" else negation
            i = head
        return []

    def _verb_words(self, verb: int) -> list[int]:
        """A verb as it is repeated: with its modal, its negation and its particle."""
        tree = self.tree
        negation = tree.negation(verb)
        helpers = [
            kid
            for kid in tree.kids[verb]
            if tree.deps[kid] == "prt"
            or (tree.deps[kid] in AUXILIARIES and (tree.tags[kid] == "MD" or kid + 1 in negation))
        ]
        return sorted([verb, *negation, *helpers])

    def _subject_words(self, verb: int) -> list[int]:
        subject = self.tree.subject(verb)
        return [] if subject is None else [*self.tree.negation(subject), subject]

    def _frame(self, anchor: int, branch: int) -> tuple[list[int], list[int]]:
        """The subject and relation under which a branch of `anchor` is stated."""
        tree = self.tree
        if tree.deps[branch] in _NEEDED and tree.heads[anchor] != anchor:
            first = tree.first_conjunct(anchor)
            subject, relation = self._frame(tree.heads[first], first) if tree.heads[first] != first else ([], [])
            return subject, [*relation, anchor]
        if not tree.is_verb(anchor) or tree.deps[anchor] == "amod":
            return [anchor], []
        subject = self._subject_words(anchor)
        if tree.deps[branch] in PREPOSITIONS:
            complement = tree.child(anchor, ("attr", "acomp"))
            if branch < anchor or not tree.tokens[branch - 1].is_word:
                return subject, []
            if complement is not None and complement < branch and tree.lower[anchor] in BE:
                return [*tree.negation(anchor), *tree.negation(complement), complement], []
        return subject, self._verb_words(anchor)

    def _clause(self, verb: int, denial: list[int]) -> Draft:
        tree = self.tree
        own = tree.child(verb, SUBJECTS)
        borrowed = self._subject_words(verb) if own is None or tree.antecedent(own) is not None else []
        shared: list[int] = []
        if own is None and tree.deps[verb] == "conj":
            first = tree.first_conjunct(verb)
            if not tree.is_finite(verb):
                shared = [kid for kid in tree.kids[first] if tree.tags[kid] == "MD"]
        self._repeat(borrowed + denial + shared)
        self._take(verb)
        words = sorted(self.taken)
        if tree.heads[verb] == verb and tree.is_question():
            return question_draft(tree, words)
        inside = set(tree.subtree(own)) if own is not None and not borrowed and own < verb else set()
        lead = [
            i
            for i in words
            if i < verb and i not in inside and (tree.deps[i] in ("cc", "mark") or tree.tags[i] in WH_TAGS)
        ]
        subject = borrowed + [i for i in words if i in inside]
        if subject:
            subject = lead + (denial if own is not None else []) + subject
            words = [i for i in words if i not in subject]
        before = [i for i in words if i <= verb]
        after = words[len(before) :]
        cut = 0
        while cut < len(after) - 1 and tree.deps[after[cut]] in ("neg", "prt", "prep", "agent"):
            cut += 1
        relation = sorted({*before, *shared, *(i for i in denial if i not in subject)})
        return Draft(subject, relation + after[:cut], after[cut:])
