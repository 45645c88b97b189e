"""Has the service read those of a caller's cells that are not plain, such as "0-6" or "<10"."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from furrow._column import (
    Array,
    Column,
    Columns,
    Lines,
    groups_of,
    repeated,
    taken,
    taken_or_absent,
)
from furrow._convert import table_of_reply
from furrow._questions import takes_days
from furrow._reader import Reader
from furrow._records import Record
from furrow._table import Table, table_of
from furrow._upload import upload_of_table
from furrow.v1.prediction_service_pb2 import ColumnReading

# The limit of docs/reference/api.md.
ROWS_PER_CALL = 5000

_DATE_PARTS = {"date", "year", "month", "day", "day_of_year"}
_ANY_DAY = "2000-01-01"


def read_cells(
    reader: Reader, table: Table, readings: Mapping[str, ColumnReading], wanted: Array
) -> tuple[Columns, Array]:
    """What these columns give on the `wanted` lines, and whether each line was read.

    One that is blank or unreadable is not.
    """
    given = {name: table.columns[name] for name in readings}
    lines = np.flatnonzero(wanted & np.any([one.present() for one in given.values()], axis=0))
    groups, firsts = groups_of(taken(given, lines).values(), len(lines))
    read: dict[int, Record] = {}
    for start in range(0, len(firsts), ROWS_PER_CALL):
        batch = lines[firsts[start : start + ROWS_PER_CALL]]
        for position, values in _read_lines(reader, table, readings, batch):
            read[start + position] = values
    places_of_groups = np.full(len(firsts), -1)
    places_of_groups[list(read)] = np.arange(len(read))
    places = np.full(len(table), -1)
    places[lines] = places_of_groups[groups]
    return taken_or_absent(table_of(read.values(), "date").columns, places), places >= 0


def _read_lines(
    reader: Reader, table: Table, readings: Mapping[str, ColumnReading], lines: Lines
) -> Iterator[tuple[int, Record]]:
    """Gives a position in `lines`, with its values."""
    keys = _keys_for(reader.task, readings.values(), len(lines))
    columns = {name: table.columns[name].take(lines).compact() for name in readings}
    upload = upload_of_table(Table(keys | columns, table.labels_of(lines)))
    upload.settings.map.extend(map(_rule_of, readings.values()))
    with upload.naming_rows():
        reply = reader.convert(upload, allow_partial=True)
    upload.tell(reply.notes)
    read = table_of_reply(reply, reader.task)
    # A site keeps its answer, so its unreadable cell is only a warning.
    unreadable = read.warnings if keys else {}
    for line, (origin, values) in enumerate(zip(reply.origin_lines, read.rows(), strict=True)):
        if line not in read.errors and line not in unreadable:
            yield (
                upload.row_at(origin),
                {name: values[name] for name in values if name not in ("id", *keys)},
            )


def _keys_for(task: str, readings: Iterable[ColumnReading], count: int) -> Columns:
    """Dates are read as one series, which tells their order. Any other cell is a row of its own."""
    if any(reading.quantity in _DATE_PARTS for reading in readings):
        return {}
    ids = {"id": Column([f"cell-{number}" for number in range(count)])}
    return ids | {"date": repeated(_ANY_DAY, count)} if takes_days(task) else ids


def _rule_of(reading: ColumnReading) -> str:
    """Holds the reading fast, which these few cells might not tell."""
    is_one_unit = reading.unit and reading.unit_source != "cells"
    return f"{reading.header}={reading.quantity}" + (f":{reading.unit}" if is_one_unit else "")
