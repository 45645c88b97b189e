"""A prediction or a decision, from the caller's rows to an answer of the same form."""

import functools
import itertools
from dataclasses import dataclass
from typing import Any, Literal, get_args

from furrow._answers import Answers, Naming
from furrow._column import Column, Columns, present_records_of, records_of, repeated, taken
from furrow._connection import Connection
from furrow._convert import table_in
from furrow._errors import InvalidArgumentError
from furrow._exchange import Exchange
from furrow._files import files_in, listed
from furrow._headers import read_headers
from furrow._inputs import Inputs, inputs_of
from furrow._nested_days import read_nested_days
from furrow._problems import Problems
from furrow._reader import Reader
from furrow._sites import Sites
from furrow._table import Table, is_one_row, is_pandas, suggestion, table_of
from furrow._units import Units
from furrow._vocabulary import Vocabulary

Task = Literal["traction", "fuel", "soil-temperature", "soil-properties", "table"]


def check_task(task: str, *further: str) -> None:
    tasks = [*get_args(Task), *further]
    if task in ("plan", "outlook") and task not in further:
        raise InvalidArgumentError(f"{task} is no task; call client.{task}")
    if task not in tasks:
        raise InvalidArgumentError(
            f"the task is {task!r}{suggestion(str(task), tasks)}; "
            f"expected one of {', '.join(tasks)}"
        )


@dataclass
class Prediction:
    connection: Connection
    vocabulary: Vocabulary
    # Or "plan" or "outlook".
    task: str
    model: str
    allow_partial: bool
    basis: bool
    units: Units
    deadline: float

    def run(self, data: Any) -> Any:
        data = listed(data)
        if files := files_in(data):
            table = table_in(self._reader(self.model), files, self.allow_partial)
        else:
            table = table_of(data, "date")
        exchange = Exchange(self.task, self.connection, self.model, self.deadline)
        naming = Naming(exchange, self.units, self.basis)
        inputs, sites, unused = self._read(table, exchange, naming)
        answers = naming.answers_to(inputs)
        problems = Problems(table, sites, answers, self.units)
        problems.report(unused, self.allow_partial)

        is_frame = is_pandas(data, "DataFrame")
        columns = answers.fields | self._notes(answers, problems, exchange.model, is_frame)
        if sites is None:
            return _in_form_of(data, table, ["id"], _nested(answers) | columns)
        if self.task == "outlook":
            days, of_days = sites.unfold(answers)
            return _days_in_form_of(data, table, days | taken(columns, of_days))
        columns = sites.spread(answers) | taken(columns, sites.of_lines)
        return _in_form_of(data, table, ["id", "date"], columns)

    def _reader(self, model: str) -> Reader:
        return Reader(self.connection, self.task, model, self.deadline)

    def _read(
        self, table: Table, exchange: Exchange, naming: Naming
    ) -> tuple[Inputs, Sites | None, list[str]]:
        """Gives the table the API's names. Also warns of and returns those that stay unused."""
        of_days = exchange.question.day_converters
        is_nested = bool(of_days) and "days" in table.columns
        known = ["id", *exchange.converters, *(["days"] if is_nested else of_days)]
        # Only a column that the task lacks takes a call to ask for the model's own.
        if table.columns.keys() - known:
            exchange.describe()
        known += exchange.extras
        read = functools.partial(read_headers, self._reader(exchange.model), self.vocabulary)
        if is_nested:
            days, starts = read_nested_days(table, known, of_days.keys(), read)
        else:
            read(table, known)
        if unused := table.other_than(known):
            table.warn_of_unused(known, ours=naming.names())

        if of_days and not is_nested:
            sites = Sites(table)
            return sites.inputs(exchange.converters, of_days), sites, unused
        inputs = inputs_of(table, exchange.converters, exchange.extras)
        if is_nested:
            inputs.add_days(days, starts, of_days)
        return inputs, None, unused

    def _notes(self, answers: Answers, problems: Problems, model: str, as_text: bool) -> Columns:
        """What follows each answer's results."""
        notes = {"model": repeated(model, answers.size)}
        if as_text:
            from furrow._frames import assumed_as_text, words_as_text

            notes["assumed"] = assumed_as_text(answers.assumed, answers.size)
            notes["warnings"] = words_as_text(problems.warning_names(), answers.size)
        else:
            notes["assumed"] = Column(present_records_of(answers.assumed, answers.size))
            notes["warnings"] = problems.warnings()
        if self.allow_partial:
            notes["error"] = problems.errors()
        # A model's target may have one of these names.
        return {name + "_" * (name in answers.fields): note for name, note in notes.items()}


def _nested(answers: Answers) -> Columns:
    """A list of days for each answer, if they are to sites."""
    if not answers.days:
        return {}
    starts = answers.day_starts.tolist()
    days = records_of(answers.days, starts[-1])
    return {"days": Column([days[start:end] for start, end in itertools.pairwise(starts)])}


def _in_form_of(data: Any, table: Table, keys: list[str], columns: Columns) -> Any:
    """The caller's `keys` come back as they were given, ahead of the other columns."""
    given = {key: table.columns[key] for key in keys if key in table.columns}
    columns = {name: column for name, column in columns.items() if name not in keys}
    if is_pandas(data, "DataFrame"):
        from furrow._frames import frame_of

        return frame_of(
            {key: given[key] for key in given if key not in table.levels}, columns, data
        )
    rows = records_of(given | columns, len(table))
    return rows[0] if is_one_row(data) else rows


def _days_in_form_of(data: Any, table: Table, columns: Columns) -> Any:
    """An outlook's lines are not the caller's, so their index is not kept."""
    if not is_pandas(data, "DataFrame"):
        return records_of(columns, len(columns["date"]))
    from furrow._frames import frame_of_days

    return frame_of_days(columns, table.levels)
