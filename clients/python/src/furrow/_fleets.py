"""Fleets: raw samples in, and jobs, events and reports out."""

import builtins
import json
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

from google.protobuf.empty_pb2 import Empty

from furrow._connection import Connection, deadline_in
from furrow._errors import DeadlineExceededError, FailedPreconditionError, InvalidArgumentError
from furrow._files import Paths, files_in, listed
from furrow._fleet_events import list_events, watch_events
from furrow._fleet_records import Moment, field_record, job_record, period, report_records
from furrow._fleet_samples import Ingestion
from furrow._reader import MOST_REQUEST_MIB
from furrow._records import Record, record_of, reference
from furrow._table import Rows, table_of
from furrow._units import Units, UnitSystem
from furrow._upload import Upload, read_files, upload_of_table
from furrow._vocabulary import Vocabulary
from furrow.v1 import fleet_service_pb2 as api
from furrow.v1.dataset_pb2 import ReadSettings
from furrow.v1.fleet_pb2 import FieldJob, Fleet, FleetReport
from furrow.v1.model_service_pb2 import Model

_POLL_S = 0.2


class Fleets:
    """`client.fleets`. A fleet's first write makes it; docs/reference/fleet.md has the rules."""

    def __init__(self, connection: Connection, vocabulary: Vocabulary, units: UnitSystem) -> None:
        self._connection = connection
        self._vocabulary = vocabulary
        self._system = units

    def list(self) -> builtins.list[Fleet]:
        """By name, with only their settings."""
        pages = self._connection.pages(
            "FleetService/ListFleets", api.ListFleetsRequest(), api.ListFleetsResponse
        )
        return [fleet for page in pages for fleet in page.fleets]

    def get(self, name: str) -> Fleet:
        """Its settings, size and backlog."""
        request = api.GetFleetRequest(fleet=name)
        return self._connection.call("FleetService/GetFleet", request, Fleet)

    def update(
        self, name: str, *, model: Model | str | None = None, keep_days: int | None = None
    ) -> Fleet:
        """Changes what is given. A `model` of "" brings back the default."""
        ref = None if model is None else reference(model)
        request = api.UpdateFleetRequest(fleet=name, model=ref, keep_days=keep_days)
        return self._connection.call("FleetService/UpdateFleet", request, Fleet)

    def delete(self, name: str) -> None:
        """With its samples, machines, fields, jobs and events. Its datasets stay."""
        request = api.DeleteFleetRequest(fleet=name)
        self._connection.call("FleetService/DeleteFleet", request, Empty, repeatable=False)

    def ingest(self, name: str, data: "Rows | Paths") -> Record:
        """Stores samples of any machines, in any order. After an error, send them all again.

        Returns `samples_stored`, `samples_refused` and `refusals`, and warns if any were refused.
        """
        return Ingestion(self._connection, name, self._units(None)).run(data)

    def put_machines(self, name: str, data: "Rows | Paths") -> api.PutMachinesResponse:
        """Adds or replaces machines, from a table with a row for each `machine_id`."""
        data = listed(data)
        files = files_in(data)
        if files:
            upload = read_files(files, MOST_REQUEST_MIB)
        else:
            upload = upload_of_table(table_of(data, "from_time"))
        request = api.PutMachinesRequest(
            fleet=name, files=upload.input_files(), read=upload.settings
        )
        with upload.naming_rows():
            reply = self._connection.call(
                "FleetService/PutMachines", request, api.PutMachinesResponse
            )
        upload.tell(reply.notes)
        return reply

    def put_fields(
        self,
        name: str,
        data: Paths | Mapping[str, Any],
        *,
        id_property: str = "",
        replace_all: bool = False,
        units: UnitSystem | None = None,
    ) -> builtins.list[Record]:
        """Adds or replaces fields, from files or a dict of GeoJSON, and returns their areas.

        `replace_all` removes the fleet's other fields.
        """
        stated = self._units(units)
        upload = _boundaries_in(listed(data))
        request = api.PutFieldsRequest(
            fleet=name, files=upload.input_files(), id_property=id_property, replace_all=replace_all
        )
        reply = self._connection.call("FleetService/PutFields", request, api.PutFieldsResponse)
        upload.tell(reply.notes)
        return [field_record(field, stated) for field in reply.fields]

    def machines(self, name: str, *, units: UnitSystem | None = None) -> builtins.list[Record]:
        """Those that were described or have sent samples, with a dict for each `from_time`."""
        stated = self._units(units)
        request = api.ListMachinesRequest(fleet=name)
        pages = self._connection.pages(
            "FleetService/ListMachines", request, api.ListMachinesResponse
        )
        return [record_of(machine, stated) for page in pages for machine in page.machines]

    def fields(
        self, name: str, *, boundaries: bool = False, units: UnitSystem | None = None
    ) -> builtins.list[Record]:
        """With `boundaries`, each has a `boundary`: a dict of a GeoJSON MultiPolygon."""
        stated = self._units(units)
        request = api.ListFieldsRequest(fleet=name, boundaries=boundaries)
        pages = self._connection.pages("FleetService/ListFields", request, api.ListFieldsResponse)
        return [field_record(field, stated) for page in pages for field in page.fields]

    def finish(self, name: str, *, timeout: float | None = None) -> Fleet:
        """Ends the open jobs, and waits until all samples so far are in jobs and datasets."""
        deadline = deadline_in(timeout)
        request = api.FinishJobsRequest(fleet=name)
        fleet = self._connection.call("FleetService/FinishJobs", request, Fleet)
        while not fleet.settled:
            if fleet.error:
                raise FailedPreconditionError(f"the jobs could not be finished: {fleet.error}")
            if deadline_in(_POLL_S) > deadline:
                raise DeadlineExceededError(
                    f"the jobs of {name} were not finished in time, and the work goes on; "
                    f"{fleet.pending_samples} samples wait for a worker"
                )
            time.sleep(_POLL_S)
            fleet = self.get(name)
        return fleet

    def jobs(
        self,
        name: str,
        *,
        machine_id: str = "",
        field_id: str = "",
        kind: Literal["field", "road", "yard"] | None = None,
        state: Literal["open", "finished"] | None = None,
        from_time: Moment = None,
        to_time: Moment = None,
        units: UnitSystem | None = None,
    ) -> builtins.list[Record]:
        """By their start, which is from `from_time` on and before `to_time`."""
        stated = self._units(units)
        request = api.ListFieldJobsRequest(
            fleet=name,
            machine_id=machine_id,
            field_id=field_id,
            kind=kind,
            state=state,
            **period(from_time, to_time),
        )
        pages = self._connection.pages(
            "FleetService/ListFieldJobs", request, api.ListFieldJobsResponse
        )
        return [job_record(job, stated) for page in pages for job in page.jobs]

    def job(
        self, name: str, job_id: str, *, track: bool = False, units: UnitSystem | None = None
    ) -> Record:
        """One job, even if superseded. Its `track` is GeoJSON, or None once its samples expire."""
        stated = self._units(units)
        request = api.GetFieldJobRequest(fleet=name, job_id=job_id, track=track)
        job = self._connection.call("FleetService/GetFieldJob", request, FieldJob)
        record = job_record(job, stated)
        if track:
            record["track"] = json.loads(job.geojson) if job.geojson else None
        return record

    def events(self, name: str, *, after: str = "") -> builtins.list[Record]:
        """In their order: all, or those after an event's `cursor`."""
        metric = self._units("metric")
        return [record_of(one, metric) for one in list_events(self._connection, name, after)]

    def watch(
        self, name: str, *, after: str = "", timeout: float | None = None
    ) -> Iterator[Record]:
        """The same and then each new one, until `timeout`. It outlasts a restart, and misses none.

        With `after="now"` it gives only new ones.
        """
        metric = self._units("metric")
        events = watch_events(self._connection, name, after, deadline_in(timeout))
        return (record_of(one, metric) for one in events)

    def report(
        self,
        name: str,
        *,
        by: str | Sequence[str] = (),
        time_zone: str = "",
        machine_id: str = "",
        field_id: str = "",
        from_time: Moment = None,
        to_time: Moment = None,
        units: UnitSystem | None = None,
    ) -> builtins.list[Record]:
        """Sums by any of machine, field, operation, kind and month; by none, the one total.

        Months, and times that have no zone, are in `time_zone`.
        """
        stated = self._units(units)
        keys = (by if isinstance(by, str) else ",".join(by)).replace(",", " ").split()
        request = api.GetFleetReportRequest(
            fleet=name,
            by=keys,
            time_zone=time_zone,
            machine_id=machine_id,
            field_id=field_id,
            **period(from_time, to_time, time_zone),
        )
        report = self._connection.call("FleetService/GetFleetReport", request, FleetReport)
        return report_records(report, keys, stated)

    def _units(self, system: UnitSystem | None) -> Units:
        return Units(self._vocabulary, system or self._system)


def _boundaries_in(data: Any) -> Upload:
    if isinstance(data, Mapping):
        return Upload([("fields.geojson", json.dumps(dict(data)).encode())], ReadSettings())
    if files := files_in(data):
        return read_files(files, MOST_REQUEST_MIB, "zip them, or send fewer at a time")
    raise InvalidArgumentError(
        f"the fields are a {type(data).__name__}; expected paths, or a dict of GeoJSON"
    )
