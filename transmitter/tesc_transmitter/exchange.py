"""The transmitter's side of the rounds: send a frame, and send it again while the receiver asks."""

import uuid
from collections.abc import Sequence
from typing import Any

from tesc_shared.errors import TescError
from tesc_shared.frames import Header, Reply, Transmission
from tesc_shared.messages import ChannelSettings, Result, RoundTrace
from tesc_shared.phy.seeds import fresh_seed
from tesc_transmitter.stage import Outgoing


class Exchange:
    """A batch's rounds, with no I/O of its own. Whoever carries the frames runs:

        while exchange.pending:
            exchange.settle(carry(exchange.pending))

    and then reads `results`. A sweep passes `channel` and `seeds` to send the same symbols again over
    another channel of the same rate and pilot layout.
    """

    def __init__(
        self,
        messages: Sequence[Outgoing | TescError],
        ids: Sequence[str] | None = None,
        channel: ChannelSettings | None = None,
        seeds: Sequence[int] | None = None,
    ) -> None:
        results: list[Any] = list(messages)
        self.results: list[Result | TescError] = results
        self.pending: list[Transmission] = []
        self._waiting: list[tuple[int, Result]] = []
        for position, message in enumerate(messages):
            if isinstance(message, TescError):
                continue
            (request, task, mode, (decisions, note)), symbols, code_size = message
            id_ = ids[position] if ids else uuid.uuid4().hex
            results[position] = result = Result(id_, task.name, mode, None, 0.0, note, 0, 0, decisions)
            if request.trace:
                result.trace = []
            if symbols is None:
                continue
            link = channel or request.channel
            seed = seeds[position] if seeds else fresh_seed() if link.seed is None else link.seed
            period = link.pilot_period if link.pilots else 0
            header = Header(
                id_, task.name, mode, task.bundle.digest, 1, request.max_rounds, len(symbols),
                link.pilots, period, code_size,
            )  # fmt: skip
            self.pending.append(Transmission(header, symbols, link, seed, request.trace))
            self._waiting.append((position, result))

    def settle(self, replies: Sequence[Reply | TescError]) -> None:
        """Take the replies to `pending`, in its order, and line up the next round."""
        pending, waiting = [], []
        for (position, result), sent, reply in zip(self._waiting, self.pending, replies, strict=True):
            if isinstance(reply, TescError):
                self.results[position] = reply
                continue
            header = sent.header
            result.rounds += 1
            result.symbols += header.symbols
            if result.trace is not None and reply.noisy_symbols is not None:
                result.trace.append(RoundTrace(sent.symbols.tolist(), reply.noisy_symbols.tolist()))
            if reply.more and header.round < header.max_rounds:
                pending.append(sent._replace(header=header._replace(round=header.round + 1)))
                waiting.append((position, result))
            else:
                result.answer, result.confidence, result.note = reply[:3]
                result.received = None if reply.received is None else list(reply.received)
        self.pending, self._waiting = pending, waiting
