"""The Python client's `predict` of a frame, end to end, against our gRPC server's own rate.

The client shares the server's core, so the two together get what the server alone gets in the race.
"""

import contextlib
import csv
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from harness import ROOT, Bench, Driver, Result, Timer, say
from servers import Server
from workloads import WORKLOADS, Workload, serving_all

ROWS = 50_000


def saved(bench: Bench, workload: Workload) -> Path:
    """As CSV, so that the frame has the types that pandas.read_csv gives a user."""
    columns = workload.columns(ROWS)
    path = bench.folder / f"frame-{workload.task}.csv"
    with path.open("w", newline="") as file:
        lines = zip(*(column.tolist() for column in columns.values()), strict=True)
        csv.writer(file).writerows([columns, *lines])
    return path


@contextlib.contextmanager
def caller(bench: Bench, server: Server, workload: Workload, core: int) -> Iterator[Timer]:
    """The package of this checkout, among the packages that its tests use."""
    python = [ROOT / "tests/python/tools.sh", "env", f"PYTHONPATH={ROOT / 'clients/python/src'}"]
    python += ["python", "-B", Path(__file__).with_name("frame_caller.py")]
    arguments = [server.address, workload.task, workload.model, saved(bench, workload)]
    command = list(map(str, ["taskset", "-c", bench.cores[core], *python, *arguments]))
    plain = {name: value for name, value in os.environ.items() if not name.startswith("FURROW_")}
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=plain) as process:
        driver = Driver(process, bench.cpu_time)

        def run(times: int) -> float:
            before = server.cpu_seconds()
            seconds = driver(times)
            return seconds + (server.cpu_seconds() - before if bench.cpu_time else 0)

        yield run


def measure(bench: Bench) -> Iterator[Result]:
    with serving_all(bench) as server:
        for task, workload in WORKLOADS.items():
            flood = workload.call(server, workload.large).flood(bench)
            with (
                caller(bench, server, workload, core=0) as together,
                caller(bench, server, workload, core=1) as apart,
            ):
                together_s, apart_s, call_s = bench.race(together, apart, flood, turn_s=0.5)
            own = workload.large / call_s
            name = f"Python, a frame of {ROWS:,}, {task}"
            yield Result(name, ROWS / together_s, own, "rows/s", 0.5)
            rate = ROWS / apart_s
            say(f"{name}, on a core of its own", f"{rate:,.0f} rows/s, {rate / own:.2f} of gRPC")
