"""Fill one piece: from a word, take the branches that fit in a few words, and put off the rest."""

from tesc_transmitter.extraction.tree import (
    ARTICLES,
    AUXILIARIES,
    NEGATORS,
    OBJECTS,
    PREPOSITIONS,
    SUBJECTS,
    WH_TAGS,
    Tree,
)

PIECE_WORDS = 6

_BOUND = AUXILIARIES | {"neg", "det", "predet", "preconj", "cc", "prt", "case", "mark", "quantmod", "expl"}
_BOUND_IF_SHORT = frozenset({"compound", "nummod", "nmod", "poss"})
_ARGUMENTS = SUBJECTS | {"pobj", "pcomp"}
_COMPLEMENTS = OBJECTS | {"xcomp", "ccomp"}
_QUANTITIES = frozenset({"little", "few", "bit", "lot"})  # "a little" is not "little"
_SILENT_LINKS = frozenset({"and", "that", "both"})


class Packer:
    """`taken` collects the piece's own words. Branches that do not fit are appended to `put_off`."""

    def __init__(self, tree: Tree, put_off: list[int]) -> None:
        self.tree = tree
        self.put_off = put_off
        self.taken: list[int] = []
        self.room = PIECE_WORDS

    def reserve(self, tokens: list[int]) -> None:
        """Leave room for words that the piece repeats from another."""
        weight = self.tree.weight
        for i in tokens:
            self.room -= weight[i]

    def add_link(self, link: int) -> None:
        """A conjunction, unless it says nothing when its clause stands alone."""
        self._add([i for i in self._branch(link) if self.tree.lower[i] not in _SILENT_LINKS])

    def fill(self, head: int) -> list[int]:
        """The piece's own words, in text order."""
        self._take(head, 0)
        return sorted(self.taken)

    def _add(self, tokens: list[int]) -> None:
        self.taken += tokens
        self.reserve(tokens)

    def _take(self, head: int, spare: int) -> None:
        """Take a word, the words it cannot go without, and then what fits with `spare` words left over."""
        tree = self.tree
        self._add([head])
        needed: list[int] = []
        optional: list[int] = []
        for kid in tree.kids[head]:
            dep = tree.deps[kid]
            if not tree.size[kid]:
                if dep != "punct" or not tree.is_verb(head):
                    self._add(self._branch(kid))
            elif (dep == "cc" and self._joins(kid)) or tree.antecedent(kid) is not None:
                continue  # the conjunct brings its conjunction, and the noun stands in for its pronoun
            elif not self._is_bound(kid):
                (needed if dep in _ARGUMENTS else optional).append(kid)
            elif dep in ("mark", "cc"):
                self.add_link(kid)
            else:
                self._add(self._branch(kid))
        if (complement := self._complement(head, optional)) is not None:
            optional.remove(complement)
            needed.append(complement)
        for n, kid in enumerate(needed):
            if self._is_worth_starting(kid, self.room - spare):
                self._take(kid, spare + sum(min(tree.size[later], 3) for later in needed[n + 1 :]))
            else:
                self.put_off.append(kid)
        for kid in sorted(optional, key=lambda kid: (tree.deps[kid] not in ("amod", "advmod"), abs(kid - head))):
            self._take_whole(kid, self.room - spare)

    def _take_whole(self, kid: int, room: int) -> None:
        tree = self.tree
        link = tree.conjunction(kid)
        lone_adverb = tree.deps[kid] == "advmod" and tree.size[kid] == 1 and room >= 0
        if lone_adverb or (tree.size[kid] + (link is not None) <= room and self._reads_on(kid)):
            self._add(self._branch(kid) + ([] if link is None else self._branch(link)))
        else:
            self.put_off.append(kid)

    def _joins(self, link: int) -> bool:
        return any(self.tree.conjunction(kid) == link for kid in self.tree.kids[self.tree.heads[link]])

    def _branch(self, head: int) -> list[int]:
        lower = self.tree.lower
        return [
            i
            for i in self.tree.subtree(head)
            if lower[i] not in ARTICLES or (lower[i] == "a" and not _QUANTITIES.isdisjoint(lower[i + 1 : i + 2]))
        ]

    def _is_bound(self, kid: int) -> bool:
        tree = self.tree
        dep, size = tree.deps[kid], tree.size[kid]
        if size > 4:
            return False
        if dep in _BOUND or (tree.tags[min([kid, *tree.kids[kid]])] in WH_TAGS and not tree.is_verb(kid)):
            return True
        if dep == "prep" and kid < tree.heads[kid]:
            return tree.tags[kid + 1] in WH_TAGS  # "in what year"
        if dep == "advmod":
            degree = not tree.is_verb(tree.heads[kid]) and size <= 3
            return degree or (size <= 2 and any(tree.lower[i] in NEGATORS for i in tree.subtree(kid)))
        return dep in _BOUND_IF_SHORT and size <= 2

    def _is_worth_starting(self, kid: int, room: int) -> bool:
        """Whether to take part of a needed branch here, even if the piece then runs a word over."""
        tree = self.tree
        if tree.deps[kid] in _ARGUMENTS and (tree.deps[kid] in SUBJECTS or not tree.is_verb(kid)):
            return True
        return self._fewest_words(kid) <= room or (tree.deps[kid] != "ccomp" and self.room >= PIECE_WORDS // 2)

    def _fewest_words(self, head: int) -> int:
        tree = self.tree
        words = tree.weight[head]
        for kid in tree.kids[head]:
            if self._is_bound(kid):
                words += tree.size[kid] * (tree.deps[kid] != "cc")
            elif tree.deps[kid] in _ARGUMENTS or tree.deps[kid] in OBJECTS:
                words += self._fewest_words(kid)
        return words

    def _complement(self, head: int, kids: list[int]) -> int | None:
        """The branch that completes a verb, which is worth taking even in part."""
        tree = self.tree
        if not tree.is_verb(head):
            return None
        after = [kid for kid in kids if kid > head]
        for kid in after:
            if tree.deps[kid] in _COMPLEMENTS:
                return kid
        for kid in after[:2]:
            leads_on = tree.deps[kid] == "advmod" and tree.child(kid, PREPOSITIONS) is not None  # "came BACK to"
            if (leads_on or tree.deps[kid] in PREPOSITIONS) and tree.tokens[kid - 1].is_word:
                return kid
        return None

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
