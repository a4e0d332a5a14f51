"""Synthetic reviews. The treebank is about films, and never says that a battery died or a waiter was rude."""

import random
import re
from importlib.resources import files

_SLOT = re.compile(r"\{([^}]+)\}")
_SURE = 0.97

Labelled = tuple[str, float]  # a text, and the chance that it is positive


class ReviewWriter:
    """Composes reviews from the phrases in opinions.txt, with the label that follows from their parts."""

    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        text = files(__package__).joinpath("opinions.txt").read_text(encoding="utf-8")
        lists = re.findall(r"^\[(.+)\]\n(.+)$", text, re.MULTILINE)
        self._lists = {name: [item.strip() for item in items.split("|")] for name, items in lists}

    def review(self) -> Labelled:
        """One sentence, or several that mostly agree."""
        rng = self._rng
        positive = rng.random() < 0.5
        if rng.random() < 0.7:
            return self._sentence(positive)
        opinions = [self._sentence(positive == (rng.random() < 0.85)) for _ in range(rng.choice([1, 2, 2, 3, 5]))]
        sentences = [text for text, _ in opinions]
        for _ in range(rng.choice([0, 1, 1, 2, 4])):
            sentences.insert(rng.randrange(len(sentences) + 1), self._punctuate(self._fill("aside")))
        chances = [chance for _, chance in opinions]
        if rng.random() < 0.4:  # a closing verdict outweighs a remark
            sentences.append(self._punctuate(self._fill(f"verdict {'+' if positive else '-'}")))
            chances += [_SURE if positive else 1 - _SURE] * 2
        return " ".join(sentences), overall(chances)

    def _sentence(self, positive: bool) -> Labelled:
        main, chance = self._clause(positive)
        form = self._rng.random()
        if form < 0.15:
            main = f"{self._clause(positive)[0]}{self._rng.choice([' and ', ', and ', ', '])}{main}"
        elif form < 0.4:  # the main clause of a contrast carries the verdict
            conceded = self._fill(f"opinion {'-' if positive else '+'}")
            pattern = self._rng.choice(["{0}, but {1}", "{0} but {1}", "although {0}, {1}", "{1}, even though {0}"])
            main, chance = pattern.format(conceded, main), 0.5 + (chance - 0.5) * 0.75
        return self._punctuate(main), chance

    def _clause(self, positive: bool) -> Labelled:
        form = self._rng.random()
        if positive and form < 0.12:
            return self._fill("opinion 0.8"), 0.8
        text = self._fill(f"{'verdict' if form > 0.8 else 'opinion'} {'+' if positive else '-'}")
        return text, _SURE if positive else 1 - _SURE

    def _fill(self, name: str) -> str:
        return " ".join(_SLOT.sub(lambda slot: self._fill(slot[1]), self._rng.choice(self._lists[name])).split())

    def _punctuate(self, clause: str) -> str:
        return re.sub(r"\bi\b", "I", clause[0].upper() + clause[1:]) + self._rng.choice("....!")


def overall(chances: list[float]) -> float:
    """The chance that a review is positive, from its sentences' own: a clear majority decides."""
    lean = 2 * sum(chances) / len(chances) - 1
    return 0.5 + (_SURE - 0.5) * max(-1.0, min(1.0, 1.6 * lean))
