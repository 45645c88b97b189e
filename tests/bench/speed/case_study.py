"""The 72 networks of the traction paper on a wheel's real runs, on two workers against one.

The time is the caller's, from sending the table to holding the report. It needs a quiet machine.
"""

import json
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

import servers
from harness import ROOT, Bench, Result

MOST_ROUNDS = 2
# They are results of the same run as the target.
IGNORED = "trial tractive_sd_N lateral_N sinkage_mm travel_speed_mm_s rim_speed_mm_s load_N"


def write_spec(bench: Bench) -> Path:
    spec = json.loads((ROOT / "clients/examples/study-traction-networks.json").read_text())
    # Without the hybrids, and the Monte Carlo runs.
    spec["study"] = {"candidates": spec["study"]["candidates"][:2]}
    path = bench.folder / "study.json"
    path.write_text(json.dumps(spec))
    return path


def run_study(bench: Bench, workers: int) -> tuple[float, bytes]:
    """The seconds that it took, and the model's file."""
    table = bench.data("traction/cmu-single-wheel.csv")
    flags = ["--target=tractive_N", *(f"--ignore={name}" for name in IGNORED.split())]
    model = bench.folder / "study.furrow"
    model.unlink(missing_ok=True)
    with servers.furrow(bench, f"--workers={workers}", "--job-threads=1", cores=2) as server:

        def call(*words: str | Path) -> str:
            command = [bench.program, *words, "--server", server.address]
            return subprocess.run(command, capture_output=True, text=True, check=True).stdout

        start = time.perf_counter()
        report = call("train", "table", table, *flags, "--spec", write_spec(bench), "--name=study")
        seconds = time.perf_counter() - start
        assert "best of 72 candidates" in report, report
        call("models", "export", "study@1", model)
    return seconds, model.read_bytes()


def measure(bench: Bench) -> Iterator[Result]:
    rounds = range(min(bench.rounds, MOST_ROUNDS))
    runs = [run_study(bench, workers) for _ in rounds for workers in (2, 1)]
    assert len({model for _, model in runs}) == 1, "the models differ"
    two, one = (statistics.median(seconds for seconds, _ in runs[side::2]) for side in (0, 1))
    yield Result("72-network study, two workers against one", two, one, "s", 1.7)
