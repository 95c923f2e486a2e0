"""Writes an ONNX graph as if it were being run: each call adds a node and returns its output's name."""

import contextlib
import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

Array = NDArray[Any]
Value = str | Array  # The name of a tensor in the graph, or a constant.
Shape = list[int | str]

# Without VNNI, x86 adds pairs of uint8 x int8 products in 16 bits. Weights beyond 64 overflow that,
# and the transcripts are nonsense with no error.
LARGEST_WEIGHT = 63

_FUSED = "com.microsoft"
_FUSED_OPERATORS = {"DynamicQuantizeMatMul", "FusedMatMul", "MultiHeadAttention", "QuickGelu"}


def ints(*values: int) -> Array:
    return np.array(values, np.int64)


class Graph:
    def __init__(self, file: IO[bytes], prefix: str = "") -> None:
        self._file = file
        self._numbers = (f"{prefix}{number}" for number in itertools.count())

    def input(self, name: str, kind: int, shape: Shape) -> str:
        self.write(input=[helper.make_tensor_value_info(name, kind, shape)])
        return name

    def output(self, name: str, kind: int, shape: Shape, value: str) -> None:
        self.write(
            node=[helper.make_node("Identity", [value], [name])],
            output=[helper.make_tensor_value_info(name, kind, shape)],
        )

    def op(self, operator: str, *inputs: Value, **attributes: Any) -> str:
        return self._node(operator, inputs, 1, attributes)[0]

    def split(self, value: str, parts: int, axis: int = -1) -> list[str]:
        return self._node("Split", (value,), parts, {"axis": axis, "num_outputs": parts})

    def linear(self, value: str, weight: Array, bias: Array | None = None) -> str:
        """`value @ weight.T + bias` in int8, with a scale for each output."""
        scale = np.maximum(np.abs(weight).max(axis=1), 1e-12) / LARGEST_WEIGHT
        steps = np.rint(weight / scale[:, None]).astype(np.int8).T
        zero_point = ""
        return self.op("DynamicQuantizeMatMul", value, steps, scale, zero_point, "" if bias is None else bias)

    def _node(
        self, operator: str, inputs: tuple[Value, ...], count: int, attributes: dict[str, Any]
    ) -> list[str]:
        outputs = [f"{operator}_{next(self._numbers)}" for _ in range(count)]
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        domain = _FUSED if operator in _FUSED_OPERATORS else None
        self.write(node=[helper.make_node(operator, names, outputs, domain=domain, **attributes)])
        return outputs

    def _constant(self, array: Array) -> str:
        name = f"constant_{next(self._numbers)}"
        self.write(initializer=[numpy_helper.from_array(array, name)])
        return name

    def write(self, **fields: Any) -> None:
        # Protobuf merges messages that follow one another, so the model need never be whole in memory.
        self._file.write(onnx.ModelProto(graph=onnx.GraphProto(**fields)).SerializeToString())


@contextlib.contextmanager
def write_graph(path: Path, metadata: dict[str, object] | None = None) -> Iterator[Graph]:
    header = onnx.ModelProto(
        ir_version=9,
        graph=onnx.GraphProto(name=path.stem),
        opset_import=[helper.make_opsetid("", 18), helper.make_opsetid(_FUSED, 1)],
    )
    helper.set_model_props(header, {key: str(value) for key, value in (metadata or {}).items()})
    with path.open("wb") as file:
        file.write(header.SerializeToString())
        yield Graph(file)
