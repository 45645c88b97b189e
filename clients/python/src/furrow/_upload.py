"""Gives files, or a caller's rows as CSV, to the service's readers."""

import bisect
import contextlib
import io
import itertools
import os
import re
import zipfile
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from google.protobuf.message import Message

from furrow._csv import ROWS_NAME, csv_records
from furrow._errors import FurrowError, FurrowWarning, InvalidArgumentError, warn
from furrow._files import Files, files_in, listed
from furrow._table import Table, table_of
from furrow.v1.dataset_pb2 import ReadSettings, UploadFile
from furrow.v1.prediction_service_pb2 import InputFile

MIB = 1 << 20
MOST_UPLOAD_MIB = 512

# Any other level of an index stays behind, or a model would learn from it.
_KEYS = ("id", "date", "time", "machine_id", "job_id", "start_time")


@dataclass
class Upload:
    """What the service's readers are to read."""

    contents: list[tuple[str, bytes]]
    settings: ReadSettings
    # If the one file is a caller's rows: those, and the line of the CSV on which each begins.
    table: Table | None = None
    first_lines: list[int] = field(default_factory=list)

    def listing(self) -> list[UploadFile]:
        return [UploadFile(name=name, size_bytes=len(data)) for name, data in self.contents]

    def input_files(self) -> list[InputFile]:
        """For a request that holds its files whole."""
        return [InputFile(name=name, data=data) for name, data in self.contents]

    def size(self) -> int:
        return sum(len(data) for _, data in self.contents)

    def row_at(self, csv_line: int) -> int:
        """The line of `table` that is written there; -1 for the header."""
        return bisect.bisect_right(self.first_lines, csv_line) - 1

    def requests(self, opening: Message) -> Iterator[Message]:
        yield opening
        for _, data in self.contents:
            for start in range(0, len(data), MIB):
                yield type(opening)(data=data[start : start + MIB])

    def tell(self, notes: Sequence[str]) -> None:
        for note in notes:
            warn(FurrowWarning(self._in_callers_terms(note)))

    @contextlib.contextmanager
    def naming_rows(self) -> Iterator[None]:
        try:
            yield
        except FurrowError as error:
            error.args = (self._in_callers_terms(str(error)),)
            raise

    def _in_callers_terms(self, message: str) -> str:
        def place(match: re.Match[str]) -> str:
            line = self.row_at(int(match[1]))
            return self.table.place(line) if self.table and line >= 0 else match[0]

        return re.sub(rf"(?:{ROWS_NAME} )?\bline (\d+)", place, message)


def read_files(files: Files, most_mib: int, advice: str = "split them") -> Upload:
    parts = [part for path in files.paths for part in _parts_of(path)]
    if sum(part.stat().st_size for part in parts) > most_mib * MIB:
        raise InvalidArgumentError(f"the files are over the {most_mib} MiB of one call; {advice}")
    # A message's text must be UTF-8, and a path need not be.
    contents = [
        (os.fsencode(path).decode(errors="backslashreplace"), _content_of(path))
        for path in files.paths
    ]
    return Upload(contents, ReadSettings.FromString(files.settings.SerializeToString()))


def _parts_of(path: Path) -> list[Path]:
    return sorted(one for one in path.rglob("*") if one.is_file()) if path.is_dir() else [path]


def _content_of(path: Path) -> bytes:
    """A folder, such as an ISOXML export, goes as a zip."""
    if not path.is_dir():
        return path.read_bytes()
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", strict_timestamps=False) as archive:
        for part in _parts_of(path):
            archive.write(part, part.relative_to(path))
    return content.getvalue()


def upload_of(data: Any, time_name: str, wanted_levels: Collection[str] = ()) -> Upload:
    data = listed(data)
    if files := files_in(data):
        return read_files(files, MOST_UPLOAD_MIB)
    table = table_of(data, time_name)
    for name in {*table.levels} - {*_KEYS, *wanted_levels}:
        del table.columns[name]
    return upload_of_table(table)


def upload_of_table(table: Table) -> Upload:
    if not len(table) or not table.columns:
        raise InvalidArgumentError("there are no rows to upload")
    records = csv_records(table)
    heights = (record.count("\n") + 1 for record in records[:-1])
    first_lines = list(itertools.accumulate(heights, initial=1))[1:]
    content = "\n".join([*records, ""]).encode()
    return Upload([(ROWS_NAME, content)], ReadSettings(decimal="point"), table, first_lines)
