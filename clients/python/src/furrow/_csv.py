"""Writes a caller's rows as CSV, for the service's readers."""

import datetime as dt
import json
from typing import Any

from furrow._cells import to_number, to_text
from furrow._column import Column, converted
from furrow._table import Table

# The name under which the rows are sent.
ROWS_NAME = "the data"


def csv_records(table: Table) -> list[str]:
    """The header, and then each row, without its line end."""
    columns, errors = converted(table.columns, dict.fromkeys(table.columns, _csv_cell))
    if errors:
        raise table.error(min(errors), errors[min(errors)])
    cells = [
        Column([text or "" for text in one.values], one.codes).cells() for one in columns.values()
    ]
    return [",".join(map(_quoted, columns)), *map(",".join, zip(*cells, strict=True))]


def _csv_cell(name: str, value: Any) -> str:
    if type(value) in (int, float):
        return to_text(name, value)
    # These of a log's summary, which should train a fuel model as it is.
    if name in ("corrections", "warnings") and isinstance(value, dict | list):
        return _quoted(json.dumps(value)) if value else ""
    if isinstance(value, bool | dt.timedelta):
        value = to_number(name, value)
    text = to_text(name, value)
    return text if isinstance(value, int | float) else _quoted(text)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
