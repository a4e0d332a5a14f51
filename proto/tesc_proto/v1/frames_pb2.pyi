from tesc_proto.v1 import common_pb2 as _common_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Header(_message.Message):
    __slots__ = ("id", "task", "mode", "bundle", "round", "max_rounds", "symbols", "pilots", "pilot_period", "code_size")
    ID_FIELD_NUMBER: _ClassVar[int]
    TASK_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    BUNDLE_FIELD_NUMBER: _ClassVar[int]
    ROUND_FIELD_NUMBER: _ClassVar[int]
    MAX_ROUNDS_FIELD_NUMBER: _ClassVar[int]
    SYMBOLS_FIELD_NUMBER: _ClassVar[int]
    PILOTS_FIELD_NUMBER: _ClassVar[int]
    PILOT_PERIOD_FIELD_NUMBER: _ClassVar[int]
    CODE_SIZE_FIELD_NUMBER: _ClassVar[int]
    id: str
    task: str
    mode: str
    bundle: str
    round: int
    max_rounds: int
    symbols: int
    pilots: int
    pilot_period: int
    code_size: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, id: _Optional[str] = ..., task: _Optional[str] = ..., mode: _Optional[str] = ..., bundle: _Optional[str] = ..., round: _Optional[int] = ..., max_rounds: _Optional[int] = ..., symbols: _Optional[int] = ..., pilots: _Optional[int] = ..., pilot_period: _Optional[int] = ..., code_size: _Optional[_Iterable[int]] = ...) -> None: ...

class Reply(_message.Message):
    __slots__ = ("answer", "confidence", "note", "received", "more", "noisy_symbols", "error")
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    RECEIVED_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    NOISY_SYMBOLS_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    answer: str
    confidence: float
    note: str
    received: _common_pb2.Received
    more: bool
    noisy_symbols: bytes
    error: _common_pb2.Error
    def __init__(self, answer: _Optional[str] = ..., confidence: _Optional[float] = ..., note: _Optional[str] = ..., received: _Optional[_Union[_common_pb2.Received, _Mapping]] = ..., more: _Optional[bool] = ..., noisy_symbols: _Optional[bytes] = ..., error: _Optional[_Union[_common_pb2.Error, _Mapping]] = ...) -> None: ...

class Replies(_message.Message):
    __slots__ = ("replies",)
    REPLIES_FIELD_NUMBER: _ClassVar[int]
    replies: _containers.RepeatedCompositeFieldContainer[Reply]
    def __init__(self, replies: _Optional[_Iterable[_Union[Reply, _Mapping]]] = ...) -> None: ...

class ProbeRequest(_message.Message):
    __slots__ = ("task", "bundle")
    TASK_FIELD_NUMBER: _ClassVar[int]
    BUNDLE_FIELD_NUMBER: _ClassVar[int]
    task: str
    bundle: str
    def __init__(self, task: _Optional[str] = ..., bundle: _Optional[str] = ...) -> None: ...

class ProbeReply(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class RecentRequest(_message.Message):
    __slots__ = ("limit",)
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    limit: int
    def __init__(self, limit: _Optional[int] = ...) -> None: ...

class RecentResults(_message.Message):
    __slots__ = ("json",)
    JSON_FIELD_NUMBER: _ClassVar[int]
    json: str
    def __init__(self, json: _Optional[str] = ...) -> None: ...
