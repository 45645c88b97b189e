"""Gives a caller's columns the API's names and units, as the service reads their headers."""

import contextlib
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np

from furrow._cell_reading import read_cells
from furrow._column import Array, Column, Columns, joined, taken_or_absent
from furrow._errors import FurrowWarning, InvalidArgumentError, warn
from furrow._inspect import check_units_are_known
from furrow._reader import Reader
from furrow._sample import sample_of
from furrow._table import Table
from furrow._upload import upload_of_table
from furrow._vocabulary import Vocabulary, unit_of
from furrow.v1.prediction_service_pb2 import ColumnReading, ConvertFilesResponse
from furrow.v1.vocabulary_pb2 import Quantity, Unit

# From here down a number may mark a missing value, which only the service can tell.
_HIGHEST_MARK = -99
# The sources of a unit that the caller did not write.
_INFERRED = ("values", "format")


def read_headers(
    reader: Reader, vocabulary: Vocabulary, table: Table, known: Collection[str]
) -> None:
    """Changes the table in place. A column that has one of the `known` names stays as it is."""
    if not len(table) or not table.columns.keys() - known:
        return
    upload = upload_of_table(sample_of(table))
    reply = reader.inspect(upload)
    readings = _of_other_names(reply.columns, table, known)
    check_units_are_known(readings.values(), upload)
    quantities = vocabulary.quantities(reader.deadline) if readings else {}
    if reply.errors and not _are_settled(reply, readings.values(), quantities):
        with upload.naming_rows():
            error = reply.errors[0]
            raise InvalidArgumentError(error.message, code=error.code, field=error.field)
    table.general_warnings += reply.warnings
    # Such as year, month and day, from which the service makes a date.
    parts = {name: one for name, one in readings.items() if one.quantity not in known}
    for name, reading in readings.items():
        if name not in parts:
            unit = unit_of(quantities[reading.quantity], reading.unit) if reading.unit else None
            _read_column(reader, table, name, reading, unit)
    if parts and "date" not in table.columns:
        _fill(table, read_cells(reader, table, parts, np.ones(len(table), bool))[0])
        table.drop(parts)


def _are_settled(
    reply: ConvertFilesResponse,
    readings: Iterable[ColumnReading],
    quantities: Mapping[str, Quantity],
) -> bool:
    """Whether the service came as far as the units. What it met later, a row's error will say."""
    return bool(reply.columns) and all(
        one.unit or one.unit_source or not quantities.get(one.quantity, Quantity()).unit
        for one in readings
    )


def _of_other_names(
    readings: Collection[ColumnReading], table: Table, known: Collection[str]
) -> dict[str, ColumnReading]:
    """Those that add something to the table, by the name that their column has in it."""
    names = {_squeezed(name): name for name in table.columns if name not in known}
    return {
        names[_squeezed(one.header)]: one
        for one in readings
        if _squeezed(one.header) in names
        and one.quantity
        and not one.left_because
        and not (one.quantity in known and one.quantity in table.columns)
    }


def _squeezed(header: str) -> str:
    return " ".join(header.split())


def _read_column(
    reader: Reader, table: Table, name: str, reading: ColumnReading, unit: Unit | None
) -> None:
    if unit and reading.unit_source in _INFERRED:
        warn(FurrowWarning(f"{name!r} was read in {unit.symbol}, by its {reading.unit_source}"))
    column = table.columns[name]
    # An id comes back as it was given.
    odd = _odd_lines(column) & (reading.quantity != "id")
    read: Columns = {}
    if odd.any():
        read, is_read = read_cells(reader, table, {name: reading}, odd)
        kept = np.where(is_read, -1, np.arange(len(table)))
        column = taken_or_absent({name: column}, kept)[name]
    if unit and (unit.scale, unit.offset) != (1, 0):
        column = _in_metric(column, unit)
    table.columns[name] = column
    table.rename(name, reading.quantity)
    _fill(table, read)


def _fill(table: Table, read: Columns) -> None:
    """One cell may give several values, as a range of depths gives a top and a bottom."""
    for name, column in read.items():
        if name in table.columns:
            own = table.columns[name]
            lines = np.arange(len(table)) + len(table) * ~own.present()
            column = joined([own, column]).take(lines).compact()
        table.columns[name] = column


def _odd_lines(column: Column) -> Array:
    if isinstance(column.values, np.ndarray):
        return column.values <= _HIGHEST_MARK
    return column.where(_needs_reading)


def _in_metric(column: Column, unit: Unit) -> Column:
    if isinstance(column.values, np.ndarray):
        return Column(column.numbers() * unit.scale + unit.offset)
    return column.map(lambda cell: _converted(cell, unit))


def _needs_reading(cell: Any) -> bool:
    """Whether it is a word, a date in any order, a number with more to it, or perhaps a mark."""
    if not isinstance(cell, str | int | float):
        return False
    try:
        return not float(cell) > _HIGHEST_MARK
    except (ValueError, OverflowError):
        return True


def _converted(cell: Any, unit: Unit) -> Any:
    """What is no number stays, and is reported when its row is sent."""
    with contextlib.suppress(TypeError, ValueError, OverflowError):
        return float(cell) * unit.scale + unit.offset
    return cell
