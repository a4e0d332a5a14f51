"""Turn the tokens that a rule chose into the words and spans of a triplet."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tesc_shared.triplets import Source, Span, Triplet
from tesc_transmitter.extraction.tree import Tree

Field = Sequence[int | str]
"""Token indices in reading order. A string is a word that the text only implies."""

_ALONE = {"n't": "not", "'re": "are", "'m": "am", "'ve": "have", "'ll": "will", "'d": "would"}
_STEMS = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}
_TIGHT_BEFORE = frozenset({",", ";", ":", ")", "%", "'"})
_SILENT = frozenset({'"', ".", "?"})
_SEPARATORS = frozenset({",", ";", ":", "--", "–", "-", "...", "/", "'", "(", ")", "&", "="})


class Draft(NamedTuple):
    """A triplet whose fields are still tokens."""

    subject: Field
    relation: Field
    object: Field

    @property
    def indices(self) -> list[int]:
        return [i for field in self for i in field if isinstance(i, int)]


def word_triplet(tree: Tree, draft: Draft, source: Source, sentence: int, names: Mapping[int, str]) -> Triplet:
    """The finished triplet. `names` replaces pronouns; their spans stay where the pronouns are."""
    subject, relation, object_ = (_phrase(tree, field, names) for field in draft)
    return Triplet(subject, relation, object_, source, sentence, _spans(tree, draft))


def _phrase(tree: Tree, field: Field, names: Mapping[int, str]) -> str:
    tokens = tree.tokens
    parts: list[str] = []
    pending: list[int | str] = []  # separators count only between words
    last = -2
    brackets = 0
    for item in field:
        if isinstance(item, str):
            if item in _SEPARATORS:
                pending = [item]
            else:
                parts += (" ", item)
            continue
        word = tokens[item].text
        if word in _SILENT:
            continue
        if word in _SEPARATORS and not (word == "'" and tree.tags[item] == "POS" and last == item - 1):
            if word == ")" and brackets:
                parts.append(")")
                brackets -= 1
            elif word not in ")'":
                pending = [item]
            continue
        tight = False
        if pending and parts:
            mark = pending[0]
            text = mark if isinstance(mark, str) else tokens[mark].text
            joined = isinstance(mark, int) and last + 2 == item and tokens[last].end + 1 == tokens[item].start
            parts += ("" if text in _TIGHT_BEFORE or joined else " ", text)
            brackets += text == "("
            tight = text == "(" or (joined and text not in _TIGHT_BEFORE)
        elif last == item - 1:
            clitic = word[0] == "'" or tree.lower[item] == "n't"
            tight = clitic or word == "%" or tokens[last].end == tokens[item].start or tree.lower[last] == "$"
            if clitic and last in names:
                tight = False
        if item in names:
            word = names[item]
        elif not tight:
            word = _standing_alone(tree, item, field)
        parts += ("" if tight else " ", word)
        pending, last = [], item
    return "".join(parts).lstrip() + ")" * brackets


def _standing_alone(tree: Tree, i: int, field: Field) -> str:
    """Half a contraction is spelled out when its other half is not beside it."""
    word = tree.lower[i]
    if word == "'s" and tree.is_verb(i):
        return "has" if tree.deps[i] == "aux" and tree.tags[tree.heads[i]] in ("VBN", "VBD") else "is"
    if word == "'d" and tree.tags[i] != "MD":
        return "had"
    if word in _STEMS and tree.lower[i + 1 : i + 2] == ["n't"] and i + 1 not in field:
        return _STEMS[word]
    return _ALONE.get(word, tree.tokens[i].text)


def _spans(tree: Tree, draft: Draft) -> tuple[Span, ...]:
    spans: list[Span] = []
    last = -2
    for i in sorted(set(draft.indices)):
        token = tree.tokens[i]
        if token.is_word or (token.text not in _SEPARATORS and token.text not in _SILENT):
            if i == last + 1:
                spans[-1] = (spans[-1][0], token.end)
            else:
                spans.append((token.start, token.end))
            last = i
    return tuple(spans)
