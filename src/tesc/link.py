"""The three stages in one process."""

from collections.abc import Sequence
from pathlib import Path

from tesc.sender import Sender
from tesc_channel_sim.stage import carry, carry_back
from tesc_receiver.stage import Held, Receiver
from tesc_shared.errors import TescError
from tesc_shared.kb import KnowledgeBase
from tesc_shared.messages import Request, Result
from tesc_shared.tasks import Tasks
from tesc_shared.tasks.base import Task
from tesc_transmitter.exchange import Exchange
from tesc_transmitter.extraction import Extractor
from tesc_transmitter.stage import Transmitter, TripletSource

_BATCH = 512


class Link(Sender):
    """Transmitter, channel and receiver, with no network between them. Use it from one thread at a time.

    `kb` is a knowledge-base folder; `extractor` replaces the default one.
    """

    def __init__(self, kb: str | Path | None = None, extractor: TripletSource | None = None) -> None:
        self.tasks = Tasks(KnowledgeBase(kb))
        self.transmitter = Transmitter(self.tasks, extractor or Extractor())
        self.receiver = Receiver(self.tasks)

    def task(self, name: str) -> Task:
        """A task's parts: its `filter`, `encoder`, `decoder` and `reader`."""
        return self.tasks.current(name)

    def send_requests(self, requests: Sequence[Request]) -> list[Result | TescError]:
        results = []
        for start in range(0, len(requests), _BATCH):
            results += self.complete(Exchange(self.transmitter.prepare(requests[start : start + _BATCH])))
        return results

    def complete(self, exchange: Exchange) -> list[Result | TescError]:
        """Carry an exchange's frames through channel and receiver until every message is settled."""
        held: Held = {}
        while exchange.pending:
            arrivals = carry(exchange.pending)
            exchange.settle(carry_back(exchange.pending, arrivals, self.receiver.receive(arrivals, held)))
        return exchange.results
