"""The OpenAPI document's examples and choices, held to the service that serves it."""

import copy
import json
import re
import time
from pathlib import Path
from urllib.parse import quote, urlencode

import pytest
from calls import call
from openapi_schema_validator import OAS30Validator

EXAMPLES = Path(__file__).parents[2] / "server/http/openapi/examples.json"
JSON = "application/json"
USUAL = "x-extensible-enum"
PATIENCE_S = 120
# A worker may have begun before these reply.
RACING = ("CreateJob",)


class Api:
    """Calls a service as its document's examples say, and holds each reply to its schema."""

    def __init__(self, server):
        self.server = server
        self.document = call(server, "GET", "/openapi.json").json
        self.schemas = self.document["components"]["schemas"]
        self.operations = {
            operation["operationId"]: operation | {"verb": verb.upper(), "path": path}
            for path, verbs in self.document["paths"].items()
            for verb, operation in verbs.items()
        }
        self.played = set()

    def check(self, value, schema):
        OAS30Validator(schema | {"components": self.document["components"]}).validate(value)

    def bodies(self, name):
        content = self.operations[name].get("requestBody", {}).get("content", {})
        return {kind: one["example"] for kind, one in content.items() if "example" in one}

    def reply(self, name, status="200"):
        return next(iter(self.operations[name]["responses"][status]["content"].values()))

    def send(self, name, body=None, kind=JSON, /, **given):
        operation = self.operations[name]
        values = {p["name"]: p["example"] for p in operation["parameters"] if "example" in p}
        values |= given
        path = re.sub(r"{(\w+)}", lambda field: quote(values.pop(field[1])), operation["path"])
        path += "?" + urlencode(values, doseq=True)
        reply = call(self.server, operation["verb"], path, body, {"Content-Type": kind})
        self.check(
            reply.json, self.reply(name, "200" if reply.status == 200 else "default")["schema"]
        )
        return reply

    def play(self, name, **given):
        """Sends each example of the body. Gives the first one's reply, which the document shows."""
        self.played.add(name)
        bodies = self.bodies(name) or {JSON: None}
        replies = [self.send(name, body, kind, **given) for kind, body in bodies.items()]
        for reply in replies:
            assert reply.status == 200, f"{name}: {reply.message}"
        if "example" in self.reply(name) and name not in RACING:
            assert_like(self.reply(name)["example"], replies[0].json, name)
        return replies[0].json


@pytest.fixture(scope="module")
def api(server):
    return Api(server)


def assert_like(example, real, place):
    """An example may leave fields out, and its figures and ids may differ."""
    if isinstance(example, dict):
        assert set(example) <= set(real), f"{place} is now {json.dumps(real)}"
        for key, value in example.items():
            assert_like(value, real[key], f"{place}.{key}")
    elif isinstance(example, list) and example:
        assert_like(example[0], real[0], f"{place}[0]")


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def described(api):
    """Each field and parameter, as its place, its description and the schema of one value."""
    for name, message in api.schemas.items():
        for field, schema in message.get("properties", {}).items():
            yield f"{name}.{field}", schema.get("description", ""), schema.get("items", schema)
    for name, operation in api.operations.items():
        for one in operation["parameters"]:
            schema = one["schema"]
            yield f"{name}?{one['name']}", one["description"], schema.get("items", schema)


def test_every_example_is_in_the_document_and_fits_its_schema(api):
    for name, wanted in json.loads(EXAMPLES.read_text()).items():
        operation = api.operations[name]
        shown = [one for one in operation["parameters"] if "example" in one]
        assert {one["name"]: one["example"] for one in shown} == wanted.get("parameters", {})
        assert api.bodies(name) == wanted.get("body", {})
        assert api.reply(name).get("example") == wanted.get("reply")
        assert api.reply(name, "default").get("example") == wanted.get("error")
        shown += operation.get("requestBody", {}).get("content", {}).values()
        for one in [*shown, api.reply(name), api.reply(name, "default")]:
            if "example" in one:
                # A file's schema is for bytes.
                is_file = one["schema"].get("$ref", "").endswith("/File")
                api.check(one["example"], {"type": "string"} if is_file else one["schema"])


def test_every_body_but_a_model_file_has_an_example(api):
    lacking = [n for n, o in api.operations.items() if "requestBody" in o and not api.bodies(n)]
    assert lacking == ["ImportModel"]


def play_fleet(api):
    for name in "UpdateFleet", "PutMachines", "PutFields", "IngestSamples", "FinishJobs":
        api.play(name)
    wait_until(lambda: api.send("GetFleet", fleet="my-farm").json.get("settled"))
    for name in "ListFieldJobs", "ListEvents", "GetFleetReport":
        api.play(name)


def play_training(api, examples):
    for name in "UploadDataset", "GetDataset", "ListRows", "ListUploads", "RemoveRows":
        api.play(name)
    assert "rows" not in api.send("GetDataset").json
    enough = (examples / "fuel-jobs.csv").read_bytes()
    assert api.send("UploadDataset", enough, "text/csv").status == 200
    job = api.play("CreateJob")["id"]
    assert call(api.server, "GET", f"/v1/jobs/{job}/events").events[-1]["state"] == "succeeded"
    api.play("GetJob", id=job)
    # Hours of work, so that it cannot end before it is canceled.
    slow = {"learner": "network", "options": {"layers": "200,200", "steps": "1000000"}}
    spec = {"study": {"monte_carlo_runs": 1000, "candidates": [slow]}}
    endless = api.send("CreateJob", {"model": "slow", "dataset": "my-jobs", "spec": spec})
    api.play("CancelJob", id=endless.json["id"])


def play_versions(api):
    file = call(api.server, "GET", "/v1/models/my-tractor/file").body
    assert api.send("ImportModel", file, "application/octet-stream").json["version"] == 2
    api.played.add("ImportModel")
    for name in "StartRollout", "PromoteModel", "RollBackModel", "SetRetraining":
        api.play(name)


def test_the_service_accepts_every_example_and_replies_as_shown(start_server, examples):
    api = Api(start_server())
    for name, operation in api.operations.items():
        if operation["tags"][0] in ("PredictionService", "TelemetryService") and api.bodies(name):
            assert "errors" not in api.play(name)
    refused = api.send("PredictFuel", {"rows": [{"rated_power_kw": 140000, "total_time_s": 7200}]})
    assert api.reply("PredictFuel", "default")["example"] == refused.json
    play_fleet(api)
    play_training(api, examples)
    play_versions(api)
    assert api.played == set(json.loads(EXAMPLES.read_text()))


def test_a_field_whose_comment_quotes_choices_lists_them(api):
    # These quote forms of text.
    forms = {"after", "map", "header"}
    for place, description, schema in described(api):
        quoted = set(re.findall(r'"(.*?)"', description))
        is_open = "such as" in description.lower() or re.split(r"[.?]", place)[-1] in forms
        if schema.get("type") == "string" and len(quoted) > 1 and not is_open:
            assert quoted <= set(schema.get("enum", schema.get(USUAL, []))), place
        if "enum" in schema:
            assert len(set(schema["enum"])) == len(schema["enum"]) > 0, place


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("PredictTraction", "TractionRow"),
        ("PredictSoilTemperature", "SoilTemperatureRow"),
        ("PlanOperation", "PlanRow"),
        ("PredictOutlook", "OutlookRow"),
        ("PutMachines", "Machine"),
    ],
)
def test_a_rows_closed_field_takes_its_choices_and_no_other(api, name, message):
    def is_unknown(field, schema, value):
        body = copy.deepcopy(api.bodies(name)[JSON])
        next(iter(body.values()))[0][field] = [value] if "items" in schema else value
        error = api.send(name, body, **({"fleet": "choices"} if "Put" in name else {}))
        # A known word may still need other inputs, as a planter needs its count of rows.
        return error.status != 200 and error.json["error"].get("field", "").endswith(field)

    fields = api.schemas[message]["properties"]
    closed = {field: one for field, one in fields.items() if "enum" in one.get("items", one)}
    assert closed
    for field, schema in closed.items():
        choices = schema.get("items", schema)["enum"]
        assert [one for one in choices if is_unknown(field, schema, one)] == [], field
        assert is_unknown(field, schema, 7 if "items" in schema else "other_word"), field


@pytest.mark.parametrize(
    ("name", "closed"),
    [
        ("ListFieldJobs", {"kind", "state"}),
        ("GetFleetReport", {"by"}),
        ("PredictFuel", {"date_order", "decimal"}),
        ("ConvertFiles", {"task", "date_order", "decimal"}),
    ],
)
def test_a_closed_parameter_takes_its_choices_and_no_other(api, name, closed):
    api.play("UpdateFleet")
    schemas = {p["name"]: p["schema"] for p in api.operations[name]["parameters"]}
    choices = {key: one.get("items", one).get("enum") for key, one in schemas.items()}
    assert {key for key in choices if choices[key]} == closed
    body = api.bodies(name).get("text/csv")
    for key in closed:
        more = {"inspect": "true", "model": ""} if key == "task" else {}
        for word in choices[key]:
            model = {"model": "plow-force"} if word == "table" else {}
            reply = api.send(name, body, "text/csv", **{key: word} | more | model)
            assert reply.status == 200, reply.message
        assert "other_word" in api.send(name, body, "text/csv", **{key: "other_word"}).message


def test_open_fields_list_their_usual_words_and_allow_others(api):
    row = api.schemas["FuelRow"]["properties"]
    job = api.bodies("PredictFuel")[JSON]["rows"][0]
    for field in "operation", "soil_texture":
        assert "enum" not in row[field]
        for word in row[field][USUAL]:
            assert api.send("PredictFuel", {"rows": [job | {field: word}]}).status == 200
    graded = {"rows": [job | {"soil_texture": "fine_sandy_loam"}]}
    api.check(graded, {"$ref": "#/components/schemas/PredictFuelRequest"})
    assert api.send("PredictFuel", graded).status == 200
    log = copy.deepcopy(api.bodies("StreamLog")[JSON])
    log["open"]["operation"] = "stone_picking"
    assert api.send("StreamLog", log).json["summary"]["operation"] == "stone_picking"
