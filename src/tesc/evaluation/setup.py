"""What the schemes of one evaluation share: the task, its model, and everything already worked out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tesc.evaluation.scheme import Message
from tesc.link import Link
from tesc.sender import for_row
from tesc_shared.batching import map_groups
from tesc_shared.errors import TescError, require_choice
from tesc_shared.messages import Request
from tesc_shared.tasks.base import Answer, Content, Task
from tesc_transmitter.extraction import Extractor
from tesc_transmitter.extraction.parser import Parse, Parser
from tesc_transmitter.extraction.tokens import Token
from tesc_transmitter.stage import Selected, TripletSource

NO_ANSWER = Answer(None, 0.0)

_BATCH = 1_024
_MOST_REMEMBERED = 200_000


class RememberingParser(Parser):
    """Parses each distinct sentence once. Sets such as bAbI repeat a few thousand of them over and over."""

    def __init__(self, parser: Parser) -> None:
        vars(self).update(vars(parser))
        self._known: dict[tuple[str, ...], Parse] = {}

    def parse(self, sentences: Sequence[list[Token]]) -> Iterator[Parse]:
        if len(self._known) > _MOST_REMEMBERED:
            self._known.clear()
        keys = [tuple(token.text for token in tokens) for tokens in sentences]
        new = {key: tokens for key, tokens in zip(keys, sentences, strict=True) if key not in self._known}
        self._known.update(zip(new, super().parse(list(new.values())), strict=True))
        for key, tokens in zip(keys, sentences, strict=True):
            _, tags, deps, heads = self._known[key]
            yield Parse(tokens, list(tags), list(deps), list(heads))


def evaluation_link(kb: str | Path | None = None) -> Link:
    """A link whose parser remembers."""
    extractor = Extractor()
    extractor.parser = RememberingParser(extractor.parser)
    return Link(kb, extractor)


@dataclass(frozen=True)
class Setup:
    """A task on a link. `mode`, `max_rounds` and `budget` are TESC's own settings.

    Copies made with `dataclasses.replace` that keep link and task share what has been parsed and read.
    """

    link: Link
    task: Task
    mode: str | None = None
    max_rounds: int = 1
    budget: float | None = None
    _selected: dict[tuple[Message, float | None], Selected | TescError] = field(default_factory=dict, repr=False)
    _read: dict[Message, Answer] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        require_choice(f"mode for the task '{self.task.name}'", self.mode or self.task.modes[0], self.task.modes)
        Request(self.task.name, "text", max_rounds=self.max_rounds, budget=self.budget)  # checks both

    def select(self, messages: Sequence[Message]) -> list[Selected | TescError]:
        """Each message's triplets with the filter's decisions. Each text is parsed once."""
        new = [message for message in dict.fromkeys(messages) if (message, self.budget) not in self._selected]
        for batch in _batches(new):
            template = Request(self.task.name, "text", budget=self.budget)
            selected = self.link.transmitter.select([for_row(template, 0, *message) for message in batch])
            self._selected.update(zip([(message, self.budget) for message in batch], selected, strict=True))
        return [self._selected[message, self.budget] for message in messages]

    def read(self, messages: Sequence[Message]) -> list[Answer]:
        """The task's own model on each text, however garbled. Each distinct text is read once."""
        if len(self._read) > _MOST_REMEMBERED:
            self._read.clear()
        for batch in _batches([message for message in dict.fromkeys(messages) if message not in self._read]):
            self._read.update(zip(batch, read_texts(self.task, self.link.transmitter.extractor, batch), strict=True))
        return [self._read[message] for message in messages]


def read_texts(task: Task, extractor: TripletSource, messages: Sequence[Message]) -> list[Answer]:
    """The task's own model on whole texts. A reader that takes only triplets is given all that each text has."""
    if task.reads_text:
        contents = [Content.plain(*message) for message in messages]
    else:
        extracted = extractor.extract([message.text for message in messages])
        contents = [Content(tuple(found), m.question) for found, m in zip(extracted, messages, strict=True)]
    answers = map_groups(contents, lambda _: None, lambda _, batch: task.reader.read(batch))
    return [NO_ANSWER if isinstance(answer, TescError) else answer for answer in answers]


def _batches(messages: list[Message]) -> Iterator[list[Message]]:
    return (messages[start : start + _BATCH] for start in range(0, len(messages), _BATCH))
