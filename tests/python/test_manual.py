"""What a newcomer meets first. These run on both kinds of install."""

import importlib.metadata
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import furrow

ROOT = Path(__file__).parents[2]


@pytest.fixture
def run(server, examples):
    def run(program):
        done = subprocess.run(
            [sys.executable, "-c", program],
            cwd=examples,
            env=os.environ | {"FURROW_SERVER": server.grpc},
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def examples_in(page):
    return "".join(re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL))


def test_is_installed_with_its_types_and_the_programs_version(cli):
    folder = Path(furrow.__file__).parent
    assert "site-packages" in folder.parts
    assert (folder / "py.typed").exists()
    assert (folder / "v1/fuel_pb2.pyi").exists()
    installed = importlib.metadata.version("furrow-client")
    assert installed == furrow.__version__ == cli("--version").strip()


def test_the_readme_runs_without_pandas(run):
    absent = "import sys; sys.modules.update(pandas=None)\n"
    liters, low, high = map(float, run(absent + examples_in("clients/python/README.md")).split())
    assert 0 < low < liters < high


def test_the_manual_runs(run):
    printed = run(examples_in("docs/reference/python.md"))
    assert re.search(r"north-field +2025-0\d-\d\d", printed)
    assert "None added\n" in printed
    assert printed.endswith("chisel out_of_range cone_index_kpa\n")
