"""What a user sends and gets back, through every interface. Building one validates it."""

import math
import re
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any, NamedTuple

from tesc_shared import limits
from tesc_shared.errors import BadInput, TooLarge, require_choice
from tesc_shared.triplets import Decision, Triplet

CHANNEL_KINDS = ("awgn", "rayleigh", "rician", "tdl")
MODES = ("neural", "coded")

_LETTER = re.compile(r"[^\W\d_]")
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class ChannelSettings:
    """The channel one message crosses.

    `snr_db` is the mean Es/N0 per complex symbol. `coherence` is the symbols per fade (Rayleigh and
    Rician; one fade per round if unset). `k_factor` is Rician K, linear. With `pilots` per fade the
    receiver estimates the gain; with none it is told. Without a `seed` the noise is fresh each time.
    """

    kind: str = "awgn"
    snr_db: float = 10.0
    seed: int | None = None
    coherence: int | None = None
    k_factor: float = 3.0
    pilots: int = 0

    def __post_init__(self) -> None:
        require_choice("channel", self.kind, CHANNEL_KINDS)
        _check_number("snr_db", self.snr_db, -limits.MAX_ABS_SNR_DB, limits.MAX_ABS_SNR_DB)
        _check_number("k_factor", self.k_factor, 0, 1e9)
        _check_number("pilots", self.pilots, 0, limits.MAX_PILOTS, whole=True)
        if self.seed is not None:
            _check_number("seed", self.seed, 0, limits.MAX_SEED, whole=True)
        if self.coherence is not None:
            _check_number("coherence", self.coherence, 1, limits.MAX_FRAME_SYMBOLS, whole=True)
            if self.kind not in ("rayleigh", "rician"):
                raise BadInput("Only rayleigh and rician channels have a coherence. Leave it out.")
        if self.pilots and self.pilot_period and self.pilots >= self.pilot_period:
            raise BadInput(f"Pilots would fill each fade of {self.pilot_period} symbols. Use fewer pilots.")

    @property
    def pilot_period(self) -> int:
        """Symbols from one group of pilots to the next; 0 when one group serves the whole round."""
        return 12 if self.kind == "tdl" else self.coherence or 0  # 12 subcarriers: one resource block


@dataclass(frozen=True, slots=True)
class Request:
    """One message. `mode` and `budget` default to the task's own; `trace` asks for the real symbols.

    `budget` is the share of the text's words that the kept triplets may hold.
    """

    task: str
    text: str
    question: str | None = None
    mode: str | None = None
    max_rounds: int = 1
    channel: ChannelSettings = field(default_factory=ChannelSettings)
    budget: float | None = None
    trace: bool = False

    def __post_init__(self) -> None:
        check_text("text", self.text, limits.MAX_TEXT_CHARS)
        if self.question is not None:
            check_text("question", self.question, limits.MAX_QUESTION_CHARS)
        if self.mode is not None:
            require_choice("mode", self.mode, MODES)
        _check_number("max_rounds", self.max_rounds, 1, limits.MAX_ROUNDS, whole=True)
        if self.budget is not None:
            _check_number("budget", self.budget, 0, 100)


class RoundTrace(NamedTuple):
    """One round's symbols, pilots included, as they entered and left the channel."""

    sent: list[complex]
    received: list[complex]


@dataclass(slots=True)
class Result:
    """The outcome of one message. When `answer` is None, `note` says why.

    `symbols` counts every complex symbol sent, over all `rounds`. `triplets` holds every extracted
    triplet with the filter's verdict; `received`, in coded mode, those the receiver read.
    """

    id: str
    task: str
    mode: str
    answer: str | None
    confidence: float
    note: str | None
    symbols: int
    rounds: int
    triplets: list[Decision]
    received: list[Triplet] | None = None
    trace: list[RoundTrace] | None = None

    @property
    def kept(self) -> list[Triplet]:
        """The triplets that were sent."""
        return [decision.triplet for decision in self.triplets if decision.kept]

    def to_dict(self) -> dict[str, Any]:
        """The JSON form that REST and `--json` give."""
        body: dict[str, Any] = {
            "id": self.id,
            "task": self.task,
            "mode": self.mode,
            "answer": self.answer,
            "confidence": round(self.confidence, 4),
            "note": self.note,
            "symbols": self.symbols,
            "rounds": self.rounds,
            "triplets": [
                {**d.triplet._asdict(), "kept": d.kept, "reason": d.reason, "score": round(d.score, 4)}
                for d in self.triplets
            ],
            "received": None if self.received is None else [triplet.fields() for triplet in self.received],
        }
        if self.trace is not None:
            body["trace"] = [
                {side: [(x.real, x.imag) for x in symbols] for side, symbols in round_._asdict().items()}
                for round_ in self.trace
            ]
        return body

    def __str__(self) -> str:
        verdict = f"{self.answer} (confidence {self.confidence:.2f})" if self.answer else "no answer"
        lines = [f"{verdict}; {self.symbols} symbols in {self.rounds} round{'s' * (self.rounds != 1)}"]
        lines += [f"  note     {self.note}"] if self.note else []
        lines += [f"  {'kept   ' if d.kept else 'dropped'}  {d.triplet}: {d.reason}" for d in self.triplets]
        lines += [f"  received {triplet}" for triplet in self.received or ()]
        return "\n".join(lines)

    __repr__ = __str__  # what a notebook shows


def check_text(name: str, text: object, max_chars: int = limits.MAX_TEXT_CHARS) -> None:
    """Refuse what is not text with words in it, within the limit."""
    if not isinstance(text, str):
        raise BadInput(f"The {name} must be a string, not {type(text).__name__}.")
    if len(text) > max_chars:
        raise TooLarge(f"The {name} has {len(text):,} characters; the limit is {max_chars:,}. Split it up.")
    if not _LETTER.search(text):
        raise BadInput(f"The {name} has no words. Send at least one word.")
    if _SURROGATE.search(text):
        raise BadInput(f"The {name} is not valid Unicode (it has a lone surrogate). Save it as UTF-8.")


def _check_number(name: str, value: Any, low: float, high: float, *, whole: bool = False) -> None:
    typed = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not (typed and low <= value <= high and math.isfinite(value)):
        kind = "whole number" if whole else "number"
        raise BadInput(f"{name} must be a {kind} from {int(low):,} to {int(high):,}.")
