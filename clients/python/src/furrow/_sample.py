"""As many of a caller's rows as the service needs to tell what the columns mean."""

import datetime as dt
import random
import sys
from collections.abc import Iterable
from typing import Any

import numpy as np

from furrow._column import Array, Column, Lines
from furrow._table import Table

# These keep a sample well within one call.
MOST_ROWS = 2000
_MOST_CELLS = 50_000
_MOST_LETTERS = 64


def sample_of(table: Table) -> Table:
    """All of a small table, or lines from all over a large one, in their order."""
    lines = _lines_to_keep(table)
    columns = {
        name: one.take(lines).compact().map(_writable) for name, one in table.columns.items()
    }
    return Table(columns, table.labels_of(lines))


def _lines_to_keep(table: Table) -> Lines:
    width = max(1, len(table.columns))
    count = max(1, min(MOST_ROWS, _MOST_CELLS // width))
    if len(table) <= count:
        return np.arange(len(table))
    lines = [_some_of(np.arange(len(table)), count)]
    for column in table.columns.values():
        # A site's latitude may stand on only one of its lines.
        lines.append(_some_of(np.flatnonzero(column.present()), max(1, count // width)))
        # One hot day can be all that rules out a unit.
        numbers = _finite_numbers(column)
        if width <= count and not np.isnan(numbers).all():
            lines.append(np.array([np.nanargmin(numbers), np.nanargmax(numbers)]))
    return np.unique(np.concatenate(lines))


def _some_of(lines: Lines, count: int) -> Lines:
    """The same on every call. An even step could meet the same day of every site."""
    return lines[random.Random(0).sample(range(len(lines)), min(count, len(lines)))]


def _finite_numbers(column: Column) -> Array:
    """With NaN for any other cell."""
    if isinstance(column.values, list):
        column = column.map(lambda cell: cell if _is_number(cell) else None)
    numbers = column.numbers()
    return np.where(np.isfinite(numbers), numbers, np.nan)


def _is_number(cell: Any) -> bool:
    return type(cell) in (int, float) and abs(cell) <= sys.float_info.max


def _writable(cell: Any) -> Any:
    """What CSV cannot hold says nothing of a header, and is reported when its row is sent."""
    if isinstance(cell, int | float):
        return cell
    if not isinstance(cell, str | dt.date | dt.timedelta | Iterable):
        # Such as a geometry, whose text may be long.
        cell = str(cell)
    if isinstance(cell, str):
        return "".join(letter if letter.isprintable() else " " for letter in cell[:_MOST_LETTERS])
    if isinstance(cell, dt.timedelta | Iterable):
        return None
    return cell
