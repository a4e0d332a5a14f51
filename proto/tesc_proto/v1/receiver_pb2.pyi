from tesc_proto.v1 import frames_pb2 as _frames_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ChannelState(_message.Message):
    __slots__ = ("kind", "coherence", "snr_db", "h")
    KIND_FIELD_NUMBER: _ClassVar[int]
    COHERENCE_FIELD_NUMBER: _ClassVar[int]
    SNR_DB_FIELD_NUMBER: _ClassVar[int]
    H_FIELD_NUMBER: _ClassVar[int]
    kind: str
    coherence: int
    snr_db: float
    h: bytes
    def __init__(self, kind: _Optional[str] = ..., coherence: _Optional[int] = ..., snr_db: _Optional[float] = ..., h: _Optional[bytes] = ...) -> None: ...

class Arrival(_message.Message):
    __slots__ = ("header", "symbols", "state")
    HEADER_FIELD_NUMBER: _ClassVar[int]
    SYMBOLS_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    header: _frames_pb2.Header
    symbols: bytes
    state: ChannelState
    def __init__(self, header: _Optional[_Union[_frames_pb2.Header, _Mapping]] = ..., symbols: _Optional[bytes] = ..., state: _Optional[_Union[ChannelState, _Mapping]] = ...) -> None: ...

class Arrivals(_message.Message):
    __slots__ = ("frames",)
    FRAMES_FIELD_NUMBER: _ClassVar[int]
    frames: _containers.RepeatedCompositeFieldContainer[Arrival]
    def __init__(self, frames: _Optional[_Iterable[_Union[Arrival, _Mapping]]] = ...) -> None: ...
