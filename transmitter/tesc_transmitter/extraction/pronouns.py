"""Resolve he, she, they and it to the subjects that came before."""

from tesc_transmitter.extraction.tree import BE, SUBJECTS, Tree

_NAME_PARTS = frozenset({"compound", "det"})
_MAX_GROUP = 6


class Referents:
    """What each pronoun would mean at this point of one text. Feed it the sentences in order."""

    def __init__(self) -> None:
        self._people: dict[str, str] = {}  # recent names, oldest first, with the pronoun each was given
        self._group: list[str] = []
        self._thing: str | None = None
        self._handled: dict[str, str] = {}  # each person's last direct object

    def resolve(self, tree: Tree) -> dict[int, list[str]]:
        """For each pronoun with a referent, its names: several for a "they" after "Mary and John"."""
        found: dict[int, list[str]] = {}
        thing, self._thing = self._thing, None  # "it" reaches back one sentence only
        for i, dep in enumerate(tree.deps):
            if dep in SUBJECTS:
                if tree.tags[i] != "PRP":
                    self._note_subject(tree, i)
                elif names := self._subject_names(tree, i, thing):
                    found[i] = names
            elif dep == "dobj" and (subject := tree.subject(tree.heads[i])) is not None:
                person = found[subject][0] if subject in found else _name(tree, subject)
                if tree.tags[i] in ("NN", "NNP") and person in self._people:
                    self._handled[person] = _name(tree, i)
                elif tree.lower[i] == "it" and person in self._handled:
                    found[i] = [self._handled[person]]
        return found

    def _subject_names(self, tree: Tree, pronoun: int, thing: str | None) -> list[str]:
        word = tree.lower[pronoun]
        if word == "they":
            return self._group
        if word in ("he", "she"):
            for name, given in reversed(self._people.items()):
                if given in ("", word):
                    self._people[name] = word
                    return [name]
        elif word == "it" and thing is not None and _refers(tree, pronoun):
            self._thing = thing
            return [thing]
        return []

    def _note_subject(self, tree: Tree, head: int) -> None:
        if tree.tags[head][0] != "N":
            return
        members = [head]
        for i in members:
            members += [kid for kid in tree.kids[i] if tree.deps[kid] == "conj"]
        name = _name(tree, head)
        if len(members) > 1 or tree.tags[head] in ("NNS", "NNPS"):
            links = {tree.lower[kid] for i in members for kid in tree.kids[i] if tree.deps[kid] == "cc"}
            plain = links <= {"and"} and len(members) <= _MAX_GROUP and not tree.negation(head)
            self._group = [_name(tree, i) for i in members] if plain else []
        elif tree.tokens[head].text[0].isupper() and tree.child(head, ("det",)) is None:
            self._people[name] = self._people.pop(name, "")
            if len(self._people) > _MAX_GROUP:
                del self._people[next(iter(self._people))]
        elif tree.deps[tree.heads[head]] == "ROOT" and not tree.negation(head):
            self._thing = name


def _name(tree: Tree, head: int) -> str:
    """A noun with its article and the nouns that complete it: "the server room", "Tom Bradley"."""
    start = head
    while start and tree.deps[start - 1] in _NAME_PARTS and start <= tree.heads[start - 1] <= head:
        start -= 1
    return " ".join(token.text for token in tree.tokens[start : head + 1])


def _refers(tree: Tree, it: int) -> bool:
    """Whether "it" names something, unlike in "it is hard to say" or "it is a pity"."""
    verb = tree.heads[it]
    dummy = ("xcomp", "ccomp", "attr", "acomp") if tree.lower[verb] in BE else ("xcomp", "ccomp")
    return tree.child(verb, dummy) is None
