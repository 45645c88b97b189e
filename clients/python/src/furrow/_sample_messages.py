"""A machine's samples as the API's messages."""

from collections.abc import Sequence
from typing import Any

from furrow._cells import converters_of
from furrow._column import Columns
from furrow.v1.telemetry_service_pb2 import Sample

SAMPLE = converters_of(Sample.DESCRIPTOR)


def add_samples(columns: Columns, count: int, samples: Any) -> None:
    """To a request's `samples`, from what the converters gave.

    A column at a time, which protobuf does several times faster than a dict for each sample.
    """
    added: Sequence[Any] = [samples.add() for _ in range(count)]
    for name, column in columns.items():
        for sample, cell in zip(added, column.cells(), strict=True):
            if cell is None:
                continue
            if name == "time":
                time = sample.time
                time.seconds, time.nanos = cell["seconds"], cell["nanos"]
            else:
                setattr(sample, name, cell)
