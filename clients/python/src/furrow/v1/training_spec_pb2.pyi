from google.protobuf import struct_pb2 as _struct_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Candidate(_message.Message):
    __slots__ = ["grid", "learner", "name", "options"]
    class GridEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _struct_pb2.ListValue
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_struct_pb2.ListValue, _Mapping]] = ...) -> None: ...
    class OptionsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    GRID_FIELD_NUMBER: _ClassVar[int]
    LEARNER_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    grid: _containers.MessageMap[str, _struct_pb2.ListValue]
    learner: str
    name: str
    options: _containers.ScalarMap[str, str]
    def __init__(self, name: _Optional[str] = ..., learner: _Optional[str] = ..., options: _Optional[_Mapping[str, str]] = ..., grid: _Optional[_Mapping[str, _struct_pb2.ListValue]] = ...) -> None: ...

class KeepRange(_message.Message):
    __slots__ = ["column", "max", "min"]
    COLUMN_FIELD_NUMBER: _ClassVar[int]
    MAX_FIELD_NUMBER: _ClassVar[int]
    MIN_FIELD_NUMBER: _ClassVar[int]
    column: str
    max: float
    min: float
    def __init__(self, column: _Optional[str] = ..., min: _Optional[float] = ..., max: _Optional[float] = ...) -> None: ...

class Study(_message.Message):
    __slots__ = ["candidates", "finalists", "monte_carlo_runs", "noise_levels"]
    CANDIDATES_FIELD_NUMBER: _ClassVar[int]
    FINALISTS_FIELD_NUMBER: _ClassVar[int]
    MONTE_CARLO_RUNS_FIELD_NUMBER: _ClassVar[int]
    NOISE_LEVELS_FIELD_NUMBER: _ClassVar[int]
    candidates: _containers.RepeatedCompositeFieldContainer[Candidate]
    finalists: int
    monte_carlo_runs: int
    noise_levels: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, candidates: _Optional[_Iterable[_Union[Candidate, _Mapping]]] = ..., monte_carlo_runs: _Optional[int] = ..., finalists: _Optional[int] = ..., noise_levels: _Optional[_Iterable[float]] = ...) -> None: ...

class TrainingSpec(_message.Message):
    __slots__ = ["credits", "description", "direct", "feature_set", "folds", "from_scratch", "group", "ignore", "keep", "keep_outliers", "learner", "license", "limits", "options", "seed", "start_from", "study", "targets", "time"]
    class OptionsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    CREDITS_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    DIRECT_FIELD_NUMBER: _ClassVar[int]
    FEATURE_SET_FIELD_NUMBER: _ClassVar[int]
    FOLDS_FIELD_NUMBER: _ClassVar[int]
    FROM_SCRATCH_FIELD_NUMBER: _ClassVar[int]
    GROUP_FIELD_NUMBER: _ClassVar[int]
    IGNORE_FIELD_NUMBER: _ClassVar[int]
    KEEP_FIELD_NUMBER: _ClassVar[int]
    KEEP_OUTLIERS_FIELD_NUMBER: _ClassVar[int]
    LEARNER_FIELD_NUMBER: _ClassVar[int]
    LICENSE_FIELD_NUMBER: _ClassVar[int]
    LIMITS_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    START_FROM_FIELD_NUMBER: _ClassVar[int]
    STUDY_FIELD_NUMBER: _ClassVar[int]
    TARGETS_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    credits: _containers.RepeatedScalarFieldContainer[str]
    description: str
    direct: bool
    feature_set: str
    folds: str
    from_scratch: bool
    group: str
    ignore: _containers.RepeatedScalarFieldContainer[str]
    keep: _containers.RepeatedCompositeFieldContainer[KeepRange]
    keep_outliers: bool
    learner: str
    license: str
    limits: _containers.RepeatedScalarFieldContainer[str]
    options: _containers.ScalarMap[str, str]
    seed: int
    start_from: str
    study: Study
    targets: _containers.RepeatedScalarFieldContainer[str]
    time: str
    def __init__(self, feature_set: _Optional[str] = ..., targets: _Optional[_Iterable[str]] = ..., ignore: _Optional[_Iterable[str]] = ..., keep: _Optional[_Iterable[_Union[KeepRange, _Mapping]]] = ..., learner: _Optional[str] = ..., options: _Optional[_Mapping[str, str]] = ..., study: _Optional[_Union[Study, _Mapping]] = ..., seed: _Optional[int] = ..., from_scratch: bool = ..., start_from: _Optional[str] = ..., direct: bool = ..., keep_outliers: bool = ..., group: _Optional[str] = ..., time: _Optional[str] = ..., folds: _Optional[str] = ..., description: _Optional[str] = ..., limits: _Optional[_Iterable[str]] = ..., credits: _Optional[_Iterable[str]] = ..., license: _Optional[str] = ...) -> None: ...
