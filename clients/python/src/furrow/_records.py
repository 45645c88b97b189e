"""Flattens the service's messages into dicts, under the names of the CLI's CSV."""

import functools
from typing import Any

from google.protobuf.message import Message

from furrow._units import Units
from furrow.v1.common_pb2 import ModelVersion, Problem
from furrow.v1.job_summary_pb2 import ModeTotals
from furrow.v1.model_service_pb2 import Model

Record = dict[str, Any]

_ENDINGS = {"": "value", "_low": "low", "_high": "high"}


def _estimate_cells(name: str, estimate: Any, units: Units) -> Record:
    """`estimate` is an Estimate, or None."""
    stated = units.name(name)
    return {
        stated + ending: units.value(name, getattr(estimate, part, None))
        for ending, part in _ENDINGS.items()
    }


def problem_record(problem: Problem, units: Units) -> Record:
    message = units.sentence(problem)
    return {"code": problem.code, "field": units.name(problem.field), "message": message}


def given_fields(message: Message) -> Record:
    return {field.name: value for field, value in message.ListFields()}


def record_of(message: Any, units: Units) -> Record:
    """Every field, with None for one that is absent. Problems and defaults are left out."""
    given = given_fields(message)
    record: Record = {}
    for name, kind in _kinds_of(message.DESCRIPTOR):
        value = given.get(name)
        if not kind:
            record[units.name(name)] = units.value(name, value)
        elif kind == "Estimate":
            record |= _estimate_cells(name, value, units)
        elif kind == "Timestamp":
            record[name] = value and value.ToDatetime()
        elif kind == "ModeTotals":
            totals = record_of(value or ModeTotals(), units)
            record |= {f"{name}_{part}": total for part, total in totals.items()}
        elif kind == "CorrectionsEntry":
            record[name] = dict(sorted((value or {}).items()))
        elif kind == "ModelVersion":
            record[name] = value and reference(value)
    return record


def reference(model: Model | ModelVersion | str) -> str:
    return f"{model.name}@{model.version}" if isinstance(model, Message) else model


@functools.cache
def _kinds_of(descriptor: Any) -> list[tuple[str, str]]:
    """Each field's name, and the name of its type if that is a message."""
    fields = descriptor.fields
    return [(one.name, one.message_type.name if one.message_type else "") for one in fields]
