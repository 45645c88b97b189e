"""Turns a caller's value into what a field of the API takes."""

import datetime as dt
import decimal
import functools
import numbers
import re
import reprlib
import sys
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from google.protobuf.descriptor import Descriptor, FieldDescriptor

from furrow.v1.common_pb2 import Problem

Converter = Callable[[str, Any], Any]

_EPOCH = dt.datetime(1970, 1, 1)
_EPOCH_UTC = _EPOCH.replace(tzinfo=dt.timezone.utc)
# With float first, which is far quicker to test for.
_REALS: Any = (float, numbers.Real)
_YEAR_10000_S = 253_402_300_800
_SWITCHES = {"1": True, "true": True, "0": False, "false": False}


class CellError(Exception):
    """A value that cannot even be sent. It is reported like the service's own row errors."""

    def __init__(self, field: str, complaint: str, code: str = "malformed") -> None:
        super().__init__(f"{field} {complaint}")
        text = complaint.replace("{", "{{").replace("}", "}}")
        self.problem = Problem(code=code, field=field, message=str(self), text=text)


def _unexpected(name: str, value: object, expected: str) -> CellError:
    return CellError(name, f"is {reprlib.repr(value)}; expected {expected}.")


def plain(value: Any) -> Any:
    """Python's own type for numpy's, and None for every way of saying that there is no value."""
    if type(value) is float:
        return value if value == value else None
    if isinstance(value, np.generic):
        # In nanoseconds, `item` would give a bare count.
        if value.dtype.kind in "Mm":
            value = value.astype(f"{value.dtype.kind}8[us]")
        value = value.item()
    # A caller who has its values has imported it; it is not required.
    pandas = sys.modules.get("pandas")
    if pandas and (value is pandas.NA or value is pandas.NaT):
        return None
    if isinstance(value, str):
        return value.strip() or None
    if isinstance(value, float | decimal.Decimal) and value != value:
        return None
    return value


def to_number(name: str, value: Any) -> float:
    if isinstance(value, dt.timedelta) and name.endswith(("time_s", "deadline_s")):
        return value.total_seconds()
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        raise _unexpected(name, value, "a number") from None


def to_whole(name: str, value: Any) -> int:
    number = to_number(name, value)
    if not number.is_integer() or abs(number) >= 2**31:
        raise _unexpected(name, value, "a whole number")
    return int(number)


def to_wholes(name: str, value: Any) -> list[int]:
    if isinstance(value, str):
        value = re.findall(r"[^ ,;]+", value)
    return [to_whole(name, one) for one in (value if isinstance(value, Iterable) else [value])]


def to_text(name: str, value: Any) -> str:
    if isinstance(value, str):
        return value
    # pandas turns a column of whole numbers into floats as soon as one is absent.
    if isinstance(value, float):
        return str(int(value) if value.is_integer() else value)
    if type(value) is int:
        return str(value)
    if isinstance(value, dt.datetime):
        is_day = value.tzinfo is None and value.time() == dt.time()
        return value.date().isoformat() if is_day else value.isoformat()
    if isinstance(value, Iterable):
        raise _unexpected(name, value, "a text")
    return str(value)


def to_date(name: str, value: Any) -> str:
    """The day as written, whatever the zone."""
    return to_text(name, value.date() if isinstance(value, dt.datetime) else value)


def to_switch(name: str, value: Any) -> bool:
    word = to_text(name, value).lower()
    if word not in _SWITCHES:
        raise _unexpected(name, value, "True or False")
    return _SWITCHES[word]


def to_time(name: str, value: Any) -> float:
    """Seconds since 1970. As in a file, a time without a zone is taken as written."""
    time = value
    if isinstance(value, str):
        # Python 3.10 does not read the Z.
        written = value[:-1] + "+00:00" if value.endswith("Z") else value
        try:
            time = dt.datetime.fromisoformat(written)
        except ValueError:
            time = None
    if isinstance(time, dt.datetime):
        time = (time - (_EPOCH_UTC if time.tzinfo else _EPOCH)).total_seconds()
    if not isinstance(time, _REALS) or not 0 <= time < _YEAR_10000_S:
        raise _unexpected(name, value, "a datetime, an ISO time or seconds, from 1970 on")
    return float(time)


_BY_TYPE: dict[int, Converter] = {
    FieldDescriptor.TYPE_DOUBLE: to_number,
    FieldDescriptor.TYPE_INT32: to_whole,
    FieldDescriptor.TYPE_STRING: to_text,
    FieldDescriptor.TYPE_BOOL: to_switch,
}
_BY_NAME: dict[str, Converter] = {
    "date": to_date,
    "results_from": to_date,
    "search_from": to_date,
    "forecast_from": to_date,
    "outlook_until": to_date,
    "depths_cm": to_wholes,
    "time": to_time,
}


@functools.cache
def converters_of(message: Descriptor | Any) -> dict[str, Converter]:
    """For each of the message's fields that one cell can fill."""
    found = {one.name: _BY_NAME.get(one.name, _BY_TYPE.get(one.type)) for one in message.fields}
    return {name: converter for name, converter in found.items() if converter}
