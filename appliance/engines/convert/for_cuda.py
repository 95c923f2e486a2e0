"""Rewrites a graph, as it is loaded, into one that is quick on CUDA. So one file serves both devices."""

import contextlib
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

import numpy as np
import onnx
import onnx.parser
from onnx import TensorProto, helper, numpy_helper

from appliance.engines.convert.graph import Array, Graph, ints

_END = np.iinfo(np.int64).max


def trivial_graph() -> bytes:
    text = '<ir_version: 9, opset_import: ["": 18]> trivial (float x) => (float y) { y = Relu(x) }'
    return bytes(onnx.parser.parse_model(text).SerializeToString())


@contextlib.contextmanager
def rewritten(path: Path) -> Iterator[Path]:
    """A temporary file. Given bytes, onnxruntime would keep them: 1.2 GB for Parakeet."""
    with tempfile.NamedTemporaryFile(suffix=".onnx") as file:
        _rewrite(onnx.load(path), file)
        file.flush()
        yield Path(file.name)


def _rewrite(model: onnx.ModelProto, file: IO[bytes]) -> None:
    constants = {tensor.name: tensor for tensor in model.graph.initializer}
    graph = Graph(file, prefix="cuda/")
    replaced: set[str] = set()
    read = {tensor.name for tensor in model.graph.input}
    for node in model.graph.node:
        rewrite, names = _REWRITES.get(node.op_type), [name for name in node.input[1:] if name]
        if rewrite and constants.keys() >= set(names):
            weights = (numpy_helper.to_array(constants[name]) for name in names)
            if result := rewrite(graph, node, *weights):
                replaced.update(names)
                read.add(node.input[0])
                node = helper.make_node("Identity", [result], node.output)
        read.update(node.input)
        graph.write(node=[node])
    for name, constant in constants.items():
        if name in read or name not in replaced:
            graph.write(initializer=[constant])
    model.graph.ClearField("node")
    model.graph.ClearField("initializer")
    file.write(model.SerializeToString())


def _float16_product(graph: Graph, node: onnx.NodeProto, steps: Array, scale: Array, *bias: Array) -> str:
    """CUDA has no kernel for the int8 product, and onnxruntime would leave each one to the CPU."""
    x = graph.op("Cast", node.input[0], to=TensorProto.FLOAT16)
    x = graph.op("Cast", graph.op("MatMul", x, (steps * scale).astype(np.float16)), to=TensorProto.FLOAT)
    return graph.op("Add", x, *bias) if bias else x


def _convolution(graph: Graph, node: onnx.NodeProto, kernel: Array, *bias: Array) -> str | None:
    """As shifted copies and a product, since cuDNN makes a new plan for every new length of speech."""
    settings = {each.name: helper.get_attribute_value(each) for each in node.attribute}
    outputs, inputs, *window = kernel.shape
    rank = len(window)
    groups = settings.get("group", 1)
    is_depthwise = (groups, inputs) == (outputs, 1)
    if settings.get("auto_pad", b"NOTSET") != b"NOTSET" or not (groups == 1 or is_depthwise):
        return None
    pads, strides = settings.get("pads", [0] * 2 * rank), settings.get("strides", [1] * rank)
    gaps = np.array(settings.get("dilations", [1] * rank))
    x = node.input[0]
    if any(pads):
        x = graph.op("Pad", x, ints(0, 0, *pads[:rank], 0, 0, *pads[rank:]))
    axes, reach = ints(*range(2, 2 + rank)), (np.array(window) - 1) * gaps
    shifted = [
        graph.op("Slice", x, start, ints(*(end or _END for end in start - reach)), axes, ints(*strides))
        for start in (gaps * tap for tap in np.ndindex(*window))
    ]
    taps = kernel.reshape(outputs, inputs, -1)
    if groups > 1:
        per_channel = (-1, *[1] * rank)
        terms = [graph.op("Mul", each, taps[..., n].reshape(per_channel)) for n, each in enumerate(shifted)]
        x = graph.op("Sum", *terms)
    else:
        x = graph.op("Concat", *shifted, axis=1)
        matrix = taps.swapaxes(1, 2).reshape(outputs, -1)
        if rank == 1:
            x = graph.op("MatMul", matrix, x)
        else:
            x = graph.op("MatMul", graph.op("Transpose", x, perm=[0, *range(2, 2 + rank), 1]), matrix.T)
            x = graph.op("Transpose", x, perm=[0, 1 + rank, *range(1, 1 + rank)])
    return graph.op("Add", x, bias[0].reshape(-1, *[1] * rank)) if bias else x


_REWRITES: dict[str, Callable[..., str | None]] = {
    "DynamicQuantizeMatMul": _float16_product,
    "Conv": _convolution,
}
