from furrow.v1 import columns_pb2 as _columns_pb2
from furrow.v1 import common_pb2 as _common_pb2
from furrow.v1 import dataset_pb2 as _dataset_pb2
from furrow.v1 import fuel_pb2 as _fuel_pb2
from furrow.v1 import outlook_pb2 as _outlook_pb2
from furrow.v1 import plan_pb2 as _plan_pb2
from furrow.v1 import soil_properties_pb2 as _soil_properties_pb2
from furrow.v1 import soil_temperature_pb2 as _soil_temperature_pb2
from furrow.v1 import table_pb2 as _table_pb2
from furrow.v1 import traction_pb2 as _traction_pb2
from furrow.v1 import vocabulary_pb2 as _vocabulary_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ColumnReading(_message.Message):
    __slots__ = ["file", "first_values", "header", "left_because", "possible_units", "quantity", "unit", "unit_source"]
    FILE_FIELD_NUMBER: _ClassVar[int]
    FIRST_VALUES_FIELD_NUMBER: _ClassVar[int]
    HEADER_FIELD_NUMBER: _ClassVar[int]
    LEFT_BECAUSE_FIELD_NUMBER: _ClassVar[int]
    POSSIBLE_UNITS_FIELD_NUMBER: _ClassVar[int]
    QUANTITY_FIELD_NUMBER: _ClassVar[int]
    UNIT_FIELD_NUMBER: _ClassVar[int]
    UNIT_SOURCE_FIELD_NUMBER: _ClassVar[int]
    file: int
    first_values: _containers.RepeatedScalarFieldContainer[str]
    header: str
    left_because: str
    possible_units: _containers.RepeatedScalarFieldContainer[str]
    quantity: str
    unit: str
    unit_source: str
    def __init__(self, file: _Optional[int] = ..., header: _Optional[str] = ..., quantity: _Optional[str] = ..., unit: _Optional[str] = ..., unit_source: _Optional[str] = ..., first_values: _Optional[_Iterable[str]] = ..., left_because: _Optional[str] = ..., possible_units: _Optional[_Iterable[str]] = ...) -> None: ...

class ConvertFilesRequest(_message.Message):
    __slots__ = ["allow_partial", "files", "for_training", "inspect", "model", "read", "task"]
    ALLOW_PARTIAL_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    FOR_TRAINING_FIELD_NUMBER: _ClassVar[int]
    INSPECT_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    READ_FIELD_NUMBER: _ClassVar[int]
    TASK_FIELD_NUMBER: _ClassVar[int]
    allow_partial: bool
    files: _containers.RepeatedCompositeFieldContainer[InputFile]
    for_training: bool
    inspect: bool
    model: str
    read: _dataset_pb2.ReadSettings
    task: str
    def __init__(self, task: _Optional[str] = ..., model: _Optional[str] = ..., files: _Optional[_Iterable[_Union[InputFile, _Mapping]]] = ..., read: _Optional[_Union[_dataset_pb2.ReadSettings, _Mapping]] = ..., allow_partial: bool = ..., inspect: bool = ..., for_training: bool = ...) -> None: ...

class ConvertFilesResponse(_message.Message):
    __slots__ = ["columns", "errors", "fuel", "notes", "origin_files", "origin_lines", "outlook", "plan", "quantities", "rows", "soil_properties", "soil_temperature", "table", "traction", "warnings"]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    ERRORS_FIELD_NUMBER: _ClassVar[int]
    FUEL_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FILES_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_LINES_FIELD_NUMBER: _ClassVar[int]
    OUTLOOK_FIELD_NUMBER: _ClassVar[int]
    PLAN_FIELD_NUMBER: _ClassVar[int]
    QUANTITIES_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    SOIL_PROPERTIES_FIELD_NUMBER: _ClassVar[int]
    SOIL_TEMPERATURE_FIELD_NUMBER: _ClassVar[int]
    TABLE_FIELD_NUMBER: _ClassVar[int]
    TRACTION_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    columns: _containers.RepeatedCompositeFieldContainer[ColumnReading]
    errors: _containers.RepeatedCompositeFieldContainer[_common_pb2.Problem]
    fuel: _fuel_pb2.PredictFuelRequest
    notes: _containers.RepeatedScalarFieldContainer[str]
    origin_files: _containers.RepeatedScalarFieldContainer[int]
    origin_lines: _containers.RepeatedScalarFieldContainer[int]
    outlook: _outlook_pb2.PredictOutlookRequest
    plan: _plan_pb2.PlanOperationRequest
    quantities: _containers.RepeatedScalarFieldContainer[str]
    rows: int
    soil_properties: _soil_properties_pb2.PredictSoilPropertiesRequest
    soil_temperature: _soil_temperature_pb2.PredictSoilTemperatureRequest
    table: _table_pb2.PredictTableRequest
    traction: _traction_pb2.PredictTractionRequest
    warnings: _containers.RepeatedCompositeFieldContainer[_common_pb2.Problem]
    def __init__(self, traction: _Optional[_Union[_traction_pb2.PredictTractionRequest, _Mapping]] = ..., fuel: _Optional[_Union[_fuel_pb2.PredictFuelRequest, _Mapping]] = ..., soil_temperature: _Optional[_Union[_soil_temperature_pb2.PredictSoilTemperatureRequest, _Mapping]] = ..., soil_properties: _Optional[_Union[_soil_properties_pb2.PredictSoilPropertiesRequest, _Mapping]] = ..., table: _Optional[_Union[_table_pb2.PredictTableRequest, _Mapping]] = ..., plan: _Optional[_Union[_plan_pb2.PlanOperationRequest, _Mapping]] = ..., outlook: _Optional[_Union[_outlook_pb2.PredictOutlookRequest, _Mapping]] = ..., notes: _Optional[_Iterable[str]] = ..., origin_files: _Optional[_Iterable[int]] = ..., origin_lines: _Optional[_Iterable[int]] = ..., columns: _Optional[_Iterable[_Union[ColumnReading, _Mapping]]] = ..., quantities: _Optional[_Iterable[str]] = ..., rows: _Optional[int] = ..., warnings: _Optional[_Iterable[_Union[_common_pb2.Problem, _Mapping]]] = ..., errors: _Optional[_Iterable[_Union[_common_pb2.Problem, _Mapping]]] = ...) -> None: ...

class InputFile(_message.Message):
    __slots__ = ["data", "name"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    name: str
    def __init__(self, name: _Optional[str] = ..., data: _Optional[bytes] = ...) -> None: ...
