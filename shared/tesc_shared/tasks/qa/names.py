"""Telling a sentence's names from its grammar. Any run of words that is not grammar is a name."""

from collections.abc import Container, Mapping

from tesc_shared.tasks.qa.lexicon import (
    ADVERB,
    ASKED,
    AUXILIARIES,
    DETERMINERS,
    FILLERS,
    FUNCTION_WORDS,
    RELATIONS,
    stem,
)

_GRAMMAR = frozenset([*AUXILIARIES, *FUNCTION_WORDS, *FILLERS, *DETERMINERS, *RELATIONS, "no", "longer"])


def new_meaning(verb: str) -> str:
    """How a verb outside the lexicon stands in a pattern. The mark keeps the stem of "ate" apart from "at"."""
    return verb + "*"


def unknown_verb(relation: str, verbs: Container[str]) -> str | None:
    """The word of a triplet's relation that must be its verb, if `verbs` lacks its stem."""
    words = [word for word in relation.casefold().split() if word not in _GRAMMAR and not ADVERB.fullmatch(word)]
    compares = relation.casefold().endswith("than")
    return words[0] if words and not compares and not any(stem(word) in verbs for word in words) else None


def split_names(tokens: list[str], relation: str | None, verbs: Mapping[str, str]) -> tuple[str, list[str]]:
    """The pattern, with a number in the place of each name, and the names. A question has no `relation`."""
    words = [token.casefold() for token in tokens]
    verb = _question_verb(words, verbs) if relation is None else _statement_verb(words, relation, verbs)
    # Where a word can be an auxiliary, and not the end of "the watering can".
    helpers = set(relation.casefold().split() or words) if relation is not None else set(words[:5]) | {"have"}
    form: list[str] = []
    names: list[str] = []
    in_name = False
    for place, (before, word, after) in enumerate(zip(["", *words], words, [*words[1:], ""], strict=False)):
        starts_name = (before in DETERMINERS and not in_name) or (
            relation is not None and not place and word != "there"
        )
        # Elsewhere, a word in -ly is a name that was typed in lower case: "Where is emily?".
        may_be_adverb = in_name or (before == "who" if relation is None else word in helpers)
        meaning = None
        if place == verb:
            meaning = verbs.get(stem(word)) or new_meaning(stem(word))
            active = word.endswith("ing") or meaning == "stay"
            while relation is not None and (form[-1:] in (["have"], ["do"]) or (form[-1:] == ["be"] and active)):
                form.pop()  # "has gone", "is carrying"
        elif word == "," or (word in DETERMINERS and after not in ("", ",")):
            meaning = "a" if word in ("a", "an") and form[-1:] == ["be"] and relation is not None else ""
        elif word == "of" and in_name and after:
            pass  # "the box of chocolates"
        elif word in FUNCTION_WORDS:
            meaning = FUNCTION_WORDS[word]
        elif after == "than" or (after == "of" and word in RELATIONS):
            meaning = RELATIONS.get(word, word if word.isalpha() else "more")
        elif relation is None and word in ASKED and (before in ("what", "which", "many") or after == "of"):
            meaning = ASKED[word]
        elif starts_name:
            pass
        elif word in FILLERS or (may_be_adverb and ADVERB.fullmatch(tokens[place])):
            meaning = ""
        elif word in AUXILIARIES and word in helpers and (relation is not None or _asks_with(word, form)):
            meaning = AUXILIARIES[word]
        if meaning is None and in_name:
            names[-1] += " " + tokens[place]
        elif meaning is None:
            form.append(str(len(names)))
            names.append(tokens[place])
        elif meaning:
            form.append(meaning)
        in_name = meaning is None or (in_name and before == "of" and word in DETERMINERS)
    return " ".join(form), names


def _asks_with(auxiliary: str, form: list[str]) -> bool:
    """A question has one auxiliary, or "do ... have"; any other is a name, as in "Where is Will?"."""
    return AUXILIARIES[auxiliary] == "have" or not any(part in AUXILIARIES.values() for part in form)


def _statement_verb(words: list[str], relation: str, verbs: Container[str]) -> int | None:
    """The place of the main verb. If the extractor found no relation, it is the first word that can be one."""
    new = unknown_verb(relation, verbs)
    hinted = relation.casefold().split() or words
    for place, word in enumerate(words[1:], 1):
        if word in hinted and (word == new or stem(word) in verbs) and words[place - 1] not in DETERMINERS:
            return None if word in RELATIONS and words[place + 1 : place + 2] == ["of"] else place
    return None


def _question_verb(words: list[str], verbs: Container[str]) -> int | None:
    """The place of the main verb: not "drive" in "Where is the hard drive?" or "Does the hard drive fit?"."""
    auxiliary = next((AUXILIARIES[word] for word in words if word in AUXILIARIES), None)
    for place, (before, word, after) in enumerate(zip(words, words[1:], [*words[2:], ""], strict=False), 1):
        if stem(word) not in verbs or word in ASKED or before in DETERMINERS or (after == "of" and word in RELATIONS):
            continue
        if before in ("who", "what") or word.endswith("ing") or word == "located":
            return place
        if auxiliary != "be" and before not in AUXILIARIES and not (stem(after) in verbs and "the" in words[:place]):
            return place
    return None
