from furrow.v1 import training_spec_pb2 as _training_spec_pb2
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class GetRetrainingRequest(_message.Message):
    __slots__ = ["name"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    name: str
    def __init__(self, name: _Optional[str] = ...) -> None: ...

class Retraining(_message.Message):
    __slots__ = ["changed_rows", "dataset", "error", "every_rows", "last_job", "name", "spec"]
    CHANGED_ROWS_FIELD_NUMBER: _ClassVar[int]
    DATASET_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    EVERY_ROWS_FIELD_NUMBER: _ClassVar[int]
    LAST_JOB_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    SPEC_FIELD_NUMBER: _ClassVar[int]
    changed_rows: int
    dataset: str
    error: str
    every_rows: int
    last_job: str
    name: str
    spec: _training_spec_pb2.TrainingSpec
    def __init__(self, name: _Optional[str] = ..., dataset: _Optional[str] = ..., every_rows: _Optional[int] = ..., spec: _Optional[_Union[_training_spec_pb2.TrainingSpec, _Mapping]] = ..., changed_rows: _Optional[int] = ..., last_job: _Optional[str] = ..., error: _Optional[str] = ...) -> None: ...

class SetRetrainingRequest(_message.Message):
    __slots__ = ["dataset", "every_rows", "name", "spec"]
    DATASET_FIELD_NUMBER: _ClassVar[int]
    EVERY_ROWS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    SPEC_FIELD_NUMBER: _ClassVar[int]
    dataset: str
    every_rows: int
    name: str
    spec: _training_spec_pb2.TrainingSpec
    def __init__(self, name: _Optional[str] = ..., dataset: _Optional[str] = ..., every_rows: _Optional[int] = ..., spec: _Optional[_Union[_training_spec_pb2.TrainingSpec, _Mapping]] = ...) -> None: ...

class StopRetrainingRequest(_message.Message):
    __slots__ = ["name"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    name: str
    def __init__(self, name: _Optional[str] = ...) -> None: ...
