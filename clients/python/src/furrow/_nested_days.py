"""Weather in the API's own form: a row for each site, whose `days` are rows too."""

from collections.abc import Callable, Collection, Set

import numpy as np

from furrow._column import Column, Columns, Lines, joined
from furrow._inputs import starts_of
from furrow._records import Record
from furrow._table import Table, table_of

ReadHeaders = Callable[[Table, Collection[str]], None]


def read_nested_days(
    sites: Table, known: Collection[str], of_days: Set[str], read_headers: ReadHeaders
) -> tuple[Columns, Lines]:
    """Takes out the `days`, and gives them and the sites the API's names.

    Returns the days of one site after another, and where each one's begin and end.
    """
    given = sites.columns.pop("days").cells()
    days = [table_of([] if one is None else one, "date") for one in given]
    if sites.columns.keys() - known or any(one.columns.keys() - of_days for one in days):
        _read_together(sites, days, [*known, *of_days], of_days, read_headers)
    for table in days:
        table.warn_of_unused(of_days)
    names = dict.fromkeys(name for table in days for name in table.columns if name in of_days)
    columns = {name: joined([table.column(name) for table in days]) for name in names}
    return columns, starts_of(np.array([len(table) for table in days], np.intp))


def _read_together(
    sites: Table,
    days: list[Table],
    known: Collection[str],
    of_days: Set[str],
    read_headers: ReadHeaders,
) -> None:
    """As one table in the long form, since a day's unit may rest on its site's latitude."""
    rows: list[Record] = []
    lines_of_sites = []
    for site, table in zip(sites.rows(), days, strict=True):
        own = [day | site for day in table.rows()] or [site]
        lines_of_sites.append(slice(len(rows), len(rows) + len(own)))
        rows += own
    long = table_of(rows, "date")
    before = set(long.columns)
    read_headers(long, known)
    gone, new = before - long.columns.keys(), long.columns.keys() - before

    for table in [sites, *days]:
        table.drop(gone)
    for name in new - of_days:
        cells = long.columns[name].cells()
        firsts = [next(filter(_is_given, cells[lines]), None) for lines in lines_of_sites]
        sites.columns[name] = Column(firsts)
    for table, lines in zip(days, lines_of_sites, strict=True):
        for name in new & of_days:
            table.columns[name] = (
                long.columns[name].take(slice(lines.start, lines.start + len(table))).compact()
            )
    sites.general_warnings += long.general_warnings


def _is_given(cell: object) -> bool:
    return cell is not None
