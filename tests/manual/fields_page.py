"""Writes docs/reference/fields.md from a running service's answers. `./dev fields` runs it."""

import re
import tempfile
from pathlib import Path

from conftest import Server
from field_facts import PROBES, Json, Service

PAGE = Path(__file__).parents[2] / "docs/reference/fields.md"
# The page's prose, with {{NAME}} in place of each table.
TEMPLATE = Path(__file__).with_name("fields.md.in").read_text()
HEADINGS = {
    message: heading
    for heading, message in re.findall(r"^### (.*)\n\nThe message is `(\w+)`", TEMPLATE, re.M)
}
# The template explains these once.
COMMON = ("id", "extra", "assumed", "warnings", "error")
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
    tables = {message: message_table(service, message) for message in HEADINGS}
    tables |= {"other names": other_names(service), "index": index(service)}
    return re.sub(r"{{(.*)}}\n", lambda place: tables[place[1]], TEMPLATE)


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
