from tesc_proto.v1 import common_pb2 as _common_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Request(_message.Message):
    __slots__ = ("task", "text", "question", "mode", "max_rounds", "channel", "budget", "trace", "idempotency_key")
    TASK_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    QUESTION_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    MAX_ROUNDS_FIELD_NUMBER: _ClassVar[int]
    CHANNEL_FIELD_NUMBER: _ClassVar[int]
    BUDGET_FIELD_NUMBER: _ClassVar[int]
    TRACE_FIELD_NUMBER: _ClassVar[int]
    IDEMPOTENCY_KEY_FIELD_NUMBER: _ClassVar[int]
    task: str
    text: str
    question: str
    mode: str
    max_rounds: int
    channel: _common_pb2.ChannelSettings
    budget: float
    trace: bool
    idempotency_key: str
    def __init__(self, task: _Optional[str] = ..., text: _Optional[str] = ..., question: _Optional[str] = ..., mode: _Optional[str] = ..., max_rounds: _Optional[int] = ..., channel: _Optional[_Union[_common_pb2.ChannelSettings, _Mapping]] = ..., budget: _Optional[float] = ..., trace: _Optional[bool] = ..., idempotency_key: _Optional[str] = ...) -> None: ...

class Requests(_message.Message):
    __slots__ = ("requests",)
    REQUESTS_FIELD_NUMBER: _ClassVar[int]
    requests: _containers.RepeatedCompositeFieldContainer[Request]
    def __init__(self, requests: _Optional[_Iterable[_Union[Request, _Mapping]]] = ...) -> None: ...

class Decision(_message.Message):
    __slots__ = ("subject", "relation", "object", "source", "sentence", "spans", "kept", "reason", "score", "redundant")
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    RELATION_FIELD_NUMBER: _ClassVar[int]
    OBJECT_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    SENTENCE_FIELD_NUMBER: _ClassVar[int]
    SPANS_FIELD_NUMBER: _ClassVar[int]
    KEPT_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    REDUNDANT_FIELD_NUMBER: _ClassVar[int]
    subject: str
    relation: str
    object: str
    source: str
    sentence: int
    spans: _containers.RepeatedScalarFieldContainer[int]
    kept: bool
    reason: str
    score: float
    redundant: bool
    def __init__(self, subject: _Optional[str] = ..., relation: _Optional[str] = ..., object: _Optional[str] = ..., source: _Optional[str] = ..., sentence: _Optional[int] = ..., spans: _Optional[_Iterable[int]] = ..., kept: _Optional[bool] = ..., reason: _Optional[str] = ..., score: _Optional[float] = ..., redundant: _Optional[bool] = ...) -> None: ...

class RoundTrace(_message.Message):
    __slots__ = ("sent", "received")
    SENT_FIELD_NUMBER: _ClassVar[int]
    RECEIVED_FIELD_NUMBER: _ClassVar[int]
    sent: bytes
    received: bytes
    def __init__(self, sent: _Optional[bytes] = ..., received: _Optional[bytes] = ...) -> None: ...

class Trace(_message.Message):
    __slots__ = ("rounds",)
    ROUNDS_FIELD_NUMBER: _ClassVar[int]
    rounds: _containers.RepeatedCompositeFieldContainer[RoundTrace]
    def __init__(self, rounds: _Optional[_Iterable[_Union[RoundTrace, _Mapping]]] = ...) -> None: ...

class Result(_message.Message):
    __slots__ = ("id", "task", "mode", "answer", "confidence", "note", "symbols", "rounds", "triplets", "received", "trace")
    ID_FIELD_NUMBER: _ClassVar[int]
    TASK_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    SYMBOLS_FIELD_NUMBER: _ClassVar[int]
    ROUNDS_FIELD_NUMBER: _ClassVar[int]
    TRIPLETS_FIELD_NUMBER: _ClassVar[int]
    RECEIVED_FIELD_NUMBER: _ClassVar[int]
    TRACE_FIELD_NUMBER: _ClassVar[int]
    id: str
    task: str
    mode: str
    answer: str
    confidence: float
    note: str
    symbols: int
    rounds: int
    triplets: _containers.RepeatedCompositeFieldContainer[Decision]
    received: _common_pb2.Received
    trace: Trace
    def __init__(self, id: _Optional[str] = ..., task: _Optional[str] = ..., mode: _Optional[str] = ..., answer: _Optional[str] = ..., confidence: _Optional[float] = ..., note: _Optional[str] = ..., symbols: _Optional[int] = ..., rounds: _Optional[int] = ..., triplets: _Optional[_Iterable[_Union[Decision, _Mapping]]] = ..., received: _Optional[_Union[_common_pb2.Received, _Mapping]] = ..., trace: _Optional[_Union[Trace, _Mapping]] = ...) -> None: ...

class Outcome(_message.Message):
    __slots__ = ("result", "error")
    RESULT_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    result: Result
    error: _common_pb2.Error
    def __init__(self, result: _Optional[_Union[Result, _Mapping]] = ..., error: _Optional[_Union[_common_pb2.Error, _Mapping]] = ...) -> None: ...

class Outcomes(_message.Message):
    __slots__ = ("outcomes",)
    OUTCOMES_FIELD_NUMBER: _ClassVar[int]
    outcomes: _containers.RepeatedCompositeFieldContainer[Outcome]
    def __init__(self, outcomes: _Optional[_Iterable[_Union[Outcome, _Mapping]]] = ...) -> None: ...

class ListTasksRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Task(_message.Message):
    __slots__ = ("name", "kind", "modes", "needs_question", "bundle")
    NAME_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    MODES_FIELD_NUMBER: _ClassVar[int]
    NEEDS_QUESTION_FIELD_NUMBER: _ClassVar[int]
    BUNDLE_FIELD_NUMBER: _ClassVar[int]
    name: str
    kind: str
    modes: _containers.RepeatedScalarFieldContainer[str]
    needs_question: bool
    bundle: str
    def __init__(self, name: _Optional[str] = ..., kind: _Optional[str] = ..., modes: _Optional[_Iterable[str]] = ..., needs_question: _Optional[bool] = ..., bundle: _Optional[str] = ...) -> None: ...

class TaskList(_message.Message):
    __slots__ = ("tasks",)
    TASKS_FIELD_NUMBER: _ClassVar[int]
    tasks: _containers.RepeatedCompositeFieldContainer[Task]
    def __init__(self, tasks: _Optional[_Iterable[_Union[Task, _Mapping]]] = ...) -> None: ...
