"""A TrainingSpec from keyword arguments."""

from collections.abc import Iterable, Mapping
from typing import Any

from google.protobuf import json_format

from furrow._cells import plain, to_text
from furrow._errors import InvalidArgumentError
from furrow._records import reference
from furrow._table import suggestion
from furrow.v1.training_spec_pb2 import TrainingSpec

_LISTS = ("targets", "ignore", "limits", "credits")


def spec_of(arguments: Mapping[str, Any]) -> TrainingSpec:
    known = list(TrainingSpec.DESCRIPTOR.fields_by_name)
    fields = _as_json(arguments)
    for name, value in fields.items():
        if name not in known:
            raise InvalidArgumentError(
                f"{name!r} is no field of a training spec{suggestion(name, known)}"
            )
        if name in _LISTS and isinstance(value, str):
            fields[name] = [value]
    try:
        return json_format.ParseDict(fields, TrainingSpec())
    except json_format.ParseError as error:
        raise InvalidArgumentError(f"the training spec is wrong: {error}") from None


def _as_json(value: Any, key: str = "") -> Any:
    if key == "start_from":
        return reference(value)
    if isinstance(value, Mapping) and key == "options":
        return {name: _option_text(name, one) for name, one in value.items() if one is not None}
    if isinstance(value, Mapping):
        return {name: _as_json(one, name) for name, one in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [_as_json(one) for one in value]
    return value if isinstance(value, str) else plain(value)


def _option_text(name: str, value: Any) -> str:
    """Options are text in the API, but people write {"layers": [7, 5], "members": 3}."""
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(_option_text(name, one) for one in value)
    value = plain(value)
    return str(value).lower() if isinstance(value, bool) else to_text(name, value)
