"""Models over gRPC, against ONNX Runtime behind a bare C++ server; see drivers/grpc_onnx.cc."""

import contextlib
import functools
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import rtcnet_model
from artifacts import load_artifact
from calling import Call, calls_per_second
from case_python_server import our_call, peer_call
from case_rtcnet import onnx_model
from case_trees import as_onnx, trained_trees
from harness import ROOT, Array, Bench, Result, check_agreement
from network_model import INPUTS, new_rows, trained_network
from servers import Server, furrow, serve
from tensor_calls import first_output, infer_call

from furrow.v1 import table_pb2

HERE = Path(__file__).parent
TURN_S = 0.4


@functools.cache
def onnx_runtime(bench: Bench) -> tuple[Path, Path]:
    """The folder of conda-forge's libraries, and onnx_session.c compiled against them."""
    tools = [ROOT / "tests/python/tools.sh", "printenv", "PATH"]
    packages = os.environ | {"FURROW_PACKAGES": str(HERE / "onnx_runtime.yml")}
    prefix = Path(subprocess.check_output(tools, env=packages, text=True).split(":")[0]).parent
    library = bench.folder / "onnx_session.so"
    headers = prefix / "include/onnxruntime/core/session"
    flags = ["-O2", "-shared", "-fPIC", f"-I{headers}", "-o", library]
    linked = [f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-lonnxruntime"]
    subprocess.run(["gcc", *flags, HERE / "onnx_session.c", *linked], check=True)
    return prefix / "lib", library


def cpp_server(
    bench: Bench, graph: bytes, outputs: int = 1
) -> contextlib.AbstractContextManager[Server]:
    libraries, session = onnx_runtime(bench)
    model = bench.folder / "peer.onnx"
    model.write_bytes(graph)
    # Debian's is too old for it.
    newer = ["env", f"LD_PRELOAD={libraries}/libstdc++.so.6"]
    program = bench.build / "tests/grpc_onnx_driver"
    return serve(bench, [*newer, program, session, model, INPUTS, outputs])


def check_same_answers(ours: Call, peer: Call) -> None:
    columns = table_pb2.PredictTableResponse.FromString(ours.reply()).columns
    theirs = np.frombuffer(peer.reply(), np.float32).reshape(-1, len(columns))
    for column, other in zip(columns, theirs.T, strict=True):
        check_agreement(column.values, other)


def float_tensors(server: Server, rows: Array) -> Call:
    """It asks for the estimates and their intervals."""
    columns = {f"x{i}": column.astype(np.float32) for i, column in enumerate(rows.T)}
    return infer_call(server, "network", columns, ["y", "y_low", "y_high"])


def race_network(bench: Bench, server: Server) -> Iterator[Result]:
    rows = new_rows(1024)
    with cpp_server(bench, trained_network(bench)[1]) as peer:
        check_same_answers(our_call(server, rows), peer_call(peer, rows))
        for count, name, target in (1, "one row", 1.2), (64, "64 rows", 1):
            calls = our_call(server, rows[:count]), peer_call(peer, rows[:count])
            rates = calls_per_second(bench, *calls, turn_s=TURN_S)
            yield Result(f"C++ peer: network, {name}", *rates, "calls/s", target)
        calls = float_tensors(server, rows), our_call(server, rows), peer_call(peer, rows)
        check_agreement(first_output(calls[0]), np.frombuffer(calls[2].reply(), np.float32))
        floats, doubles, theirs = calls_per_second(bench, *calls, turn_s=TURN_S)
    yield Result("C++ peer: network, 1,024 rows as float tensors", floats, theirs, "calls/s", 1.35)
    yield Result("  as PredictTable's doubles", doubles, theirs, "calls/s", 1.35)


def race_trees(bench: Bench, server: Server, model: Path) -> Result:
    (predictor,) = load_artifact(model).parameters.stages[0].predictors
    rows = new_rows(256)
    with cpp_server(bench, as_onnx(predictor.trees)) as peer:
        calls = our_call(server, rows, model.parent.name), peer_call(peer, rows)
        check_same_answers(*calls)
        rates = calls_per_second(bench, *calls, turn_s=TURN_S)
    return Result("C++ peer: 300 trees of depth 6, 256 rows", *rates, "calls/s", 5)


def trained_rtcnet(bench: Bench) -> Path:
    x, y = rtcnet_model.simulated_rows(512)
    targets = {f"y{i}": column for i, column in enumerate(y.T)}
    table = bench.write_csv("rtcnet", {f"x{i}": column for i, column in enumerate(x.T)} | targets)
    flags = ["--learner=rtcnet", "--option=epochs=3", *(f"--target={name}" for name in targets)]
    return bench.train("rtcnet", "table", table, *flags)


def race_rtcnet(bench: Bench, server: Server, model: Path) -> Result:
    """Against the faster of two graphs, which are spared the scaling of their inputs."""
    (stage,) = load_artifact(model).parameters.stages
    rtcnet_model.stage_path(bench).write_bytes(stage.SerializeToString())
    weights = rtcnet_model.fitted_weights(bench)
    rows = new_rows(256)
    scaled = (rows - weights.center) / weights.scale
    with contextlib.ExitStack() as peers:
        calls = [our_call(server, rows, model.parent.name)]
        for unroll in False, True:
            starting = cpp_server(bench, onnx_model(weights, unroll), rtcnet_model.OUTPUTS)
            calls.append(peer_call(peers.enter_context(starting), scaled))
            check_same_answers(calls[0], calls[-1])
        ours, *theirs = calls_per_second(bench, *calls, turn_s=TURN_S)
    return Result("C++ peer: RTCNet, 256 rows", ours, max(theirs), "calls/s", 2)


def measure(bench: Bench) -> Iterator[Result]:
    trained_network(bench)
    trees, rtcnet = trained_trees(bench, 300), trained_rtcnet(bench)
    with furrow(bench, "--models", bench.folder / "models") as server:
        yield from race_network(bench, server)
        yield race_trees(bench, server, trees)
        yield race_rtcnet(bench, server, rtcnet)
