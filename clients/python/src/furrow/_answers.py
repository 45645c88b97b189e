"""The service's answers as columns, under the names of the CLI's CSV."""

import functools
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from google.protobuf.descriptor import FieldDescriptor

from furrow._column import Column, Columns, Lines, taken_or_absent
from furrow._exchange import Exchange
from furrow._inputs import Inputs, starts_of
from furrow._packed import Unpacker, wholes_in
from furrow._records import Record
from furrow._units import Units
from furrow.v1.common_pb2 import Problem

_ENDINGS = {"": "numbers", "_low": "lows", "_high": "highs"}
_SCALARS = {
    FieldDescriptor.TYPE_DOUBLE: "number",
    FieldDescriptor.TYPE_INT32: "whole",
    FieldDescriptor.TYPE_STRING: "text",
    FieldDescriptor.TYPE_BOOL: "switch",
}


@dataclass
class Answers:
    """For each row of a request. One that has an error has no values."""

    size: int
    fields: Columns
    assumed: Columns
    # The days of one site after another, and where each one's begin and end.
    days: Columns
    day_starts: Lines
    errors: dict[int, Problem] = field(default_factory=dict)
    # Row warned_rows[i] has warnings[warning_indexes[i]]. The rows are in order.
    warnings: list[Problem] = field(default_factory=list)
    warned_rows: Lines = field(default_factory=lambda: np.zeros(0, np.intp))
    warning_indexes: Lines = field(default_factory=lambda: np.zeros(0, np.intp))


class Naming:
    """Names and states the results of one question."""

    def __init__(self, exchange: Exchange, units: Units, basis: bool) -> None:
        self._exchange = exchange
        self._units = units
        self._basis = basis

    def names(self) -> list[str]:
        """Those of the results that are known before any is asked for."""
        return ["id", *self._of_replies([]).fields]

    def answers_to(self, inputs: Inputs) -> Answers:
        if not inputs.errors:
            return self._of_replies(self._exchange.replies(inputs))
        sent = np.ones(inputs.size, bool)
        sent[list(inputs.errors)] = False
        answers = self._of_replies(self._exchange.replies(inputs.only(sent)))
        return _among_failed(answers, sent, inputs.errors)

    def _of_replies(self, replies: list[Any]) -> Answers:
        question = self._exchange.question
        results = [reply.results for reply in replies]
        sizes = [rows.size for rows in results]
        fields = self._columns(Unpacker((rows.fields for rows in results), sizes), question.result)
        extra = Unpacker((rows.extra for rows in results), sizes)
        for name in self._exchange.targets or sorted(extra.names):
            fields |= self._estimate(extra, name)
        assumed = self._assumed(Unpacker((reply.assumed for reply in replies), sizes))
        answers = Answers(sum(sizes), fields, assumed, *self._days(results))
        _add_problems(replies, answers)
        return answers

    def _days(self, results: list[Any]) -> tuple[Columns, Lines]:
        question = self._exchange.question
        if not question.day_converters:
            return {}, np.zeros(0, np.intp)
        counts = [wholes_in(rows.day_counts or bytes(4 * rows.size)) for rows in results]
        days = Unpacker((rows.day_fields for rows in results), [int(one.sum()) for one in counts])
        columns = self._columns(days, question.result.fields_by_name["days"].message_type)
        return columns, starts_of(np.concatenate([np.zeros(0, np.intp), *counts]))

    def _columns(self, packed: Unpacker, message: Any) -> Columns:
        """One for each of the message's fields, even if no row has it. The ids are the caller's."""
        columns: Columns = {}
        for name, kind in _kinds_of(message).items():
            if kind == "Estimate":
                columns |= self._estimate(packed, name)
            elif kind == "FertilityFlag":
                texts, codes = packed.texts(name).coded()
                columns[name] = Column(list(map(_flags_in, texts)), codes)
            elif kind in _SCALARS.values() and name != "id":
                columns[self._units.name(name)] = self._scalar(packed, name, kind)
        return columns

    def _assumed(self, packed: Unpacker) -> Columns:
        kinds = _kinds_of(self._exchange.question.row)
        return {
            self._units.name(name): self._scalar(packed, name, kind)
            for name, kind in kinds.items()
            if name in packed.names
        }

    def _estimate(self, packed: Unpacker, name: str) -> Columns:
        stated = self._units.name(name)
        if name not in packed.names:
            endings = [*_ENDINGS, "_basis"] if self._basis else _ENDINGS
            return {stated + ending: packed.absent for ending in endings}
        columns = {
            stated + ending: Column(self._units.value(name, packed.numbers(name, part)))
            for ending, part in _ENDINGS.items()
        }
        if self._basis:
            columns[f"{stated}_basis"] = packed.texts(name)
        return columns

    def _scalar(self, packed: Unpacker, name: str, kind: str) -> Column:
        if name not in packed.names:
            return packed.absent
        if kind == "number":
            return Column(self._units.value(name, packed.numbers(name)))
        if kind == "whole":
            return Column(packed.numbers(name)).map(lambda one: self._units.value(name, int(one)))
        texts = packed.texts(name)
        return texts.map(lambda text: text == "true") if kind == "switch" else texts


@functools.cache
def _kinds_of(message: Any) -> dict[str, str]:
    """Each field's kind of scalar, or the name of its message. A list of scalars is a text."""
    kinds = {}
    for one in message.fields if message else ():
        kinds[one.name] = one.message_type.name if one.message_type else _SCALARS[one.type]
    return kinds | ({"depths_cm": "text"} if "depths_cm" in kinds else {})


def _flags_in(text: str | None) -> list[Record]:
    flags = (flag.partition(":") for flag in (text or "").split())
    return [{"name": name, "basis": basis} for name, _, basis in flags]


def _add_problems(replies: list[Any], answers: Answers) -> None:
    rows, indexes = [], []
    start = 0
    for reply in replies:
        answers.errors |= {start + error.row: error for error in reply.errors}
        if reply.warnings:
            rows.append(wholes_in(reply.warned_rows) + start)
            indexes.append(wholes_in(reply.warning_indexes) + len(answers.warnings))
            answers.warnings += reply.warnings
        start += reply.results.size
    if rows:
        answers.warned_rows, answers.warning_indexes = np.concatenate(rows), np.concatenate(indexes)


def _among_failed(answers: Answers, sent: Lines, errors: dict[int, Problem]) -> Answers:
    """Puts back the rows that were not sent. `sent` has a switch for each row."""
    rows = np.flatnonzero(sent)
    places = np.where(sent, np.cumsum(sent) - 1, -1)
    fields = taken_or_absent(answers.fields, places)
    if "fertility_flags" in fields:
        flags, codes = fields["fertility_flags"].coded()
        fields["fertility_flags"] = Column([one or [] for one in flags], codes)
    day_counts = np.zeros(len(sent), np.intp)
    if answers.days:
        day_counts[rows] = np.diff(answers.day_starts)
    return Answers(
        len(sent),
        fields,
        taken_or_absent(answers.assumed, places),
        answers.days,
        starts_of(day_counts),
        errors | {int(rows[row]): error for row, error in answers.errors.items()},
        answers.warnings,
        rows[answers.warned_rows],
        answers.warning_indexes,
    )
