from furrow.v1 import common_pb2 as _common_pb2
from furrow.v1 import dataset_pb2 as _dataset_pb2
from furrow.v1 import fleet_pb2 as _fleet_pb2
from furrow.v1 import prediction_service_pb2 as _prediction_service_pb2
from furrow.v1 import telemetry_service_pb2 as _telemetry_service_pb2
from google.protobuf import empty_pb2 as _empty_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class DeleteFleetRequest(_message.Message):
    __slots__ = ["fleet"]
    FLEET_FIELD_NUMBER: _ClassVar[int]
    fleet: str
    def __init__(self, fleet: _Optional[str] = ...) -> None: ...

class FinishJobsRequest(_message.Message):
    __slots__ = ["fleet"]
    FLEET_FIELD_NUMBER: _ClassVar[int]
    fleet: str
    def __init__(self, fleet: _Optional[str] = ...) -> None: ...

class GetFieldJobRequest(_message.Message):
    __slots__ = ["fleet", "job_id", "track"]
    FLEET_FIELD_NUMBER: _ClassVar[int]
    JOB_ID_FIELD_NUMBER: _ClassVar[int]
    TRACK_FIELD_NUMBER: _ClassVar[int]
    fleet: str
    job_id: str
    track: bool
    def __init__(self, fleet: _Optional[str] = ..., job_id: _Optional[str] = ..., track: bool = ...) -> None: ...

class GetFleetReportRequest(_message.Message):
    __slots__ = ["by", "field_id", "fleet", "from_time", "machine_id", "time_zone", "to_time"]
    BY_FIELD_NUMBER: _ClassVar[int]
    FIELD_ID_FIELD_NUMBER: _ClassVar[int]
    FLEET_FIELD_NUMBER: _ClassVar[int]
    FROM_TIME_FIELD_NUMBER: _ClassVar[int]
    MACHINE_ID_FIELD_NUMBER: _ClassVar[int]
    TIME_ZONE_FIELD_NUMBER: _ClassVar[int]
    TO_TIME_FIELD_NUMBER: _ClassVar[int]
    by: _containers.RepeatedScalarFieldContainer[str]
    field_id: str
    fleet: str
    from_time: _timestamp_pb2.Timestamp
    machine_id: str
    time_zone: str
    to_time: _timestamp_pb2.Timestamp
    def __init__(self, fleet: _Optional[str] = ..., by: _Optional[_Iterable[str]] = ..., time_zone: _Optional[str] = ..., from_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., to_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., machine_id: _Optional[str] = ..., field_id: _Optional[str] = ...) -> None: ...

class GetFleetRequest(_message.Message):
    __slots__ = ["fleet"]
    FLEET_FIELD_NUMBER: _ClassVar[int]
    fleet: str
    def __init__(self, fleet: _Optional[str] = ...) -> None: ...

class IngestSamplesRequest(_message.Message):
    __slots__ = ["files", "fleet", "read", "samples"]
    FILES_FIELD_NUMBER: _ClassVar[int]
    FLEET_FIELD_NUMBER: _ClassVar[int]
    READ_FIELD_NUMBER: _ClassVar[int]
    SAMPLES_FIELD_NUMBER: _ClassVar[int]
    files: _containers.RepeatedCompositeFieldContainer[_prediction_service_pb2.InputFile]
    fleet: str
    read: _dataset_pb2.ReadSettings
    samples: _containers.RepeatedCompositeFieldContainer[_telemetry_service_pb2.Sample]
    def __init__(self, fleet: _Optional[str] = ..., samples: _Optional[_Iterable[_Union[_telemetry_service_pb2.Sample, _Mapping]]] = ..., files: _Optional[_Iterable[_Union[_prediction_service_pb2.InputFile, _Mapping]]] = ..., read: _Optional[_Union[_dataset_pb2.ReadSettings, _Mapping]] = ...) -> None: ...

class IngestSamplesResponse(_message.Message):
    __slots__ = ["notes", "refusals", "samples_refused", "samples_stored"]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    REFUSALS_FIELD_NUMBER: _ClassVar[int]
    SAMPLES_REFUSED_FIELD_NUMBER: _ClassVar[int]
    SAMPLES_STORED_FIELD_NUMBER: _ClassVar[int]
    notes: _containers.RepeatedScalarFieldContainer[str]
    refusals: _containers.RepeatedCompositeFieldContainer[_common_pb2.Problem]
    samples_refused: int
    samples_stored: int
    def __init__(self, samples_stored: _Optional[int] = ..., samples_refused: _Optional[int] = ..., refusals: _Optional[_Iterable[_Union[_common_pb2.Problem, _Mapping]]] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

class ListEventsRequest(_message.Message):
    __slots__ = ["after", "fleet", "page_size"]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    FLEET_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    after: str
    fleet: str
    page_size: int
    def __init__(self, fleet: _Optional[str] = ..., after: _Optional[str] = ..., page_size: _Optional[int] = ...) -> None: ...

class ListEventsResponse(_message.Message):
    __slots__ = ["cursor", "events"]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    cursor: str
    events: _containers.RepeatedCompositeFieldContainer[_fleet_pb2.FleetEvent]
    def __init__(self, events: _Optional[_Iterable[_Union[_fleet_pb2.FleetEvent, _Mapping]]] = ..., cursor: _Optional[str] = ...) -> None: ...

class ListFieldJobsRequest(_message.Message):
    __slots__ = ["field_id", "fleet", "from_time", "kind", "machine_id", "newest_first", "page_size", "page_token", "state", "to_time"]
    FIELD_ID_FIELD_NUMBER: _ClassVar[int]
    FLEET_FIELD_NUMBER: _ClassVar[int]
    FROM_TIME_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    MACHINE_ID_FIELD_NUMBER: _ClassVar[int]
    NEWEST_FIRST_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    TO_TIME_FIELD_NUMBER: _ClassVar[int]
    field_id: str
    fleet: str
    from_time: _timestamp_pb2.Timestamp
    kind: str
    machine_id: str
    newest_first: bool
    page_size: int
    page_token: str
    state: str
    to_time: _timestamp_pb2.Timestamp
    def __init__(self, fleet: _Optional[str] = ..., machine_id: _Optional[str] = ..., field_id: _Optional[str] = ..., kind: _Optional[str] = ..., from_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., to_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., state: _Optional[str] = ..., newest_first: bool = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListFieldJobsResponse(_message.Message):
    __slots__ = ["jobs", "next_page_token"]
    JOBS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    jobs: _containers.RepeatedCompositeFieldContainer[_fleet_pb2.FieldJob]
    next_page_token: str
    def __init__(self, jobs: _Optional[_Iterable[_Union[_fleet_pb2.FieldJob, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class ListFieldsRequest(_message.Message):
    __slots__ = ["boundaries", "fleet", "page_size", "page_token"]
    BOUNDARIES_FIELD_NUMBER: _ClassVar[int]
    FLEET_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    boundaries: bool
    fleet: str
    page_size: int
    page_token: str
    def __init__(self, fleet: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ..., boundaries: bool = ...) -> None: ...

class ListFieldsResponse(_message.Message):
    __slots__ = ["fields", "next_page_token"]
    FIELDS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    fields: _containers.RepeatedCompositeFieldContainer[_fleet_pb2.Field]
    next_page_token: str
    def __init__(self, fields: _Optional[_Iterable[_Union[_fleet_pb2.Field, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class ListFleetsRequest(_message.Message):
    __slots__ = ["page_size", "page_token"]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    def __init__(self, page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListFleetsResponse(_message.Message):
    __slots__ = ["fleets", "next_page_token"]
    FLEETS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    fleets: _containers.RepeatedCompositeFieldContainer[_fleet_pb2.Fleet]
    next_page_token: str
    def __init__(self, fleets: _Optional[_Iterable[_Union[_fleet_pb2.Fleet, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class ListMachinesRequest(_message.Message):
    __slots__ = ["fleet", "page_size", "page_token"]
    FLEET_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    fleet: str
    page_size: int
    page_token: str
    def __init__(self, fleet: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListMachinesResponse(_message.Message):
    __slots__ = ["machines", "next_page_token"]
    MACHINES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    machines: _containers.RepeatedCompositeFieldContainer[_fleet_pb2.Machine]
    next_page_token: str
    def __init__(self, machines: _Optional[_Iterable[_Union[_fleet_pb2.Machine, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class PutFieldsRequest(_message.Message):
    __slots__ = ["files", "fleet", "id_property", "replace_all"]
    FILES_FIELD_NUMBER: _ClassVar[int]
    FLEET_FIELD_NUMBER: _ClassVar[int]
    ID_PROPERTY_FIELD_NUMBER: _ClassVar[int]
    REPLACE_ALL_FIELD_NUMBER: _ClassVar[int]
    files: _containers.RepeatedCompositeFieldContainer[_prediction_service_pb2.InputFile]
    fleet: str
    id_property: str
    replace_all: bool
    def __init__(self, fleet: _Optional[str] = ..., files: _Optional[_Iterable[_Union[_prediction_service_pb2.InputFile, _Mapping]]] = ..., id_property: _Optional[str] = ..., replace_all: bool = ...) -> None: ...

class PutFieldsResponse(_message.Message):
    __slots__ = ["fields", "fields_removed", "notes"]
    FIELDS_FIELD_NUMBER: _ClassVar[int]
    FIELDS_REMOVED_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    fields: _containers.RepeatedCompositeFieldContainer[_fleet_pb2.Field]
    fields_removed: int
    notes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, fields: _Optional[_Iterable[_Union[_fleet_pb2.Field, _Mapping]]] = ..., fields_removed: _Optional[int] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

class PutMachinesRequest(_message.Message):
    __slots__ = ["files", "fleet", "machines", "read"]
    FILES_FIELD_NUMBER: _ClassVar[int]
    FLEET_FIELD_NUMBER: _ClassVar[int]
    MACHINES_FIELD_NUMBER: _ClassVar[int]
    READ_FIELD_NUMBER: _ClassVar[int]
    files: _containers.RepeatedCompositeFieldContainer[_prediction_service_pb2.InputFile]
    fleet: str
    machines: _containers.RepeatedCompositeFieldContainer[_fleet_pb2.Machine]
    read: _dataset_pb2.ReadSettings
    def __init__(self, fleet: _Optional[str] = ..., machines: _Optional[_Iterable[_Union[_fleet_pb2.Machine, _Mapping]]] = ..., files: _Optional[_Iterable[_Union[_prediction_service_pb2.InputFile, _Mapping]]] = ..., read: _Optional[_Union[_dataset_pb2.ReadSettings, _Mapping]] = ...) -> None: ...

class PutMachinesResponse(_message.Message):
    __slots__ = ["machines_changed", "machines_unchanged", "notes"]
    MACHINES_CHANGED_FIELD_NUMBER: _ClassVar[int]
    MACHINES_UNCHANGED_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    machines_changed: int
    machines_unchanged: int
    notes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, machines_changed: _Optional[int] = ..., machines_unchanged: _Optional[int] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

class UpdateFleetRequest(_message.Message):
    __slots__ = ["fleet", "keep_days", "model"]
    FLEET_FIELD_NUMBER: _ClassVar[int]
    KEEP_DAYS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    fleet: str
    keep_days: int
    model: str
    def __init__(self, fleet: _Optional[str] = ..., model: _Optional[str] = ..., keep_days: _Optional[int] = ...) -> None: ...

class WatchEventsRequest(_message.Message):
    __slots__ = ["after", "fleet"]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    FLEET_FIELD_NUMBER: _ClassVar[int]
    after: str
    fleet: str
    def __init__(self, fleet: _Optional[str] = ..., after: _Optional[str] = ...) -> None: ...
