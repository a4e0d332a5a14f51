"""A sentence's dependency tree as plain lists, and the questions that the rules ask of it."""

from collections.abc import Collection, Iterable

from tesc_transmitter.extraction.parser import Parse

ARTICLES = frozenset({"a", "an", "the"})
SUBJECTS = frozenset({"nsubj", "nsubjpass", "csubj", "csubjpass", "expl"})
AUXILIARIES = frozenset({"aux", "auxpass"})
OBJECTS = frozenset({"dobj", "attr", "acomp", "oprd"})
PREPOSITIONS = frozenset({"prep", "agent"})
FINITE_TAGS = frozenset({"VBD", "VBZ", "VBP", "MD"})
WH_TAGS = frozenset({"WDT", "WP", "WP$", "WRB"})
NEGATORS = frozenset(
    {"not", "n't", "no", "never", "neither", "nor", "without", "hardly", "barely", "scarcely", "rarely"}
    | {"seldom", "nothing", "none", "nobody", "nowhere"}
)
BE = frozenset({"is", "are", "was", "were", "am", "be", "been", "being", "'s", "'re", "'m"})
_PAUSES = frozenset({",", ";", ":", "--", "–", "-", "(", "..."})
_RELATIVES = frozenset({"who", "which", "that", "whom"})


class Tree:
    """Tokens are named by their index. `size[i]` counts the words under i, articles aside."""

    def __init__(self, parse: Parse) -> None:
        self.tokens, self.tags, self.deps, self.heads = parse
        self.lower = [token.text.lower() for token in self.tokens]
        self.kids: list[list[int]] = [[] for _ in self.tokens]
        self.roots: list[int] = []
        for i, head in enumerate(self.heads):
            (self.roots if head == i else self.kids[head]).append(i)
        self.weight = [
            int(token.is_word and word not in ARTICLES and word != "n't" and tag != "POS")
            for token, word, tag in zip(self.tokens, self.lower, self.tags, strict=True)
        ]
        self.size = self.weight.copy()
        order = self.roots.copy()
        for i in order:
            order += self.kids[i]
        for i in reversed(order[len(self.roots) :]):
            self.size[self.heads[i]] += self.size[i]

    def child(self, i: int, deps: Collection[str]) -> int | None:
        """The first child with one of these labels."""
        for kid in self.kids[i]:
            if self.deps[kid] in deps:
                return kid
        return None

    def subtree(self, i: int, without: Collection[int] = ()) -> list[int]:
        """The tokens under i, in no order, leaving out the branches headed by `without`."""
        found = [i]
        for j in found:
            for kid in self.kids[j]:
                if kid not in without:
                    found.append(kid)
        return found

    def content(self, tokens: Iterable[int]) -> frozenset[int]:
        """Those of the tokens that count as words."""
        weight = self.weight
        return frozenset([i for i in tokens if weight[i]])

    def is_verb(self, i: int) -> bool:
        return self.tags[i][0] == "V" or self.tags[i] == "MD"

    def is_noun(self, i: int) -> bool:
        return self.tags[i][0] == "N" or self.tags[i] == "PRP"

    def is_finite(self, verb: int) -> bool:
        auxiliary = self.child(verb, AUXILIARIES)
        return self.tags[verb if auxiliary is None else auxiliary] in FINITE_TAGS

    def opens_clause(self, i: int) -> bool:
        """Whether a word belongs before the subject: "but", "if", "when", "even though"."""
        if self.deps[i] in ("mark", "cc"):
            return True
        return self.size[i] == 1 and (
            self.tags[i] == "WRB" or (self.deps[i], *self.deps[i + 1 : i + 2]) == ("advmod", "mark")
        )

    def is_set_off(self, i: int) -> bool:
        """Whether a comma, dash or bracket comes before the phrase headed by i."""
        first = min(self.subtree(i))
        return any(word in _PAUSES for word in self.lower[max(0, first - 1) : first + 1])

    def first_conjunct(self, i: int) -> int:
        while self.deps[i] == "conj":
            i = self.heads[i]
        return i

    def conjuncts(self, first: int) -> list[int]:
        """A word and those listed after it."""
        members = [first]
        for i in members:
            members += [kid for kid in self.kids[i] if self.deps[kid] == "conj"]
        return members

    def conjunction(self, conjunct: int) -> int | None:
        """The "and", "but" or "nor" that introduces a word, if it is a conjunct."""
        if self.deps[conjunct] != "conj":
            return None
        for kid in reversed(self.kids[self.heads[conjunct]]):
            if kid < conjunct and self.deps[kid] in ("cc", "conj"):
                return kid if self.deps[kid] == "cc" else None
        return None

    def negation(self, i: int) -> list[int]:
        """The words that negate token i itself: "not", "no longer", "neither", "hardly"."""
        found = []
        for kid in self.kids[i]:
            if self.deps[kid] in ("neg", "det", "advmod", "preconj") and self.size[kid] <= 2:
                if self.lower[kid] in NEGATORS and self.lower[kid + 1 : kid + 2] != ["only"]:
                    found.append(kid)
                elif self.lower[kid] == "longer" and self.lower[kid - 1] == "no":
                    found += [kid - 1, kid]
        return sorted(set(found))

    def antecedent(self, pronoun: int) -> int | None:
        """The noun that a relative pronoun stands for. For "in which", ask of the preposition."""
        clause = self.heads[pronoun]
        if self.deps[pronoun] == "prep" and self.kids[pronoun] == [pronoun + 1]:
            pronoun += 1
        if self.lower[pronoun] in _RELATIVES and self.deps[clause] == "relcl" and not self.kids[pronoun]:
            return self.heads[clause] if self.deps[pronoun] != "mark" else None
        return None

    def subject(self, verb: int) -> int | None:
        """The head of a verb's subject: its own, or the one it shares or implies."""
        own = self.child(verb, SUBJECTS)
        if own is not None:
            antecedent = self.antecedent(own)
            return own if antecedent is None else antecedent
        dep, head = self.deps[verb], self.heads[verb]
        if dep in ("acl", "relcl"):
            return head
        if self.is_verb(head) and (dep in ("conj", "advcl", "xcomp") or (dep in ("ccomp", "dep") and verb > head)):
            return self.subject(head)
        return None

    def is_question(self) -> bool:
        """Whether the sentence opens as a question does, with or without its question mark."""
        first = self.weight.index(1) if 1 in self.weight else 0
        if self.lower[-1] == "?":
            inverted = self.lower[first] in BE or self.deps[first] in AUXILIARIES
            return inverted or any(tag in WH_TAGS for tag in self.tags[first : first + 2])
        following = self.tags[first + 1 : first + 2]
        return self.tags[first] in WH_TAGS and bool(following) and following[0] in FINITE_TAGS
