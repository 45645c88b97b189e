"""The caller's rows, whichever way they came."""

import difflib
import itertools
import re
import reprlib
import sys
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from furrow._cells import CellError, plain
from furrow._column import Column, Columns, Lines, column_of, present_records_of, repeated
from furrow._errors import FurrowWarning, InvalidArgumentError, RowError, warn
from furrow.v1.common_pb2 import Problem

if TYPE_CHECKING:
    from pandas import DataFrame, Index, Series

Rows: TypeAlias = "Mapping[str, Any] | Iterable[Mapping[str, Any]] | DataFrame"

_MOST_NAMES_TOLD = 12


@dataclass
class Table:
    columns: Columns
    # What the caller knows each row by.
    labels: "Sequence[Hashable] | Index[Any]"
    # The columns that were levels of a frame's index.
    levels: list[str] = field(default_factory=list)
    # If the rows are those of files: each one's file and line.
    places: list[str] = field(default_factory=list)
    # What the service's readers found on each line, and of all lines.
    errors: dict[int, list[Problem]] = field(default_factory=dict)
    warnings: dict[int, list[Problem]] = field(default_factory=dict)
    general_warnings: list[Problem] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.labels)

    def column(self, name: str) -> Column:
        """With only absent cells if the table lacks it."""
        return self.columns[name] if name in self.columns else repeated(None, len(self))

    def rows(self) -> list[dict[str, Any]]:
        """The cells that are present."""
        return present_records_of(self.columns, len(self))

    def labels_of(self, lines: Lines) -> list[Hashable]:
        if isinstance(self.labels, Sequence):
            return [self.labels[line] for line in lines.tolist()]
        return self.labels[lines].tolist()

    def label(self, line: int) -> Hashable:
        return self.labels_of(np.array([line]))[0]

    def places_of(self, lines: Lines) -> list[str]:
        if self.places:
            return [self.places[line] for line in lines.tolist()]
        return [f"row {label!r}" for label in self.labels_of(lines)]

    def place(self, line: int) -> str:
        return self.places_of(np.array([line]))[0]

    def drop(self, names: Collection[str]) -> None:
        self.columns = {name: cells for name, cells in self.columns.items() if name not in names}

    def rename(self, old: str, new: str) -> None:
        self.columns[new] = self.columns.pop(old)
        self.levels = [new if name == old else name for name in self.levels]

    def error(self, line: int, error: CellError) -> RowError:
        code, name = error.problem.code, error.problem.field
        return RowError(f"{self.place(line)}: {error}", self.label(line), code, name)

    def other_than(self, known: Collection[str]) -> list[str]:
        return [name for name in self.columns if name not in known and name not in self.levels]

    def warn_of_unused(self, known: Collection[str], ours: Collection[str] = ()) -> None:
        """A misspelled optional input would otherwise be lost in silence.

        `ours` are names that are no misspelling, such as those of results.
        """
        unused = self.other_than(known)
        if not unused:
            return
        missing = [name for name in known if name not in self.columns]
        told = [
            repr(name) + ("" if name in ours else suggestion(name, missing))
            for name in unused[:_MOST_NAMES_TOLD]
        ]
        if len(unused) > len(told):
            told.append(f"and {len(unused) - len(told)} more")
        warn(FurrowWarning(f"columns that are not used: {', '.join(told)}", "unused_column"))


def nearest(name: str, known: Iterable[str]) -> str | None:
    folded = {_fold(one): one for one in known}
    matches = difflib.get_close_matches(_fold(name), folded, n=1, cutoff=0.7)
    # A name without its unit is short, and so would seem far from the whole.
    matches = matches or [one for one in folded if one.startswith(_fold(name) + "_")]
    return folded[matches[0]] if matches else None


def suggestion(name: str, known: Iterable[str]) -> str:
    meant = nearest(name, known)
    return f" (did you mean {meant!r}?)" if meant else ""


def misspelling_of(missing: str, unused: Iterable[str]) -> str:
    """A sentence for the error that an input is missing, if a column seems meant to be it."""
    near = [name for name in unused if nearest(name, [missing])]
    return f" Is {near[0]!r} meant to be it?" if near else ""


def _fold(name: str) -> str:
    return re.sub(r"\W+", "_", name.lower()).strip("_")


def is_pandas(data: object, kind: str) -> bool:
    """Without importing pandas, which a caller who has a frame has done."""
    return isinstance(data, getattr(sys.modules.get("pandas"), kind, ()))


def is_one_row(data: object) -> bool:
    return isinstance(data, Mapping) or is_pandas(data, "Series")


def table_of(data: Any, time_name: str) -> Table:
    """`time_name` is the column that a frame's unnamed index of times stands for."""
    if is_pandas(data, "DataFrame"):
        return _of_frame(data, time_name)
    rows = [data] if is_one_row(data) or not isinstance(data, Iterable) else list(data)
    for line, row in enumerate(rows):
        if type(row) is dict:
            continue
        if not is_one_row(row):
            raise InvalidArgumentError(
                f"row {line} is {reprlib.repr(row)}; expected a dict, a list of dicts or a frame"
            )
        rows[line] = dict(row.items())
    names = dict.fromkeys(itertools.chain.from_iterable(rows))
    if len(set(map(str, names))) < len(names):
        rows = [{str(name): value for name, value in row.items()} for row in rows]
        names = dict.fromkeys(map(str, names))
    columns = {str(name): column_of([row.get(name) for row in rows]) for name in names}
    return Table(columns, range(len(rows)))


def _of_frame(frame: "DataFrame", time_name: str) -> Table:
    for name, count in Counter(map(str, frame.columns)).items():
        if count > 1:
            raise InvalidArgumentError(f"the frame has {count} columns named {name!r}")
    index: Any = frame.index
    # A range is far quicker to look a few labels up in.
    is_range = is_pandas(index, "RangeIndex")
    table = Table({}, range(index.start, index.stop, index.step) if is_range else index)
    for header, column in frame.items():
        table.columns[str(header)] = _column_of_series(column)
    for position, given in enumerate(frame.index.names):
        level = frame.index.get_level_values(position)
        name = str(given or (time_name if level.dtype.kind == "M" else ""))
        if name and name not in table.columns:
            table.columns[name] = _column_of_series(level)
            table.levels.append(name)
    return table


def _column_of_series(series: "Series[Any] | Index[Any]") -> Column:
    dtype = series.dtype
    if dtype.kind == "f":
        return Column(series.to_numpy(float, na_value=np.nan))
    if dtype.kind in "iu" and isinstance(dtype, np.dtype):
        return Column(series.to_numpy())
    # Among objects, pandas would take 1 and True for one value, or texts that differ after a NUL.
    is_arrow_text = dtype.name in ("str", "string") and "arrow" in getattr(dtype, "storage", "")
    if dtype.kind == "O" and dtype.name != "category" and not is_arrow_text:
        return column_of(np.asarray(series.array, object).tolist())
    distinct: Any
    codes, distinct = series.factorize()
    # Python's own times are several times quicker to make and to convert than those of pandas.
    is_time = is_pandas(distinct, "DatetimeIndex")
    values = distinct.to_pydatetime().tolist() if is_time else list(map(plain, distinct.tolist()))
    # The code of an absent cell is -1.
    values.append(None)
    return Column(values, codes % len(values))
