"""The `send` that `Link` and `Client` share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import replace

from tesc_shared.batching import unwrap
from tesc_shared.errors import BadInput, TescError
from tesc_shared.messages import ChannelSettings, Request, Result
from tesc_shared.phy.seeds import row_seeds


class Sender(ABC):
    """Sends messages over a link, wherever that link runs."""

    @abstractmethod
    def send_requests(self, requests: Sequence[Request]) -> list[Result | TescError]:
        """Send any number of messages. One that fails has its error in its place, and harms no other."""

    def send(
        self,
        text: str,
        *,
        task: str = "sentiment",
        question: str | None = None,
        channel: str | ChannelSettings = "awgn",
        snr_db: float | None = None,
        seed: int | None = None,
        mode: str | None = None,
        max_rounds: int = 1,
        budget: float | None = None,
        trace: bool = False,
    ) -> Result:
        """Send one message. `channel` is a kind or full settings; `snr_db` and `seed` override its own."""
        settings = _settings(channel, snr_db, seed)
        request = Request(task, text, question, mode, max_rounds, settings, budget, trace)
        return unwrap(self.send_requests([request]))[0]

    def send_batch(
        self,
        texts: Iterable[str],
        *,
        task: str = "sentiment",
        question: str | Iterable[str] | None = None,
        channel: str | ChannelSettings = "awgn",
        snr_db: float | None = None,
        seed: int | None = None,
        mode: str | None = None,
        max_rounds: int = 1,
        budget: float | None = None,
    ) -> list[Result | TescError]:
        """Send many texts, with one question for all or one each. `seed` gives each row its own seed.

        A row that fails has its error in its place.
        """
        if isinstance(texts, str):
            raise BadInput("send_batch takes a list of texts. For one text, use send.")
        texts = list(texts)
        questions = [question] * len(texts) if question is None or isinstance(question, str) else list(question)
        if len(questions) != len(texts):
            raise BadInput(f"There are {len(texts)} texts and {len(questions)} questions. Give one for each.")
        template = Request(task, "text", None, mode, max_rounds, _settings(channel, snr_db, seed), budget)
        rows = [for_row(template, row, *pair) for row, pair in enumerate(zip(texts, questions, strict=True))]
        return self.send_rows(rows)

    def send_rows(self, rows: Sequence[Request | TescError]) -> list[Result | TescError]:
        """`send_requests` for rows of which some have already failed."""
        results = iter(self.send_requests([row for row in rows if isinstance(row, Request)]))
        return [next(results) if isinstance(row, Request) else row for row in rows]


def for_row(template: Request, row: int, text: str, question: str | None) -> Request | TescError:
    """The request for row number `row` (from 0) of a run, with its own seed; or what is wrong with it."""
    channel = template.channel
    if channel.seed is not None:
        channel = replace(channel, seed=row_seeds(channel.seed, row)[0])
    try:
        return replace(template, text=text, question=question, channel=channel)
    except TescError as error:
        return error


def _settings(channel: str | ChannelSettings, snr_db: float | None, seed: int | None) -> ChannelSettings:
    base = channel if isinstance(channel, ChannelSettings) else ChannelSettings(channel)
    return replace(base, snr_db=base.snr_db if snr_db is None else snr_db, seed=base.seed if seed is None else seed)
