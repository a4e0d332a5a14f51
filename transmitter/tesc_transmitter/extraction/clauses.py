"""Clause triplets: one for each statement of a sentence, with whole phrases as arguments."""

from collections.abc import Iterator

from tesc_transmitter.extraction.shapes import copula, fragment_draft, question_draft
from tesc_transmitter.extraction.statements import is_statement, stands_apart
from tesc_transmitter.extraction.tree import ARTICLES, AUXILIARIES, BE, PREPOSITIONS, SUBJECTS, Tree
from tesc_transmitter.extraction.wording import Draft, Field

_PLAIN_LINKS = frozenset({"and", "that"})
_MAX_SUBJECTS = 6
_MAX_NESTING = 2  # with both, the triplets stay within a few times the length of the text


def clause_drafts(tree: Tree) -> list[Draft]:
    """Every word of the sentence is in one of these at least, save "and" and relative pronouns."""
    if tree.is_question():
        return [question_draft(tree, list(range(len(tree.tokens))))]
    return list(_Clauses(tree).drafts())


class _Clauses:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.heads = [i for i in range(len(tree.tokens)) if is_statement(tree, i)]
        self.apart = {i for i in self.heads if stands_apart(tree, i)}
        """Branches left out of the phrase they hang from, since a triplet of their own holds them."""
        self.apart |= {link for i in self.apart if (link := tree.conjunction(i)) is not None}

    def drafts(self) -> Iterator[Draft]:
        tree = self.tree
        for i in self.heads:
            if self._nesting(i) > _MAX_NESTING:
                continue
            if tree.deps[i] == "appos":
                noun = tree.heads[i]
                yield Draft(self._noun_phrase(noun, i), [copula(tree, noun)], self._phrase(i))
            elif tree.is_verb(i) or tree.child(i, SUBJECTS) is not None:
                yield from self._clause(i)
            else:
                yield fragment_draft(tree, i, self._phrase(i))

    def _nesting(self, i: int) -> int:
        """How many other triplets already hold this statement."""
        count = 0
        while i not in self.apart:
            i = self.tree.heads[i]
            count += i in self.heads
        return count

    def _phrase(self, i: int) -> list[int]:
        return sorted(self.tree.subtree(i, self.apart))

    def _noun_phrase(self, noun: int, clause: int) -> list[int]:
        """A noun with its own modifiers, without the clause that it is the subject of."""
        tree = self.tree
        skipped = {kid for kid in tree.kids[noun] if tree.deps[kid] in ("cc", "conj", "relcl", "acl", "preconj")}
        return sorted(tree.subtree(noun, self.apart | skipped | {clause}))

    def _subjects(self, verb: int) -> list[list[int]]:
        """The subject phrase; one for each of several that "and" joins."""
        tree = self.tree
        head = tree.subject(verb)
        if head is None:
            return [[]]
        if tree.deps[head] not in SUBJECTS or verb in tree.subtree(head):
            return [self._noun_phrase(head, verb)]
        members = [i for i in tree.conjuncts(head) if i == head or i not in self.apart]
        links = {kid for i in members for kid in tree.kids[i] if tree.deps[kid] in ("cc", "preconj")}
        plain = links and all(tree.lower[link] in ("and", "both") for link in links)
        if not plain or len(members) > _MAX_SUBJECTS or tree.negation(head):
            return [self._phrase(head)]
        return [sorted(tree.subtree(i, self.apart | links | set(members))) for i in members]

    def _clause(self, verb: int) -> Iterator[Draft]:
        tree = self.tree
        own_subject = tree.child(verb, SUBJECTS)
        lead = self._lead(verb)
        relation: list[int] = [verb]
        fronted: list[int] = []
        after: list[int] = []
        for kid in tree.kids[verb]:
            dep = tree.deps[kid]
            if kid == own_subject or kid in self.apart or (dep == "punct" and not tree.size[kid] and kid < verb):
                continue
            if kid > verb:
                after += self._phrase(kid)
            elif tree.opens_clause(kid):
                lead += [i for i in self._phrase(kid) if tree.lower[i] not in _PLAIN_LINKS]
            elif (
                dep in AUXILIARIES
                or dep in ("neg", "det")
                or (dep in ("advmod", "preconj") and (own_subject is None or kid > own_subject))
            ):
                relation += self._phrase(kid)
            elif (noun := tree.antecedent(kid)) is not None:
                fronted += [kid] * (dep == "prep") + self._noun_phrase(noun, verb)
            else:
                fronted += self._phrase(kid)
        if own_subject is None and tree.deps[verb] == "conj" and not tree.is_finite(verb):
            relation += self._shared_auxiliaries(verb)
        after.sort()
        cut = self._relation_length(verb, after)
        words: Field = sorted(relation) + after[:cut]
        if tree.deps[verb] in ("acl", "advcl") and own_subject is None and tree.tags[verb] == "VBN":
            words = [copula(tree, tree.heads[verb]), *words]
        for subject in self._subjects(verb):
            if subject:
                yield Draft(lead + subject, words, [*after[cut:], ",", *fronted])
            else:
                yield Draft([], [*lead, *words], [*after[cut:], ",", *fronted])

    def _lead(self, head: int) -> list[int]:
        """The "but" or "nor" that opens a conjoined clause."""
        link = self.tree.conjunction(head)
        return [] if link is None else [i for i in self._phrase(link) if self.tree.lower[i] not in _PLAIN_LINKS]

    def _shared_auxiliaries(self, verb: int) -> list[int]:
        """In "was not written and directed", "was not" belongs to both verbs."""
        tree = self.tree
        if tree.child(verb, AUXILIARIES) is not None:
            return []
        first = tree.first_conjunct(verb)
        shared = [kid for kid in tree.kids[first] if tree.deps[kid] in AUXILIARIES]
        return shared if self._lead(verb) else shared + tree.negation(first)

    def _relation_length(self, verb: int, after: list[int]) -> int:
        """How many of the words after a verb belong to the relation: "went BACK TO", "is NOT NORTH OF"."""
        tree = self.tree
        cut = 0
        for n, i in enumerate(after):
            tag, word, dep = tree.tags[i], tree.lower[i], tree.deps[i]
            following = after[n + 1] if n + 1 < len(after) else None
            if following is None or (not tree.tokens[following].is_word and tree.lower[following] in ".,?"):
                return cut + (dep == "prt" and cut == n)
            if dep == "mark" or word in ARTICLES:
                break
            if (tag == "IN" and dep != "prt") or dep in PREPOSITIONS:
                return n + 1 if tree.deps[following] != "quantmod" and dep != "quantmod" else cut
            if (
                dep in ("prt", "neg")
                or word in ("either", "neither")
                or (dep == "conj" and i == verb + 2 and tree.is_verb(i))
                or tree.lower[i - 1 : i + 1] == ["no", "longer"]
                or (dep == "xcomp" and tree.is_verb(i) and tree.child(i, ("conj",)) is None)
            ):
                cut = n + 1
            elif (
                tag[0] in "RJ"
                or tag == "TO"
                or (tag == "CC" and i == verb + 1)
                or tree.lower[i : i + 2] == ["no", "longer"]
            ):
                continue
            elif not (tree.lower[verb] in BE and tree.lower[following] == "of" and n == cut):
                break
        return cut
