from furrow.v1 import dataset_pb2 as _dataset_pb2
from furrow.v1 import prediction_service_pb2 as _prediction_service_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class DatasetRow(_message.Message):
    __slots__ = ["cells", "number"]
    CELLS_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    cells: _containers.RepeatedScalarFieldContainer[str]
    number: int
    def __init__(self, number: _Optional[int] = ..., cells: _Optional[_Iterable[str]] = ...) -> None: ...

class ListRowsRequest(_message.Message):
    __slots__ = ["dataset", "page_size", "page_token"]
    DATASET_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    dataset: str
    page_size: int
    page_token: str
    def __init__(self, dataset: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListRowsResponse(_message.Message):
    __slots__ = ["columns", "key_columns", "next_page_token", "rows"]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    KEY_COLUMNS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    columns: _containers.RepeatedScalarFieldContainer[str]
    key_columns: _containers.RepeatedScalarFieldContainer[str]
    next_page_token: str
    rows: _containers.RepeatedCompositeFieldContainer[DatasetRow]
    def __init__(self, columns: _Optional[_Iterable[str]] = ..., rows: _Optional[_Iterable[_Union[DatasetRow, _Mapping]]] = ..., next_page_token: _Optional[str] = ..., key_columns: _Optional[_Iterable[str]] = ...) -> None: ...

class ListUploadsRequest(_message.Message):
    __slots__ = ["dataset", "page_size", "page_token"]
    DATASET_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    dataset: str
    page_size: int
    page_token: str
    def __init__(self, dataset: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListUploadsResponse(_message.Message):
    __slots__ = ["next_page_token", "uploads"]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    UPLOADS_FIELD_NUMBER: _ClassVar[int]
    next_page_token: str
    uploads: _containers.RepeatedCompositeFieldContainer[Upload]
    def __init__(self, uploads: _Optional[_Iterable[_Union[Upload, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class RemoveRowsRequest(_message.Message):
    __slots__ = ["dataset", "files", "read", "row_numbers", "upload"]
    DATASET_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    READ_FIELD_NUMBER: _ClassVar[int]
    ROW_NUMBERS_FIELD_NUMBER: _ClassVar[int]
    UPLOAD_FIELD_NUMBER: _ClassVar[int]
    dataset: str
    files: _containers.RepeatedCompositeFieldContainer[_prediction_service_pb2.InputFile]
    read: _dataset_pb2.ReadSettings
    row_numbers: _containers.RepeatedScalarFieldContainer[int]
    upload: str
    def __init__(self, dataset: _Optional[str] = ..., files: _Optional[_Iterable[_Union[_prediction_service_pb2.InputFile, _Mapping]]] = ..., read: _Optional[_Union[_dataset_pb2.ReadSettings, _Mapping]] = ..., row_numbers: _Optional[_Iterable[int]] = ..., upload: _Optional[str] = ...) -> None: ...

class RemoveRowsResponse(_message.Message):
    __slots__ = ["dataset", "notes", "rows_not_found", "rows_removed", "rows_restored"]
    DATASET_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    ROWS_NOT_FOUND_FIELD_NUMBER: _ClassVar[int]
    ROWS_REMOVED_FIELD_NUMBER: _ClassVar[int]
    ROWS_RESTORED_FIELD_NUMBER: _ClassVar[int]
    dataset: _dataset_pb2.Dataset
    notes: _containers.RepeatedScalarFieldContainer[str]
    rows_not_found: int
    rows_removed: int
    rows_restored: int
    def __init__(self, dataset: _Optional[_Union[_dataset_pb2.Dataset, _Mapping]] = ..., rows_removed: _Optional[int] = ..., rows_restored: _Optional[int] = ..., rows_not_found: _Optional[int] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

class Upload(_message.Message):
    __slots__ = ["create_time", "id", "rows_added", "rows_replaced", "source", "undone"]
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    ROWS_ADDED_FIELD_NUMBER: _ClassVar[int]
    ROWS_REPLACED_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    UNDONE_FIELD_NUMBER: _ClassVar[int]
    create_time: _timestamp_pb2.Timestamp
    id: str
    rows_added: int
    rows_replaced: int
    source: str
    undone: bool
    def __init__(self, id: _Optional[str] = ..., source: _Optional[str] = ..., rows_added: _Optional[int] = ..., rows_replaced: _Optional[int] = ..., undone: bool = ..., create_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...
