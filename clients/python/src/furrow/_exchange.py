"""Sends any number of rows to be answered, in calls that keep within the limits."""

import time
from collections.abc import Mapping
from typing import Any

import numpy as np

from furrow import _packed
from furrow._cells import Converter, converters_of, to_number, to_text
from furrow._column import Columns, taken
from furrow._connection import Connection
from furrow._errors import InvalidArgumentError
from furrow._inputs import Inputs
from furrow._questions import QUESTIONS
from furrow._records import reference
from furrow.v1.model_service_pb2 import GetModelRequest, Model

# A call may be this many times the last, if it should then take under a tenth of the timeout.
_GROWTH = 4
# These keep within the limits of docs/reference/api.md. The days are those that are sent, and those
# that an outlook may add. The cells are a model's further inputs, or each target's three numbers.
DAYS_PER_CALL = 10_000
CELLS_PER_CALL = 250_000
LETTERS_PER_CALL = 1 << 20


class Exchange:
    """One caller's question. All of its rows are answered by one version.

    The first call goes by the caller's own reference, so that a rollout of its alias sees it, and
    the rest by the number that answered.
    """

    def __init__(self, name: str, connection: Connection, model: str, deadline: float) -> None:
        self.question = QUESTIONS[name]
        self.model = model or self.question.task
        self._name = name
        self._asked = self.model
        self._described: Model | None = None
        self._connection = connection
        self._deadline = deadline
        self.converters = converters_of(self.question.row) if self.question.row else {}
        # The further inputs that a trained model names, and the results of the task `table`.
        self.extras: dict[str, Converter] = {}
        self.targets: list[str] = []
        if name == "table":
            if not model:
                raise InvalidArgumentError("the task table needs a model, as in model='plow-force'")
            self.targets = [target.name for target in self.describe().targets]

    def describe(self) -> Model:
        if self._described is not None:
            return self._described
        model = self._described = self._get(self.model)
        self.model = reference(model)
        if model.task != self.question.task:
            raise InvalidArgumentError(
                f"model {self.model} predicts {model.task}, not {self.question.task}"
            )
        self.extras = {
            one.name: to_text if one.categories else to_number
            for one in model.inputs
            if one.name not in self.converters and one.name != "id"
        }
        return model

    def replies(self, inputs: Inputs) -> list[Any]:
        """They answer the rows in order."""
        width = max(1, len(self.extras), 3 * len(self.targets))
        most = min(self.question.most_rows, CELLS_PER_CALL // width)
        count = first = min(self.question.first_rows, most)
        replies, start = [], 0
        while start < inputs.size:
            request = self._request(inputs, start, self._end_of_call(inputs, start, count))
            began = time.monotonic()
            reply = self._call(request) if count <= first else self._call_if_it_fits(request)
            if reply is None:
                count = most = max(first, request.rows.size // _GROWTH)
                continue
            replies.append(reply)
            start += request.rows.size
            if 10 * _GROWTH * (time.monotonic() - began) < self._connection.patience.timeout:
                count = min(_GROWTH * count, most)
        return replies

    def _end_of_call(self, inputs: Inputs, start: int, count: int) -> int:
        """A row is a whole site, so none is split."""
        end = min(start + count, inputs.size)
        if inputs.day_starts is None or end == start + 1:
            return end
        days = np.diff(inputs.day_starts[start : end + 1]) + self.question.most_days_ahead
        return start + max(1, int(np.searchsorted(days.cumsum(), DAYS_PER_CALL, side="right")))

    def _request(self, inputs: Inputs, start: int, end: int) -> Any:
        """Of fewer rows, if texts that are far too long would otherwise fail the whole call."""
        # With `allow_partial`, a bad row's number is known, and can be made the caller's.
        request = _packed.Request(task=self._name, allow_partial=True)
        rows = request.rows
        rows.size = end - start
        letters = _pack(inputs.fields, self.converters, start, end, rows.fields)
        letters += _pack(inputs.extra, self.extras, start, end, rows.extra)
        if inputs.day_starts is not None:
            starts = inputs.day_starts[start : end + 1]
            rows.day_counts = _packed.pack_wholes(starts[1:] - starts[:-1])
            converters = self.question.day_converters
            letters += _pack(inputs.days, converters, starts[0], starts[-1], rows.day_fields)
        if letters > LETTERS_PER_CALL and rows.size > 1:
            return self._request(inputs, start, (start + end) // 2)
        return request

    def _call_if_it_fits(self, request: Any) -> Any:
        """None if the reply was too large, and so was refused or lost its problems' words."""
        try:
            reply = self._call(request)
        except InvalidArgumentError:
            # Any other cause will refuse the smaller call too.
            return None
        words = [*(one.message for one in reply.warnings), *(one.text for one in reply.errors)]
        return reply if all(words) else None

    def _call(self, request: Any) -> Any:
        def ask(model: str) -> Any:
            request.model = model
            method = f"PredictionService/{self.question.method}"
            return self._connection.call(method, request, _packed.Reply, deadline=self._deadline)

        reply = ask(self._asked)
        version = reference(reply.model)
        if not self._rows_suit(version):
            reply, version = ask(self.model), self.model
        self.model = self._asked = version
        return reply

    def _rows_suit(self, version: str) -> bool:
        """False for a canary with other columns than the rows were read for, which lacked some."""
        if self._described is None or version == self.model:
            return True
        return _columns_of(self._get(version)) == _columns_of(self._described)

    def _get(self, model: str) -> Model:
        request = GetModelRequest(model=model)
        return self._connection.call(
            "ModelService/GetModel", request, Model, deadline=self._deadline
        )


def _pack(
    columns: Columns, converters: Mapping[str, Converter], start: int, end: int, packed: Any
) -> int:
    """Returns a bound on the letters of all cells."""
    if columns and end - start < len(next(iter(columns.values()))):
        columns = taken(columns, slice(start, end))
    longest = 0
    for name, column in columns.items():
        longest += _packed.pack(name, column, converters[name], packed)
    return longest * (end - start)


def _columns_of(model: Model) -> list[dict[str, bool]]:
    """Each input's and each target's name, and whether it holds words."""
    return [
        {one.name: bool(one.categories) for one in columns}
        for columns in (model.inputs, model.targets)
    ]
