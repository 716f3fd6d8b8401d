"""The nets' operations as ONNX nodes. Weights are NumPy arrays, so what follows from them alone is
computed here, and becomes a constant."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stonezero._nets.ops import Tables, Value

INT64 = 7  # TensorProto's number for the type
END = 2**31 - 1  # of a slice that has none


@dataclass(frozen=True)
class Node:
    operator: str
    inputs: list[str]
    name: str  # also its output's
    attributes: dict[str, Any]


def _binary(operator: str, *, reflected: bool = False) -> Callable[[Symbol, Value], Symbol]:
    def method(self: Symbol, other: Value) -> Symbol:
        return self.graph.node(operator, *((other, self) if reflected else (self, other)))

    return method


@dataclass(frozen=True)
class Symbol:
    """A value that depends on the features."""

    graph: Graph
    name: str

    __array_ufunc__ = None  # so that an array leaves an operator to us
    __add__, __radd__ = _binary("Add"), _binary("Add", reflected=True)
    __sub__, __rsub__ = _binary("Sub"), _binary("Sub", reflected=True)
    __mul__, __rmul__ = _binary("Mul"), _binary("Mul", reflected=True)
    __matmul__, __rmatmul__ = _binary("MatMul"), _binary("MatMul", reflected=True)
    __truediv__ = _binary("Div")

    def __getitem__(self, slices: tuple[slice, ...]) -> Symbol:
        """Only the last of the slices may cut."""
        *whole, last = slices
        assert all(each == slice(None) for each in whole)
        bounds = (last.start or 0, END if last.stop is None else last.stop, len(whole))
        return self.graph.node("Slice", self, *(_integers(each) for each in bounds))

    def reshape(self, *shape: int) -> Symbol:
        return self.graph.node("Reshape", self, _integers(*shape))

    def sum(self, axis: int, *, keepdims: bool = False) -> Symbol:
        return self.graph.node("ReduceSum", self, _integers(axis), keepdims=int(keepdims))

    def mean(self, axes: int | tuple[int, ...], *, keepdims: bool = False) -> Symbol:
        listed = [axes] if isinstance(axes, int) else axes
        return self.graph.node("ReduceMean", self, axes=listed, keepdims=int(keepdims))

    def clip(self, low: float, high: float) -> Symbol:
        return self.graph.node("Clip", self, low, high)


def _integers(*values: int) -> NDArray[np.int64]:
    return np.array(values, np.int64)


class Graph:
    """The `Ops` of `_nets`, which add nodes in order. It needs no onnx package."""

    def __init__(self, tensors: dict[str, NDArray[np.float32]], tables: Tables) -> None:
        self._tensors, self._tables = tensors, tables
        self._nodes: list[Node] = []
        self._constants: dict[str, NDArray[Any]] = {}
        self._names: dict[object, str] = {}  # of constants, by their contents
        self._scope = "net"

    def node(self, operator: str, *inputs: Value, name: str = "", **attributes: Any) -> Symbol:
        names = [each.name if isinstance(each, Symbol) else self._constant(each) for each in inputs]
        name = name or f"{self._scope}/{operator.lower()}.{len(self._nodes)}"
        self._nodes.append(Node(operator, names, name, attributes))
        return Symbol(self, name)

    def needed_for(self, outputs: Iterable[str]) -> tuple[list[Node], dict[str, NDArray[Any]]]:
        """The nodes and the constants that these depend on."""
        needed = set(outputs)
        for node in reversed(self._nodes):
            needed.update(node.inputs if node.name in needed else ())
        constants = {name: each for name, each in self._constants.items() if name in needed}
        return [node for node in self._nodes if node.name in needed], constants

    def _constant(self, value: Value) -> str:
        """A Python number is a float. Equal constants are stored once."""
        is_integer = isinstance(value, np.ndarray | np.integer) and value.dtype == np.int64
        array = np.array(value, np.int64 if is_integer else np.float32, order="C")
        own = (name for name, tensor in self._tensors.items() if tensor is value)
        name = next(own, f"{self._scope}/constant.{len(self._constants)}")
        name = self._names.setdefault((is_integer, array.shape, array.tobytes()), name)
        self._constants[name] = array
        return name

    def layer(self, name: str, compute: Callable[..., Value], *inputs: Value | int) -> Value:
        own = {part: self._tensors.get(f"{name}.{part}") for part in ("weight", "bias")}
        outer, self._scope = self._scope, name
        output = compute(SimpleNamespace(**own), *inputs)
        self._scope = outer
        return output

    def table(self, name: str) -> Value:
        return self._tables[name]

    def dense(self, x: Value, weight: Value, bias: Value) -> Value:
        return self.node("Gemm", x, weight, bias)

    def conv(self, x: Value, kernel: Value, bias: Value = None, groups: int = 1) -> Value:
        weights = [kernel] if bias is None else [kernel, bias]
        return self.node("Conv", x, *weights, pads=[1] * 4, group=groups)

    def sum_rows(self, table: Value, rows: Value, factors: Value) -> Value:
        sums = self.node("Unsqueeze", factors, _integers(1)) @ self.node("Gather", table, rows)
        return self.node("Flatten", sums)

    def take(self, x: Value, columns: Value) -> Value:
        return self.node("Gather", x, columns, axis=1)

    def pad(self, x: Value, columns: int) -> Value:
        return self.node("Pad", x, _integers(0, 0, 0, columns))

    def concat(self, parts: Sequence[Value], axis: int) -> Value:
        return self.node("Concat", *parts, axis=axis)

    def permute(self, x: Value, *axes: int) -> Value:
        return self.node("Transpose", x, perm=axes) if isinstance(x, Symbol) else x.transpose(axes)

    def max(self, x: Value, axes: tuple[int, ...]) -> Value:
        return self.node("ReduceMax", x, axes=axes, keepdims=0)

    def integers(self, x: Value) -> Value:
        return self.node("Cast", x, to=INT64)

    def abs(self, x: Value) -> Value:
        return self.node("Abs", x)

    def relu(self, x: Value) -> Value:
        return self.node("Relu", x)

    def sinh(self, x: Value) -> Value:
        return self.node("Sinh", x)

    def softmax(self, x: Value) -> Value:
        return self.node("Softmax", x, axis=1)
