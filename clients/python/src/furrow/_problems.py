"""Reports a prediction's errors and warnings by the caller's own rows."""

import functools

import numpy as np

from furrow._answers import Answers
from furrow._column import Column, Lines, column_of, groups_of, repeated
from furrow._errors import RowError, day_of, warn
from furrow._records import Record, problem_record
from furrow._sites import Sites
from furrow._table import Table, misspelling_of
from furrow._units import Units
from furrow.v1.common_pb2 import Problem


class Problems:
    """Each answer is to a line of the table, or to one of the `sites`, if there are any."""

    def __init__(self, table: Table, sites: Sites | None, answers: Answers, units: Units) -> None:
        self._table = table
        self._sites = sites
        self._units = units
        self._size = answers.size
        self._errors = dict(sorted(answers.errors.items()))
        self._general = [problem_record(one, units) for one in table.general_warnings]
        # As in Answers.
        self._warnings = answers.warnings
        self._rows, self._indexes = answers.warned_rows, answers.warning_indexes
        if table.warnings:
            self._add_those_of_files()

    @functools.cached_property
    def _kinds(self) -> Column:
        """CODE:FIELD for each of `_rows`."""
        return column_of([f"{one.code}:{one.field}" for one in self._warnings]).take(self._indexes)

    def errors(self) -> Column:
        if not self._errors:
            return repeated(None, self._size)
        codes = np.zeros(self._size, np.intp)
        codes[list(self._errors)] = np.arange(len(self._errors)) + 1
        records = self._records(np.array(list(self._errors)), list(self._errors.values()))
        return Column([None, *records], codes)

    def warnings(self) -> Column:
        """A list of records for each answer."""
        lists: list[list[Record]] = [[] for _ in range(self._size)]
        for record in self._general:
            for own in lists:
                own.append(dict(record))
        if self._warnings:
            records = self._records(self._rows, self._warnings, self._indexes)
            for row, record in zip(self._rows.tolist(), records, strict=True):
                lists[row].append(record)
        return Column(lists)

    def warning_names(self) -> list[Column]:
        """Each answer's first warning as CODE:FIELD, then its second, and so on."""
        general = [f"{one['code']}:{one['field']}" for one in self._general]
        columns = [repeated(name, self._size) for name in general]
        kinds, codes = self._kinds.coded()
        parts = (kind.partition(":") for kind in kinds)
        names = [None, *(f"{code}:{self._units.name(field)}" for code, _, field in parts)]
        turns = np.arange(len(self._rows)) - np.searchsorted(self._rows, self._rows)
        for turn in range(turns.max(initial=-1) + 1):
            own = np.zeros(self._size, np.intp)
            own[self._rows[turns == turn]] = codes[turns == turn] + 1
            columns.append(Column(names, own))
        return columns

    def report(self, unused: list[str], allow_partial: bool) -> None:
        """Raises the first error, or warns once of each kind of problem."""
        for problem, record in zip(self._table.general_warnings, self._general, strict=True):
            labels = self._table.labels_of(np.arange(len(self._table)))
            warn(self._units.warning(record["message"], problem, labels))
        if self._errors:
            errors = list(self._errors.values())
            lines = self._lines(np.array(list(self._errors)), errors)
            if not allow_partial:
                raise self._error(errors[lines.argmin()], int(lines.min()), unused)
            self._warn(errors[0], lines, code="no_answer")
        if self._warnings:
            lines = self._lines(self._rows, self._warnings, self._indexes)
            kinds, firsts = groups_of([self._kinds], len(lines))
            for kind, first in enumerate(firsts):
                self._warn(self._warnings[self._indexes[first]], lines[kinds == kind])

    def _add_those_of_files(self) -> None:
        """Ahead of each answer's own."""
        by_line = self._table.warnings
        if self._sites is None:
            found = [(line, one) for line in sorted(by_line) for one in by_line[line]]
        else:
            found = self._sites.by_site(by_line)
        rows = np.append([row for row, _ in found], self._rows)
        indexes = np.append(len(self._warnings) + np.arange(len(found)), self._indexes)
        order = np.argsort(rows, kind="stable")
        self._rows, self._indexes = rows[order], indexes[order]
        self._warnings = [*self._warnings, *(problem for _, problem in found)]

    def _lines(self, rows: Lines, problems: list[Problem], indexes: Lines | None = None) -> Lines:
        """The table's line that each is about. Without `indexes`, each row has one problem."""
        if self._sites is None:
            return rows
        days = np.array([one.day if one.HasField("day") else -1 for one in problems])
        days = days if indexes is None else days[indexes]
        on_days = self._sites.lines[self._sites.starts[rows] + np.maximum(days, 0)]
        return np.where(days < 0, self._sites.first_lines[rows], on_days)

    def _records(
        self, rows: Lines, problems: list[Problem], indexes: Lines | None = None
    ) -> list[Record]:
        lines = self._lines(rows, problems, indexes)
        stated = Column(
            [(problem_record(one, self._units), day_of(one)) for one in problems], indexes
        )
        places = zip(lines.tolist(), self._table.places_of(lines), stated.cells(), strict=True)
        return [
            record | {"message": f"{self._place(line, place, day)}: {record['message']}"}
            for line, place, (record, day) in places
        ]

    def _place(self, line: int, place: str, day: int | None) -> str:
        """`place` is the table's own name for the line."""
        if self._sites is None:
            return place if day is None else f"{place}, day {day}"
        if day is None and "id" in self._table.columns and not self._table.places:
            return f"site {self._table.columns['id'][line]!r}"
        return place

    def _message(self, problem: Problem, line: int) -> str:
        place = self._place(line, self._table.place(line), day_of(problem))
        return f"{place}: {self._units.sentence(problem)}"

    def _error(self, problem: Problem, line: int, unused: list[str]) -> RowError:
        message = self._message(problem, line)
        if problem.code == "missing_field":
            message += misspelling_of(problem.field, unused)
        if len(self._errors) < self._size:
            share = f"{len(self._errors)} of {self._size} {'sites' if self._sites else 'rows'}"
            message += f" ({share} failed; allow_partial=True answers the others)"
        return RowError(
            message,
            self._table.label(line),
            problem.code,
            self._units.name(problem.field),
            day_of(problem),
            self._units.amounts(problem),
        )

    def _warn(self, first: Problem, lines: Lines, code: str = "") -> None:
        """With a `code`, the problems are of several kinds, and so have no one field."""
        more = f" ({len(lines) - 1} more like it)" if len(lines) > 1 else ""
        message = self._message(first, lines[0]) + more
        warning = self._units.warning(message, first, self._table.labels_of(lines))
        if code:
            warning.code, warning.field = code, ""
        warn(warning)
