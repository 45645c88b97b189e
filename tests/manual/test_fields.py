import difflib
import re
from pathlib import Path

import pytest
from field_facts import PROBES, Service
from fields_page import COMMON, PAGE, render

PROTOS = Path(__file__).parents[2] / "proto/furrow/v1"
# A dataset's row has the caller's own columns.
ROWS_AND_RESULTS = r"(?!DatasetRow)\w+(?:Row|Result|Day)|Sample|JobSummary"


def tables() -> dict[str, dict[str, str]]:
    """The page's line for each field of each message."""
    found = re.findall(r"The message is `(\w+)`\.\n\n((?:\|.*\n)+)", PAGE.read_text())
    return {name: dict(re.findall(r"^\| `(\w+)` (.*)", rows, re.MULTILINE)) for name, rows in found}


def test_the_page_is_what_the_program_says(server) -> None:
    written, fresh = PAGE.read_text().splitlines(), render(Service(server.http)).splitlines()
    if changes := "\n".join(difflib.unified_diff(written, fresh, n=0, lineterm="")):
        pytest.fail(f"{PAGE.name} is out of date: run `./dev fields`.\n{changes}", pytrace=False)


def test_the_page_has_every_field_of_the_protos_rows_and_results() -> None:
    source = "".join(path.read_text() for path in PROTOS.glob("*.proto"))
    messages = dict(re.findall(rf"^message ({ROWS_AND_RESULTS}) {{(.*?)^}}", source, re.S | re.M))
    listed = tables()

    assert {"TractionRow", "OutlookDay", "JobSummary"} <= messages.keys()
    for message, body in messages.items():
        fields = set(re.findall(r"(\w+) = \d+;", body)) - set(COMMON)
        assert fields == set(listed.get(message, ())), message


def test_every_number_that_a_prediction_takes_has_its_range() -> None:
    listed = tables()

    assert "| % |  | 0 to 100 |" in listed["SoilPropertiesRow"]["coarse_pct"]
    for message in PROBES.keys() - {"LogOpening", "Machine"}:
        for field, line in listed[message].items():
            assert not re.search(r"\| (whole )?number \|", line), f"{message}.{field}"
