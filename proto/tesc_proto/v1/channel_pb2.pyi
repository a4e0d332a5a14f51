from tesc_proto.v1 import common_pb2 as _common_pb2
from tesc_proto.v1 import frames_pb2 as _frames_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Transmission(_message.Message):
    __slots__ = ("header", "symbols", "channel", "seed", "trace")
    HEADER_FIELD_NUMBER: _ClassVar[int]
    SYMBOLS_FIELD_NUMBER: _ClassVar[int]
    CHANNEL_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    TRACE_FIELD_NUMBER: _ClassVar[int]
    header: _frames_pb2.Header
    symbols: bytes
    channel: _common_pb2.ChannelSettings
    seed: int
    trace: bool
    def __init__(self, header: _Optional[_Union[_frames_pb2.Header, _Mapping]] = ..., symbols: _Optional[bytes] = ..., channel: _Optional[_Union[_common_pb2.ChannelSettings, _Mapping]] = ..., seed: _Optional[int] = ..., trace: _Optional[bool] = ...) -> None: ...

class Transmissions(_message.Message):
    __slots__ = ("frames",)
    FRAMES_FIELD_NUMBER: _ClassVar[int]
    frames: _containers.RepeatedCompositeFieldContainer[Transmission]
    def __init__(self, frames: _Optional[_Iterable[_Union[Transmission, _Mapping]]] = ...) -> None: ...
