from furrow.v1 import common_pb2 as _common_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ColumnRows(_message.Message):
    __slots__ = ["day_counts", "day_fields", "extra", "fields", "size"]
    DAY_COUNTS_FIELD_NUMBER: _ClassVar[int]
    DAY_FIELDS_FIELD_NUMBER: _ClassVar[int]
    EXTRA_FIELD_NUMBER: _ClassVar[int]
    FIELDS_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    day_counts: _containers.RepeatedScalarFieldContainer[int]
    day_fields: _containers.RepeatedCompositeFieldContainer[PackedColumn]
    extra: _containers.RepeatedCompositeFieldContainer[PackedColumn]
    fields: _containers.RepeatedCompositeFieldContainer[PackedColumn]
    size: int
    def __init__(self, size: _Optional[int] = ..., fields: _Optional[_Iterable[_Union[PackedColumn, _Mapping]]] = ..., extra: _Optional[_Iterable[_Union[PackedColumn, _Mapping]]] = ..., day_counts: _Optional[_Iterable[int]] = ..., day_fields: _Optional[_Iterable[_Union[PackedColumn, _Mapping]]] = ...) -> None: ...

class ColumnsRequest(_message.Message):
    __slots__ = ["allow_partial", "model", "rows", "task"]
    ALLOW_PARTIAL_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    TASK_FIELD_NUMBER: _ClassVar[int]
    allow_partial: bool
    model: str
    rows: ColumnRows
    task: str
    def __init__(self, task: _Optional[str] = ..., model: _Optional[str] = ..., rows: _Optional[_Union[ColumnRows, _Mapping]] = ..., allow_partial: bool = ...) -> None: ...

class ColumnsResponse(_message.Message):
    __slots__ = ["assumed", "errors", "model", "results", "warned_rows", "warning_indexes", "warnings"]
    ASSUMED_FIELD_NUMBER: _ClassVar[int]
    ERRORS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    WARNED_ROWS_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    WARNING_INDEXES_FIELD_NUMBER: _ClassVar[int]
    assumed: _containers.RepeatedCompositeFieldContainer[PackedColumn]
    errors: _containers.RepeatedCompositeFieldContainer[_common_pb2.Problem]
    model: _common_pb2.ModelVersion
    results: ColumnRows
    warned_rows: _containers.RepeatedScalarFieldContainer[int]
    warning_indexes: _containers.RepeatedScalarFieldContainer[int]
    warnings: _containers.RepeatedCompositeFieldContainer[_common_pb2.Problem]
    def __init__(self, model: _Optional[_Union[_common_pb2.ModelVersion, _Mapping]] = ..., results: _Optional[_Union[ColumnRows, _Mapping]] = ..., assumed: _Optional[_Iterable[_Union[PackedColumn, _Mapping]]] = ..., errors: _Optional[_Iterable[_Union[_common_pb2.Problem, _Mapping]]] = ..., warnings: _Optional[_Iterable[_Union[_common_pb2.Problem, _Mapping]]] = ..., warned_rows: _Optional[_Iterable[int]] = ..., warning_indexes: _Optional[_Iterable[int]] = ...) -> None: ...

class PackedColumn(_message.Message):
    __slots__ = ["flags", "highs", "lows", "name", "numbers", "text_indexes", "texts"]
    FLAGS_FIELD_NUMBER: _ClassVar[int]
    HIGHS_FIELD_NUMBER: _ClassVar[int]
    LOWS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NUMBERS_FIELD_NUMBER: _ClassVar[int]
    TEXTS_FIELD_NUMBER: _ClassVar[int]
    TEXT_INDEXES_FIELD_NUMBER: _ClassVar[int]
    flags: bool
    highs: _containers.RepeatedScalarFieldContainer[float]
    lows: _containers.RepeatedScalarFieldContainer[float]
    name: str
    numbers: _containers.RepeatedScalarFieldContainer[float]
    text_indexes: _containers.RepeatedScalarFieldContainer[int]
    texts: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., numbers: _Optional[_Iterable[float]] = ..., texts: _Optional[_Iterable[str]] = ..., text_indexes: _Optional[_Iterable[int]] = ..., lows: _Optional[_Iterable[float]] = ..., highs: _Optional[_Iterable[float]] = ..., flags: bool = ...) -> None: ...
