"""The transmitter's stage: extract, filter, encode. Each step takes a batch; errors stay with their message."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from tesc_shared.batching import map_groups
from tesc_shared.errors import BadInput, TescError, TooLarge, require_choice
from tesc_shared.frames import Symbols
from tesc_shared.limits import MAX_FRAME_SYMBOLS
from tesc_shared.messages import Request
from tesc_shared.phy import pilots
from tesc_shared.tasks import Tasks
from tesc_shared.tasks.base import Content, Encoder, Passage, Selection, Task
from tesc_shared.triplets import Triplet, words


class TripletSource(Protocol):
    def extract(self, texts: Sequence[str]) -> list[list[Triplet]]: ...


class Selected(NamedTuple):
    """A message after the filter."""

    request: Request
    task: Task
    mode: str
    selection: Selection

    @property
    def content(self) -> Content:
        return Content(self.selection.kept, self.request.question)

    @property
    def encoder(self) -> Encoder:
        return self.task.codec if self.mode == "coded" else self.task.encoder


class Outgoing(NamedTuple):
    """A message ready to send. `symbols` is one round, pilots included; None when the task declined."""

    selected: Selected
    symbols: Symbols | None
    code_size: tuple[int, ...] = ()


class Transmitter:
    """Turns requests into symbols. Use it from one thread at a time."""

    def __init__(self, tasks: Tasks, extractor: TripletSource) -> None:
        self.tasks = tasks
        self.extractor = extractor

    def prepare(self, requests: Sequence[Request | TescError]) -> list[Outgoing | TescError]:
        """The whole stage."""
        return self.encode(self.select(requests))

    def select(self, requests: Sequence[Request | TescError]) -> list[Selected | TescError]:
        """Extract each text's triplets and filter them."""
        return map_groups(requests, self._task, self._select)

    def encode(self, messages: Sequence[Selected | TescError]) -> list[Outgoing | TescError]:
        """Encode the kept triplets, at the rate that each message's channel calls for."""
        return map_groups(messages, _encoding, _encode)

    def _task(self, request: Request) -> Task:
        task = self.tasks.current(request.task)
        if task.needs_question and request.question is None:
            raise BadInput(f"The task '{task.name}' needs a question. Send one with the text.")
        if not task.needs_question and request.question is not None:
            raise BadInput(f"The task '{task.name}' takes no question. Leave it out, or use 'qa' or 'reading'.")
        require_choice(f"mode for the task '{task.name}'", request.mode or task.modes[0], task.modes)
        return task

    def _select(self, task: Task, requests: list[Request]) -> list[Selected]:
        texts = list(dict.fromkeys(request.text for request in requests))  # many questions, one passage
        triplets = dict(zip(texts, self.extractor.extract(texts), strict=True))
        if not all(triplets.values()):
            raise BadInput("The text has no words that form a triplet. Send at least one word.")
        passages = [Passage(triplets[r.text], r.question, len(words(r.text)), r.budget) for r in requests]
        return [
            Selected(request, task, request.mode or task.modes[0], selection)
            for request, selection in zip(requests, task.filter.select(passages), strict=True)
        ]


def _encoding(message: Selected) -> tuple[Encoder, int] | None:
    if message.selection.note:
        return None
    encoder = message.encoder
    return encoder, encoder.rate(message.request.channel)


def _encode(encoding: tuple[Encoder, int] | None, messages: list[Selected]) -> list[Outgoing]:
    if encoding is None:
        return [Outgoing(message, None) for message in messages]
    encoder, rate = encoding
    outgoing = []
    for message, word in zip(messages, encoder.encode([m.content for m in messages], rate), strict=True):
        channel = message.request.channel
        symbols = pilots.insert(word.symbols, channel.pilots, channel.pilot_period)
        if len(symbols) > MAX_FRAME_SYMBOLS:
            raise TooLarge(
                f"The message needs {len(symbols):,} symbols; the limit is {MAX_FRAME_SYMBOLS:,}. "
                "Shorten the text, raise the SNR or use fewer pilots."
            )
        outgoing.append(Outgoing(message, symbols, word.code_size))
    return outgoing
