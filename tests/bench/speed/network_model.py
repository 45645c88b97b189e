"""The 14-72-1 network that several cases use."""

import functools
from pathlib import Path

import numpy as np
from artifacts import Graph, load_artifact
from harness import Array, Bench, simulated_table

INPUTS = 14


@functools.cache
def trained_network(bench: Bench) -> tuple[Path, bytes]:
    """Our file, which serves as "network", and the same weights as ONNX."""
    table = bench.write_csv("network", simulated_table(4000, INPUTS))
    options = ["--option", "layers=72", "--option", "members=1", "--option", "steps=1000"]
    path = bench.train("network", "table", table, "--target", "y", "--learner", "network", *options)
    (predictor,) = load_artifact(path).parameters.stages[0].predictors
    assert [len(layer.biases) for layer in predictor.network.layers] == [72, 1]
    graph = Graph()
    graph.network("x", predictor)
    return path, graph.serialized(INPUTS)


def new_rows(count: int, seed: int = 2) -> Array:
    table = simulated_table(count, INPUTS, seed)
    return np.column_stack([table[f"x{i}"] for i in range(INPUTS)])
