"""A request's rows, as columns of what the API's fields take."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from furrow._cells import CellError, Converter
from furrow._column import Columns, Lines, converted, taken
from furrow._table import Table
from furrow.v1.common_pb2 import Problem


@dataclass
class Inputs:
    size: int
    fields: Columns
    extra: Columns = field(default_factory=dict)
    # The rows that have failed already, and are not sent.
    errors: dict[int, Problem] = field(default_factory=dict)
    # If the rows are sites: the days of one after another, and where each one's begin and end.
    days: Columns = field(default_factory=dict)
    day_starts: Lines | None = None

    def add_days(self, days: Columns, starts: Lines, converters: Mapping[str, Converter]) -> None:
        """A site fails by its first bad day."""
        self.days, errors = converted(days, converters)
        self.day_starts = starts
        for line in sorted(errors):
            site = int(np.searchsorted(starts, line, side="right")) - 1
            if site not in self.errors:
                self.errors[site] = on_day(errors[line].problem, line - int(starts[site]))

    def only(self, kept: Lines) -> "Inputs":
        """`kept` has a switch for each row."""
        rows = np.flatnonzero(kept)
        inputs = Inputs(len(rows), taken(self.fields, rows), taken(self.extra, rows))
        if self.day_starts is not None:
            counts = np.diff(self.day_starts)
            inputs.days = taken(self.days, np.flatnonzero(np.repeat(kept, counts)))
            inputs.day_starts = starts_of(counts[rows])
        return inputs


def inputs_of(
    table: Table, converters: Mapping[str, Converter], extras: Mapping[str, Converter]
) -> Inputs:
    """A row for each line."""
    fields, errors = converted(table.columns, converters)
    extra, extra_errors = converted(table.columns, extras)
    unreadable = {line: problems[0] for line, problems in table.errors.items()}
    return Inputs(len(table), fields, extra, problems_of(extra_errors | errors) | unreadable)


def problems_of(errors: Mapping[int, CellError]) -> dict[int, Problem]:
    return {line: error.problem for line, error in errors.items()}


def on_day(problem: Problem, day: int) -> Problem:
    """A copy, since many cells may share one problem."""
    placed = Problem.FromString(problem.SerializeToString())
    placed.day = day
    return placed


def starts_of(counts: Lines) -> Lines:
    """Where each of some runs begins, and last where they end."""
    starts = np.zeros(len(counts) + 1, np.intp)
    np.cumsum(counts, out=starts[1:])
    return starts
