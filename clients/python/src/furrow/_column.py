"""A column of cells, held so that work is done once for each different value, or by NumPy."""

import collections
import datetime as dt
import itertools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from furrow._cells import CellError, Converter, plain, to_date, to_number, to_text

Array: TypeAlias = NDArray[Any]
# Positions in a column.
Lines: TypeAlias = NDArray[np.intp]

NO_LINES: Lines = np.zeros(0, np.intp)

_NONE = type(None)


class Column:
    """Never changed once made. Line i has `values[codes[i]]`, or without codes `values[i]`.

    `values` is a list of plain values, where None is absent. Or it is an array of numbers, where
    NaN is, and then there are no codes.
    """

    __slots__ = ("codes", "values")

    def __init__(self, values: "list[Any] | Array", codes: Lines | None = None) -> None:
        self.values = values
        self.codes = codes

    def __len__(self) -> int:
        return len(self.values if self.codes is None else self.codes)

    def __getitem__(self, line: int) -> Any:
        if isinstance(self.values, np.ndarray):
            return plain(self.values[line])
        return self.values[line if self.codes is None else self.codes[line]]

    def cells(self) -> list[Any]:
        """A plain value for each line."""
        values = self.values
        if isinstance(values, np.ndarray):
            cells: list[Any] = values.tolist()
            # The sum is NaN if any cell is, and is far quicker than a look at each.
            if (total := sum(cells)) == total:
                return cells
            return [cell if cell == cell else None for cell in cells]
        return values if self.codes is None else [values[code] for code in self.codes.tolist()]

    def numbers(self) -> Array:
        """For a column that has nothing else."""
        if self.codes is None or len(self.values) > len(self.codes):
            return np.asarray(self.values if self.codes is None else self.cells(), float)
        return np.asarray(self.values, float)[self.codes]

    def where(self, test: Callable[[Any], bool]) -> Array:
        """Whether each line's value passes."""
        values, codes = self.coded()
        return np.fromiter(map(test, values), bool, len(values))[codes]

    def present(self) -> Array:
        if isinstance(self.values, np.ndarray):
            return np.asarray(self.values == self.values)
        return self.where(lambda value: value is not None)

    def coded(self) -> tuple[list[Any], Lines]:
        """Values, which may repeat or be unused, and each line's place among them."""
        values = self.values
        if self.codes is not None and isinstance(values, list):
            return values, self.codes
        if isinstance(values, list) or len(values) < 2:
            return self.cells(), np.arange(len(values))
        distinct, codes = np.unique(values, return_inverse=True)
        return Column(distinct).cells(), codes

    def take(self, lines: Lines | slice) -> "Column":
        if self.codes is not None:
            return Column(self.values, self.codes[lines])
        if isinstance(self.values, np.ndarray) or isinstance(lines, slice):
            return Column(self.values[lines])
        return Column(self.values, lines)

    def compact(self) -> "Column":
        """Without the values that no line has."""
        if self.codes is None:
            return self
        if len(self.values) > len(self.codes):
            used, codes = np.unique(self.codes, return_inverse=True)
        else:
            is_used = np.bincount(self.codes, minlength=len(self.values)) > 0
            if is_used.all():
                return self
            used, codes = np.flatnonzero(is_used), (np.cumsum(is_used) - 1)[self.codes]
        return Column([self.values[code] for code in used.tolist()], codes)

    def map(self, change: Callable[[Any], Any]) -> "Column":
        """What is absent stays so."""
        values, codes = self.coded()
        return Column([None if value is None else change(value) for value in values], codes)

    def converted(self, name: str, converter: Converter) -> tuple["Column", dict[int, CellError]]:
        """A cell that the converter refuses is left absent, and its error is listed by line."""
        if isinstance(self.values, np.ndarray):
            if converter is to_number:
                return self, {}
        elif converter in (to_text, to_date) and set(map(type, self.values)) <= {str, _NONE}:
            return self, {}
        values, codes = self.coded()
        results: list[Any] = [None] * len(values)
        errors: dict[int, CellError] = {}
        for code, value in enumerate(values):
            try:
                if value is not None:
                    results[code] = converter(name, value)
            except CellError as error:
                errors[code] = error
        lines = np.flatnonzero(np.isin(codes, list(errors))).tolist() if errors else []
        return Column(results, codes), {line: errors[codes[line]] for line in lines}


Columns: TypeAlias = dict[str, Column]


def column_of(cells: list[Any]) -> Column:
    """Of a caller's values, in any of the types that `plain` takes."""
    if len(cells) == 1:
        return Column(np.array(cells) if type(cells[0]) is float else [plain(cells[0])])
    kinds = set(map(type, cells)) - {_NONE}
    if kinds == {float}:
        return Column(np.array(cells, dtype=float))
    # Values of other types may be equal and yet be written differently, as 1 and True are.
    if kinds - {str, dt.date} not in (set(), {int}, {float}, {bool}):
        return Column(list(map(plain, cells)))
    places: dict[Any, int] = collections.defaultdict(itertools.count().__next__)
    codes = np.fromiter(map(places.__getitem__, cells), np.intp, len(cells))
    values = [(one.strip() or None) if type(one) is str else plain(one) for one in places]
    return Column(values, codes if len(values) < len(cells) else None)


def repeated(value: Any, count: int) -> Column:
    return Column([value], None if count == 1 else np.zeros(count, np.intp))


def joined(columns: Sequence[Column]) -> Column:
    """One after another."""
    if len(columns) == 1:
        return columns[0]
    arrays = [one.values for one in columns if isinstance(one.values, np.ndarray)]
    if len(arrays) == len(columns) and len({array.dtype for array in arrays}) == 1:
        return Column(np.concatenate(arrays))
    values: list[Any] = []
    codes = [NO_LINES]
    for own_values, own_codes in (column.coded() for column in columns):
        codes.append(own_codes + len(values))
        values += own_values
    return column_of(values).take(np.concatenate(codes))


def taken(columns: Mapping[str, Column], lines: Lines | slice) -> Columns:
    return {name: column.take(lines) for name, column in columns.items()}


def taken_or_absent(columns: Mapping[str, Column], lines: Lines) -> Columns:
    """The line -1 stands for an absent cell."""
    if not len(lines) or lines.min() >= 0:
        return taken(columns, lines)

    def padded(column: Column) -> Column:
        if isinstance(column.values, np.ndarray) and column.values.dtype == float:
            return Column(np.append(column.values, math.nan))
        values, codes = column.coded()
        return Column([*values, None], np.append(codes, len(values)))

    return {name: padded(column).take(lines) for name, column in columns.items()}


def groups_of(columns: Iterable[Column], size: int) -> tuple[Lines, Lines]:
    """Lines that have the same codes in all columns make a group.

    Returns each line's group and each group's first line. They are numbered as they first appear.
    """
    keys, count = np.zeros(size, np.intp), 1
    for values, codes in (column.coded() for column in columns):
        if len(values) > 1:
            keys, count = keys * len(values) + codes, count * len(values)
        if count > size:
            distinct, keys = np.unique(keys, return_inverse=True)
            count = len(distinct)
    if count == 1:
        return keys, np.zeros(min(size, 1), np.intp)
    first_lines = np.full(count, size, np.intp)
    np.minimum.at(first_lines, keys, np.arange(size))
    first_lines = np.sort(first_lines[first_lines < size])
    numbers = np.empty(count, np.intp)
    numbers[keys[first_lines]] = np.arange(len(first_lines))
    return numbers[keys], first_lines


def records_of(columns: Mapping[str, Column], size: int) -> list[dict[str, Any]]:
    """A dict for each line. No two share a list or a dict."""
    cells_of = _own_cells if size > 1 else Column.cells
    lines = zip(*map(cells_of, columns.values()), strict=True) if columns else [()] * size
    return list(map(dict, map(zip, itertools.repeat(tuple(columns)), lines)))


def present_records_of(columns: Mapping[str, Column], size: int) -> list[dict[str, Any]]:
    """A dict for each line, of the cells that it has."""
    records: list[dict[str, Any]] = [{} for _ in range(size)]
    for name, column in columns.items():
        for record, cell in zip(records, column.cells(), strict=True):
            if cell is not None:
                record[name] = cell
    return records


def _own_cells(column: Column) -> list[Any]:
    cells = column.cells()
    if column.codes is None or {list, dict}.isdisjoint(map(type, column.values)):
        return cells
    return list(map(_copy_of, cells))


def _copy_of(cell: Any) -> Any:
    """Of a dict of plain values, or of a list of those."""
    if type(cell) is list:
        return list(map(_copy_of, cell)) if cell else []
    return cell.copy() if type(cell) is dict else cell


def converted(
    columns: Mapping[str, Column], converters: Mapping[str, Converter]
) -> tuple[Columns, dict[int, CellError]]:
    """Those that have a converter, and the first error of each line that has any."""
    results: Columns = {}
    errors: dict[int, CellError] = {}
    for name, column in columns.items():
        if name in converters:
            results[name], own = column.converted(name, converters[name])
            if own:
                errors = own | errors
    return results, errors
