"""A prediction as a pandas frame. Only a caller who gave a frame imports this."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from furrow._column import Column, Columns, groups_of

# As in the CLI's CSV, so that a frame can be saved and searched.
_AS_TEXT: dict[str, Callable[[Any], str]] = {
    "fertility_flags": lambda flags: " ".join(f"{one['name']}({one['basis']})" for one in flags),
    "error": lambda problem: problem["message"],
}
# These keep their type when no row has a value.
_TEXTS = (
    *("id", "limit", "ready_status", "ready_now", "model", "assumed", "warnings", *_AS_TEXT),
    *("feasible", "binding_limit", "saving_uncertain", "compaction_risk"),
)
_DATES = (
    *("date", "ready_date", "ready_date_earliest", "ready_date_latest"),
    *("ready_date_p10", "ready_date_p50", "ready_date_p90", "emergence_date", "workable_date"),
)
# pandas warns of adding a column to a frame that is in over 100 pieces.
_MOST_PIECES = 64


def frame_of(keys: Columns, columns: Columns, given: pd.DataFrame) -> pd.DataFrame:
    """With the index of `given`, and first the `keys`, which keep their type if it has them."""
    arrays: dict[str, Any] = {
        key: given[key].array.copy() if key in given.columns else _inferred(column.compact())
        for key, column in keys.items()
    }
    return _frame(arrays | _arrays(columns), given.index)


def frame_of_days(columns: Columns, levels: list[str]) -> pd.DataFrame:
    """Of new days. If `id` or `date` were `levels` of the caller's index, they are of this one."""
    frame = _frame(_arrays(columns), pd.RangeIndex(len(columns["date"])))
    keys = [level for level in levels if level in ("id", "date")]
    return frame.set_index(keys) if keys else frame


def assumed_as_text(assumed: Columns, size: int) -> Column:
    def stated(name: str) -> Column:
        return assumed[name].map(
            lambda one: f"{name}={one:g}" if type(one) is float else f"{name}={one}"
        )

    return words_as_text(list(map(stated, assumed)), size)


def words_as_text(words: list[Column], size: int) -> Column:
    """Each line's words, with spaces between them."""
    groups, firsts = groups_of(words, size)
    lines = zip([None] * len(firsts), *(one.take(firsts).cells() for one in words), strict=True)
    return Column([" ".join(filter(None, line)) for line in lines], groups)


def _frame(arrays: dict[str, Any], index: "pd.Index[Any]") -> pd.DataFrame:
    """The arrays are new, so they need no copy."""
    return pd.DataFrame(arrays, index=index, copy=len(arrays) > _MOST_PIECES)


def _arrays(columns: Columns) -> dict[str, Any]:
    return {name: _array(name, column) for name, column in columns.items()}


def _array(name: str, column: Column) -> Any:
    if isinstance(column.values, np.ndarray):
        return column.values
    column = column.compact()
    if name in _DATES:
        return _for_each_line(pd.to_datetime(pd.Series(column.values, dtype=object)), column)
    if as_text := _AS_TEXT.get(name.rstrip("_")):
        column = column.map(lambda one: as_text(one) if isinstance(one, list | dict) else one)
    if any(value is not None for value in column.values):
        return _inferred(column)
    if name in _TEXTS or name.endswith("_basis"):
        return np.full(len(column), None)
    return np.full(len(column), np.nan)


def _inferred(column: Column) -> Any:
    """In the type that pandas finds for the values."""
    return _for_each_line(pd.Series(column.values, copy=True), column)


def _for_each_line(values: "pd.Series[Any]", column: Column) -> Any:
    return values.array if column.codes is None else values.array.take(column.codes)
