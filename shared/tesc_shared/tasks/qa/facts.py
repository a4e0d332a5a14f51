"""Reading a triplet or a question as a pattern of known words around names: "_ give _ to _" (Bill, milk, Mary).

Any run of words that is not grammar is a name, so names need no vocabulary.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from tesc_shared.tasks.qa import lexicon
from tesc_shared.triplets import Triplet

MAX_NAMES = 3
MAX_CHARACTERS = 1000  # read of a triplet or question
_MAX_WORDS = 40  # no pattern is longer, and the paraphrases need not scan an endless clause

_TOKEN = re.compile(r"[^\s,;:.!?\"“”()]+(?:[.:][^\s,;:.!?\"“”()]+)*|,")
_TIME = re.compile("|".join(rf"\b({time})\b" for time in lexicon.TIMES), re.IGNORECASE)
_FILLER_PHRASE = re.compile(lexicon.FILLER_PHRASES.pattern, re.IGNORECASE)
_CONTRACTIONS = [
    (re.compile(pattern, re.IGNORECASE), words)
    for pattern, words in {
        r"\b(where|what|who)'?s\b": r"\1 is",
        r" ?n't\b|\bno longer\b": " not",
        r" 's\b": "'s",
        r"'s (?=(in|at|not) )": " is ",
        r"\b(is|was|are|stayed|arrived|got) (?=(back )?(home|(up|down)stairs|(out|in)doors|outside)\W*$)": r"\1 in ",
        r"^\W*((can|could) you |please )?(tell me|do you know) ": "",
    }.items()
]


class Fact(NamedTuple):
    """`keys` identify the names whatever their letter case and number; `names` are as written."""

    pattern: str
    keys: tuple[str, ...]
    names: tuple[str, ...]
    when: int = 0


def name_key(name: str) -> str:
    """The same for every way of writing one name."""
    return " ".join(map(lexicon.noun_key, name.casefold().split()))


class Grammar:
    """Reads facts. `verbs` are the stems, beyond the lexicon's, that the training stories used."""

    def __init__(self, verbs: Iterable[str] = ()) -> None:
        self.verbs = {**{verb: verb for verb in verbs}, **lexicon.VERBS}
        self._read = lru_cache(maxsize=8192)(self._facts)

    def statement(self, triplet: Triplet) -> tuple[Fact, ...]:
        """One fact as a rule; two for "took the key to the shed"."""
        return self._read(triplet.text[:MAX_CHARACTERS], triplet.relation[:MAX_CHARACTERS])

    def question(self, text: str) -> Fact:
        return self._read(text[:MAX_CHARACTERS], None)[0]

    def unknown_verb(self, relation: str) -> str | None:
        """The word of a triplet's relation that must be its verb, if the grammar does not know it."""
        known = (lexicon.AUXILIARIES, lexicon.FUNCTION_WORDS, lexicon.FILLERS, lexicon.DETERMINERS, lexicon.RELATIONS)
        words = [w for w in relation.casefold().split() if not any(w in group for group in known) and w[-2:] != "ly"]
        if relation.casefold().endswith(("than", "longer", "longer in")):
            return None
        return words[0] if words and not any(lexicon.stem(word) in self.verbs for word in words) else None

    def _facts(self, text: str, relation: str | None) -> tuple[Fact, ...]:
        text = text.replace("’", "'")
        for pattern, words in _CONTRACTIONS:
            text = pattern.sub(words, text)
        when = 0
        if time := _TIME.search(text):
            when, text = time.lastindex or 0, _TIME.sub(" when " if relation is None else ",", text)
        form, names = self._parts(_TOKEN.findall(_FILLER_PHRASE.sub(",", text))[:_MAX_WORDS], relation)
        for pattern, paraphrase in lexicon.PARAPHRASES:
            if same := pattern.fullmatch(form):
                form = same.expand(paraphrase)
                break
        facts = []
        for part in form.split(";"):
            used = tuple(names[int(word)] for word in part.split() if word.isdecimal())
            facts.append(Fact(re.sub(r"\b\d+\b", "_", part), tuple(map(name_key, used)), used, when))
        return tuple(facts)

    def _parts(self, tokens: list[str], relation: str | None) -> tuple[str, list[str]]:
        """The pattern, with a number in the place of each name, and the names."""
        words = [token.casefold() for token in tokens]
        new_verb = self.unknown_verb(relation or "")
        adverbs = {word for word in (relation or "").casefold().split()[:-1] if word.endswith("ly") and word != "fly"}
        form: list[str] = []
        names: list[str] = []
        in_name = has_verb = False
        for place, word in enumerate(words):
            before, after = words[place - 1] if place else "", words[place + 1] if place + 1 < len(words) else ""
            starts_name = before in lexicon.DETERMINERS and not in_name and not (len(before) == 1 and before == word)
            starts_name = starts_name or (relation is not None and not place)
            meaning = None
            if word == "," or (word in lexicon.DETERMINERS and after not in ("", ",")):
                meaning = "a" if word in ("a", "an") and form[-1:] == ["be"] and relation is not None else ""
            elif word == "of" and in_name and after:
                pass  # "the box of chocolates"
            elif word in lexicon.FUNCTION_WORDS:
                meaning = lexicon.FUNCTION_WORDS[word]
            elif after == "than" or (after == "of" and word in lexicon.RELATIONS):
                meaning = lexicon.RELATIONS.get(word, word.strip("0123456789") or "more")
            elif word in lexicon.ASKED and relation is None and (before in ("what", "which", "many") or after == "of"):
                meaning = lexicon.ASKED[word]
            elif starts_name and not (word in lexicon.FILLERS and not place):
                pass
            elif word in lexicon.FILLERS or word in adverbs:
                meaning = ""
            elif word in lexicon.AUXILIARIES and not has_verb and (after or word not in ("will", "may")):
                meaning = lexicon.AUXILIARIES[word]
            elif not has_verb and (word == new_verb or self._is_verb(word, form, in_name, relation)):
                meaning, has_verb = self.verbs.get(lexicon.stem(word), lexicon.stem(word)), True
                while (
                    relation is not None and form[-1:] in (["be"], ["have"], ["do"]) and not self._passive(word, form)
                ):
                    form.pop()  # "has gone", "is carrying"
            if meaning is None and in_name:
                names[-1] += " " + tokens[place]
            elif meaning is None:
                form.append(str(len(names)))
                names.append(tokens[place])
            elif meaning and not meaning.isdecimal():
                form.append(meaning)
            in_name = meaning is None or (in_name and before == "of" and word in lexicon.DETERMINERS)
        return " ".join(form), names

    def _is_verb(self, word: str, form: list[str], in_name: bool, relation: str | None) -> bool:
        if lexicon.stem(word) not in self.verbs:
            return False
        if relation is not None:  # past a preposition, it is a name: "is in storage", "is at work"
            return not any(part in lexicon.FUNCTION_WORDS for part in form[-2:] if part != "not")
        return in_name or form[-1:] in (["who"], ["you"], ["i"], ["we"], ["before"]) or form in (
            ["who", "be"], ["how", "to"],
        )  # fmt: skip

    def _passive(self, word: str, form: list[str]) -> bool:
        return form[-1] == "be" and not word.endswith("ing") and self.verbs.get(lexicon.stem(word)) != "stay"
