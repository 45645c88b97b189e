from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Caller(_message.Message):
    __slots__ = ["expire_time", "name", "owner", "scopes"]
    EXPIRE_TIME_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OWNER_FIELD_NUMBER: _ClassVar[int]
    SCOPES_FIELD_NUMBER: _ClassVar[int]
    expire_time: _timestamp_pb2.Timestamp
    name: str
    owner: str
    scopes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., owner: _Optional[str] = ..., scopes: _Optional[_Iterable[str]] = ..., expire_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class EraseOwnerRequest(_message.Message):
    __slots__ = ["confirm", "owner"]
    CONFIRM_FIELD_NUMBER: _ClassVar[int]
    OWNER_FIELD_NUMBER: _ClassVar[int]
    confirm: str
    owner: str
    def __init__(self, owner: _Optional[str] = ..., confirm: _Optional[str] = ...) -> None: ...

class EraseOwnerResponse(_message.Message):
    __slots__ = ["changes", "dataset_rows", "datasets", "field_jobs", "fleets", "models", "notes", "samples", "training_jobs", "versions"]
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    DATASETS_FIELD_NUMBER: _ClassVar[int]
    DATASET_ROWS_FIELD_NUMBER: _ClassVar[int]
    FIELD_JOBS_FIELD_NUMBER: _ClassVar[int]
    FLEETS_FIELD_NUMBER: _ClassVar[int]
    MODELS_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    SAMPLES_FIELD_NUMBER: _ClassVar[int]
    TRAINING_JOBS_FIELD_NUMBER: _ClassVar[int]
    VERSIONS_FIELD_NUMBER: _ClassVar[int]
    changes: int
    dataset_rows: int
    datasets: int
    field_jobs: int
    fleets: int
    models: int
    notes: _containers.RepeatedScalarFieldContainer[str]
    samples: int
    training_jobs: int
    versions: int
    def __init__(self, models: _Optional[int] = ..., versions: _Optional[int] = ..., datasets: _Optional[int] = ..., dataset_rows: _Optional[int] = ..., training_jobs: _Optional[int] = ..., changes: _Optional[int] = ..., fleets: _Optional[int] = ..., samples: _Optional[int] = ..., field_jobs: _Optional[int] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

class GetCallerRequest(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...
