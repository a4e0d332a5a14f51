"""Reading a triplet or a question as a pattern of known words around names: "_ give _ to _" (Bill, milk, Mary)."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from tesc_shared.tasks.qa import lexicon
from tesc_shared.tasks.qa.names import new_meaning, split_names
from tesc_shared.triplets import Triplet

MAX_NAMES = 3
MAX_CHARACTERS = 1000  # read of a triplet or question
_MAX_WORDS = 40  # no pattern is longer, and the paraphrases need not scan an endless clause

_TOKEN = re.compile(r"(?:Dr|Mrs?|Ms|St|Prof)\.|[^\s,;:.!?\"“”()]+(?:[.:][^\s,;:.!?\"“”()]+)*|,")
_TIME = re.compile("|".join(rf"\b({time})\b" for time in lexicon.TIMES), re.IGNORECASE)
_FILLER_PHRASE = re.compile(lexicon.FILLER_PHRASES.pattern, re.IGNORECASE)
# The extractor puts what came before the subject last, after a comma. "Before he left" changes the order, so it stays.
_FRONTED = re.compile(r",(?! *before\b)(?:(?! and | or )[^,])*$", re.IGNORECASE)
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
    return " ".join(map(lexicon.noun_key, name.casefold().replace(".", "").split()))


def _in_full(text: str) -> str:
    text = text.replace("’", "'")
    for pattern, words in _CONTRACTIONS:
        text = pattern.sub(words, text)
    return text


class Grammar:
    """Reads facts. `verbs` are the stems, beyond the lexicon's, that the training stories used."""

    def __init__(self, verbs: Iterable[str] = ()) -> None:
        self.verbs = {**{verb: new_meaning(verb) for verb in verbs}, **lexicon.VERBS}
        self._read = lru_cache(maxsize=8192)(self._facts)

    def statement(self, triplet: Triplet) -> tuple[Fact, ...]:
        """One fact as a rule; two for "took the key to the shed"."""
        return self._read(triplet.text[:MAX_CHARACTERS], triplet.relation[:MAX_CHARACTERS])

    def question(self, text: str) -> Fact:
        return self._read(text[:MAX_CHARACTERS], None)[0]

    def _facts(self, text: str, relation: str | None) -> tuple[Fact, ...]:
        text, relation = _in_full(text), relation and _in_full(relation)
        when = 0
        if time := _TIME.search(text):
            when, text = time.lastindex or 0, _TIME.sub(" when " if relation is None else " then ", text)
        if relation is not None:
            text = _FRONTED.sub("", text)
            if lexicon.IDIOMS.search(text):
                return (Fact("idiom", (), ()),)
        tokens = _TOKEN.findall(_FILLER_PHRASE.sub(",", text))[:_MAX_WORDS]
        form, names = split_names(tokens, relation, self.verbs)
        for pattern, paraphrase in lexicon.PARAPHRASES:
            if same := pattern.fullmatch(form):
                form = same.expand(paraphrase)
                break
        facts = []
        for part in form.split(";"):
            used = tuple(names[int(word)] for word in part.split() if word.isdecimal())
            facts.append(Fact(re.sub(r"\b\d+\b", "_", part), tuple(map(name_key, used)), used, when))
        return tuple(facts)
