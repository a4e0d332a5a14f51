"""TESC as a scheme: the link's own stages, with each text parsed once and encoded once per rate."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial

from tesc.evaluation.scheme import Contender, Message, Outcome
from tesc.evaluation.setup import Setup
from tesc_shared.errors import TescError
from tesc_shared.messages import ChannelSettings, Result
from tesc_transmitter.exchange import Exchange
from tesc_transmitter.stage import Outgoing

FAILED = Outcome(None, 0.0, 0, 0)


class Tesc(Contender):
    """Extract, filter, encode, and as many rounds as the receiver asks for."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.mode = setup.mode or setup.task.modes[0]
        self._outgoing: dict[Hashable, dict[Message, Outgoing | TescError]] = {}

    def prepare(self, messages: Sequence[Message], channel: ChannelSettings) -> list[Outgoing | TescError]:
        """Each message as the transmitter would send it over this channel."""
        setup = self.setup
        encoder = setup.task.codec if self.mode == "coded" else setup.task.encoder
        known = self._outgoing.setdefault((encoder.rate(channel), channel.pilots, channel.pilot_period), {})
        if new := [message for message in dict.fromkeys(messages) if message not in known]:
            resend = partial(replace, channel=channel, max_rounds=setup.max_rounds)
            selected = [
                s if isinstance(s, TescError) else s._replace(mode=self.mode, request=resend(s.request))
                for s in setup.select(new)
            ]
            known.update(zip(new, setup.link.transmitter.encode(selected), strict=True))
        return [known[message] for message in messages]

    def send(self, messages: Sequence[Message], channel: ChannelSettings, seeds: Sequence[int]) -> list[Outcome]:
        outgoing = self.prepare(messages, channel)
        results = self.setup.link.complete(Exchange(outgoing, list(map(str, range(len(messages)))), channel, seeds))
        return [
            FAILED
            if isinstance(r, TescError) or isinstance(sent, TescError)
            else Outcome(r.answer, r.confidence, r.symbols, r.rounds, sent.code_size, _exact(r))
            for sent, r in zip(outgoing, results, strict=True)
        ]


def _exact(result: Result) -> bool | None:
    if result.mode != "coded":
        return None
    return result.received is not None and [t[:3] for t in result.received] == [t[:3] for t in result.kept]
