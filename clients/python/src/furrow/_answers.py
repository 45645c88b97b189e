"""The service's answers as columns, under the names of the CLI's CSV."""

import functools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from google.protobuf.descriptor import FieldDescriptor

from furrow._column import NO_LINES, Array, Column, Columns, Lines, taken_or_absent
from furrow._exchange import Exchange
from furrow._inputs import Inputs, starts_of
from furrow._packed import Unpacker, wholes_in
from furrow._records import Record
from furrow._units import Units
from furrow.v1.common_pb2 import Problem

_ESTIMATE_LISTS = ("numbers", "lows", "highs")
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
    errors: dict[int, Problem]
    # Row warned_rows[i] has warnings[warning_indexes[i]]. The rows are in order.
    warnings: list[Problem]
    warned_rows: Lines
    warning_indexes: Lines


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
        fields = self._columns([rows.fields for rows in results], sizes, _kinds_of(question.result))
        extra = [rows.extra for rows in results]
        if names := self._exchange.targets or sorted({one.name for own in extra for one in own}):
            fields |= self._columns(extra, sizes, dict.fromkeys(names, "Estimate"))
        lists = [reply.assumed for reply in replies]
        assumed = self._assumed(lists, sizes) if any(lists) else {}
        days, day_starts = self._days(results)
        return Answers(sum(sizes), fields, assumed, days, day_starts, *_problems_in(replies))

    def _days(self, results: list[Any]) -> tuple[Columns, Lines]:
        question = self._exchange.question
        if not question.day_converters:
            return {}, NO_LINES
        counts = [wholes_in(rows.day_counts or bytes(4 * rows.size)) for rows in results]
        sizes = [int(one.sum()) for one in counts]
        kinds = _kinds_of(question.result.fields_by_name["days"].message_type)
        columns = self._columns([rows.day_fields for rows in results], sizes, kinds)
        return columns, starts_of(np.concatenate([NO_LINES, *counts]))

    def _assumed(self, lists: list[Any], sizes: list[int]) -> Columns:
        """In the order of their fields' numbers."""
        row = self._exchange.question.row
        names = {column.name for columns in lists for column in columns}
        ordered = sorted(names, key=lambda name: row.fields_by_name[name].number)
        return self._columns(lists, sizes, {name: _kinds_of(row)[name] for name in ordered})

    def _columns(self, lists: list[Any], sizes: list[int], kinds: Mapping[str, str]) -> Columns:
        """Each of `kinds`, even if no row has it, from a list of columns in each reply."""
        packed = Unpacker(lists, sizes)
        given = [
            name for name, kind in kinds.items() if kind == "Estimate" and name in packed.names
        ]
        numbers = iter(packed.numbers(given, _ESTIMATE_LISTS) if given else ())
        columns: Columns = {}
        for name, kind in kinds.items():
            if kind == "Estimate":
                self._add_estimate(packed, name, numbers, columns)
            elif kind == "FertilityFlag":
                texts = packed.texts(name)
                columns[name] = Column(list(map(_flags_in, texts.values)), texts.codes)
            else:
                columns[self._units.name(name)] = self._scalar(packed, name, kind)
        return columns

    def _add_estimate(
        self, packed: Unpacker, name: str, numbers: Iterator[Array], columns: Columns
    ) -> None:
        """If any row has it, its values, lows and highs are the next three of `numbers`."""
        stated, is_given = self._units.name(name), name in packed.names
        for part in stated, stated + "_low", stated + "_high":
            columns[part] = (
                Column(self._units.value(name, next(numbers))) if is_given else packed.absent
            )
        if self._basis:
            columns[stated + "_basis"] = packed.texts(name)

    def _scalar(self, packed: Unpacker, name: str, kind: str) -> Column:
        if name not in packed.names:
            return packed.absent
        if kind == "number":
            return Column(self._units.value(name, packed.numbers([name])[0]))
        if kind == "whole":
            return Column(packed.numbers([name])[0]).map(
                lambda one: self._units.value(name, int(one))
            )
        texts = packed.texts(name)
        return texts.map(lambda text: text == "true") if kind == "switch" else texts


@functools.cache
def _kinds_of(message: Any) -> dict[str, str]:
    """Of each field that a reply has a column for: its kind of scalar, or its message's name.

    The ids are left, as the caller's own come back. A list of scalars is a text.
    """
    kinds = {
        one.name: one.message_type.name if one.message_type else _SCALARS[one.type]
        for one in (message.fields if message else ())
        if one.name not in ("id", "error", "warnings", "assumed", "extra", "days")
    }
    return kinds | ({"depths_cm": "text"} if "depths_cm" in kinds else {})


def _flags_in(text: str | None) -> list[Record]:
    flags = (flag.partition(":") for flag in (text or "").split())
    return [{"name": name, "basis": basis} for name, _, basis in flags]


def _problems_in(replies: list[Any]) -> tuple[dict[int, Problem], list[Problem], Lines, Lines]:
    """The last four fields of Answers."""
    errors: dict[int, Problem] = {}
    warnings: list[Problem] = []
    rows, indexes = [], []
    start = 0
    for reply in replies:
        for error in reply.errors:
            errors[start + error.row] = error
        if reply.warned_rows:
            rows.append(wholes_in(reply.warned_rows) + start)
            indexes.append(wholes_in(reply.warning_indexes) + len(warnings))
            warnings += reply.warnings
        start += reply.results.size
    if not warnings:
        return errors, warnings, NO_LINES, NO_LINES
    return errors, warnings, np.concatenate(rows), np.concatenate(indexes)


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
