"""A machine's samples as the API's messages.

Protobuf takes several times as long to set a sample's fields from Python as the service takes to
store it. So NumPy lays out their wire form (https://protobuf.dev/programming-guides/encoding), with
a row of bytes for each sample, and protobuf parses that.
"""

from typing import Any

import numpy as np

from furrow._cells import converters_of, to_number, to_switch, to_time
from furrow._column import Array, Column, Columns
from furrow.v1.telemetry_service_pb2 import Sample

SAMPLE = converters_of(Sample.DESCRIPTOR)

# The wire types.
_VARINT, _FIXED64, _DELIMITED = 0, 1, 2


def add_samples(columns: Columns, count: int, request: Any) -> None:
    """To the request's `samples`, from what the converters gave."""
    fields = [_field(name, column) for name, column in columns.items() if name != "machine_id"]
    sizes = sum((data.shape[1] * given for data, given in fields), np.zeros(count, int))
    tag = _tag(request.DESCRIPTOR.fields_by_name["samples"].number, _DELIMITED)
    fields.insert(0, (_after(tag, _varints(sizes, 2)), np.ones(count, bool)))
    rows = np.concatenate([data for data, _ in fields], axis=1)
    kept = np.array([given for _, given in fields])
    if not kept.all():
        rows = rows[np.repeat(kept.T, [data.shape[1] for data, _ in fields], axis=1)]
    request.MergeFromString(rows.tobytes())
    # A text has no fixed width.
    if "machine_id" in columns:
        for sample, machine in zip(request.samples, columns["machine_id"].cells(), strict=True):
            sample.machine_id = machine or ""


def _field(name: str, column: Column) -> tuple[Array, Array]:
    """Its bytes in each sample, and whether the sample has it."""
    number, converter = Sample.DESCRIPTOR.fields_by_name[name].number, SAMPLE[name]
    values = column.numbers()
    given = values == values
    if converter is to_switch:
        return _after(_tag(number, _VARINT), (values == 1)[:, None]), given
    if converter is to_time:
        stamps = _timestamps(np.where(given, values, 0))
        return _after(_tag(number, _DELIMITED) + bytes([stamps.shape[1]]), stamps), given
    assert converter is to_number
    return _after(_tag(number, _FIXED64), values.astype("<f8")[:, None].view(np.uint8)), given


def _timestamps(times_s: Array) -> Array:
    """To the microsecond. Seconds until the year 10000 take 38 bits, and nanoseconds 30."""
    seconds, microseconds = np.divmod(np.rint(times_s * 1e6).astype(np.int64), 10**6)
    parts = [
        _after(_tag(1, _VARINT), _varints(seconds, 6)),
        _after(_tag(2, _VARINT), _varints(1000 * microseconds, 5)),
    ]
    return np.concatenate(parts, axis=1)


def _tag(number: int, wire_type: int) -> bytes:
    tag = number << 3 | wire_type
    return bytes([tag] if tag < 0x80 else [tag & 0x7F | 0x80, tag >> 7])


def _varints(wholes: Array, width: int) -> Array:
    """Seven bits to a byte. Parsers accept a varint that is longer than its value needs."""
    data = (wholes[:, None] >> np.arange(0, 7 * width, 7)).astype(np.uint8) | np.uint8(0x80)
    data[:, -1] &= 0x7F
    return data


def _after(head: bytes, data: Array) -> Array:
    rows = np.empty((len(data), len(head) + data.shape[1]), np.uint8)
    rows[:, : len(head)] = np.frombuffer(head, np.uint8)
    rows[:, len(head) :] = data
    return rows
