"""A job's samples, sent as they come."""

from collections import deque

from furrow._cells import CellError, to_text
from furrow._column import Columns, converted, taken
from furrow._connection import PASSING, Backoff, Connection, deadline_in
from furrow._errors import (
    DeadlineExceededError,
    FailedPreconditionError,
    warn,
)
from furrow._records import Record, problem_record, record_of
from furrow._sample_messages import SAMPLE, add_samples
from furrow._table import Rows, Table, misspelling_of, table_of
from furrow._units import Units
from furrow.v1 import telemetry_service_pb2 as api
from furrow.v1.job_summary_pb2 import JobSummary

SAMPLES_PER_CHUNK = 2000

_JOB_KEYS = ("machine_id", "job_id")


class LogStream:
    """One job, from `client.logs.open`. Use it from one thread at a time.

    Each chunk goes in a call of its own with the latest resume token, so that a resumed job takes
    the same path as an unbroken one, and a machine that stands holds nothing open.
    """

    def __init__(self, connection: Connection, opening: api.LogOpening, units: Units) -> None:
        self._connection = connection
        self._units = units
        self._waiting: deque[api.StreamLogRequest] = deque()
        # A service that never answered is more likely a wrong address than a restart.
        self._last = connection.retry(
            lambda: self._ask(api.StreamLogRequest(open=opening)),
            deadline_in(connection.patience.timeout),
        )
        self._ids = {key: getattr(self._last.summary, key) for key in _JOB_KEYS}

    @property
    def summary(self) -> Record:
        """The job as if it ended now. Its `records` counts the samples that have arrived."""
        return summary_record(self._last.summary, self._units)

    @property
    def resume_token(self) -> bytes:
        """Lets another process go on with this job. It holds the machine's latest positions."""
        return self._last.resume_token

    def send(self, samples: Rows) -> Record:
        """Adds samples, and returns the summary so far.

        If the service stays away past `resume_timeout`, this raises but keeps the samples. The
        next `send` or `finish` delivers them, so do not give them again.
        """
        if self._is_ending():
            raise FailedPreconditionError("the job has ended; open another for further samples")
        table = table_of(samples, "time")
        table.warn_of_unused([*SAMPLE, *_JOB_KEYS])
        columns, self._ids = _checked(table, self._ids)
        for start in range(0, len(table), SAMPLES_PER_CHUNK):
            end = min(start + SAMPLES_PER_CHUNK, len(table))
            chunk = api.StreamLogRequest()
            add_samples(taken(columns, slice(start, end)), end - start, chunk)
            self._waiting.append(chunk)
        self._deliver()
        return self.summary

    def finish(self) -> Record:
        """Ends the job, stores it if it has a dataset, and returns its summary."""
        if not self._is_ending():
            self._waiting.append(api.StreamLogRequest(end_of_job=True))
        self._deliver()
        warn_of(self._last.summary, self._units)
        return self.summary

    def _is_ending(self) -> bool:
        return self._last.finished or any(chunk.end_of_job for chunk in self._waiting)

    def _deliver(self) -> None:
        backoff = None
        while self._waiting:
            chunk = self._waiting[0]
            # Numbered once, so that the service counts it once however often it is sent.
            chunk.sequence = chunk.sequence or self._last.sequence + 1
            chunk.open.resume_token = self._last.resume_token
            try:
                self._last = self._ask(chunk)
            except (*PASSING, DeadlineExceededError) as error:
                resume_by = deadline_in(self._connection.patience.resume_timeout)
                backoff = backoff or Backoff(self._connection, resume_by)
                backoff.pause_or_raise(error)
                continue
            self._waiting.popleft()
            backoff = None

    def _ask(self, request: api.StreamLogRequest) -> api.StreamLogResponse:
        """A stream of one chunk is a plain call on the wire, which needs no thread to feed it."""
        with self._units.restating_errors():
            return self._connection.call(
                "TelemetryService/StreamLog", request, api.StreamLogResponse, repeatable=False
            )


def _checked(table: Table, ids: dict[str, str]) -> tuple[Columns, dict[str, str]]:
    """Checks all that the service would, so that `send` takes all of its samples or none.

    Returns the samples' columns, and the job's ids with those that the samples are first to give.
    """
    columns, errors = converted(table.columns, SAMPLE | dict.fromkeys(_JOB_KEYS, to_text))
    ids = dict(ids)
    for key in columns.keys() & _JOB_KEYS:
        for line, given in enumerate(columns[key].cells()):
            ids[key] = ids[key] or given or ""
            if given not in (None, ids[key]):
                complaint = f"is {given!r}, not {ids[key]!r}; open a stream for each job."
                errors[line] = CellError(key, complaint, "inconsistent")
                break
    if None in (times := table.column("time").cells()):
        meant = misspelling_of("time", table.other_than(SAMPLE))
        complaint = f"is missing; every sample needs one.{meant}"
        errors[times.index(None)] = CellError("time", complaint, "missing_field")
    if errors:
        raise table.error(min(errors), errors[min(errors)])
    return {name: column for name, column in columns.items() if name in SAMPLE}, ids


def summary_record(summary: JobSummary, units: Units) -> Record:
    warnings = [problem_record(one, units) for one in summary.warnings]
    return record_of(summary, units) | {"warnings": warnings}


def warn_of(summary: JobSummary, units: Units) -> None:
    place = f"job {summary.job_id}: " if summary.job_id else ""
    for problem in summary.warnings:
        warn(units.warning(place + units.sentence(problem), problem))
