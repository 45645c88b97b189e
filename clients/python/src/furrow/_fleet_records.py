"""A fleet's jobs and report as flat dicts, and the period that selects them."""

import datetime as dt
import json
import zoneinfo
from collections.abc import Sequence
from typing import Any, TypeAlias

from furrow._cells import CellError, plain, to_time
from furrow._errors import InvalidArgumentError
from furrow._log_stream import summary_record
from furrow._records import Record, record_of
from furrow._units import Units
from furrow.v1.fleet_pb2 import Field, FieldJob, FleetReport

Moment: TypeAlias = dt.date | str | float | None

_REPORT_KEYS = {
    "machine": "machine_id",
    "field": "field_id",
    "operation": "operation",
    "kind": "kind",
    "month": "month",
}


def period(from_time: Moment, to_time: Moment, time_zone: str = "") -> dict[str, Any]:
    """A request's fields. A date is its midnight, and a time with no zone is in `time_zone`."""
    given = {"from_time": plain(from_time), "to_time": plain(to_time)}
    try:
        return {
            name: _timestamp(name, one, time_zone) for name, one in given.items() if one is not None
        }
    except CellError as error:
        problem = error.problem
        raise InvalidArgumentError(str(error), None, problem.code, problem.field) from None


def _timestamp(name: str, value: Any, time_zone: str) -> dict[str, int]:
    if isinstance(value, str):
        # This refuses what is no time.
        to_time(name, value)
        value = dt.datetime.fromisoformat(value.replace("Z", "+00:00"))
    elif isinstance(value, dt.date) and not isinstance(value, dt.datetime):
        value = dt.datetime.combine(value, dt.time())
    if time_zone and isinstance(value, dt.datetime) and value.tzinfo is None:
        value = value.replace(tzinfo=_zone(time_zone))
    seconds, microseconds = divmod(round(to_time(name, value) * 1e6), 10**6)
    return {"seconds": seconds, "nanos": 1000 * microseconds}


def _zone(name: str) -> dt.tzinfo:
    try:
        return zoneinfo.ZoneInfo(name)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        complaint = f"is {name!r}; expected a zone such as America/Chicago."
        raise CellError("time_zone", complaint, "unknown_choice") from None


def field_record(field: Field, units: Units) -> Record:
    record = record_of(field, units)
    del record["boundary"]
    return record | ({"boundary": json.loads(field.boundary)} if field.boundary else {})


def job_record(job: FieldJob, units: Units) -> Record:
    """Its own fields and then its summary's, without the track."""
    record = record_of(job, units) | summary_record(job.summary, units)
    del record["geojson"]
    return record | {"revision": job.revision, "superseded_by": list(job.superseded_by)}


def report_records(report: FleetReport, by: Sequence[str], units: Units) -> list[Record]:
    """With only the keys that it is by. If that is none, the one row is the total."""
    unused = {column for key, column in _REPORT_KEYS.items() if key not in by}
    records = [
        record_of(row, units) | {"jobs": row.jobs}
        for row in (report.rows if by else [report.total])
    ]
    return [{name: one[name] for name in one if name not in unused} for one in records]
