"""Requests and results to and from protobuf."""

from itertools import chain
from typing import NamedTuple, cast

from tesc_proto.v1 import transmitter_pb2 as pb
from tesc_shared.errors import BadInput, TescError, TooLarge
from tesc_shared.kb.bundle import is_task_name
from tesc_shared.limits import MAX_BATCH_MESSAGES
from tesc_shared.messages import Request, Result, RoundTrace
from tesc_shared.triplets import Decision, Source, Triplet
from tesc_shared.wire import errors, frames

MAX_KEY_CHARS = 256


class Submission(NamedTuple):
    """A request and its idempotency key."""

    request: Request
    key: str | None = None


def check_key(key: str | None) -> None:
    """Refuse an idempotency key that could not travel in an HTTP header."""
    if key is not None and not (0 < len(key) <= MAX_KEY_CHARS and key.isascii() and key.isprintable()):
        raise BadInput(f"An idempotency key is 1 to {MAX_KEY_CHARS} printable ASCII characters, such as a UUID.")


def check_batch_size(size: int) -> None:
    """Refuse a batch call with too many messages."""
    if size > MAX_BATCH_MESSAGES:
        raise TooLarge(f"The batch has {size:,} messages; the limit is {MAX_BATCH_MESSAGES:,}. Split it up.")


def write_request(request: Request, key: str | None = None) -> pb.Request:
    check_key(key)
    return pb.Request(
        task=request.task if is_task_name(request.task) else "",  # the transmitter replies with the valid names
        text=request.text,
        question=request.question,
        mode=request.mode,
        max_rounds=request.max_rounds,
        channel=frames.write_channel(request.channel, request.channel.seed),
        budget=request.budget,
        trace=request.trace,
        idempotency_key=key,
    )


def read_request(proto: pb.Request) -> Submission:
    has = proto.HasField
    key = proto.idempotency_key if has("idempotency_key") else None
    check_key(key)
    request = Request(
        proto.task,
        proto.text,
        proto.question if has("question") else None,
        proto.mode if has("mode") else None,
        proto.max_rounds if has("max_rounds") else 1,
        frames.read_channel(proto.channel),
        proto.budget if has("budget") else None,
        proto.trace,
    )
    return Submission(request, key)


def write_result(result: Result) -> pb.Result:
    proto = pb.Result(
        id=result.id,
        task=result.task,
        mode=result.mode,
        answer=result.answer,
        confidence=result.confidence,
        note=result.note,
        symbols=result.symbols,
        rounds=result.rounds,
        received=frames.write_received(result.received),
    )
    add = proto.triplets.add
    for (subject, relation, object_, source, sentence, spans), kept, reason, score, redundant in result.triplets:
        add(
            subject=subject,
            relation=relation,
            object=object_,
            source=source,
            sentence=sentence,
            spans=chain.from_iterable(spans),
            kept=bool(kept),
            reason=reason,
            score=score,
            redundant=bool(redundant),
        )
    if result.trace is not None:
        proto.trace.SetInParent()
        for sent, received in result.trace:
            proto.trace.rounds.add(sent=frames.write_symbols(sent), received=frames.write_symbols(received))
    return proto


def read_result(proto: pb.Result) -> Result:
    has = proto.HasField
    return Result(
        proto.id,
        proto.task,
        proto.mode,
        proto.answer if has("answer") else None,
        proto.confidence,
        proto.note if has("note") else None,
        proto.symbols,
        proto.rounds,
        list(map(_read_decision, proto.triplets)),
        frames.read_received(proto.received) if has("received") else None,
        list(map(_read_round, proto.trace.rounds)) if has("trace") else None,
    )


def write_outcome(outcome: Result | TescError) -> pb.Outcome:
    if isinstance(outcome, TescError):
        return pb.Outcome(error=errors.to_proto(outcome))
    return pb.Outcome(result=write_result(outcome))


def read_outcome(proto: pb.Outcome) -> Result | TescError:
    if proto.HasField("error"):
        return errors.from_code(proto.error.code, proto.error.message)
    return read_result(proto.result)


def _read_decision(d: pb.Decision) -> Decision:
    edges = iter(d.spans[:])
    spans = tuple(zip(edges, edges, strict=False))
    triplet = Triplet(d.subject, d.relation, d.object, cast(Source, d.source), d.sentence, spans)
    return Decision(triplet, d.kept, d.reason, d.score, d.redundant)


def _read_round(proto: pb.RoundTrace) -> RoundTrace:
    return RoundTrace(frames.read_symbols(proto.sent).tolist(), frames.read_symbols(proto.received).tolist())
