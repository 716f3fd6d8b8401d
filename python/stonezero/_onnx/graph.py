from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

INT64 = 7  # TensorProto's number for the type


class Graph:
    """Nodes in order. A value is known by its name."""

    def __init__(self, tensors: dict[str, NDArray[np.float32]]) -> None:
        self.tensors = tensors
        self.nodes: list[Any] = []
        self.constants: dict[str, NDArray[Any]] = {}

    def node(self, operator: str, *inputs: str, name: str = "", **attributes: Any) -> str:
        from onnx import helper

        name = name or f"{operator.lower()}.{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], name, **attributes))
        return name

    def constant(self, name: str, values: NDArray[Any]) -> str:
        self.constants[name] = np.ascontiguousarray(values)
        return name

    def tensor(self, name: str, *axes: int) -> str:
        values = self.tensors[name]
        return self.constant(name, values.transpose(axes) if axes else values)

    def integers(self, values: Sequence[int]) -> str:
        return self.constant(f"integers.{len(self.constants)}", np.array(values, np.int64))

    def floats(self, values: ArrayLike) -> str:
        return self.constant(f"floats.{len(self.constants)}", np.array(values, np.float32))

    def columns(self, x: str, start: int, end: int, axis: int = 1) -> str:
        return self.node("Slice", x, *map(self.integers, ([start], [end], [axis])))

    def dense(self, layer: str, x: str, *, head: bool = False, name: str = "") -> str:
        weight, bias = self.tensor(f"{layer}.weight"), self.tensor(f"{layer}.bias")
        return self.node("Gemm", x, weight, bias, transB=int(head), name=name)

    def conv(self, layer: str, x: str, *bias: str) -> str:
        return self.node("Conv", x, self.tensor(f"{layer}.weight", 3, 2, 0, 1), *bias, pads=[1] * 4)

    def pool(self, x: str) -> str:
        both = (self.node(kind, x, axes=[2, 3], keepdims=0) for kind in ("ReduceMean", "ReduceMax"))
        return self.node("Concat", *both, axis=1)

    def add_to_squares(self, board: str, vector: str) -> str:
        return self.node("Add", board, self.node("Unsqueeze", vector, self.integers([2, 3])))
