"""Sends a fleet its samples, as rows or as files."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from furrow._column import converted, taken
from furrow._connection import Connection
from furrow._errors import FurrowWarning, warn
from furrow._files import Files, files_in, listed
from furrow._reader import MOST_REQUEST_MIB
from furrow._records import Record
from furrow._sample_messages import SAMPLE, add_samples
from furrow._table import Table, table_of
from furrow._units import Units
from furrow._upload import read_files
from furrow.v1.common_pb2 import Problem
from furrow.v1.fleet_service_pb2 import IngestSamplesRequest, IngestSamplesResponse

# With every field and the longest machine id, these fill half of a request.
SAMPLES_PER_CALL = 10_000


class Ingestion:
    """One call of `fleets.ingest`, which may take many requests."""

    def __init__(self, connection: Connection, fleet: str, units: Units) -> None:
        self._connection = connection
        self._fleet = fleet
        self._units = units
        self._stored = 0
        self._refused = 0
        self._refusals: list[Record] = []

    def run(self, data: Any) -> Record:
        data = listed(data)
        if files := files_in(data):
            self._send_files(files)
        else:
            self._send_rows(table_of(data, "time"))
        if self._refusals:
            first = self._refusals[0]
            rows = [one["row"] for one in self._refusals if one["row"] is not None]
            total = self._stored + self._refused
            message = f"{self._refused} of {total} samples were refused, such as {first['message']}"
            warn(FurrowWarning(message, "refused", first["field"], rows))
        return {
            "samples_stored": self._stored,
            "samples_refused": self._refused,
            "refusals": self._refusals,
        }

    def _send_files(self, files: Files) -> None:
        advice = "send fewer at a time, read them into a frame, or use `furrow fleet ingest`"
        upload = read_files(files, MOST_REQUEST_MIB, advice)
        reply = self._send(IngestSamplesRequest(files=upload.input_files(), read=upload.settings))
        upload.tell(reply.notes)
        for problem in reply.refusals:
            self._note(problem, None, "a file's sample")

    def _send_rows(self, table: Table) -> None:
        table.warn_of_unused([*SAMPLE, "job_id"])
        columns, errors = converted(table.columns, SAMPLE)
        is_bad = np.zeros(len(table), bool)
        is_bad[list(errors)] = True
        for start in range(0, len(table), SAMPLES_PER_CALL):
            bad = is_bad[start : start + SAMPLES_PER_CALL]
            # A row that cannot even be sent is refused like one that the service refuses.
            for line in (start + np.flatnonzero(bad)).tolist():
                self._refused += 1
                self._note(errors[line].problem, table.label(line), table.place(line))
            lines = start + np.flatnonzero(~bad)
            request = IngestSamplesRequest()
            add_samples(taken(columns, lines), len(lines), request)
            for problem in self._send(request).refusals:
                line = lines[problem.row]
                self._note(problem, table.label(line), table.place(line))

    def _send(self, request: IngestSamplesRequest) -> IngestSamplesResponse:
        request.fleet = self._fleet
        reply = self._connection.call("FleetService/IngestSamples", request, IngestSamplesResponse)
        self._stored += reply.samples_stored
        self._refused += reply.samples_refused
        return reply

    def _note(self, problem: Problem, row: Hashable, place: str) -> None:
        message = f"{place}: {self._units.sentence(problem)}"
        self._refusals.append(
            {"row": row, "code": problem.code, "field": problem.field, "message": message}
        )
