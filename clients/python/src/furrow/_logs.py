"""Machine logs: a job's samples as they come, or whole files."""

from furrow._access import FilePath
from furrow._cells import converters_of
from furrow._column import converted, present_records_of
from furrow._connection import Connection
from furrow._errors import InvalidArgumentError
from furrow._files import Paths, check_new
from furrow._log_stream import LogStream, summary_record, warn_of
from furrow._records import Record, reference
from furrow._table import Rows, table_of
from furrow._units import Units, UnitSystem
from furrow._upload import upload_of
from furrow._vocabulary import Vocabulary
from furrow.v1 import telemetry_service_pb2 as api
from furrow.v1.model_service_pb2 import Model


class Logs:
    """`client.logs`. docs/reference/machine-logs.md says what becomes of the samples."""

    def __init__(self, connection: Connection, vocabulary: Vocabulary, units: UnitSystem) -> None:
        self._connection = connection
        self._vocabulary = vocabulary
        self._units = units

    def open(
        self,
        *,
        machine_id: str = "",
        job_id: str = "",
        dataset: str = "",
        model: Model | str = "",
        operation: str = "",
        rated_power_kw: float | None = None,
        rated_engine_speed_rpm: float | None = None,
        width_m: float | None = None,
        battery_capacity_kwh: float | None = None,
        traction_dataset: str = "",
        tractor_mass_kg: float | None = None,
        drive: str = "",
        alert_level_pct: float | None = None,
        resume_token: bytes = b"",
        units: UnitSystem | None = None,
    ) -> LogStream:
        """Begins a job, or with `resume_token` goes on with one. A dataset needs both ids."""
        given = {
            "machine_id": machine_id,
            "job_id": job_id,
            "dataset": dataset,
            "model": reference(model),
            "operation": operation,
            "rated_power_kw": rated_power_kw,
            "rated_engine_speed_rpm": rated_engine_speed_rpm,
            "width_m": width_m,
            "battery_capacity_kwh": battery_capacity_kwh,
            "traction_dataset": traction_dataset,
            "tractor_mass_kg": tractor_mass_kg,
            "drive": drive,
            "alert_level_pct": alert_level_pct,
        }
        converters = converters_of(api.LogOpening.DESCRIPTOR)
        columns, errors = converted(table_of(given, "").columns, converters)
        if errors:
            problem = errors[0].problem
            raise InvalidArgumentError(str(errors[0]), None, problem.code, problem.field)
        [fields] = present_records_of(columns, 1)
        opening = api.LogOpening(resume_token=resume_token, **fields)
        return LogStream(self._connection, opening, Units(self._vocabulary, units or self._units))

    def upload(
        self,
        data: "Paths | Rows",
        *,
        dataset: str = "",
        traction_dataset: str = "",
        model: Model | str = "",
        alert_level_pct: float | None = None,
        geojson: FilePath | None = None,
        units: UnitSystem | None = None,
    ) -> list[Record]:
        """Summarizes each job of whole logs, and with a `dataset` stores them.

        Their steady passes go into `traction_dataset`. `geojson` names a new file for their tracks.
        """
        tracks = check_new(geojson) if geojson else None
        upload = upload_of(data, "time")
        stated = Units(self._vocabulary, units or self._units)
        header = api.UploadLogHeader(
            files=upload.listing(),
            read=upload.settings,
            model=reference(model),
            dataset=dataset,
            traction_dataset=traction_dataset,
            alert_level_pct=alert_level_pct,
            geojson=tracks is not None,
        )
        opening = api.UploadLogRequest(header=header)
        with upload.naming_rows(), stated.restating_errors():
            parts = self._connection.transfer(
                "TelemetryService/UploadLog",
                lambda: upload.requests(opening),
                api.UploadLogResponse,
            )
        if tracks:
            tracks.write_bytes(b"".join(part.geojson for part in parts))
        upload.tell([part.note for part in parts if part.note])
        summaries = [part.summary for part in parts if part.HasField("summary")]
        for summary in summaries:
            warn_of(summary, stated)
        return [summary_record(summary, stated) for summary in summaries]
