"""What the schemes that rebuild text share: whatever text came out goes to the task's own model."""

from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Sequence

from tesc.evaluation.cases import Case
from tesc.evaluation.scheme import Message, Scheme
from tesc_shared.kb import Bundle
from tesc_shared.phy.combining import Observation
from tesc_shared.tasks.base import Answer

_OPENING_WORDS = 2


class RebuildingScheme(Scheme):
    """A scheme that sends the whole text, and the question if there is one.

    The qa model declines a story that it cannot follow. A receiver that is scored on accuracy would rather
    guess, so these schemes then give the training set's commonest answer to questions that begin alike.
    """

    bundle: Bundle

    @abstractmethod
    def rebuild(self, observations: Sequence[Observation]) -> list[Message]:
        """Each message as the receiver makes it out, however garbled."""

    def decode(self, observations: Sequence[Observation]) -> list[Answer]:
        messages = self.rebuild(observations)
        return [
            self._guess(message.question) if answer.text is None and message.question is not None else answer
            for message, answer in zip(messages, self.setup.read(messages), strict=True)
        ]

    def _guess(self, question: str) -> Answer:
        guesses = self.bundle.config.get("guesses", {})
        return Answer(*next((guesses[words] for words in _openings(question) if words in guesses), (None, 0.0)))


def commonest_answers(cases: Sequence[Case]) -> dict[str, tuple[str, float]]:
    """For each way a question begins, the commonest answer and its share."""
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for (_, question), answers, _ in cases:
        for words in _openings(question or ""):
            tallies[words][answers[0]] += 1
    return {
        words: (answer, round(count / tally.total(), 3))
        for words, tally in sorted(tallies.items())
        for answer, count in tally.most_common(1)
    }


def _openings(question: str) -> list[str]:
    """Longest first, down to no words at all."""
    words = question.lower().split()[:_OPENING_WORDS]
    return [" ".join(words[:count]) for count in range(len(words), -1, -1)]


def parts(message: Message) -> list[str]:
    """The text, then the question if there is one. The header says where one ends, so noise cannot mix them up."""
    return [part for part in message if part is not None]
