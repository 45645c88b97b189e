"""The client of Furrow. Start with `furrow.Client`; docs/reference/python.md is the manual."""

from furrow._client import Client
from furrow._errors import (
    AlreadyExistsError,
    Amount,
    DeadlineExceededError,
    FailedPreconditionError,
    FurrowError,
    FurrowWarning,
    InvalidArgumentError,
    JobFailedError,
    NotFoundError,
    PermissionDeniedError,
    ResourceExhaustedError,
    RowError,
    UnauthenticatedError,
    UnavailableError,
)
from furrow._files import Files
from furrow._log_stream import LogStream
from furrow.v1.dataset_pb2 import Dataset
from furrow.v1.fleet_pb2 import Fleet
from furrow.v1.model_service_pb2 import Model
from furrow.v1.owner_service_pb2 import Caller
from furrow.v1.retraining_pb2 import Retraining
from furrow.v1.rollout_pb2 import Rollout
from furrow.v1.training_service_pb2 import Job

__version__ = "0.6.0"

__all__ = [
    "AlreadyExistsError",
    "Amount",
    "Caller",
    "Client",
    "Dataset",
    "DeadlineExceededError",
    "FailedPreconditionError",
    "Files",
    "Fleet",
    "FurrowError",
    "FurrowWarning",
    "InvalidArgumentError",
    "Job",
    "JobFailedError",
    "LogStream",
    "Model",
    "NotFoundError",
    "PermissionDeniedError",
    "ResourceExhaustedError",
    "Retraining",
    "Rollout",
    "RowError",
    "UnauthenticatedError",
    "UnavailableError",
]
