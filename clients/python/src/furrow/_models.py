"""Model versions and their aliases."""

import builtins
import uuid
from typing import Any, Literal

from google.protobuf.empty_pb2 import Empty

from furrow._access import FilePath
from furrow._connection import Connection
from furrow._errors import InvalidArgumentError
from furrow._files import Files, download
from furrow._records import reference
from furrow._spec import spec_of
from furrow._upload import MOST_UPLOAD_MIB, read_files
from furrow.v1 import model_service_pb2 as api
from furrow.v1 import retraining_pb2, rollout_pb2
from furrow.v1.report_pb2 import Report


class Models:
    """`client.models`. A `model` is a Model, NAME, NAME@VERSION or NAME@ALIAS."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def list(self) -> builtins.list[api.Model]:
        """Every version, without its details."""
        pages = self._connection.pages(
            "ModelService/ListModels", api.ListModelsRequest(), api.ListModelsResponse
        )
        return [model for page in pages for model in page.models]

    def get(self, model: api.Model | str) -> api.Model:
        """With its inputs, their ranges, and its scores."""
        request = api.GetModelRequest(model=reference(model))
        return self._connection.call("ModelService/GetModel", request, api.Model)

    def report(self, model: api.Model | str) -> Report:
        """All that was measured while it was trained."""
        request = api.GetReportRequest(model=reference(model))
        return self._connection.call("ModelService/GetReport", request, Report)

    def history(self, name: str = "") -> builtins.list[api.Change]:
        """Who changed what, the latest first."""
        pages = self._connection.pages(
            "ModelService/ListChanges", api.ListChangesRequest(name=name), api.ListChangesResponse
        )
        return [change for page in pages for change in page.changes]

    def promote(
        self, model: api.Model | str, *, alias: str = "default", force: bool = False
    ) -> api.AliasMove:
        """Points the alias at NAME@VERSION. One that scored worse needs `force`."""
        request = api.PromoteModelRequest(model=reference(model), alias=alias, force=force)
        return self._connection.call("ModelService/PromoteModel", request, api.AliasMove)

    def rollback(
        self, name: str, *, alias: str = "default", from_version: int = 0
    ) -> api.AliasMove:
        """Undoes the alias's last promotion.

        It is retried only with `from_version`, which keeps it from going two steps back.
        """
        request = api.RollBackModelRequest(name=name, alias=alias, from_version=from_version)
        return self._connection.call(
            "ModelService/RollBackModel", request, api.AliasMove, repeatable=from_version > 0
        )

    def shadow(self, model: api.Model | str, *, alias: str = "default") -> rollout_pb2.Rollout:
        """Tries NAME@VERSION on the alias's calls, without answering any."""
        request = rollout_pb2.StartRolloutRequest(
            model=reference(model), alias=alias, mode="shadow"
        )
        return self._connection.call("ModelService/StartRollout", request, rollout_pb2.Rollout)

    def canary(
        self,
        model: api.Model | str,
        *,
        percent: float,
        sticky_by: Literal["machine", "site", "caller"] | None = None,
        alias: str = "default",
    ) -> rollout_pb2.Rollout:
        """Lets NAME@VERSION answer a share of the alias's calls, until it does clearly worse."""
        request = rollout_pb2.StartRolloutRequest(
            model=reference(model), alias=alias, mode="canary", percent=percent, sticky_by=sticky_by
        )
        return self._connection.call("ModelService/StartRollout", request, rollout_pb2.Rollout)

    def rollout(self, name: str) -> rollout_pb2.Rollout:
        """How the name's shadow or canary compares: the one that runs, or else the last."""
        request = rollout_pb2.GetRolloutRequest(name=name)
        return self._connection.call("ModelService/GetRollout", request, rollout_pb2.Rollout)

    def stop_rollout(self, name: str) -> rollout_pb2.Rollout:
        """Leaves the alias where it is."""
        request = rollout_pb2.StopRolloutRequest(name=name)
        return self._connection.call("ModelService/StopRollout", request, rollout_pb2.Rollout)

    def retrain(
        self, name: str, *, dataset: str, every_rows: int, **spec: Any
    ) -> retraining_pb2.Retraining:
        """Has the name follow a dataset: after so many changed rows a job runs.

        Its version serves only if it is better. Further arguments are the fields of TrainingSpec;
        with none, the jobs have the spec of the serving version.
        """
        if every_rows < 1:
            raise InvalidArgumentError(f"every_rows is {every_rows}; expected 1 or more")
        request = retraining_pb2.SetRetrainingRequest(
            name=name, dataset=dataset, every_rows=every_rows, spec=spec_of(spec) if spec else None
        )
        return self._connection.call(
            "TrainingService/SetRetraining", request, retraining_pb2.Retraining
        )

    def retraining(self, name: str) -> retraining_pb2.Retraining:
        """What the name follows, and its last job. NotFoundError if it follows no dataset."""
        request = retraining_pb2.GetRetrainingRequest(name=name)
        return self._connection.call(
            "TrainingService/GetRetraining", request, retraining_pb2.Retraining
        )

    def stop_retraining(self, name: str) -> None:
        """A job that has been started goes on."""
        request = retraining_pb2.StopRetrainingRequest(name=name)
        self._connection.call("TrainingService/StopRetraining", request, Empty, repeatable=False)

    def unalias(self, name: str, *, alias: str) -> None:
        """Removes an alias. Without `default`, the bare name no longer serves."""
        request = api.DeleteAliasRequest(name=name, alias=alias)
        self._connection.call("ModelService/DeleteAlias", request, Empty, repeatable=False)

    def delete(self, model: api.Model | str) -> None:
        """Deletes NAME@VERSION, at which no alias may point."""
        request = api.DeleteModelRequest(model=reference(model))
        self._connection.call("ModelService/DeleteModel", request, Empty, repeatable=False)

    def export(self, model: api.Model | str, path: FilePath) -> None:
        """Writes the version as a new .furrow file."""
        request = api.ExportModelRequest(model=reference(model))
        download(self._connection, "ModelService/ExportModel", request, path)

    def import_file(self, path: FilePath, *, name: str, request_id: str = "") -> api.Model:
        """Stores a .furrow file as the name's next version."""
        upload = read_files(Files(path), MOST_UPLOAD_MIB, "no model is that large")
        header = api.ImportHeader(
            name=name,
            size_bytes=upload.listing()[0].size_bytes,
            request_id=request_id or uuid.uuid4().hex,
        )
        opening = api.ImportModelRequest(header=header)
        return self._connection.transfer(
            "ModelService/ImportModel", lambda: upload.requests(opening), api.Model
        )[0]
