"""The 14-72-1 network over gRPC, against ONNX Runtime behind a Python server."""

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from calling import SERVICE, Call, calls_per_second
from harness import Array, Bench, Result, check_agreement, growth
from network_model import new_rows, trained_network
from servers import Server, serve
from workloads import serving_all

from furrow.v1 import table_pb2

Starting = contextlib.AbstractContextManager[Server]


def python_server(bench: Bench) -> Starting:
    model = bench.folder / "network.onnx"
    model.write_bytes(trained_network(bench)[1])
    return serve(bench, [sys.executable, Path(__file__).with_name("python_server.py"), model])


def our_call(server: Server, rows: Array, model: str = "network") -> Call:
    columns = [{"name": f"x{i}", "numbers": column} for i, column in enumerate(rows.T)]
    request = table_pb2.PredictTableRequest(model=model, columns=columns)
    return Call(server, SERVICE + "PredictTable", request.SerializeToString())


def peer_call(server: Server, rows: Array) -> Call:
    return Call(server, "/peer/Predict", rows.astype(np.float32).tobytes())


def footprints(bench: Bench) -> Iterator[Result]:
    row = new_rows(1)
    figures = []
    for _ in range(bench.rounds):
        for starting, call_of in (serving_all, our_call), (python_server, peer_call):
            with starting(bench) as server:
                call_of(server, row).reply()
                figures.append((server.memory_mib(), 1e3 * server.start_s))
    ours, peer = np.median(np.reshape(figures, (-1, 2, 2)), axis=0)
    yield Result("memory, with the built-ins and the network", ours[0], peer[0], "MiB", 2)
    yield Result("from start to ready", ours[1], peer[1], "ms", 2)


def measure(bench: Bench) -> Iterator[Result]:
    rows = new_rows(1024)
    with serving_all(bench) as ours, python_server(bench) as peer:
        reply = table_pb2.PredictTableResponse.FromString(our_call(ours, rows).reply())
        theirs = np.frombuffer(peer_call(peer, rows).reply(), np.float32)
        check_agreement(reply.columns[0].values, theirs)
        for count, name, target in (1, "one row", 7), (1024, "1,024 rows", 3):
            calls = our_call(ours, rows[:count]), peer_call(peer, rows[:count])
            mine, other = calls_per_second(bench, *calls)
            yield Result(f"network over gRPC, {name} a call", mine, other, "calls/s", target)
        calls = our_call(ours, rows), our_call(ours, new_rows(10240))
        usual, tenfold = calls_per_second(bench, *calls)
        yield growth("network over gRPC, 10,240 rows a call", 1e3 / usual, 1e3 / tenfold, "ms")
    yield from footprints(bench)
