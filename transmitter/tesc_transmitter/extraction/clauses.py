"""Clause triplets: one for each statement of a sentence, with whole phrases as arguments."""

from collections.abc import Iterator

from tesc_transmitter.extraction.tree import (
    ARTICLES,
    AUXILIARIES,
    BE,
    FINITE_TAGS,
    NEGATORS,
    OBJECTS,
    PREPOSITIONS,
    SUBJECTS,
    Tree,
)
from tesc_transmitter.extraction.wording import Draft, Field

_CLAUSES = frozenset({"conj", "ccomp", "advcl", "relcl", "acl", "parataxis", "dep"})
_PLAIN_LINKS = frozenset({"and", "that"})
_CONDITIONS = frozenset({"if", "unless", "whether"})
_CONTRASTS = frozenset({"although", "though", "while", "whereas"})
_MAX_SUBJECTS = 6


def clause_drafts(tree: Tree) -> list[Draft]:
    """Every word of the sentence is in one of these at least, save "and" and relative pronouns."""
    if tree.is_question():
        return [question_draft(tree, list(range(len(tree.tokens))))]
    return list(_Clauses(tree).drafts())


def question_draft(tree: Tree, tokens: list[int]) -> Draft:
    """A question keeps its order: what is asked for, the first verbs, the rest."""
    tags = tree.tags
    verbs = [n for n, i in enumerate(tokens) if tags[i] in FINITE_TAGS] or [
        n for n, i in enumerate(tokens) if tree.is_verb(i)
    ]
    if not verbs:
        return Draft(tokens, [], [])
    end = verbs[0] + 1
    while end < len(tokens) and (tree.lower[tokens[end]] in NEGATORS or tree.heads[tokens[end - 1]] == tokens[end]):
        if tags[tokens[end]][0] not in "VR":
            break
        end += 1
    return Draft(tokens[: verbs[0]], tokens[verbs[0] : end], tokens[end:])


def fragment_draft(tree: Tree, head: int, tokens: list[int]) -> Draft:
    """A phrase with no verb: "a tedious film", "a tale of two cities", "too slow"."""
    if not tree.is_noun(head):
        return Draft([], [], tokens)
    link = next((i for i in tokens[:-1] if i > head and tree.deps[i] in PREPOSITIONS), None)
    if link is not None:
        return Draft([i for i in tokens if i < link], [link], [i for i in tokens if i > link])
    name = [i for i in tokens if i == head or (tree.heads[i] == head and tree.deps[i] == "compound")]
    rest = [i for i in tokens if i not in name and tree.lower[i] not in ARTICLES]
    roles = {tree.deps[i] for i in rest if tree.heads[i] == head and tree.weight[i]}
    if roles == {"amod"} and all(i < name[0] for i in rest if tree.weight[i]):
        return Draft(name, [copula(tree, head)], rest)
    return Draft(tokens, [], [])


def copula(tree: Tree, noun: int) -> str:
    """The "is" that a modifier or an apposition implies."""
    return "are" if tree.tags[noun] in ("NNS", "NNPS") else "is"


class _Clauses:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.heads = [i for i in range(len(tree.tokens)) if self._is_statement(i)]
        self.apart = {i for i in self.heads if self._stands_apart(i)}
        """Branches left out of the phrase they hang from, since a triplet of their own holds them."""
        for i in list(self.apart):
            if tree.deps[i] == "conj" and (link := tree.conjunction(i)) is not None:
                self.apart.add(link)

    def drafts(self) -> Iterator[Draft]:
        tree = self.tree
        for i in self.heads:
            if tree.deps[i] == "appos":
                noun = tree.heads[i]
                yield Draft(self._noun_phrase(noun, i), [copula(tree, noun)], self._phrase(i))
            elif tree.is_verb(i) or tree.child(i, SUBJECTS) is not None:
                yield from self._clause(i)
            else:
                yield fragment_draft(tree, i, self._phrase(i))

    def _is_statement(self, i: int) -> bool:
        tree = self.tree
        dep, head = tree.deps[i], tree.heads[i]
        if head == i:
            return tree.size[i] > 0
        if dep == "appos":
            return tree.is_noun(i) and tree.is_noun(head) and self._is_set_off(i) and not self._is_unreal(i)
        if dep not in _CLAUSES or not tree.is_verb(i) or tree.size[i] < 2 or self._is_unreal(i):
            return False
        if dep == "conj":
            first = tree.first_conjunct(i)
            if tree.child(i, SUBJECTS) is not None:
                return True
            link = tree.conjunction(i)
            alternative = link is not None and tree.lower[link] in ("or", "nor")
            return tree.is_verb(first) and self._is_statement(first) and not alternative
        if dep in ("acl", "advcl") and tree.child(i, SUBJECTS) is None:
            participle = tree.tags[i] in ("VBN", "VBG", "VBD") and tree.child(i, ("mark", "aux")) is None
            return participle and tree.size[i] > 2 and tree.subject(i) is not None
        return tree.is_finite(i) and tree.subject(i) is not None

    def _is_unreal(self, i: int) -> bool:
        """Whether a clause is denied or only supposed, and so would mislead on its own."""
        tree = self.tree
        while tree.heads[i] != i:
            head = tree.heads[i]
            if any(tree.deps[kid] == "mark" and tree.lower[kid] in _CONDITIONS for kid in tree.kids[i]):
                return True
            if i > head and tree.deps[i] in ("ccomp", "xcomp", "attr", "acomp") and tree.negation(head):
                return True
            i = head
        return False

    def _is_set_off(self, i: int) -> bool:
        first = min(self.tree.subtree(i))
        return not self.tree.tokens[first].is_word or (first > 0 and not self.tree.tokens[first - 1].is_word)

    def _stands_apart(self, i: int) -> bool:
        tree = self.tree
        dep = tree.deps[i]
        if dep in ("relcl", "acl"):
            return self._is_set_off(i)
        if dep == "advcl":
            mark = tree.child(i, ("mark",))
            return tree.child(i, SUBJECTS) is None or (mark is not None and tree.lower[mark] in _CONTRASTS)
        if dep == "ccomp":  # before its head it is a sentence run on, unless it is what someone said
            return i < tree.heads[i] and any(
                tree.deps[kid] in OBJECTS | PREPOSITIONS for kid in tree.kids[tree.heads[i]]
            )
        return True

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
        members = [head]
        for i in members:
            members += [kid for kid in tree.kids[i] if tree.deps[kid] == "conj" and kid not in self.apart]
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
            elif dep in ("mark", "cc"):
                lead += [i for i in self._phrase(kid) if tree.lower[i] not in _PLAIN_LINKS]
            elif (
                dep in AUXILIARIES
                or dep == "neg"
                or (dep in ("advmod", "preconj") and (own_subject is None or kid > own_subject))
            ):
                relation += self._phrase(kid)
            elif (noun := tree.antecedent(kid)) is not None:
                fronted += self._noun_phrase(noun, verb)
            else:
                fronted += self._phrase(kid)
        if own_subject is None and tree.deps[verb] == "conj" and not tree.is_finite(verb):
            relation += self._shared_auxiliaries(verb)
        after.sort()
        cut = self._relation_length(verb, after)
        words: Field = sorted(relation) + after[:cut]
        if tree.deps[verb] in ("acl", "advcl") and own_subject is None and tree.tags[verb] == "VBN":
            words = ["is", *words]
        for subject in self._subjects(verb):
            if subject:
                yield Draft(lead + subject, words, [*after[cut:], ",", *fronted])
            else:
                yield Draft([], [*lead, *words], [*after[cut:], ",", *fronted])

    def _lead(self, head: int) -> list[int]:
        """The "but" or "nor" that opens a conjoined clause."""
        link = self.tree.conjunction(head) if self.tree.deps[head] == "conj" else None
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
                or tree.lower[i - 1 : i + 1] == ["no", "longer"]
                or (dep == "xcomp" and tree.is_verb(i) and tree.child(i, ("conj",)) is None)
            ):
                cut = n + 1
            elif tag[0] in "RJ" or tag == "TO" or tree.lower[i : i + 2] == ["no", "longer"]:
                continue
            elif not (tree.lower[verb] in BE and tree.lower[following] == "of" and n == cut):
                break
        return cut
