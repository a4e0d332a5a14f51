"""The gateway's JSON bodies. They check shapes and document the API; `Request` checks the values."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field, SkipValidation

from tesc_shared import limits
from tesc_shared.messages import CHANNEL_KINDS, MODES, ChannelSettings, Request
from tesc_shared.wire.messages import MAX_KEY_CHARS, Submission, check_key
from tesc_shared.wire.rest import Error

_DEFAULT = ChannelSettings()
_EXAMPLE: Any = {
    "task": "sentiment",
    "text": "The plot is thin, but I loved every minute.",
    "channel": {"kind": "rayleigh", "snr_db": 5, "seed": 1},
}


def _field(default: Any, description: str, bounds: dict[str, Any]) -> Any:
    return Field(default, description=description, json_schema_extra=bounds)


def _between(low: float, high: float) -> dict[str, Any]:
    return {"minimum": low, "maximum": high}


class Channel(BaseModel):
    """The channel that the message crosses."""

    model_config = ConfigDict(extra="forbid", strict=True)

    kind: str = _field(_DEFAULT.kind, "The fading model", {"enum": list(CHANNEL_KINDS)})
    snr_db: float = _field(
        _DEFAULT.snr_db, "Mean Es/N0 per complex symbol", _between(-limits.MAX_ABS_SNR_DB, limits.MAX_ABS_SNR_DB)
    )
    seed: int | None = _field(None, "Makes fading and noise repeatable", _between(0, limits.MAX_SEED))
    coherence: int | None = _field(
        None, "Symbols per fade (rayleigh, rician); default: one fade per round", _between(1, limits.MAX_FRAME_SYMBOLS)
    )
    k_factor: float = _field(_DEFAULT.k_factor, "Rician K, linear", {"minimum": 0})
    pilots: int = _field(0, "Per fade; with none the receiver is told the gain", _between(0, limits.MAX_PILOTS))


class Message(BaseModel):
    """One message. Only `task` and `text` are required."""

    model_config = ConfigDict(extra="forbid", strict=True, json_schema_extra={"examples": [_EXAMPLE]})

    task: str = Field(description="One of GET /v1/tasks")
    text: str = _field(..., "English text", {"minLength": 1, "maxLength": limits.MAX_TEXT_CHARS})
    question: str | None = _field(None, "For the tasks qa and reading", {"maxLength": limits.MAX_QUESTION_CHARS})
    mode: str | None = _field(None, "Default: the task's own", {"enum": [*MODES, None]})
    max_rounds: int = _field(1, "Rounds that the receiver may use", _between(1, limits.MAX_ROUNDS))
    channel: Channel | None = None
    budget: float | None = _field(None, "Share of the text's words that the filter may keep", {"minimum": 0})
    trace: bool = Field(False, description="Return each round's symbols as sent and as received")
    idempotency_key: str | None = _field(
        None, "The same message with the same key gives one result", {"minLength": 1, "maxLength": MAX_KEY_CHARS}
    )

    def submission(self, header_key: str | None = None) -> Submission:
        """The checked request, with the body's key or else the header's."""
        key = header_key if self.idempotency_key is None else self.idempotency_key
        check_key(key)
        channel = ChannelSettings(**vars(self.channel)) if self.channel else _DEFAULT
        fields = self.task, self.text, self.question, self.mode, self.max_rounds, channel, self.budget, self.trace
        return Submission(Request(*fields), key)


class Batch(BaseModel):
    """Several messages. Each is checked on its own."""

    model_config = ConfigDict(extra="forbid")

    messages: list[SkipValidation[Message]] = Field(json_schema_extra={"maxItems": limits.MAX_BATCH_MESSAGES})


class Triplet(BaseModel):
    subject: str
    relation: str
    object: str


class Decision(Triplet):
    """An extracted triplet and the filter's verdict on it."""

    source: str = Field(description="clause or modifier")
    sentence: int = Field(description="Counts from 0")
    spans: list[tuple[int, int]] = Field(description="Start and end of its words in the text, in code points")
    kept: bool
    reason: str
    score: float = Field(description="Higher is more useful to the task")


class Round(BaseModel):
    """One round's symbols as (I, Q) pairs, pilots included."""

    sent: list[tuple[float, float]]
    received: list[tuple[float, float]]


class Result(BaseModel):
    id: str = Field(description="Names the result at the receiver")
    task: str
    mode: str
    answer: str | None = Field(description="When null, `note` says why")
    confidence: float = Field(description="The chance that the answer is right")
    note: str | None
    symbols: int = Field(description="Every complex symbol sent, over all rounds")
    rounds: int
    triplets: list[Decision]
    received: list[Triplet] | None = Field(description="In coded mode, what the receiver read")
    trace: list[Round] | None = None


class Results(BaseModel):
    results: list[Result | Error] = Field(description="One for each message, in order")


class Task(BaseModel):
    name: str
    kind: str
    modes: list[str] = Field(description="The first is the default")
    needs_question: bool
    bundle: str = Field(description="The live bundle's digest")


class TaskList(BaseModel):
    tasks: list[Task]
