"""The other features through each interface, against their gRPC or plain twins.

The figures are CPU time for one call: the server's, and for a command also the program's. All rows
are simulated. No target was set for these, so they borrow that of large JSON calls.
"""

import contextlib
import copy
import csv
import io
import itertools
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from calling import SERVICE, Call, HttpCall, json_call
from fleet_batches import as_request, batches
from google.protobuf.json_format import MessageToDict
from harness import Bench, Result, Timer, say
from servers import Server
from tensor_calls import infer_call, infer_http_call
from workloads import (
    WORKLOADS,
    YEAR,
    Columns,
    as_rows,
    as_sites,
    jobs,
    passes,
    serving_all,
    weather,
)

from furrow.v1 import dataset_pb2, fleet_pb2, fleet_service_pb2, outlook_pb2, plan_pb2

TARGET = 0.6
TURN_S = 0.08
MOST_ROUNDS = 3
FLEET = "/furrow.v1.FleetService/"
TRAINING = "/furrow.v1.TrainingService/"
UPLOAD_PART_BYTES = 1 << 20


def as_csv(columns: Columns) -> bytes:
    text = io.StringIO()
    lines = zip(*(column.tolist() for column in columns.values()), strict=True)
    csv.writer(text).writerows([columns, *lines])
    return text.getvalue().encode()


class Racer:
    def __init__(self, bench: Bench, server: Server) -> None:
        self.bench = copy.copy(bench)
        self.bench.cpu_time, self.bench.rounds = True, min(bench.rounds, MOST_ROUNDS)
        self.server = server
        # A command is not raced on work that takes less than the program's own start.
        self.start_s = self.run("fleet", "list")

    def race(self, name: str, twin: Timer, **ways: Timer) -> Iterator[Result]:
        twin_s, *seconds = self.bench.race(twin, *ways.values(), turn_s=TURN_S)
        for way, own_s in zip(ways, seconds, strict=True):
            if way == "command" and twin_s < self.start_s:
                say(f"{name}: command", f"{1e3 * own_s:.0f} ms, for {1e3 * twin_s:.2g} over gRPC")
            else:
                yield Result(f"{name}: {way}", 1e3 * own_s, 1e3 * twin_s, "ms", TARGET)

    def flood(self, call: Call | HttpCall, calls: int = 1) -> Timer:
        timer = call.flood(self.bench)
        return lambda times: timer(times * calls)

    def in_turn(self, work: Callable[[], object]) -> Timer:
        """For work that takes far longer than a new connection does."""

        def run(times: int) -> float:
            before = self.server.cpu_seconds()
            for _ in range(times):
                work()
            return self.server.cpu_seconds() - before

        return run

    def run(self, *words: object) -> float:
        """Returns the program's own CPU seconds."""
        command = [str(self.bench.program), *map(str, words), "--server", self.server.address]
        quiet = subprocess.DEVNULL
        with subprocess.Popen(command, stdout=quiet, stderr=quiet) as process:
            _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, command
        return usage.ru_utime + usage.ru_stime

    def command(self, words: Callable[[], list[object]]) -> Timer:
        def run(times: int) -> float:
            before = self.server.cpu_seconds()
            return (
                sum(self.run(*words()) for _ in range(times)) + self.server.cpu_seconds() - before
            )

        return run

    def file(self, text: bytes) -> Path:
        path = self.bench.folder / "features.csv"
        path.write_bytes(text)
        return path


def decision(
    racer: Racer, name: str, rpc: str, request: Any, columns: Columns, large: bool
) -> Iterator[Result]:
    word, server, text = name.split(",")[0], racer.server, as_csv(columns)
    grpc_call = Call(server, SERVICE + rpc, request.SerializeToString())
    as_json = json_call(server, f"/v1/{word}", MessageToDict(request))
    as_file = HttpCall(server, f"/v1/{word}", text, "text/csv")
    file = racer.file(text)
    timer = (lambda call: racer.in_turn(call.reply)) if large else racer.flood
    ways = {"JSON": timer(as_json), "CSV over HTTP": racer.in_turn(as_file.reply)}
    ways["command"] = racer.command(lambda: [word, file])
    yield from racer.race(name, timer(grpc_call), **ways)


def decisions(racer: Racer) -> Iterator[Result]:
    for count in 1, 300:
        columns = passes(count) | {"objective": np.full(count, "fuel")}
        request = plan_pb2.PlanOperationRequest(**as_rows(columns))
        yield from decision(racer, f"plan, {count}", "PlanOperation", request, columns, count > 1)
    for sites in 1, 10:
        columns = weather(sites * YEAR)
        rows = [site | {"crop": "corn"} for site in as_sites(columns)["rows"]]
        columns["crop"] = np.full(sites * YEAR, "corn")
        request = outlook_pb2.PredictOutlookRequest(rows=rows)
        yield from decision(racer, f"outlook, {sites}", "PredictOutlook", request, columns, True)


def tensors(racer: Racer) -> Iterator[Result]:
    for workload in WORKLOADS["fuel"], WORKLOADS["soil-temperature"], WORKLOADS["table"]:
        for count in workload.small, workload.large:
            asked = racer.server, workload.model or workload.task, workload.columns(count)
            name = f"tensors, {workload.task}, {count:,}"
            own, raw = workload.call(racer.server, count), racer.flood(infer_call(*asked))
            yield from racer.race(f"{name}, vs its RPC", racer.flood(own), gRPC=raw)
            yield from racer.race(name, raw, JSON=racer.flood(infer_http_call(*asked)))


def ingest(racer: Racer) -> Iterator[Result]:
    """No worker runs, so this is the cost of storing."""
    for machines, seconds in (10, 1), (100, 50):
        (batch,) = batches(machines, range(seconds))
        request = fleet_service_pb2.IngestSamplesRequest.FromString(as_request("sent", batch))
        grpc_call = Call(racer.server, FLEET + "IngestSamples", request.SerializeToString())
        as_json = json_call(racer.server, "/v1/fleets/sent/samples", MessageToDict(request))
        columns = {"machine_id": batch.machine_ids.astype(str), "time": batch.seconds}
        file = racer.file(as_csv(columns | batch.signals))
        timer = racer.flood if seconds == 1 else lambda call: racer.in_turn(call.reply)
        yield from racer.race(
            f"fleet ingest, {machines * seconds:,}",
            timer(grpc_call),
            JSON=timer(as_json),
            command=racer.command(lambda file=file: ["fleet", "ingest", "sent", file]),
        )


def fill_fleet(server: Server, name: str, machines: int) -> None:
    """With five minutes of each machine, in finished jobs."""
    for batch in batches(machines, range(0, 300, 5)):
        Call(server, FLEET + "IngestSamples", as_request(name, batch)).reply()
    naming = fleet_service_pb2.GetFleetRequest(fleet=name).SerializeToString()
    Call(server, FLEET + "FinishJobs", naming).reply()
    asking = Call(server, FLEET + "GetFleet", naming)
    while not (fleet := fleet_pb2.Fleet.FromString(asking.reply())).settled:
        assert not fleet.error, fleet.error
        time.sleep(0.05)


def reports(racer: Racer) -> Iterator[Result]:
    for machines in 10, 1000:
        name = f"fleet-{machines}"
        fill_fleet(racer.server, name, machines)
        request = fleet_service_pb2.GetFleetReportRequest(fleet=name, by=["machine"])
        yield from racer.race(
            f"fleet report, {machines:,}",
            racer.flood(Call(racer.server, FLEET + "GetFleetReport", request.SerializeToString())),
            JSON=racer.flood(HttpCall(racer.server, f"/v1/fleets/{name}/report?by=machine")),
            command=racer.command(lambda name=name: ["fleet", "report", name, "--by=machine"]),
        )


def upload(server: Server, dataset: str, text: bytes) -> None:
    header = {"dataset": dataset, "task": "fuel", "files": [{"size_bytes": len(text)}]}
    parts = [dataset_pb2.UploadDatasetRequest(header=header)]
    for start in range(0, len(text), UPLOAD_PART_BYTES):
        parts.append(dataset_pb2.UploadDatasetRequest(data=text[start : start + UPLOAD_PART_BYTES]))
    with server.channel() as channel:
        channel.stream_unary(TRAINING + "UploadDataset")(part.SerializeToString() for part in parts)


def export(server: Server, dataset: str) -> None:
    request = dataset_pb2.ExportDatasetRequest(dataset=dataset).SerializeToString()
    with server.channel() as channel:
        assert list(channel.unary_stream(TRAINING + "ExportDataset")(request))


def datasets(racer: Racer, count: int) -> Iterator[Result]:
    """Each upload makes a new dataset."""
    columns, server = jobs(count), racer.server
    liters = columns["rated_power_kw"] * columns["total_time_s"] / 25_000
    text = as_csv(columns | {"fuel_l": liters.round(1)})
    file = racer.file(text)
    names = (f"jobs-{count}-{i}" for i in itertools.count())

    def post() -> None:
        HttpCall(server, f"/v1/datasets/{next(names)}/rows?task=fuel", text, "text/csv").reply()

    yield from racer.race(
        f"upload, {count:,}",
        racer.in_turn(lambda: upload(server, next(names), text)),
        HTTP=racer.in_turn(post),
        command=racer.command(lambda: ["datasets", "upload", "--task=fuel", next(names), file]),
    )
    first = f"jobs-{count}-0"
    yield from racer.race(
        f"export, {count:,}",
        racer.in_turn(lambda: export(server, first)),
        HTTP=racer.in_turn(HttpCall(server, f"/v1/datasets/{first}/rows").reply),
        command=racer.command(lambda: ["datasets", "export", first]),
    )


@contextlib.contextmanager
def guarded_server(bench: Bench) -> Iterator[Server]:
    """With a certificate and a token that are made for this run."""
    with tempfile.TemporaryDirectory(dir=bench.folder) as folder:
        certificate, key, tokens = (Path(folder, name) for name in ("crt", "key", "tokens"))
        making = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1"
        naming = "-subj /CN=bench -addext subjectAltName=IP:127.0.0.1"
        files = ["-keyout", key, "-out", certificate]
        subprocess.run([*making.split(), *naming.split(), *files], check=True, capture_output=True)
        minting = [bench.program, "token", "new", "bench", "--scope=predict", "--tokens", tokens]
        token = subprocess.run(minting, check=True, capture_output=True, text=True).stdout.strip()
        flags = "--tls-cert", certificate, "--tls-key", key, "--tokens", tokens
        with serving_all(bench, *flags) as server:
            yield replace(server, certificate=certificate, token=token)


def with_tls(racer: Racer, guarded: Server) -> Iterator[Result]:
    """Small calls are timed by the 10,000, as each turn begins with its handshakes."""
    fuel = WORKLOADS["fuel"]
    for name, count, calls in ("10,000 calls", 1, 10_000), ("1,000 rows", 1000, 1):
        for way, call_of in ("gRPC", fuel.call), ("JSON", fuel.http_call):
            plain, secure = (
                racer.flood(call_of(to, count), calls) for to in (racer.server, guarded)
            )
            yield from racer.race(f"TLS and a token, fuel, {name}", plain, **{way: secure})


def measure(bench: Bench) -> Iterator[Result]:
    with serving_all(bench, "--workers=0") as server, guarded_server(bench) as guarded:
        racer = Racer(bench, server)
        yield from decisions(racer)
        yield from tensors(racer)
        yield from with_tls(racer, guarded)
        yield from ingest(racer)
        for count in 100, 50_000:
            yield from datasets(racer, count)
    with serving_all(bench) as server:
        yield from reports(Racer(bench, server))
