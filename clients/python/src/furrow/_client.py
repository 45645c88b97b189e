"""The one object that a caller makes."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, TypedDict, overload

from furrow import _access, _inspect, _train
from furrow._access import FilePath, Token
from furrow._connection import RETRIES, Connection, Patience, deadline_in
from furrow._datasets import Datasets
from furrow._files import Paths
from furrow._fleets import Fleets
from furrow._jobs import Jobs, await_job
from furrow._logs import Logs
from furrow._models import Models
from furrow._owners import Owners
from furrow._predict import Prediction, Task, check_task
from furrow._reader import Reader
from furrow._records import reference
from furrow._spec import spec_of
from furrow._table import Rows
from furrow._units import Units, UnitSystem, check_units
from furrow._vocabulary import Vocabulary
from furrow.v1.model_service_pb2 import Model
from furrow.v1.owner_service_pb2 import Caller, GetCallerRequest
from furrow.v1.training_service_pb2 import CreateJobRequest

if TYPE_CHECKING:
    from pandas import DataFrame
    from typing_extensions import Unpack


class _Options(TypedDict, total=False):
    """The keywords of predict, plan and outlook, for their overloads."""

    model: Model | str
    allow_partial: bool
    basis: bool
    units: UnitSystem | None
    timeout: float | None


class Client:
    """A connection to a service, made on first use. Threads may share it.

    `address` is HOST:PORT; by default FURROW_SERVER, or else 127.0.0.1:50051. Each argument from
    `token` to `plaintext` defaults to the variable of its name, such as FURROW_SERVER_CA. Beyond
    loopback it uses TLS unless `plaintext` is set.

    For a token that expires, give a function as `token`, or keep `token_file` fresh. The function
    is called, or the file read, for each request.

    Times are in seconds. `timeout` limits each request with its `retries`, `transfer_timeout`
    each upload or download, and `resume_timeout` the outage that a log or a watch sits out.

    With `units="us"`, results, summaries and messages come in US units, under names that say so.
    """

    def __init__(
        self,
        address: str | None = None,
        *,
        token: Token | None = None,
        token_file: FilePath | None = None,
        server_ca: FilePath | None = None,
        client_cert: FilePath | None = None,
        client_key: FilePath | None = None,
        plaintext: bool | None = None,
        timeout: float = 30,
        transfer_timeout: float = 3600,
        resume_timeout: float = 60,
        retries: int = RETRIES,
        units: UnitSystem = "metric",
    ) -> None:
        check_units(units)
        self.address = _access.address_of(address)
        tls = _access.credentials_of(self.address, server_ca, client_cert, client_key, plaintext)
        self.tls = tls is not None
        patience = Patience(timeout, transfer_timeout, resume_timeout, retries)
        headers = _access.Headers(token, token_file)
        self._connection = Connection(self.address, tls, headers, patience)
        self._vocabulary = Vocabulary(self._connection)
        self._units = units
        self.models = Models(self._connection)
        self.datasets = Datasets(self._connection)
        self.jobs = Jobs(self._connection)
        self.logs = Logs(self._connection, self._vocabulary, units)
        self.fleets = Fleets(self._connection, self._vocabulary, units)
        self.owners = Owners(self._connection)

    def __repr__(self) -> str:
        return f"<furrow.Client of {self.address}, {'with' if self.tls else 'without'} TLS>"

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    def whoami(self) -> Caller:
        """The token's name, owner, scopes and expiry."""
        return self._connection.call("OwnerService/GetCaller", GetCallerRequest(), Caller)

    @overload
    def predict(
        self, task: Task, data: Mapping[str, Any], **options: "Unpack[_Options]"
    ) -> dict[str, Any]: ...

    @overload
    def predict(
        self, task: Task, data: Iterable[Mapping[str, Any]] | Paths, **options: "Unpack[_Options]"
    ) -> list[dict[str, Any]]: ...

    @overload
    def predict(
        self, task: Task, data: "DataFrame", **options: "Unpack[_Options]"
    ) -> "DataFrame": ...

    def predict(
        self,
        task: Task,
        data: Any,
        *,
        model: Model | str = "",
        allow_partial: bool = False,
        basis: bool = False,
        units: UnitSystem | None = None,
        timeout: float | None = None,
    ) -> Any:
        """Answers each row: a dict with a dict, a list or files with a list, a frame with a frame.

        An estimate is NAME, with its 90% interval in NAME_low and NAME_high, and if `basis` is
        set, what that rests on in NAME_basis. A bad row raises RowError, or with `allow_partial`
        gets an `error`. `timeout` limits the whole, however many requests it takes.
        """
        check_task(task)
        return self._ask(task, data, model, allow_partial, basis, units, timeout)

    @overload
    def plan(self, data: Mapping[str, Any], **options: "Unpack[_Options]") -> dict[str, Any]: ...

    @overload
    def plan(
        self, data: Iterable[Mapping[str, Any]] | Paths, **options: "Unpack[_Options]"
    ) -> list[dict[str, Any]]: ...

    @overload
    def plan(self, data: "DataFrame", **options: "Unpack[_Options]") -> "DataFrame": ...

    def plan(
        self,
        data: Any,
        *,
        model: Model | str = "",
        allow_partial: bool = False,
        basis: bool = False,
        units: UnitSystem | None = None,
        timeout: float | None = None,
    ) -> Any:
        """Chooses each pass's speed, throttle, ballast and tire pressures, by a traction model.

        It takes and returns what `predict` does. A pass that no setting can do is no error: its
        `feasible` is False, and a warning says why.
        """
        return self._ask("plan", data, model, allow_partial, basis, units, timeout)

    @overload
    def outlook(self, data: Mapping[str, Any], **options: "Unpack[_Options]") -> dict[str, Any]: ...

    @overload
    def outlook(
        self, data: Iterable[Mapping[str, Any]] | Paths, **options: "Unpack[_Options]"
    ) -> list[dict[str, Any]]: ...

    @overload
    def outlook(self, data: "DataFrame", **options: "Unpack[_Options]") -> "DataFrame": ...

    def outlook(
        self,
        data: Any,
        *,
        model: Model | str = "",
        allow_partial: bool = False,
        basis: bool = False,
        units: UnitSystem | None = None,
        timeout: float | None = None,
    ) -> Any:
        """Says when each site's soil will be ready to plant and fit to work, from its weather.

        It takes what `predict("soil-temperature", ...)` does. Rows of `id` and `date` get a row for
        each site and day of the outlook, with the site's dates on each. A site whose `days` are
        nested is answered in that form.
        """
        return self._ask("outlook", data, model, allow_partial, basis, units, timeout)

    def _ask(
        self,
        question: str,
        data: Any,
        model: Model | str,
        allow_partial: bool,
        basis: bool,
        units: UnitSystem | None,
        timeout: float | None,
    ) -> Any:
        deadline = deadline_in(timeout)
        stated = Units(self._vocabulary, units or self._units, deadline)
        prediction = Prediction(
            self._connection,
            self._vocabulary,
            question,
            reference(model),
            allow_partial,
            basis,
            stated,
            deadline,
        )
        with stated.restating_errors():
            return prediction.run(data)

    def inspect(
        self,
        task: Task | Literal["logs", "plan", "outlook"],
        data: "Rows | Paths",
        *,
        model: Model | str = "",
        for_training: bool = False,
    ) -> list[dict[str, Any]]:
        """Says how each column is understood: its quantity and unit, or why it is left.

        Whatever would stop the reading is a warning here, and not an error.
        """
        check_task(task, "logs", "plan", "outlook")
        reader = Reader(self._connection, task, reference(model), for_training=for_training)
        return _inspect.inspect(reader, data, Units(self._vocabulary, self._units))

    def train(
        self,
        task: Task,
        data: "Rows | Paths | None" = None,
        *,
        name: str,
        dataset: str = "",
        promote_if_better: bool = False,
        request_id: str = "",
        progress: bool = True,
        timeout: float | None = None,
        **spec: Any,
    ) -> Model:
        """Trains the name's next version on `data`, on a `dataset`, or on both, and returns it.

        Further arguments are the fields of TrainingSpec, such as `targets`, `learner`, `options`,
        `group` and `start_from`. A timeout or Ctrl-C leaves the job running.
        """
        check_task(task)
        deadline = deadline_in(timeout)
        request = CreateJobRequest(
            model=name,
            dataset=dataset,
            spec=spec_of(spec),
            promote_if_better=promote_if_better,
            request_id=request_id,
        )
        if data is None:
            job = _train.start_on_dataset(self._connection, task, request, deadline)
        else:
            job = _train.start_on_data(self._connection, task, data, request, deadline)
        job = await_job(self._connection, job.id, progress, deadline)
        return _train.model_of(self._connection, job)
