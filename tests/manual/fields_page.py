"""Writes docs/reference/fields.md from a running service's answers. `./dev fields` runs it."""

import re
import tempfile
from pathlib import Path

from conftest import Server
from field_facts import PROBES, Json, Service

PAGE = Path(__file__).parents[2] / "docs/reference/fields.md"

OPENING = """\
# Fields

This page lists every input and result, with its unit and the values that it may have. Use it to build a
request, to name a file's columns or to read a reply. A field has the same name in JSON, gRPC, Python and CSV.
[The index](#index) shows where each name is used, and [the glossary](../glossary.md) explains the terms.

`./dev fields` generates this page from the program's own answers, so do not edit it. A running service gives
the labels and units at `GET /v1/vocabulary`.

## How to read the tables

| column | what it tells you |
|---|---|
| meaning | The field's label, and its note in the API's definition. A note may also cover the next few fields. |
| unit | Requests and JSON replies are always in this unit. A file may use [other units](files.md). |
| US name | A file's column may have this name, and is then read in US units. `--units us` writes it. |
| allowed | A value outside this range is an error. The ends are included. A model's training range can be narrower; `furrow models show NAME` prints it. |
| default | What the built-in model assumes, and lists in `assumed`, if you leave the field out and it is needed. "Varies" means that it depends on the row's other fields, by rules that each section links to. |
| type | A date is `YYYY-MM-DD`, and a time is like `2026-04-06T08:00:00Z`. An estimate is `{value, low, high, basis}`: a value with its 90% interval. A result that cannot be known is absent. |

Most rows and results also have these fields, which the tables leave out:

| field | meaning |
|---|---|
| `id` | Your own name for a row. Its result repeats it. |
| `extra` | Further inputs or results of a model that you trained, by name. |
| `assumed` | The defaults that a result used. |
| `warnings` | What to keep in mind about a result. See [errors and warnings](api.md#errors-and-warnings). |
| `error` | With `allow_partial`, why a row has no answer. |
"""
COMMON = ("id", "extra", "assumed", "warnings", "error")

# Each section's title and opening, and the heading of each of its messages.
SECTIONS: list[tuple[str, str, dict[str, str]]] = [
    (
        "Traction",
        "[The API](api.md#traction) says which inputs a row needs, and how defaults are chosen.",
        {"TractionRow": "Traction inputs", "TractionResult": "Traction results"},
    ),
    (
        "Fuel",
        "[The API](api.md#fuel) says which inputs a finished job and a planned job need.",
        {"FuelRow": "Fuel inputs", "FuelResult": "Fuel results"},
    ),
    (
        "Soil temperature",
        "A row is a site with its days. [The API](api.md#soil-temperature) has the rules.",
        {
            "SoilTemperatureRow": "Soil temperature inputs",
            "WeatherDay": "A day's weather",
            "SoilTemperatureResult": "Soil temperature results",
            "SoilDay": "A day's soil temperatures",
        },
    ),
    (
        "Soil properties",
        "Any subset of the inputs gets an answer. [The API](api.md#soil-properties) has the rules.",
        {
            "SoilPropertiesRow": "Soil property inputs",
            "SoilPropertiesResult": "Soil property results",
            "FertilityFlag": "A fertility flag",
        },
    ),
    (
        "Table",
        "The `table` task has no fixed fields. Its inputs and results are the columns that the model"
        " was\ntrained on, and `furrow models show NAME` lists them.",
        {},
    ),
    (
        "Plan",
        "[Planning a pass](planning.md) says how the defaults are chosen. Prices and costs are in"
        " any one currency.",
        {"PlanRow": "Plan inputs", "PlanResult": "Plan results"},
    ),
    (
        "Outlook",
        "A row is a site with its days. [The planting outlook](outlook.md) has the rules.",
        {
            "OutlookRow": "Outlook inputs",
            "OutlookResult": "Outlook results",
            "OutlookDay": "A day's outlook",
        },
    ),
    (
        "Machine logs",
        "A sample has no allowed range, because Furrow drops an impossible value and counts it."
        " [Machine\nlogs](machine-logs.md) has the limits, and says how each figure of a summary is"
        " worked out.",
        {
            "LogOpening": "A log's settings",
            "TerminalTotals": "A terminal's totals",
            "Sample": "A log's samples",
            "JobSummary": "A job's summary",
            "ModeTotals": "A driving mode's totals",
            "FuelLoss": "A loss of fuel",
        },
    ),
    (
        "Fleets",
        "A [fleet](fleet.md) takes [the same samples](#a-logs-samples) as a log.",
        {
            "Machine": "A fleet's machines",
            "FieldJob": "A fleet's jobs",
            "FleetReportRow": "A fleet's report",
        },
    ),
]
HEADINGS = {name: heading for *_, messages in SECTIONS for name, heading in messages.items()}
# The API declares a date as a string.
DATE = re.compile(r"(^|_)date($|_)|_from$|_until$")
ONLY_CHOICES = re.compile(r'("\w+"(, | or |\.))+')
# A plan assumes no draft only for an implement that the PTO drives.
CONDITIONAL_DEFAULTS = ("draft_kn",)
JSON_TYPES = {"number": "number", "integer": "whole number", "boolean": "true or false"}


def link(heading: str) -> str:
    anchor = heading.lower().replace("'", "").replace(" ", "-")
    return f"[{heading[0].lower()}{heading[1:]}](#{anchor})"


def table(header: list[str], rows: list[list[str]]) -> str:
    lines = [f"| {' | '.join(cells)} |" for cells in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]]) + "\n"


def number(value: float) -> str:
    return f"{value:,.10g}" if value < 1e9 else f"{value:.0e}".replace("e+", "e")


def meaning(service: Service, field: str, schema: Json) -> str:
    """The field's label, and its comment in the proto with the pages that it names as links."""
    label = service.quantities.get(field, {}).get("label") or plain_label(field)
    comment = re.sub(
        r"docs/(?:reference/)?([\w-]+\.md)", r"[\1](\1)", schema.get("description", "")
    )
    if ONLY_CHOICES.fullmatch(comment):
        comment = ""
    return f"**{label}.** {comment.removeprefix(f'{label}.').strip()}".strip()


# The vocabulary lacks some of a log's figures that have no US unit. Their names end in their units.
SUFFIX_UNITS = {"_s": "s", "_kwh": "kWh", "_pct": "%"}
# The vocabulary has only units that convert, and its `time` is a file's count of seconds.
OWN_UNITS = {"latitude": "degrees", "longitude": "degrees", "depths_cm": "cm", "time": ""}


def plain_label(field: str) -> str:
    words = re.sub(f"({'|'.join(SUFFIX_UNITS)})$", "", field).replace("_", " ").capitalize()
    return words.replace("Asabe", "ASABE").replace("Geojson", "GeoJSON")


def unit_cells(service: Service, field: str) -> list[str]:
    """The metric unit's symbol, and the US name where that differs."""
    if field in OWN_UNITS:
        return [OWN_UNITS[field], ""]
    quantity = service.quantities.get(field)
    if quantity is None:
        return [next((unit for end, unit in SUFFIX_UNITS.items() if field.endswith(end)), ""), ""]
    symbols = {unit["name"]: unit.get("symbol", "") for unit in quantity.get("units", [])}
    us_name = quantity["us_name"]
    return [symbols.get(quantity.get("unit"), ""), f"`{us_name}`" if us_name != field else ""]


def kind(field: str, schema: Json) -> str:
    if "items" in schema:
        return f"list: {kind(field, schema['items'])}"
    if reference := schema.get("allOf", [schema])[0].get("$ref"):
        message = reference.rpartition("/")[2]
        if message in HEADINGS:
            return link(HEADINGS[message])
        return {"Estimate": "estimate", "ModelVersion": "name and version"}[message]
    if choices := schema.get("enum") or schema.get("x-extensible-enum"):
        listed = ", ".join(f"`{choice}`" for choice in choices)
        return listed if "enum" in schema else f"usually {listed}"
    if schema["type"] == "object":
        return f"by name: {kind(field, schema['additionalProperties'])}"
    if DATE.search(field):
        return "date"
    formats = {"date-time": "time", "byte": "bytes", "uint64": "whole number"}
    return formats.get(schema.get("format", "")) or JSON_TYPES.get(schema["type"], "text")


def allowed(service: Service, message: str, field: str, schema: Json) -> str:
    numeric = schema.get("type") in ("number", "integer")
    ends = service.valid_range(message, field) if numeric else None
    if ends is None:
        return kind(field, schema)
    low, high = ends
    span = f"{number(low)} or more" if high is None else f"{number(low)} to {number(high)}"
    return f"{span}, whole" if schema["type"] == "integer" else span


def default(field: str, values: set[float | str]) -> str:
    if len(values) != 1 or field in CONDITIONAL_DEFAULTS:
        return "varies" if values else ""
    (value,) = values
    return f"`{value}`" if isinstance(value, str) else number(value)


def fields_of(service: Service, message: str) -> dict[str, Json]:
    properties = service.schemas[message]["properties"]
    return {field: schema for field, schema in properties.items() if field not in COMMON}


def message_table(service: Service, message: str) -> str:
    probe = PROBES.get(message)
    defaults = service.defaults(message) if probe else {}
    header = ["field", "meaning", "unit", "US name", "allowed" if probe else "type"]
    rows = []
    for field, schema in fields_of(service, message).items():
        row = [f"`{field}`", meaning(service, field, schema), *unit_cells(service, field)]
        row.append(allowed(service, message, field, schema) if probe else kind(field, schema))
        if defaults:
            row.append(default(field, defaults.get(field, set())))
        rows.append(row)
    return table([*header, "default"] if defaults else header, rows)


def uses(service: Service) -> dict[str, list[str]]:
    """The headings under which each field is listed."""
    headings: dict[str, list[str]] = {}
    for message, heading in HEADINGS.items():
        for field in fields_of(service, message):
            headings.setdefault(field, []).append(heading)
    return headings


def other_names(service: Service) -> str:
    listed = {*uses(service), *COMMON}
    rows = [
        [f"`{name}`", quantity["label"], *unit_cells(service, name)]
        for name, quantity in service.quantities.items()
        if name not in listed
    ]
    return table(["name", "meaning", "unit", "US name"], rows)


def index(service: Service) -> str:
    rows = [
        [f"`{field}`", ", ".join(map(link, headings))]
        for field, headings in sorted(uses(service).items())
    ]
    return table(["field", "used in"], rows)


def render(service: Service) -> str:
    parts = [OPENING]
    for title, opening, messages in SECTIONS:
        parts.append(f"## {title}\n\n{opening}\n")
        for message, heading in messages.items():
            parts.append(f"### {heading}\n\nThe message is `{message}`.\n")
            parts.append(message_table(service, message))
    parts.append("## Other names\n\nThese occur only as a file's columns, or in a warning.\n")
    parts += [other_names(service), "## Index\n", index(service)]
    return "\n".join(parts)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder), [])
        try:
            server.start()
            PAGE.write_text(render(Service(server.http)))
        finally:
            server.kill()


if __name__ == "__main__":
    main()
