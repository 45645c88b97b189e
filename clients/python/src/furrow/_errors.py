"""What the package raises, and what it warns of."""

import inspect
import warnings
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from furrow.v1.common_pb2 import Problem
from furrow.v1.training_service_pb2 import Job


class Amount(NamedTuple):
    """A number in a message. Its quantity's name gives its unit, and is empty for a bare number."""

    quantity: str
    value: float


class _Explained(Exception):  # noqa: N818 (warnings are of this class too)
    """A message, and its parts as far as they are known.

    `row` is a label in a frame's index, or else a position from 0. `day` counts from 0 within its
    site. `amounts` are the message's numbers, in order.
    """

    def __init__(
        self,
        message: str = "",
        row: Hashable = None,
        code: str = "",
        field: str = "",
        day: int | None = None,
        amounts: Sequence[Amount] = (),
    ) -> None:
        super().__init__(message)
        self.row = row
        self.code = code
        self.field = field
        self.day = day
        self.amounts = list(amounts)


class FurrowError(_Explained):
    """The base of every error, and itself the error of a status that has no class below.

    It has `code`, `field`, `row`, `day` and `amounts`, which are empty or None if unknown.
    """

    # Of a failed call that named the field at fault: as the service gave it, in metric units.
    problem: Problem | None = None


class InvalidArgumentError(FurrowError, ValueError):
    """An argument, a file or a row is wrong. The same call would fail again."""


class RowError(InvalidArgumentError):
    """The first bad row. `row` is its label in a frame's index, or else its position from 0."""


class NotFoundError(FurrowError):
    """There is no such model, version, alias, dataset, fleet or job, or it is another owner's."""


class AlreadyExistsError(FurrowError):
    """A row's key or a request's id is stored with other content."""


class FailedPreconditionError(FurrowError):
    """The state forbids it, as for deleting a version that serves."""


class UnauthenticatedError(FurrowError):
    """The token is missing, unknown or expired."""


class PermissionDeniedError(FurrowError):
    """The token lacks the scope."""


class ResourceExhaustedError(FurrowError):
    """The service is overloaded, or the request or the stored data is past a limit."""


class UnavailableError(FurrowError, ConnectionError):
    """No service answers, or its store is down."""


class DeadlineExceededError(FurrowError, TimeoutError):
    """A timeout ran out. A write may still have been made."""


class JobFailedError(FurrowError):
    """A training job failed or was cancelled."""

    def __init__(self, message: str, job: Job | None = None) -> None:
        super().__init__(message)
        self.job = job or Job()


class FurrowWarning(_Explained, UserWarning):
    """The call succeeded, with a reservation. `rows` are those it concerns, as in RowError.

    `row`, `day` and `amounts` are those of the first, which the message is about.
    """

    def __init__(
        self,
        message: str,
        code: str = "note",
        field: str = "",
        rows: Sequence[Hashable] = (),
        day: int | None = None,
        amounts: Sequence[Amount] = (),
    ) -> None:
        super().__init__(message, rows[0] if rows else None, code, field, day, amounts)
        self.rows = list(rows)


_BY_STATUS: dict[str, type[FurrowError]] = {
    "INVALID_ARGUMENT": InvalidArgumentError,
    "NOT_FOUND": NotFoundError,
    "ALREADY_EXISTS": AlreadyExistsError,
    "FAILED_PRECONDITION": FailedPreconditionError,
    "ABORTED": FailedPreconditionError,
    "DATA_LOSS": FailedPreconditionError,
    "UNAUTHENTICATED": UnauthenticatedError,
    "PERMISSION_DENIED": PermissionDeniedError,
    "RESOURCE_EXHAUSTED": ResourceExhaustedError,
    "UNAVAILABLE": UnavailableError,
    # A call that arrives just as a replica closes its port is cancelled.
    "CANCELLED": UnavailableError,
    "DEADLINE_EXCEEDED": DeadlineExceededError,
}


def error_of(status: str, message: str, problem: Problem | None = None) -> FurrowError:
    known = _BY_STATUS.get(status)
    error = known(message) if known else FurrowError(f"{status}: {message}")
    if problem:
        error.problem, error.code, error.field = problem, problem.code, problem.field
        error.row = problem.row if problem.HasField("row") else None
        error.day = day_of(problem)
        error.amounts = [Amount(one.quantity, one.value) for one in problem.amounts]
    return error


def day_of(problem: Problem) -> int | None:
    return problem.day if problem.HasField("day") else None


def warn(warning: FurrowWarning) -> None:
    """Warns at the line that called the package, however deep in it this is."""
    level = 1
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        level += 1
    warnings.warn(warning, stacklevel=level)
