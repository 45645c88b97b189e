"""tests/proto/lint.sh, on copies of the protos that have one change each and no history."""

import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FIELD = "optional double rated_power_kw = 5;"
RPC = "rpc PredictFuel(PredictFuelRequest) returns (PredictFuelResponse);"


def lint_with(folder, file, old, new):
    shutil.copy(ROOT / "buf.yaml", folder)
    changed = shutil.copytree(ROOT / "proto", folder / "proto") / "furrow/v1" / file
    assert old in changed.read_text()
    changed.write_text(changed.read_text().replace(old, new))
    command = [ROOT / "tests/proto/lint.sh", folder]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_a_new_field_passes(tmp_path):
    done = lint_with(tmp_path, "fuel.proto", FIELD, FIELD + " string note = 999;")
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("file", "old", "new", "complaint"),
    [
        ("fuel.proto", FIELD, FIELD.replace("5", "999"), "was deleted"),
        ("fuel.proto", FIELD, FIELD.replace("double", "float"), "changed type"),
        ("fuel.proto", FIELD, FIELD.replace("rated_", "top_"), "changed name"),
        ("prediction_service.proto", RPC, "", 'RPC "PredictFuel"'),
        ("fuel.proto", FIELD, FIELD + " string newNote = 999;", "lower_snake_case"),
        ("fuel.proto", 'option java_package = "furrow.v1";', "", "java_package"),
    ],
)
def test_a_break_or_a_slip_fails(tmp_path, file, old, new, complaint):
    done = lint_with(tmp_path, file, old, new)
    assert done.returncode != 0
    assert complaint in done.stdout
