from furrow.v1 import dataset_pb2 as _dataset_pb2
from furrow.v1 import job_summary_pb2 as _job_summary_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class LogOpening(_message.Message):
    __slots__ = ["alert_level_pct", "battery_capacity_kwh", "corrections", "dataset", "drive", "job_id", "machine_id", "model", "no_cleaning", "operation", "rated_engine_speed_rpm", "rated_power_kw", "records_left_out", "resume_token", "terminal_totals", "traction_dataset", "tractor_mass_kg", "width_m"]
    class CorrectionsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    ALERT_LEVEL_PCT_FIELD_NUMBER: _ClassVar[int]
    BATTERY_CAPACITY_KWH_FIELD_NUMBER: _ClassVar[int]
    CORRECTIONS_FIELD_NUMBER: _ClassVar[int]
    DATASET_FIELD_NUMBER: _ClassVar[int]
    DRIVE_FIELD_NUMBER: _ClassVar[int]
    JOB_ID_FIELD_NUMBER: _ClassVar[int]
    MACHINE_ID_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    NO_CLEANING_FIELD_NUMBER: _ClassVar[int]
    OPERATION_FIELD_NUMBER: _ClassVar[int]
    RATED_ENGINE_SPEED_RPM_FIELD_NUMBER: _ClassVar[int]
    RATED_POWER_KW_FIELD_NUMBER: _ClassVar[int]
    RECORDS_LEFT_OUT_FIELD_NUMBER: _ClassVar[int]
    RESUME_TOKEN_FIELD_NUMBER: _ClassVar[int]
    TERMINAL_TOTALS_FIELD_NUMBER: _ClassVar[int]
    TRACTION_DATASET_FIELD_NUMBER: _ClassVar[int]
    TRACTOR_MASS_KG_FIELD_NUMBER: _ClassVar[int]
    WIDTH_M_FIELD_NUMBER: _ClassVar[int]
    alert_level_pct: float
    battery_capacity_kwh: float
    corrections: _containers.ScalarMap[str, int]
    dataset: str
    drive: str
    job_id: str
    machine_id: str
    model: str
    no_cleaning: bool
    operation: str
    rated_engine_speed_rpm: float
    rated_power_kw: float
    records_left_out: int
    resume_token: bytes
    terminal_totals: TerminalTotals
    traction_dataset: str
    tractor_mass_kg: float
    width_m: float
    def __init__(self, machine_id: _Optional[str] = ..., job_id: _Optional[str] = ..., model: _Optional[str] = ..., dataset: _Optional[str] = ..., rated_power_kw: _Optional[float] = ..., operation: _Optional[str] = ..., width_m: _Optional[float] = ..., resume_token: _Optional[bytes] = ..., rated_engine_speed_rpm: _Optional[float] = ..., alert_level_pct: _Optional[float] = ..., records_left_out: _Optional[int] = ..., corrections: _Optional[_Mapping[str, int]] = ..., no_cleaning: bool = ..., battery_capacity_kwh: _Optional[float] = ..., traction_dataset: _Optional[str] = ..., tractor_mass_kg: _Optional[float] = ..., drive: _Optional[str] = ..., terminal_totals: _Optional[_Union[TerminalTotals, _Mapping]] = ...) -> None: ...

class Sample(_message.Message):
    __slots__ = ["after_pause", "autonomous", "battery_power_kw", "battery_soc_pct", "depth_cm", "draft_kn", "energy_counter_kwh", "engine_friction_pct", "engine_load_pct", "engine_power_kw", "engine_speed_rpm", "engine_torque_pct", "fuel_counter_l", "fuel_l_per_h", "latitude", "longitude", "machine_id", "pto_power_kw", "reference_torque_nm", "speed_km_per_h", "tank_level_l", "tank_level_pct", "time", "wheel_speed_km_per_h", "width_m", "working"]
    AFTER_PAUSE_FIELD_NUMBER: _ClassVar[int]
    AUTONOMOUS_FIELD_NUMBER: _ClassVar[int]
    BATTERY_POWER_KW_FIELD_NUMBER: _ClassVar[int]
    BATTERY_SOC_PCT_FIELD_NUMBER: _ClassVar[int]
    DEPTH_CM_FIELD_NUMBER: _ClassVar[int]
    DRAFT_KN_FIELD_NUMBER: _ClassVar[int]
    ENERGY_COUNTER_KWH_FIELD_NUMBER: _ClassVar[int]
    ENGINE_FRICTION_PCT_FIELD_NUMBER: _ClassVar[int]
    ENGINE_LOAD_PCT_FIELD_NUMBER: _ClassVar[int]
    ENGINE_POWER_KW_FIELD_NUMBER: _ClassVar[int]
    ENGINE_SPEED_RPM_FIELD_NUMBER: _ClassVar[int]
    ENGINE_TORQUE_PCT_FIELD_NUMBER: _ClassVar[int]
    FUEL_COUNTER_L_FIELD_NUMBER: _ClassVar[int]
    FUEL_L_PER_H_FIELD_NUMBER: _ClassVar[int]
    LATITUDE_FIELD_NUMBER: _ClassVar[int]
    LONGITUDE_FIELD_NUMBER: _ClassVar[int]
    MACHINE_ID_FIELD_NUMBER: _ClassVar[int]
    PTO_POWER_KW_FIELD_NUMBER: _ClassVar[int]
    REFERENCE_TORQUE_NM_FIELD_NUMBER: _ClassVar[int]
    SPEED_KM_PER_H_FIELD_NUMBER: _ClassVar[int]
    TANK_LEVEL_L_FIELD_NUMBER: _ClassVar[int]
    TANK_LEVEL_PCT_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    WHEEL_SPEED_KM_PER_H_FIELD_NUMBER: _ClassVar[int]
    WIDTH_M_FIELD_NUMBER: _ClassVar[int]
    WORKING_FIELD_NUMBER: _ClassVar[int]
    after_pause: bool
    autonomous: bool
    battery_power_kw: float
    battery_soc_pct: float
    depth_cm: float
    draft_kn: float
    energy_counter_kwh: float
    engine_friction_pct: float
    engine_load_pct: float
    engine_power_kw: float
    engine_speed_rpm: float
    engine_torque_pct: float
    fuel_counter_l: float
    fuel_l_per_h: float
    latitude: float
    longitude: float
    machine_id: str
    pto_power_kw: float
    reference_torque_nm: float
    speed_km_per_h: float
    tank_level_l: float
    tank_level_pct: float
    time: _timestamp_pb2.Timestamp
    wheel_speed_km_per_h: float
    width_m: float
    working: bool
    def __init__(self, time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., latitude: _Optional[float] = ..., longitude: _Optional[float] = ..., speed_km_per_h: _Optional[float] = ..., working: bool = ..., autonomous: bool = ..., engine_speed_rpm: _Optional[float] = ..., engine_load_pct: _Optional[float] = ..., pto_power_kw: _Optional[float] = ..., fuel_l_per_h: _Optional[float] = ..., fuel_counter_l: _Optional[float] = ..., tank_level_l: _Optional[float] = ..., width_m: _Optional[float] = ..., after_pause: bool = ..., wheel_speed_km_per_h: _Optional[float] = ..., draft_kn: _Optional[float] = ..., depth_cm: _Optional[float] = ..., engine_torque_pct: _Optional[float] = ..., engine_friction_pct: _Optional[float] = ..., reference_torque_nm: _Optional[float] = ..., engine_power_kw: _Optional[float] = ..., battery_soc_pct: _Optional[float] = ..., battery_power_kw: _Optional[float] = ..., energy_counter_kwh: _Optional[float] = ..., machine_id: _Optional[str] = ..., tank_level_pct: _Optional[float] = ...) -> None: ...

class StreamLogRequest(_message.Message):
    __slots__ = ["acknowledge_only", "end_of_job", "open", "samples", "sequence"]
    ACKNOWLEDGE_ONLY_FIELD_NUMBER: _ClassVar[int]
    END_OF_JOB_FIELD_NUMBER: _ClassVar[int]
    OPEN_FIELD_NUMBER: _ClassVar[int]
    SAMPLES_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    acknowledge_only: bool
    end_of_job: bool
    open: LogOpening
    samples: _containers.RepeatedCompositeFieldContainer[Sample]
    sequence: int
    def __init__(self, open: _Optional[_Union[LogOpening, _Mapping]] = ..., sequence: _Optional[int] = ..., samples: _Optional[_Iterable[_Union[Sample, _Mapping]]] = ..., end_of_job: bool = ..., acknowledge_only: bool = ...) -> None: ...

class StreamLogResponse(_message.Message):
    __slots__ = ["finished", "repeated", "resume_token", "sequence", "summary"]
    FINISHED_FIELD_NUMBER: _ClassVar[int]
    REPEATED_FIELD_NUMBER: _ClassVar[int]
    RESUME_TOKEN_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    finished: bool
    repeated: bool
    resume_token: bytes
    sequence: int
    summary: _job_summary_pb2.JobSummary
    def __init__(self, sequence: _Optional[int] = ..., repeated: bool = ..., finished: bool = ..., summary: _Optional[_Union[_job_summary_pb2.JobSummary, _Mapping]] = ..., resume_token: _Optional[bytes] = ...) -> None: ...

class TerminalTotals(_message.Message):
    __slots__ = ["area_ha", "fuel_l", "working_distance_m"]
    AREA_HA_FIELD_NUMBER: _ClassVar[int]
    FUEL_L_FIELD_NUMBER: _ClassVar[int]
    WORKING_DISTANCE_M_FIELD_NUMBER: _ClassVar[int]
    area_ha: float
    fuel_l: float
    working_distance_m: float
    def __init__(self, area_ha: _Optional[float] = ..., working_distance_m: _Optional[float] = ..., fuel_l: _Optional[float] = ...) -> None: ...

class UploadLogHeader(_message.Message):
    __slots__ = ["alert_level_pct", "dataset", "files", "geojson", "model", "no_cleaning", "read", "traction_dataset"]
    ALERT_LEVEL_PCT_FIELD_NUMBER: _ClassVar[int]
    DATASET_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    GEOJSON_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    NO_CLEANING_FIELD_NUMBER: _ClassVar[int]
    READ_FIELD_NUMBER: _ClassVar[int]
    TRACTION_DATASET_FIELD_NUMBER: _ClassVar[int]
    alert_level_pct: float
    dataset: str
    files: _containers.RepeatedCompositeFieldContainer[_dataset_pb2.UploadFile]
    geojson: bool
    model: str
    no_cleaning: bool
    read: _dataset_pb2.ReadSettings
    traction_dataset: str
    def __init__(self, files: _Optional[_Iterable[_Union[_dataset_pb2.UploadFile, _Mapping]]] = ..., read: _Optional[_Union[_dataset_pb2.ReadSettings, _Mapping]] = ..., model: _Optional[str] = ..., dataset: _Optional[str] = ..., alert_level_pct: _Optional[float] = ..., geojson: bool = ..., no_cleaning: bool = ..., traction_dataset: _Optional[str] = ...) -> None: ...

class UploadLogRequest(_message.Message):
    __slots__ = ["data", "header"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    HEADER_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    header: UploadLogHeader
    def __init__(self, header: _Optional[_Union[UploadLogHeader, _Mapping]] = ..., data: _Optional[bytes] = ...) -> None: ...

class UploadLogResponse(_message.Message):
    __slots__ = ["geojson", "note", "summary"]
    GEOJSON_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    geojson: bytes
    note: str
    summary: _job_summary_pb2.JobSummary
    def __init__(self, note: _Optional[str] = ..., summary: _Optional[_Union[_job_summary_pb2.JobSummary, _Mapping]] = ..., geojson: _Optional[bytes] = ...) -> None: ...
