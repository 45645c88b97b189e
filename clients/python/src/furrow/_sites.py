"""The weather's long form: a line for each id and date, where the API has a row per site."""

from collections.abc import Mapping

import numpy as np

from furrow._answers import Answers
from furrow._cells import CellError, Converter
from furrow._column import (
    Array,
    Column,
    Columns,
    Lines,
    column_of,
    groups_of,
    taken,
    taken_or_absent,
)
from furrow._inputs import Inputs, on_day, starts_of
from furrow._table import Table
from furrow.v1.common_pb2 import Problem


class Sites:
    """The lines that share an id, each site's by rising date. Sites are in their first order."""

    def __init__(self, table: Table) -> None:
        self._table = table
        ids = _as_texts(table.column("id"))
        # Each line's site, and each site's earliest line in the table.
        self.of_lines, self.first_lines = groups_of([ids], len(table))
        # As YYYY-MM-DD, if they are dates at all; the service refuses any other.
        dates, codes = table.column("date").coded()
        days = [str(date)[:10] for date in dates]
        self._ranks = {day: rank for rank, day in enumerate(sorted(set(days)))}
        ranks = np.array([self._ranks[day] for day in days], np.intp)
        self._keys = self._key(self.of_lines, ranks[codes])
        # The lines of one site after another, and where each site's begin.
        self.lines = np.argsort(self._keys, kind="stable")
        self.starts = starts_of(np.bincount(self.of_lines))

    def __len__(self) -> int:
        return len(self.first_lines)

    def inputs(
        self, converters: Mapping[str, Converter], day_converters: Mapping[str, Converter]
    ) -> Inputs:
        inputs = Inputs(len(self), {})
        for site, problem in self.by_site(self._table.errors):
            inputs.errors.setdefault(site, problem)
        columns = taken(self._table.columns, self.lines)
        for name, column in columns.items():
            if name in converters:
                inputs.fields[name] = self._own(name, column, converters[name], inputs.errors)
        inputs.add_days(columns, self.starts, day_converters)
        return inputs

    def by_site(self, by_line: Mapping[int, list[Problem]]) -> list[tuple[int, Problem]]:
        """In the order of sites and days. A problem that is about a day counts it in its site."""
        found = []
        for place in np.flatnonzero(np.isin(self.lines, list(by_line))).tolist() if by_line else ():
            site = self._site_at(place)
            for one in by_line[self.lines[place]]:
                day = int(place - self.starts[site])
                found.append((site, on_day(one, day) if one.HasField("day") else one))
        return found

    def spread(self, answers: Answers) -> Columns:
        """Each line's day of the answers."""
        days = dict(answers.days)
        dates, codes = days.pop("date").coded()
        ranks = np.array([self._ranks.get(date, len(self._ranks)) for date in dates], np.intp)
        keys = self._key(np.repeat(np.arange(len(self)), np.diff(answers.day_starts)), ranks[codes])
        if np.array_equal(keys, self._keys):
            return days
        order = np.argsort(keys, kind="stable")
        places = np.append(order, -1)[np.searchsorted(keys[order], self._keys)]
        return taken_or_absent(
            days, np.where(np.append(keys, -1)[places] == self._keys, places, -1)
        )

    def unfold(self, answers: Answers) -> tuple[Columns, Lines]:
        """The answers' own days, and the site of each. A site that has none keeps one line."""
        counts = np.diff(answers.day_starts)
        sites = np.repeat(np.arange(len(self)), np.maximum(counts, 1))
        has_day = counts[sites] > 0
        days = taken_or_absent(answers.days, np.where(has_day, np.cumsum(has_day) - 1, -1))
        if "id" in self._table.columns:
            ids = self._table.columns["id"].take(self.lines[self.starts[:-1]])
            days = {"id": Column(ids.cells(), sites)} | days
        return days, sites

    def _key(self, sites: Lines, ranks: Lines) -> Lines:
        return sites * (len(self._ranks) + 1) + ranks

    def _own(
        self, name: str, given: Column, converter: Converter, errors: dict[int, Problem]
    ) -> Column:
        """A site's own value may stand on any of its lines, or on all. `given` is by site."""
        column, unreadable = given.converted(name, converter)
        for place in sorted(unreadable):
            errors.setdefault(self._site_at(place), unreadable[place].problem)
        stated = np.flatnonzero(column.present())
        starts = np.searchsorted(stated, self.starts)
        counts = starts[1:] - starts[:-1]
        # Where each site first states it, or -1.
        firsts = np.where(counts > 0, np.append(stated, -1)[starts[:-1]], -1)
        keys = _keys_of(column)
        for place in stated[keys[stated] != keys[firsts].repeat(counts)].tolist():
            if (site := self._site_at(place)) not in errors:
                one, other = (converter(name, given[at]) for at in (firsts[site], place))
                complaint = f"is both {one} and {other}; give each site an id of its own."
                errors[site] = CellError(name, complaint, "inconsistent").problem
        return taken_or_absent({name: column}, firsts)[name]

    def _site_at(self, place: int) -> int:
        """`place` is one in `lines`."""
        return int(self.of_lines[self.lines[place]])


def _keys_of(column: Column) -> Array:
    """A number for each line, which is the same where the values are."""
    return column.values if isinstance(column.values, np.ndarray) else _as_texts(column).coded()[1]


def _as_texts(column: Column) -> Column:
    """Lines whose values are written alike get the same code."""
    values, codes = column.coded()
    return column_of(list(map(str, values))).take(codes)
