"""`furrow predict`, CSV to CSV, on a million simulated rows, against our gRPC server's own rate.

The command and the server share one core, so with --server the time is that of both.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from harness import Bench, Result
from network_model import trained_network
from servers import Server
from workloads import WORKLOADS, Workload, grpc_rows_per_second, serving_all

ROWS = 1_000_000
TARGET = 0.6


def write_rows(bench: Bench, workload: Workload) -> Path:
    columns = workload.columns(ROWS)
    lines = zip(*(map(str, column.tolist()) for column in columns.values()), strict=True)
    path = bench.folder / f"predict-{workload.task}.csv"
    with path.open("w") as file:
        file.write(",".join(columns) + "\n")
        file.writelines(",".join(line) + "\n" for line in lines)
    return path


def rows_per_second(bench: Bench, words: list[str], server: Server) -> float:
    def clock() -> float:
        if bench.cpu_time:
            return sum(os.times()[2:4]) + server.cpu_seconds()
        return time.perf_counter()

    with tempfile.TemporaryDirectory(dir=bench.folder) as folder:
        command = [str(bench.program), "predict", *words, "--store", f"{folder}/store.db"]
        with Path(folder, "answers.csv").open("w+b") as answers:
            start = clock()
            done = subprocess.run(command, stdout=answers, stderr=subprocess.PIPE, check=False)
            seconds = clock() - start
            answers.seek(0)
            if done.returncode != 0 or sum(1 for _ in answers) != 1 + ROWS:
                sys.exit(f"some rows were not answered:\n{done.stderr.decode()}")
    return ROWS / seconds


def race(bench: Bench, server: Server, workload: Workload) -> Iterator[Result]:
    words = [workload.task, str(write_rows(bench, workload)), "--format=csv"]
    model_file = str(trained_network(bench)[0]) if workload.model else ""
    alone = [*words, "--model", model_file]
    remote = [*words, "--model", workload.model, "--server", server.address]
    rates = bench.medians(
        lambda: rows_per_second(bench, alone, server),
        lambda: rows_per_second(bench, remote, server),
    )
    peer = grpc_rows_per_second(bench, server, workload)
    for flag, rate in zip(["", " --server"], rates, strict=True):
        name = f"furrow predict {workload.task}{flag}, CSV to CSV"
        yield Result(name, rate, peer, "rows/s", TARGET)


def measure(bench: Bench) -> Iterator[Result]:
    with serving_all(bench) as server:
        for workload in WORKLOADS.values():
            yield from race(bench, server, workload)
