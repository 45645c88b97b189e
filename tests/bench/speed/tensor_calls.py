"""The Open Inference Protocol's calls, from columns."""

from collections.abc import Sequence

import numpy as np
from calling import Call, HttpCall, json_call
from harness import Array
from inference import inference_pb2
from servers import Server
from workloads import Columns

DATATYPES = {"float32": "FP32", "float64": "FP64"}


def head_of(name: str, column: Array) -> dict[str, object]:
    datatype = DATATYPES.get(column.dtype.name, "BYTES")
    return {"name": name, "datatype": datatype, "shape": [len(column)]}


def raw_contents(column: Array) -> bytes:
    if column.dtype.name in DATATYPES:
        return column.tobytes()
    return b"".join(len(text).to_bytes(4, "little") + text for text in map(str.encode, column))


def infer_call(server: Server, model: str, columns: Columns, outputs: Sequence[str] = ()) -> Call:
    """With raw contents, as tritonclient sends them."""
    request = inference_pb2.ModelInferRequest(
        model_name=model,
        inputs=[head_of(name, column) for name, column in columns.items()],
        outputs=[{"name": name} for name in outputs],
        raw_input_contents=map(raw_contents, columns.values()),
    )
    return Call(server, "/inference.GRPCInferenceService/ModelInfer", request.SerializeToString())


def first_output(call: Call) -> Array:
    reply = inference_pb2.ModelInferResponse.FromString(call.reply())
    return np.frombuffer(reply.raw_output_contents[0])


def infer_http_call(server: Server, model: str, columns: Columns) -> HttpCall:
    inputs = [head_of(name, column) | {"data": column.tolist()} for name, column in columns.items()]
    return json_call(server, f"/v2/models/{model}/infer", {"inputs": inputs})
