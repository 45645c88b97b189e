from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class GetRolloutRequest(_message.Message):
    __slots__ = ["name"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    name: str
    def __init__(self, name: _Optional[str] = ...) -> None: ...

class LiveScore(_message.Message):
    __slots__ = ["bias", "coverage_pct", "mean_absolute_error", "target", "truths"]
    BIAS_FIELD_NUMBER: _ClassVar[int]
    COVERAGE_PCT_FIELD_NUMBER: _ClassVar[int]
    MEAN_ABSOLUTE_ERROR_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    TRUTHS_FIELD_NUMBER: _ClassVar[int]
    bias: float
    coverage_pct: float
    mean_absolute_error: float
    target: str
    truths: int
    def __init__(self, target: _Optional[str] = ..., truths: _Optional[int] = ..., mean_absolute_error: _Optional[float] = ..., bias: _Optional[float] = ..., coverage_pct: _Optional[float] = ...) -> None: ...

class ResultDifference(_message.Message):
    __slots__ = ["largest_absolute", "mean", "mean_absolute", "result", "serving_mean_absolute", "values"]
    LARGEST_ABSOLUTE_FIELD_NUMBER: _ClassVar[int]
    MEAN_ABSOLUTE_FIELD_NUMBER: _ClassVar[int]
    MEAN_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    SERVING_MEAN_ABSOLUTE_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    largest_absolute: float
    mean: float
    mean_absolute: float
    result: str
    serving_mean_absolute: float
    values: int
    def __init__(self, result: _Optional[str] = ..., values: _Optional[int] = ..., mean: _Optional[float] = ..., mean_absolute: _Optional[float] = ..., largest_absolute: _Optional[float] = ..., serving_mean_absolute: _Optional[float] = ...) -> None: ...

class Rollout(_message.Message):
    __slots__ = ["alias", "candidate", "compared_calls", "compared_rows", "create_time", "differences", "end_time", "fallback_calls", "mode", "name", "percent", "serving", "shed_calls", "state", "sticky_by", "worse"]
    ALIAS_FIELD_NUMBER: _ClassVar[int]
    CANDIDATE_FIELD_NUMBER: _ClassVar[int]
    COMPARED_CALLS_FIELD_NUMBER: _ClassVar[int]
    COMPARED_ROWS_FIELD_NUMBER: _ClassVar[int]
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    DIFFERENCES_FIELD_NUMBER: _ClassVar[int]
    END_TIME_FIELD_NUMBER: _ClassVar[int]
    FALLBACK_CALLS_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PERCENT_FIELD_NUMBER: _ClassVar[int]
    SERVING_FIELD_NUMBER: _ClassVar[int]
    SHED_CALLS_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    STICKY_BY_FIELD_NUMBER: _ClassVar[int]
    WORSE_FIELD_NUMBER: _ClassVar[int]
    alias: str
    candidate: RolloutVersion
    compared_calls: int
    compared_rows: int
    create_time: _timestamp_pb2.Timestamp
    differences: _containers.RepeatedCompositeFieldContainer[ResultDifference]
    end_time: _timestamp_pb2.Timestamp
    fallback_calls: int
    mode: str
    name: str
    percent: float
    serving: RolloutVersion
    shed_calls: int
    state: str
    sticky_by: str
    worse: str
    def __init__(self, name: _Optional[str] = ..., alias: _Optional[str] = ..., mode: _Optional[str] = ..., percent: _Optional[float] = ..., sticky_by: _Optional[str] = ..., state: _Optional[str] = ..., worse: _Optional[str] = ..., serving: _Optional[_Union[RolloutVersion, _Mapping]] = ..., candidate: _Optional[_Union[RolloutVersion, _Mapping]] = ..., compared_calls: _Optional[int] = ..., compared_rows: _Optional[int] = ..., shed_calls: _Optional[int] = ..., fallback_calls: _Optional[int] = ..., differences: _Optional[_Iterable[_Union[ResultDifference, _Mapping]]] = ..., create_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., end_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class RolloutVersion(_message.Message):
    __slots__ = ["answered_calls", "latency_mean_s", "latency_p99_s", "refused_rows", "scores", "version"]
    ANSWERED_CALLS_FIELD_NUMBER: _ClassVar[int]
    LATENCY_MEAN_S_FIELD_NUMBER: _ClassVar[int]
    LATENCY_P99_S_FIELD_NUMBER: _ClassVar[int]
    REFUSED_ROWS_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    answered_calls: int
    latency_mean_s: float
    latency_p99_s: float
    refused_rows: int
    scores: _containers.RepeatedCompositeFieldContainer[LiveScore]
    version: int
    def __init__(self, version: _Optional[int] = ..., answered_calls: _Optional[int] = ..., refused_rows: _Optional[int] = ..., latency_mean_s: _Optional[float] = ..., latency_p99_s: _Optional[float] = ..., scores: _Optional[_Iterable[_Union[LiveScore, _Mapping]]] = ...) -> None: ...

class StartRolloutRequest(_message.Message):
    __slots__ = ["alias", "mode", "model", "percent", "sticky_by"]
    ALIAS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    PERCENT_FIELD_NUMBER: _ClassVar[int]
    STICKY_BY_FIELD_NUMBER: _ClassVar[int]
    alias: str
    mode: str
    model: str
    percent: float
    sticky_by: str
    def __init__(self, model: _Optional[str] = ..., alias: _Optional[str] = ..., mode: _Optional[str] = ..., percent: _Optional[float] = ..., sticky_by: _Optional[str] = ...) -> None: ...

class StopRolloutRequest(_message.Message):
    __slots__ = ["name"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    name: str
    def __init__(self, name: _Optional[str] = ...) -> None: ...
