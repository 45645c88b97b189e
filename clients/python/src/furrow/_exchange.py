"""Sends any number of rows to be predicted, in calls that keep within the limits."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from furrow._cells import CellError, Converter, to_number, to_text
from furrow._connection import Connection
from furrow._errors import InvalidArgumentError
from furrow._records import Record, reference
from furrow._units import Units
from furrow.v1.common_pb2 import Problem
from furrow.v1.model_service_pb2 import GetModelRequest, Model


@dataclass
class Answer:
    values: Record
    error: Problem | None = None
    warnings: list[Problem] = field(default_factory=list)
    assumed: Record = field(default_factory=dict)


class Exchange(ABC):
    """One caller's prediction. All of its rows are answered by one version.

    The first call goes by the caller's own reference, so that a rollout of its alias sees it, and
    the rest by the number that answered.
    """

    def __init__(
        self,
        task: str,
        connection: Connection,
        model: str,
        units: Units,
        basis: bool,
        deadline: float,
    ) -> None:
        self.model = model or task
        self._asked = self.model
        self._described: Model | None = None
        self._task = task
        self.converters: dict[str, Converter] = {}
        self.day_converters: dict[str, Converter] = {}
        # The further inputs that a trained model names.
        self.extras: dict[str, Converter] = {}
        self._connection = connection
        self._units = units
        self._basis = basis
        self._deadline = deadline

    def describe(self) -> Model:
        model = self._described = self._get(self.model)
        self.model = reference(model)
        if model.task != self._task:
            raise InvalidArgumentError(
                f"model {self.model} predicts {model.task}, not {self._task}"
            )
        self.extras = self._extras_of(model)
        return model

    @abstractmethod
    def blank(self) -> Record:
        """The values of a row that has no answer."""

    def run(self, rows: Iterable[Record | Problem]) -> list[Answer]:
        """An answer for each row, in order. A Problem stands for a row that has failed already."""
        answers: list[Answer] = []
        waiting: list[int] = []

        def encoded() -> Iterator[Any]:
            for row in rows:
                ready = self._encode_or_explain(row)
                if isinstance(ready, Problem):
                    answers.append(Answer(self.blank(), ready))
                    continue
                waiting.append(len(answers))
                answers.append(Answer({}))
                yield ready

        for batch in self._batches(encoded()):
            for position, answer in zip(waiting[: len(batch)], self._ask(batch), strict=True):
                answers[position] = answer
            del waiting[: len(batch)]
        return answers

    def _encode_or_explain(self, row: Record | Problem) -> Any:
        try:
            return row if isinstance(row, Problem) else self._encode(row)
        except CellError as error:
            return error.problem

    def _call(self, method: str, request: Any, reply: type[Any]) -> Any:
        # Then a bad row's number is known, and can be made the caller's.
        request.allow_partial = True

        def ask(model: str) -> Any:
            request.model = model
            return self._connection.call(
                f"PredictionService/{method}", request, reply, deadline=self._deadline
            )

        answer = ask(self._asked)
        if not self._rows_suit(reference(answer.model)):
            answer = ask(self.model)
        self.model = self._asked = reference(answer.model)
        return answer

    def _rows_suit(self, version: str) -> bool:
        """False for a canary with other columns than the rows were read for, which lacked some."""
        if self._described is None or version == self.model:
            return True
        other = self._get(version)
        targets = [{one.name for one in model.targets} for model in (other, self._described)]
        return self._extras_of(other) == self.extras and targets[0] == targets[1]

    def _extras_of(self, model: Model) -> dict[str, Converter]:
        return {
            one.name: to_text if one.categories else to_number
            for one in model.inputs
            if one.name not in self.converters
        }

    def _get(self, model: str) -> Model:
        request = GetModelRequest(model=model)
        return self._connection.call(
            "ModelService/GetModel", request, Model, deadline=self._deadline
        )

    @abstractmethod
    def _encode(self, row: Record) -> Any: ...

    @abstractmethod
    def _batches(self, rows: Iterator[Any]) -> Iterator[list[Any]]: ...

    @abstractmethod
    def _ask(self, batch: list[Any]) -> list[Answer]: ...
