"""One story that calls every RPC, told to one service over gRPC and to another over HTTP."""

import base64
import json
import re
import subprocess
import time
import urllib.request
from pathlib import Path
from urllib.parse import quote, urlencode

import grpc
import pytest
from calls import JOB, call, first_event, form
from google.protobuf import descriptor_pb2, descriptor_pool, json_format, message_factory
from openapi_schema_validator import OAS30Validator
from openapi_spec_validator import validate

PROTOS = Path(__file__).parents[2] / "proto"
HTTP_STATUS = {"INVALID_ARGUMENT": 400, "FAILED_PRECONDITION": 400, "NOT_FOUND": 404}
# These differ from one run to the next.
VARYING = re.compile(r"_time$|_seconds$|^training_time_s$|^(creator|actor|job|cursor)$")
# Of a job, and of an upload.
RANDOM_ID = re.compile(r"\b([0-9a-f]{16}|\d+-[0-9a-f]{6})\b")
# A worker may have begun before these reply.
RACING = ("CreateJob", "FinishJobs")
PATIENCE_S = 120


@pytest.fixture(scope="module")
def rpcs(tmp_path_factory):
    path = tmp_path_factory.mktemp("protos") / "api"
    files = sorted(PROTOS.glob("furrow/v1/*.proto"))
    subprocess.run(["protoc", f"-I{PROTOS}", "--include_imports", f"-o{path}", *files], check=True)
    pool = descriptor_pool.DescriptorPool()
    added = descriptor_pb2.FileDescriptorSet.FromString(path.read_bytes()).file
    for file in added:
        pool.Add(file)
    services = [s for f in added for s in pool.FindFileByName(f.name).services_by_name.values()]
    return {method.name: method for service in services for method in service.methods}


def as_dict(message):
    return json_format.MessageToDict(message, preserving_proto_field_name=True)


def as_message(fields, descriptor):
    return json_format.ParseDict(fields, message_factory.GetMessageClass(descriptor)())


class OverGrpc:
    def __init__(self, server, rpcs):
        self.channel = grpc.insecure_channel(server.grpc)
        self.rpcs = rpcs

    def __call__(self, rpc, fields, file=None):
        method = self.rpcs[rpc]
        if file:
            name, data = file[0], base64.b64encode(file[1]).decode()
            size = {"size_bytes": len(file[1])}
            listed = size if rpc == "ImportModel" else {"files": [{"name": name} | size]}
            whole = fields | {"files": [{"name": name, "data": data}]}
            in_parts = "header" in method.input_type.fields_by_name
            fields = {"header": fields | listed, "data": data} if in_parts else whole
        request = as_message(fields, method.input_type).SerializeToString()
        reply_type = message_factory.GetMessageClass(method.output_type)
        stream = self.channel.stream_stream(f"/{method.containing_service.full_name}/{rpc}")
        try:
            coming = stream(iter([request]))
            if rpc == "WatchEvents":
                first = next(coming)
                coming.cancel()
                return as_dict(reply_type.FromString(first))
            replies = [reply_type.FromString(reply) for reply in coming]
        except grpc.RpcError as error:
            return {"status": error.code().name, "message": error.details()}
        if method.output_type.name == "Chunk":
            return b"".join(reply.data for reply in replies)
        if rpc == "UploadLog":
            return {
                "notes": [reply.note for reply in replies if reply.note],
                "jobs": [as_dict(r.summary) for r in replies if r.HasField("summary")],
                "geojson": json.loads(b"".join(reply.geojson for reply in replies)),
            }
        return as_dict(replies[-1])


class OverHttp:
    """Knows the routes only from the OpenAPI document, and holds each reply to it."""

    def __init__(self, server):
        self.server = server
        self.document = call(server, "GET", "/openapi.json").json
        self.operations = {
            operation["operationId"]: (verb.upper(), path, operation)
            for path, verbs in self.document["paths"].items()
            for verb, operation in verbs.items()
        }
        self.used = set()

    def check(self, value, content):
        schema = content["schema"] | {"components": self.document["components"]}
        OAS30Validator(schema).validate(value)
        return value

    def __call__(self, rpc, fields, file=None):
        rpc += "OfJob" if rpc == "ExportDataset" and "job" in fields else ""
        self.used.add(rpc)
        verb, path, operation = self.operations[rpc]
        fields = dict(fields)
        path = re.sub(r"{(\w+)}", lambda name: quote(fields.pop(name[1])), path)
        if verb == "POST" and not file:
            reply = call(self.server, verb, path, fields)
        else:
            query = fields.pop("read", {}) | fields
            assert set(query) <= {parameter["name"] for parameter in operation["parameters"]}
            path += "?" + urlencode(query, doseq=True).replace("=True", "=true")
            if rpc == "WatchEvents":
                reply = first_event(self.server, path)
            else:
                reply = call(self.server, verb, path, *(form(file) if file else ()))
        media_type = reply.headers.get_content_type()
        content = operation["responses"]["200" if reply.status == 200 else "default"]["content"]
        if reply.status != 200:
            error = self.check(reply.json, content[media_type])["error"]
            assert reply.status == error["code"] == HTTP_STATUS[error["status"]]
            return {"status": error["status"], "message": error["message"]}
        if media_type == "text/event-stream":
            return self.check(reply.events[-1], content[media_type])
        if media_type == "application/json":
            return self.check(reply.json, content[media_type])
        assert media_type in content
        return reply.body


def predictions(ask, example):
    for task, rpc in {
        "traction": "PredictTraction",
        "fuel": "PredictFuel",
        "soil-temperature": "PredictSoilTemperature",
        "soil-properties": "PredictSoilProperties",
        "plan": "PlanOperation",
        "outlook": "PredictOutlook",
    }.items():
        converted = ask("ConvertFiles", {"task": task}, example(f"{task}.csv"))
        assert ask(rpc, converted[task.replace("-", "_")])["results"]
    assert ask("GetVocabulary", {})["quantities"]
    table = {"task": "table", "model": "plow-force"}
    converted = ask("ConvertFiles", table, example("plow-soil-bin.csv"))
    assert ask("PredictTable", converted["table"])["columns"]
    power = {"name": "rated_power_kw", "numbers": [140, 1e6]}
    jobs = {"size": 2, "fields": [power, {"name": "total_time_s", "numbers": [3600, 1]}]}
    assert ask("PredictColumns", {"task": "fuel", "rows": jobs, "allow_partial": True})["errors"]
    passes = {"task": "plan", "rows": {"size": 2, "fields": [power]}, "allow_partial": True}
    assert ask("DecideColumns", passes)["errors"]
    bad = {"rows": [*JOB["rows"], {"rated_power_kw": 140000, "total_time_s": 1}]}
    assert ask("PredictFuel", bad)["status"] == "INVALID_ARGUMENT"
    assert ask("PredictFuel", bad | {"allow_partial": True})["results"][1]["error"]
    assert ask("PredictFuel", JOB | {"model": "nobody"})["status"] == "NOT_FOUND"
    assert "over 5000 rows" in ask("PredictFuel", {"rows": [{}] * 5001})["message"]


def logs(ask, example):
    header = {"geojson": True, "read": {"set": ["rated_power_kw=140", "operation=plowing"]}}
    assert ask("UploadLog", header, example("fleet-log.csv"))["jobs"]
    samples = [{"time": f"2026-04-06T10:00:{s}0+02:00", "fuel_l_per_h": 36} for s in range(4)]
    opening = {"open": {"job_id": "a"}, "sequence": 1, "samples": samples[:2]}
    first = ask("StreamLog", opening)
    assert ask("StreamLog", opening | {"acknowledge_only": True})["resume_token"]
    rest = {"open": {"resume_token": first["resume_token"]}, "samples": samples[2:]}
    assert ask("StreamLog", rest | {"sequence": 3})["status"] == "FAILED_PRECONDITION"
    last = ask("StreamLog", rest | {"sequence": 2, "end_of_job": True})
    assert last["summary"]["fuel_l"] == pytest.approx(0.3)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def fleet_uploads(ask, example, farm):
    assert ask("GetFleet", farm)["status"] == "NOT_FOUND"
    assert ask("UpdateFleet", farm | {"keep_days": 90})["keep_days"] == 90
    red = {"machine_id": "red", "rated_power_kw": 140}
    assert ask("PutMachines", farm | {"machines": [red]})["machines_changed"] == 1
    table = ("machines.csv", b"machine_id,rated_power_kw\nred,140\n")
    assert ask("PutMachines", farm, table)["machines_unchanged"] == 1
    assert len(ask("PutFields", farm, example("fields.geojson"))["fields"]) == 2
    # One machine's jobs finish in their order, whenever the worker takes them.
    name, log = example("fleet-log.csv")
    lines = [line for line in log.splitlines(keepends=True) if not line.startswith(b"green,")]
    assert ask("IngestSamples", farm, (name, b"".join(lines)))["samples_stored"] == len(lines) - 1
    nameless = ask("IngestSamples", farm | {"samples": [{"time": "2026-04-06T08:00:00Z"}]})
    assert nameless["refusals"][0]["field"] == "machine_id"


def fleet_results(ask, farm):
    assert ask("GetFleet", farm)["machines"] == "1"
    assert ask("ListFleets", {})["fleets"][0]["name"] == "farm"
    assert ask("ListMachines", farm)["machines"][0]["rated_power_kw"] == 140
    assert ask("ListFields", farm | {"boundaries": True, "page_size": 1})["next_page_token"]
    north = farm | {"field_id": "north", "from_time": "2026-04-01T00:00:00Z"}
    [job] = ask("ListFieldJobs", north)["jobs"]
    assert ask("GetFieldJob", farm | {"job_id": job["job_id"], "track": True})["geojson"]
    assert ask("ListFieldJobs", farm | {"kind": "air"})["status"] == "INVALID_ARGUMENT"
    assert ask("ListEvents", farm)["events"] == ask("WatchEvents", farm)["events"]
    by_month = {"by": ["kind", "month"], "time_zone": "America/Chicago"}
    assert ask("GetFleetReport", farm | by_month)["rows"][0]["month"] == "2026-04"
    assert ask("DeleteFleet", farm) == {}


def retraining(ask, rows):
    name = {"name": "mine"}
    assert ask("SetRetraining", name | rows | {"every_rows": 500})["every_rows"] == "500"
    assert ask("GetRetraining", name)["spec"]["seed"] == "3"
    assert ask("StopRetraining", name) == {}
    assert ask("GetRetraining", name)["status"] == "NOT_FOUND"


def corrections(ask, rows):
    page = ask("ListRows", rows | {"page_size": 2})
    first, second = page["rows"]
    lines = [page["columns"], [*first["cells"][:-1], "50"]]
    fixed = ("fixed.csv", "\n".join(map(",".join, lines)).encode())
    replaced = ask("UploadDataset", rows | {"replace": True}, fixed)
    assert replaced["rows_replaced"] == "1"
    assert ask("ListUploads", rows)["uploads"][0]["id"] == replaced["upload"]
    assert ask("RemoveRows", rows | {"upload": replaced["upload"]})["rows_restored"] == "1"
    assert ask("RemoveRows", rows | {"row_numbers": [second["number"]]})["rows_removed"] == "1"
    assert ask("RemoveRows", rows, ("keys.csv", b"id\nsimulated-3\n"))["rows_removed"] == "1"
    assert ask("RemoveRows", rows)["status"] == "INVALID_ARGUMENT"


def rollouts(ask):
    name = {"name": "copy"}
    assert ask("GetRollout", name)["status"] == "NOT_FOUND"
    assert ask("StartRollout", {"model": "copy@2", "percent": 101})["status"] == "INVALID_ARGUMENT"
    assert ask("StartRollout", {"model": "copy@2"})["mode"] == "shadow"
    assert ask("StartRollout", {"model": "copy@2", "percent": 12.5})["mode"] == "canary"
    assert ask("GetRollout", name)["candidate"]["version"] == 2
    assert ask("StopRollout", name)["state"] == "stopped"


def owners(ask, example):
    assert "admin" in ask("GetCaller", {})["scopes"]
    ask("UploadDataset", {"dataset": "north.jobs", "task": "fuel"}, example("fuel-jobs.csv"))
    assert ask("EraseOwner", {"owner": "north"})["status"] == "INVALID_ARGUMENT"
    assert ask("EraseOwner", {"owner": "north", "confirm": "north"})["dataset_rows"] == "24"


def training(ask, example):
    rows = {"dataset": "jobs"}
    assert ask("UploadDataset", rows | {"task": "fuel"}, example("fuel-jobs.csv"))["rows_added"]
    for rpc in "GetDataset", "ExportDataset":
        ask(rpc, rows)
    ask("ListDatasets", {"page_size": 1})
    job = {"id": ask("CreateJob", rows | {"model": "mine", "spec": {"seed": 3}})["id"]}
    assert ask("WatchJob", job)["state"] == "succeeded"
    ask("GetJob", job)
    assert ask("CancelJob", job)["status"] == "FAILED_PRECONDITION"
    ask("ListJobs", {"model": "mine"})
    assert ask("ExportDataset", {"job": job["id"]}).startswith(b"id,")
    assert ask("GetReport", {"model": "mine"})["targets"]
    retraining(ask, rows)
    corrections(ask, rows)
    assert ask("DeleteDataset", rows) == {}
    assert ask("ExportDataset", rows)["status"] == "NOT_FOUND"


def versions(ask):
    file = ask("ExportModel", {"model": "fuel"})
    for version in 1, 2:
        assert ask("ImportModel", {"name": "copy"}, ("m.furrow", file))["version"] == version
    rollouts(ask)
    for alias in "default", "trial":
        assert (
            ask("PromoteModel", {"model": "copy@2", "alias": alias, "force": True})["version"] == 2
        )
    assert ask("RollBackModel", {"name": "copy", "from_version": 2})["version"] == 1
    assert ask("DeleteModel", {"model": "copy@2"})["status"] == "FAILED_PRECONDITION"
    assert ask("DeleteAlias", {"name": "copy", "alias": "trial"}) == {}
    assert ask("DeleteModel", {"model": "copy@2"}) == {}
    ask("GetModel", {"model": "mine@1"})
    ask("ListModels", {"page_token": ask("ListModels", {"page_size": 2})["next_page_token"]})
    assert len(ask("ListChanges", {"name": "copy"})["changes"]) >= 6


def steady(value):
    if isinstance(value, dict):
        # A fleet's records are compressed, with their random ids and their times.
        value = value | {"size_bytes": None} if "keep_days" in value else value
        return {key: steady(item) for key, item in value.items() if not VARYING.search(key)}
    if isinstance(value, list):
        return [steady(item) for item in value]
    return RANDOM_ID.sub("id", value) if isinstance(value, str) else value


def story(client, examples):
    told = []

    def ask(rpc, fields, file=None):
        reply = client(rpc, fields, file)
        told.append((rpc, None if rpc in RACING else steady(reply)))
        return reply

    def example(name):
        return name, (examples / name).read_bytes()

    for part in predictions, logs, training, owners:
        part(ask, example)
    versions(ask)
    farm = {"fleet": "farm"}
    fleet_uploads(ask, example, farm)
    assert ask("FinishJobs", farm)["name"] == "farm"
    wait_until(lambda: client("GetFleet", farm).get("settled"))
    fleet_results(ask, farm)
    return told


def counted_calls(server):
    url = re.search(r"metrics on (\S+)", server.log.read_text())[1]
    with urllib.request.urlopen(url) as page:
        lines = page.read().decode().splitlines()
    counts = re.compile(r"furrow_(calls|errors|rows|row_errors|fleet_samples|fleet_events)_total")
    # How often the story polled depends on the worker.
    polls = re.compile(r'furrow_calls_total.*"GetFleet"')
    return sorted(line for line in lines if counts.match(line) and not polls.match(line))


def has_counted_the_watch(server):
    """A call is counted when it ends, which for a watch is a little after its caller has gone."""
    return any("CANCELLED" in line and "WatchEvents" in line for line in counted_calls(server))


def test_every_rpc_gives_the_same_replies_errors_and_metrics(start_server, rpcs, examples):
    one, other = (start_server("--metrics", "127.0.0.1:0") for _ in range(2))
    over_http = OverHttp(other)
    expected, got = story(OverGrpc(one, rpcs), examples), story(over_http, examples)

    for by_grpc, by_http in zip(expected, got, strict=True):
        assert by_http == by_grpc
    assert {rpc for rpc, _ in got} == set(rpcs)
    assert over_http.used == set(over_http.operations)
    wait_until(lambda: has_counted_the_watch(one) and has_counted_the_watch(other))
    assert counted_calls(other) == counted_calls(one) != []


def test_the_openapi_document_is_valid_and_has_the_protos_comments(server):
    document = call(server, "GET", "/openapi.json").json
    validate(document)
    latitude = document["components"]["schemas"]["SoilTemperatureRow"]["properties"]["latitude"]
    assert latitude["description"] == "Negative in the south. Required."
