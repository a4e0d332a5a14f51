"""Stories as triplets, with the triplets that support each answer."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from tesc_shared.tasks.base import Passage
from tesc_shared.tasks.qa.data import Example
from tesc_shared.triplets import Triplet, words

if TYPE_CHECKING:
    from tesc_transmitter.stage import TripletSource


class Parsed(NamedTuple):
    """`lines[i]` is the position, among the example's sentences, of the one that `triplets[i]` came from."""

    example: Example
    triplets: Sequence[Triplet]
    lines: Sequence[int]

    @property
    def passage(self) -> Passage:
        return Passage(self.triplets, self.example.question, len(words(self.example.text)))


def parse(examples: Sequence[Example], extractor: "TripletSource") -> list[Parsed]:
    """Each example's triplets. A story is extracted once, however many questions interrupt it."""
    whole: list[Example] = []
    for example in reversed(examples):
        continued = whole and whole[-1].sentences[: len(example.sentences)] == example.sentences
        whole.append(whole[-1] if continued else example)
    stories = {story.sentences: story.text for story in whole}
    found = {}
    for sentences, triplets in zip(stories, extractor.extract(list(stories.values())), strict=True):
        starts = list(accumulate(len(sentence) + 1 for sentence in sentences))
        # The last span, since a resolved pronoun's lies in an earlier sentence.
        lines = [bisect_right(starts, t.spans[-1][0]) if t.spans else t.sentence for t in triplets]
        found[sentences] = triplets, lines
    parsed = []
    for example, story in zip(examples, reversed(whole), strict=True):
        triplets, lines = found[story.sentences]
        told = [place for place, line in enumerate(lines) if line < len(example.sentences)]
        parsed.append(Parsed(example, [triplets[place] for place in told], [lines[place] for place in told]))
    return parsed
