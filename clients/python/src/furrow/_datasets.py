"""The rows that models are trained on."""

import builtins
import itertools
import math
import operator
import uuid
from collections.abc import Iterable
from typing import SupportsIndex

from google.protobuf.empty_pb2 import Empty

from furrow._access import FilePath
from furrow._connection import Connection
from furrow._errors import InvalidArgumentError
from furrow._files import Paths, download
from furrow._inspect import explaining_units
from furrow._predict import Task
from furrow._reader import MOST_REQUEST_MIB, Reader
from furrow._table import Rows
from furrow._upload import MIB, Upload, upload_of
from furrow.v1 import dataset_pb2 as api
from furrow.v1 import dataset_rows_pb2 as rows_api


class Datasets:
    """`client.datasets`."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def list(self) -> builtins.list[api.Dataset]:
        """By name, without their columns."""
        pages = self._connection.pages(
            "TrainingService/ListDatasets", api.ListDatasetsRequest(), api.ListDatasetsResponse
        )
        return [dataset for page in pages for dataset in page.datasets]

    def get(self, name: str) -> api.Dataset:
        """Its task, size and columns."""
        request = api.GetDatasetRequest(dataset=name)
        return self._connection.call("TrainingService/GetDataset", request, api.Dataset)

    def upload(
        self,
        name: str,
        data: "Rows | Paths",
        *,
        task: Task | None = None,
        request_id: str = "",
        replace: bool = False,
        replace_rows: Iterable[SupportsIndex] = (),
    ) -> api.UploadDatasetResponse:
        """Appends all of the new rows or none. A new dataset needs its `task`.

        The same upload is stored only once, unless its `request_id` differs. With `replace`, a row
        takes the place of the one with its key. The rows whose numbers are in `replace_rows` are
        removed in the same step.
        """
        numbers = _row_numbers(replace_rows)
        header = api.UploadHeader(
            dataset=name,
            task=task,
            # Or a retry would find those rows gone, and fail.
            request_id=request_id or (uuid.uuid4().hex if numbers else ""),
            replace=replace,
            replace_rows=numbers,
        )
        return send_rows(self._connection, header, upload_of(data, "date"))

    def rows(self, name: str, *, limit: int | None = None) -> dict[int, dict[str, str | None]]:
        """Each row's cells as text, by its number; with a `limit`, only the first."""
        request = rows_api.ListRowsRequest(dataset=name)
        pages = self._connection.pages(
            "TrainingService/ListRows", request, rows_api.ListRowsResponse
        )
        rows = ((page.columns, row) for page in pages for row in page.rows)
        return {
            row.number: {key: cell or None for key, cell in zip(columns, row.cells, strict=True)}
            for columns, row in itertools.islice(rows, limit)
        }

    def uploads(self, name: str) -> builtins.list[rows_api.Upload]:
        """What added its rows, the latest first."""
        request = rows_api.ListUploadsRequest(dataset=name)
        pages = self._connection.pages(
            "TrainingService/ListUploads", request, rows_api.ListUploadsResponse
        )
        return [upload for page in pages for upload in page.uploads]

    def remove(
        self,
        name: str,
        data: "Rows | Paths | None" = None,
        *,
        rows: Iterable[SupportsIndex] = (),
        upload: str = "",
    ) -> rows_api.RemoveRowsResponse:
        """Removes the rows whose keys `data` has, or `rows` by number, or undoes an `upload`.

        Earlier jobs keep the rows that they were given.
        """
        request = rows_api.RemoveRowsRequest(
            dataset=name, row_numbers=_row_numbers(rows), upload=upload
        )
        keys = Upload([], api.ReadSettings())
        if data is not None:
            keys = upload_of(data, "date")
            if keys.size() > MOST_REQUEST_MIB * MIB:
                raise InvalidArgumentError(
                    f"the data is over the {MOST_REQUEST_MIB} MiB of one call; "
                    "keep only its key columns, or split it"
                )
            request.files.extend(keys.input_files())
            request.read.CopyFrom(keys.settings)
        with keys.naming_rows():
            reply = self._connection.call(
                "TrainingService/RemoveRows", request, rows_api.RemoveRowsResponse, repeatable=False
            )
        keys.tell(reply.notes)
        return reply

    def export(self, name: str, path: FilePath) -> None:
        """Writes its rows as a new CSV file."""
        request = api.ExportDatasetRequest(dataset=name)
        download(self._connection, "TrainingService/ExportDataset", request, path)

    def delete(self, name: str) -> None:
        """Refused while a job on it is queued or running."""
        request = api.DeleteDatasetRequest(dataset=name)
        self._connection.call("TrainingService/DeleteDataset", request, Empty, repeatable=False)


def _row_numbers(given: Iterable[SupportsIndex]) -> list[int]:
    """A frame's index holds numpy's integers."""
    numbers = [operator.index(number) for number in given]
    if numbers and min(numbers) < 1:
        raise InvalidArgumentError(f"there is no row {min(numbers)}; rows are numbered from 1")
    return numbers


def send_rows(
    connection: Connection, header: api.UploadHeader, upload: Upload, deadline: float = math.inf
) -> api.UploadDatasetResponse:
    opening = api.UploadDatasetRequest(header=header)
    opening.header.files.extend(upload.listing())
    opening.header.read.CopyFrom(upload.settings)

    def reader() -> Reader:
        task = header.task or Datasets(connection).get(header.dataset).task
        return Reader(connection, task, deadline=deadline, for_training=True)

    with explaining_units(upload, reader), upload.naming_rows():
        [reply] = connection.transfer(
            "TrainingService/UploadDataset",
            lambda: upload.requests(opening),
            api.UploadDatasetResponse,
            deadline,
        )
    upload.tell(reply.notes)
    return reply
