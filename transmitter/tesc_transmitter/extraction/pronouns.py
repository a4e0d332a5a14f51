"""Resolve he, she, they and it to the subjects that came before. A doubtful pronoun stays as it is."""

import re

from tesc_transmitter.extraction.tree import BE, SUBJECTS, Tree

_REACH_SENTENCES = 4
_MAX_GROUP = 6
_PERSON = re.compile(
    r"\w*(?:[^o]or|er|ist|ian|ent|man|ess|boy|girl|king|queen|lady|child|son|wife|husband|friend|guy|chef|nurse)"
)
_SHE = (
    "alice amy anna anne barbara carol catherine claire elizabeth emily emma eve grace hannah helen jane jennifer "
    "jessica julia julie karen kate laura linda lisa lucy margaret maria mary nancy olivia rachel sandra sarah susan"
)
_HE = (
    "adam andrew ben bill bob brian charles daniel david edward frank fred george henry jack james jason jeff john "
    "joseph mark matthew michael paul peter richard robert steve thomas tom william"
)
_USUAL_PRONOUN = dict.fromkeys(_SHE.split(), "she") | dict.fromkeys(_HE.split(), "he")


class Referents:
    """What each pronoun would mean at this point of one text. Feed it the sentences in order."""

    def __init__(self) -> None:
        self._sentence = 0
        self._people: dict[str, tuple[str, int]] = {}  # name: its pronoun if known, its last sentence; oldest first
        self._group: tuple[list[str], int] = ([], 0)
        self._thing: tuple[list[str], int] = ([], 0)
        self._handled: dict[str, str] = {}  # each person's last direct object

    def resolve(self, tree: Tree) -> dict[int, list[str]]:
        """For each pronoun with a referent, its names: several for a "they" after "Mary and John"."""
        self._sentence += 1
        self._people = {name: seen for name, seen in self._people.items() if self._is_recent(seen[1])}
        found: dict[int, list[str]] = {}
        for i, dep in enumerate(tree.deps):
            if dep in SUBJECTS:
                if tree.tags[i] != "PRP":
                    self._note_subject(tree, i)
                elif names := self._subject_names(tree, i):
                    found[i] = names
            elif dep == "dobj" and (subject := tree.subject(tree.heads[i])) is not None:
                person = found[subject][0] if subject in found else _name(tree, subject)
                if person not in self._people:
                    continue
                if tree.tags[i] in ("NN", "NNP") and not tree.negation(i):
                    self._handled[person] = _name(tree, i)
                elif tree.lower[i] == "it" and person in self._handled:
                    found[i] = [self._handled[person]]
        return found

    def _is_recent(self, sentence: int) -> bool:
        return self._sentence - sentence <= _REACH_SENTENCES

    def _note_person(self, name: str, pronoun: str = "") -> None:
        known, _ = self._people.pop(name, (_USUAL_PRONOUN.get(name.split()[0].lower(), ""), 0))
        self._people[name] = (pronoun or known, self._sentence)

    def _subject_names(self, tree: Tree, pronoun: int) -> list[str]:
        word = tree.lower[pronoun]
        if word in ("he", "she"):
            for name, (known, _) in reversed(self._people.items()):
                if known in ("", word):
                    self._note_person(name, word)
                    return [name]
        elif word == "they" and self._is_recent(self._group[1]):
            self._group = (self._group[0], self._sentence)
            return self._group[0]
        elif word == "it" and self._thing[1] == self._sentence - 1 and _refers(tree, pronoun):
            self._thing = (self._thing[0], self._sentence)
            return self._thing[0]
        return []

    def _note_subject(self, tree: Tree, head: int) -> None:
        if tree.tags[head][0] != "N":
            return
        members = tree.conjuncts(head)
        if len(members) > 1 or tree.tags[head] in ("NNS", "NNPS"):
            links = {tree.lower[kid] for i in members for kid in tree.kids[i] if tree.deps[kid] == "cc"}
            plain = links <= {"and"} and len(members) <= _MAX_GROUP and not tree.negation(head)
            self._group = ([_name(tree, i) for i in members] if plain else [], self._sentence)
            for i in members:
                if tree.lower[i] in _USUAL_PRONOUN:
                    self._note_person(_name(tree, i))
        elif _is_name(tree, head):
            self._note_person(_name(tree, head))
        else:
            if _PERSON.fullmatch(tree.lower[head]):  # "the waiter" may be the next "he"
                self._people.clear()
            if tree.deps[tree.heads[head]] == "ROOT":
                self._thing = ([] if tree.negation(head) else [_name(tree, head)], self._sentence)


def _is_name(tree: Tree, noun: int) -> bool:
    bare = not tree.kids[noun] and tree.tokens[noun].text.istitle()
    return bare or (tree.tags[noun] == "NNP" and tree.child(noun, ("det", "poss")) is None)


def _name(tree: Tree, head: int) -> str:
    """A noun with the words before it that pick it out: "the server room", "the red box", "Tom Bradley"."""
    start = head
    while start and tree.deps[start - 1] in ("compound", "det", "amod") and start <= tree.heads[start - 1] <= head:
        start -= 1
    return " ".join(token.text for token in tree.tokens[max(start, head - 3) : head + 1])


def _refers(tree: Tree, it: int) -> bool:
    """Whether "it" names something, unlike in "it is hard to say" or "it is a pity"."""
    verb = tree.heads[it]
    dummy = ("xcomp", "ccomp", "attr", "acomp") if tree.lower[verb] in BE else ("xcomp", "ccomp")
    return tree.child(verb, dummy) is None
