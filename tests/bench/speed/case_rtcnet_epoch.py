"""An epoch of RTCNet, against Keras on JAX."""

from collections.abc import Iterator
from typing import Any

import keras
import numpy as np
from harness import Array, Bench, Result, growth
from rtcnet_model import (
    EPOCHS,
    HEADS,
    INPUTS,
    OUTPUTS,
    WIDTH,
    Weights,
    fitted_weights,
    fitter,
    simulated_rows,
)

ROWS, BATCH = 1024, 16


def keras_model(weights: Weights, y: Array) -> Any:
    """With our weights, for standardized targets. Unrolled RNNs are its faster ones."""
    layers = keras.layers
    convolution = layers.Conv1D(WIDTH, 2, padding="same", activation="relu")
    rnn1 = layers.SimpleRNN(WIDTH, "relu", return_sequences=True, unroll=True)
    rnn2 = layers.SimpleRNN(WIDTH, "relu", unroll=True)
    attention = layers.MultiHeadAttention(HEADS, WIDTH)
    dense, output = layers.Dense(WIDTH, "relu"), layers.Dense(OUTPUTS)
    x = keras.Input((INPUTS, 1))
    stem = layers.MaxPool1D(2)(convolution(x))
    branches = [rnn2(rnn1(stem)), layers.GlobalAveragePooling1D()(attention(stem, stem))]
    model = keras.Model(x, output(dense(layers.Concatenate()(branches))))

    ours = weights.layers
    kernel, bias = ours["output"]
    for layer, arrays in [
        (convolution, ours["convolution"]),
        (rnn1, [ours["rnn1"][i] for i in (0, 2, 1)]),
        (rnn2, [ours["rnn2"][i] for i in (0, 2, 1)]),
        (attention, ours["query"] + ours["key"] + ours["value"] + ours["attended"]),
        (dense, ours["dense"]),
        (output, [kernel / y.std(0), (bias - y.mean(0)) / y.std(0)]),
    ]:
        layer.set_weights([a.reshape(w.shape) for a, w in zip(arrays, layer.weights, strict=True)])
    assert model.count_params() == 91_523
    model.compile("adam", "mse", jit_compile=True, steps_per_execution=ROWS // BATCH)
    return model


def measure(bench: Bench) -> Iterator[Result]:
    """Our time is that of a whole fit, with its starting weights, last pass and storing."""
    x, y = simulated_rows(ROWS)
    with fitter(bench, ROWS) as ours, fitter(bench, 10 * ROWS) as tenfold:
        (loss,) = ours.answers()
        weights = fitted_weights(bench)
        model = keras_model(weights, y)
        inputs = ((x - weights.center) / weights.scale).astype(np.float32)[..., None]
        targets = ((y - y.mean(0)) / y.std(0)).astype(np.float32)
        np.testing.assert_allclose(loss, np.mean((model(inputs) - targets) ** 2), rtol=1e-4)

        peer = bench.timer(lambda: model.fit(inputs, targets, BATCH, EPOCHS, verbose=0))
        mine, theirs = (1e3 * seconds / EPOCHS for seconds in bench.race(ours, peer))
        yield Result("an RTCNet epoch, 1,024 rows, vs Keras", mine, theirs, "ms", 3)
        yield growth("an RTCNet epoch, 10,240 rows", mine, 1e3 * tenfold(1) / EPOCHS, "ms")
