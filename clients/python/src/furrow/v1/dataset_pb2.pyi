from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Dataset(_message.Message):
    __slots__ = ["columns", "create_time", "name", "rows", "size_bytes", "task", "update_time"]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    SIZE_BYTES_FIELD_NUMBER: _ClassVar[int]
    TASK_FIELD_NUMBER: _ClassVar[int]
    UPDATE_TIME_FIELD_NUMBER: _ClassVar[int]
    columns: _containers.RepeatedScalarFieldContainer[str]
    create_time: _timestamp_pb2.Timestamp
    name: str
    rows: int
    size_bytes: int
    task: str
    update_time: _timestamp_pb2.Timestamp
    def __init__(self, name: _Optional[str] = ..., task: _Optional[str] = ..., rows: _Optional[int] = ..., size_bytes: _Optional[int] = ..., columns: _Optional[_Iterable[str]] = ..., create_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., update_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class DeleteDatasetRequest(_message.Message):
    __slots__ = ["dataset"]
    DATASET_FIELD_NUMBER: _ClassVar[int]
    dataset: str
    def __init__(self, dataset: _Optional[str] = ...) -> None: ...

class ExportDatasetRequest(_message.Message):
    __slots__ = ["dataset", "job"]
    DATASET_FIELD_NUMBER: _ClassVar[int]
    JOB_FIELD_NUMBER: _ClassVar[int]
    dataset: str
    job: str
    def __init__(self, dataset: _Optional[str] = ..., job: _Optional[str] = ...) -> None: ...

class GetDatasetRequest(_message.Message):
    __slots__ = ["dataset"]
    DATASET_FIELD_NUMBER: _ClassVar[int]
    dataset: str
    def __init__(self, dataset: _Optional[str] = ...) -> None: ...

class ListDatasetsRequest(_message.Message):
    __slots__ = ["page_size", "page_token"]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    def __init__(self, page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListDatasetsResponse(_message.Message):
    __slots__ = ["datasets", "next_page_token"]
    DATASETS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    datasets: _containers.RepeatedCompositeFieldContainer[Dataset]
    next_page_token: str
    def __init__(self, datasets: _Optional[_Iterable[_Union[Dataset, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class ReadSettings(_message.Message):
    __slots__ = ["date_order", "decimal", "map", "mixed_columns", "number_columns", "set", "sheet", "time_zone"]
    DATE_ORDER_FIELD_NUMBER: _ClassVar[int]
    DECIMAL_FIELD_NUMBER: _ClassVar[int]
    MAP_FIELD_NUMBER: _ClassVar[int]
    MIXED_COLUMNS_FIELD_NUMBER: _ClassVar[int]
    NUMBER_COLUMNS_FIELD_NUMBER: _ClassVar[int]
    SET_FIELD_NUMBER: _ClassVar[int]
    SHEET_FIELD_NUMBER: _ClassVar[int]
    TIME_ZONE_FIELD_NUMBER: _ClassVar[int]
    date_order: str
    decimal: str
    map: _containers.RepeatedScalarFieldContainer[str]
    mixed_columns: _containers.RepeatedScalarFieldContainer[str]
    number_columns: _containers.RepeatedScalarFieldContainer[str]
    set: _containers.RepeatedScalarFieldContainer[str]
    sheet: str
    time_zone: str
    def __init__(self, map: _Optional[_Iterable[str]] = ..., set: _Optional[_Iterable[str]] = ..., date_order: _Optional[str] = ..., decimal: _Optional[str] = ..., sheet: _Optional[str] = ..., number_columns: _Optional[_Iterable[str]] = ..., mixed_columns: _Optional[_Iterable[str]] = ..., time_zone: _Optional[str] = ...) -> None: ...

class UploadDatasetRequest(_message.Message):
    __slots__ = ["data", "header"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    HEADER_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    header: UploadHeader
    def __init__(self, header: _Optional[_Union[UploadHeader, _Mapping]] = ..., data: _Optional[bytes] = ...) -> None: ...

class UploadDatasetResponse(_message.Message):
    __slots__ = ["dataset", "notes", "rows_added", "rows_removed_before", "rows_repeated", "rows_replaced", "upload"]
    DATASET_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    ROWS_ADDED_FIELD_NUMBER: _ClassVar[int]
    ROWS_REMOVED_BEFORE_FIELD_NUMBER: _ClassVar[int]
    ROWS_REPEATED_FIELD_NUMBER: _ClassVar[int]
    ROWS_REPLACED_FIELD_NUMBER: _ClassVar[int]
    UPLOAD_FIELD_NUMBER: _ClassVar[int]
    dataset: Dataset
    notes: _containers.RepeatedScalarFieldContainer[str]
    rows_added: int
    rows_removed_before: int
    rows_repeated: int
    rows_replaced: int
    upload: str
    def __init__(self, dataset: _Optional[_Union[Dataset, _Mapping]] = ..., rows_added: _Optional[int] = ..., rows_repeated: _Optional[int] = ..., notes: _Optional[_Iterable[str]] = ..., rows_replaced: _Optional[int] = ..., rows_removed_before: _Optional[int] = ..., upload: _Optional[str] = ...) -> None: ...

class UploadFile(_message.Message):
    __slots__ = ["name", "size_bytes"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    SIZE_BYTES_FIELD_NUMBER: _ClassVar[int]
    name: str
    size_bytes: int
    def __init__(self, name: _Optional[str] = ..., size_bytes: _Optional[int] = ...) -> None: ...

class UploadHeader(_message.Message):
    __slots__ = ["dataset", "files", "read", "replace", "replace_rows", "request_id", "task"]
    DATASET_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    READ_FIELD_NUMBER: _ClassVar[int]
    REPLACE_FIELD_NUMBER: _ClassVar[int]
    REPLACE_ROWS_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    TASK_FIELD_NUMBER: _ClassVar[int]
    dataset: str
    files: _containers.RepeatedCompositeFieldContainer[UploadFile]
    read: ReadSettings
    replace: bool
    replace_rows: _containers.RepeatedScalarFieldContainer[int]
    request_id: str
    task: str
    def __init__(self, dataset: _Optional[str] = ..., task: _Optional[str] = ..., request_id: _Optional[str] = ..., files: _Optional[_Iterable[_Union[UploadFile, _Mapping]]] = ..., read: _Optional[_Union[ReadSettings, _Mapping]] = ..., replace: bool = ..., replace_rows: _Optional[_Iterable[int]] = ...) -> None: ...
