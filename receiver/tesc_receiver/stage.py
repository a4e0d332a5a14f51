"""The receiver's stage: combine a message's rounds, decode, and answer or ask for more."""

from collections.abc import Sequence

from tesc_shared.batching import map_groups
from tesc_shared.errors import BadInput, TescError, require_choice
from tesc_shared.frames import Arrival, Reply
from tesc_shared.phy.combining import Observation, combine
from tesc_shared.tasks import Tasks
from tesc_shared.tasks.base import Task

Held = dict[str, list[Arrival]]

_MORE = Reply(None, 0.0, more=True)
_CRC_FAILED = Reply(None, 0.0, "The frame failed its CRC, so nothing was read. Raise the SNR or max_rounds.")


class Receiver:
    """Turns frames into replies. Use it from one thread at a time."""

    def __init__(self, tasks: Tasks) -> None:
        self.tasks = tasks

    def receive(self, arrivals: Sequence[Arrival | TescError], held: Held) -> list[Reply | TescError]:
        """Reply to each frame.

        `held` keeps the earlier rounds of messages that were asked for more. It belongs to one exchange,
        so whatever that exchange abandons goes when it does.
        """
        messages = [a if isinstance(a, TescError) else _with_earlier_rounds(a, held) for a in arrivals]
        replies = map_groups(messages, lambda rounds: rounds[-1].header[1:4], self._decode)
        for rounds, reply in zip(messages, replies, strict=True):
            if reply is _MORE and not isinstance(rounds, TescError):
                held[rounds[0].header.id] = rounds
        return replies

    def _decode(self, key: tuple[str, str, str], messages: list[list[Arrival]]) -> list[Reply]:
        name, mode, digest = key
        task = self.tasks.version(name, digest)
        require_choice(f"mode for the task '{name}'", mode, task.modes)
        observations = combine(messages)
        last = [rounds[-1].header.round >= rounds[-1].header.max_rounds for rounds in messages]
        if mode == "coded":
            return _read(task, observations, last)
        return [
            _MORE if answer.more and not final else Reply(*answer[:3])
            for answer, final in zip(task.decoder.decode(observations), last, strict=True)
        ]


def _with_earlier_rounds(arrival: Arrival, held: Held) -> list[Arrival] | TescError:
    rounds = [*held.pop(arrival.header.id, ()), arrival]
    if len(rounds) != arrival.header.round:
        return BadInput("Malformed frame: its earlier rounds are not here. Send the message again from round 1.")
    return rounds


def _read(task: Task, observations: list[Observation], last: list[bool]) -> list[Reply]:
    contents = task.codec.decode(observations)
    intact = [content for content in contents if content is not None]
    answers = iter(task.reader.read(intact) if intact else ())
    return [
        (_CRC_FAILED if final else _MORE) if content is None else Reply(*next(answers)[:3], content.triplets)
        for content, final in zip(contents, last, strict=True)
    ]
