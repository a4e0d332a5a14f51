"""The networks' training set: messages as tensors, grouped by length, and the renaming that augments them."""

import random
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from tesc.training.qa.cases import Case
from tesc_shared.tasks.qa.facts import Fact, name_key
from tesc_shared.tasks.qa.network import MAX_ANSWER_WORDS
from tesc_shared.tasks.qa.relevance import Relevance
from tesc_shared.tasks.qa.vocabulary import FIRST_WORD, NOTHING, SLOTS, Vocabulary, fits

_MAX_DISTRACTORS = 5
_NEW, _NEW_SHARE = "\0", 0.6
_LONG = 4  # facts, from which on messages count as equally long


class Messages(NamedTuple):
    """Equally long messages: `rows` (n, 1 + facts, fields), `answers` (n, MAX_ANSWER_WORDS), and per message
    whether its names may be changed and how often to draw it."""

    rows: Tensor
    answers: Tensor
    renamable: Tensor
    weights: Tensor


def build_messages(cases: Sequence[Case], vocabulary: Vocabulary, relevance: Relevance, seed: int) -> list[Messages]:
    """Each case as the filter leaves it and, drawn less often, as its support among facts that do not matter.

    Some come a second time with names that the vocabulary lacks, as in users' stories.
    """
    chance = random.Random(seed)
    by_length = defaultdict(list)
    for case in cases:
        usable = vocabulary.evidence[case.question.pattern]
        others = [p for p, fact in enumerate(case.facts) if fact.pattern in usable and p not in case.support]
        subjects = {fact.keys[:1] for fact in case.evidence}
        variants = [(relevance.follow(case.facts, case.question, usable)[0], case.weight)]
        for pool, most in ((others, _MAX_DISTRACTORS), ([p for p in others if case.facts[p].keys[:1] in subjects], 2)):
            distractors = chance.sample(pool, min(len(pool), chance.randint(1, most)))
            variants.append(([*case.support, *distractors], 0.1 * case.weight))
        renamable = case.question.pattern not in vocabulary.premises
        for kept, weight in variants:
            facts = [case.facts[position] for position in sorted(kept)]
            marks = ("", _NEW) if renamable and chance.random() < _NEW_SHARE else ("",)
            if not fits(case.question, facts):
                continue
            for mark in marks:
                if message := _numbered(case, facts, vocabulary, mark):
                    by_length[1 + len(facts)].append((*message, renamable, weight))
    return _balanced([Messages(*map(torch.tensor, zip(*by_length[n], strict=True))) for n in sorted(by_length)])


def _numbered(
    case: Case, facts: Sequence[Fact], vocabulary: Vocabulary, mark: str
) -> tuple[list[tuple[int, ...]], list[int]] | None:
    """Rows and answer with `mark` before each name, or None if the decoder could not give that answer."""
    question, *facts = (f._replace(keys=tuple(mark + key for key in f.keys)) for f in (case.question, *facts))
    rows, numbers, _ = vocabulary.number(question, facts)
    answer = [numbers.get(mark + key) or vocabulary.word_numbers.get(key, 0) for key in map(name_key, case.answer)]
    if not all(answer) or len(answer) > MAX_ANSWER_WORDS:
        return None
    return rows, answer + [NOTHING] * (MAX_ANSWER_WORDS - len(answer))


def _balanced(groups: list[Messages]) -> list[Messages]:
    """Draw each kind of message by the square root of its weight. The common kinds are learned in minutes."""
    kinds = [
        [(asked, frozenset(told), min(len(told), _LONG)) for asked, *told in group.rows[..., 0].tolist()]
        for group in groups
    ]
    totals = defaultdict[object, float](float)
    for group, own in zip(groups, kinds, strict=True):
        for kind, weight in zip(own, group.weights.tolist(), strict=True):
            totals[kind] += weight
    return [
        group._replace(weights=group.weights * torch.tensor([totals[kind] for kind in own]).rsqrt())
        for group, own in zip(groups, kinds, strict=True)
    ]


def draw(messages: Messages, size: int, words: int, renamed_share: float) -> tuple[Tensor, Tensor]:
    """A batch of rows and answers. All get fresh slots; in `renamed_share` of them any name may become any other."""
    device = messages.rows.device
    picked = torch.multinomial(messages.weights, size, replacement=True)
    rows, answers = messages.rows[picked], messages.answers[picked]
    renamed = messages.renamable[picked, None] & (torch.rand(size, 1, device=device) < renamed_share)
    numbers = torch.arange(words + SLOTS, device=device)
    shuffled = numbers >= torch.where(renamed, FIRST_WORD, words)
    mapping = torch.where(shuffled, len(numbers) + torch.rand(size, len(numbers), device=device), numbers).argsort()
    names = rows[..., 2:].flatten(1)
    copied = (answers[:, :, None] == names[:, None]).any(-1)
    rows = torch.cat([rows[..., :2], mapping.gather(1, names).view(size, rows.shape[1], -1)], -1)
    return rows, torch.where(copied, mapping.gather(1, answers), answers)
