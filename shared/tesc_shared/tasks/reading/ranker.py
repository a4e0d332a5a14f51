"""The filter's prior knowledge: how rare words are, and a tiny network that says where the answer lies."""

import json
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tesc_shared.kb import Bundle

FILE = "ranker.json"

Array = NDArray[np.floating]


class Ranker(NamedTuple):
    """`hidden` is (FEATURES + 1, units), with the bias last; `output` is (units,)."""

    rarity: dict[str, float]
    hidden: Array
    output: Array

    @classmethod
    def load(cls, bundle: Bundle) -> Self:
        """The ranker of a bundle."""
        rarity, hidden, output = json.loads(bundle.read(FILE))
        return cls(rarity, np.array(hidden), np.array(output))

    def files(self) -> dict[str, bytes]:
        """The files to add to a bundle."""
        layers = [layer.astype(float).round(4).tolist() for layer in (self.hidden, self.output)]
        return {FILE: json.dumps([self.rarity, *layers], separators=(",", ":")).encode()}

    def units(self, features: Array) -> Array:
        """(triplets, FEATURES) to (triplets, units)."""
        return np.tanh(features @ self.hidden[:-1] + self.hidden[-1])

    def chances(self, features: Array) -> Array:
        """(triplets,): the chance that each is the one to answer from. They sum to 1."""
        scores = self.units(features) @ self.output
        odds = np.exp(scores - scores.max())
        return odds / odds.sum()
