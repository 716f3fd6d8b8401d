"""What a family's arithmetic is written in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

from numpy.typing import NDArray

# A torch tensor, a value in an ONNX graph, or a NumPy array that becomes a constant there. All have
# + - * / @, slices, `reshape`, `sum`, `mean` and `clip`, as in NumPy. Weights and tables also have
# `.T` and integer indices.
Value: TypeAlias = Any

Tables: TypeAlias = dict[str, NDArray[Any]]  # of int64, or else they are taken as floats


@dataclass(frozen=True)
class Sizes:
    """Of a model and its game."""

    text: str  # what follows "family:"
    board: tuple[int, int]  # ranks and files
    planes: int  # the leading features come in so many blocks, of one for each square
    stone_planes: int  # the first of those

    @property
    def squares(self) -> int:
        return self.board[0] * self.board[1]


class Weights(Protocol):
    """A layer's own tensors, of those that it has."""

    weight: Value
    bias: Value


class Ops(Protocol):
    """The rest of the arithmetic. The first axis of what a pass computes is the batch."""

    def layer(self, name: str, compute: Callable[..., Value], *inputs: Value | int) -> Value:
        """`compute(its Weights, *inputs)`, which is what a hook on that layer sees in torch."""

    def table(self, name: str) -> Value: ...

    def dense(self, x: Value, weight: Value, bias: Value) -> Value:
        """`x @ weight + bias`, for a matrix `x`."""

    def conv(self, x: Value, kernel: Value, bias: Value = None, groups: int = 1) -> Value:
        """Of (batch, channels, ranks, files), by (outputs, inputs, 3, 3), with zero padding."""

    def sum_rows(self, table: Value, rows: Value, factors: Value) -> Value:
        """(batch, width): the sum of the table's (batch, n) rows, each times its factor."""

    def take(self, x: Value, columns: Value) -> Value:
        """`x[:, columns]`."""

    def pad(self, x: Value, columns: int) -> Value:
        """A matrix with so many more columns, of zeros."""

    def concat(self, parts: Sequence[Value], axis: int) -> Value: ...
    def permute(self, x: Value, *axes: int) -> Value: ...
    def max(self, x: Value, axes: tuple[int, ...]) -> Value: ...
    def integers(self, x: Value) -> Value: ...
    def abs(self, x: Value) -> Value: ...
    def relu(self, x: Value) -> Value: ...
    def sinh(self, x: Value) -> Value: ...

    def softmax(self, x: Value) -> Value:
        """Of each row of a matrix."""


def blocks(sizes: Sizes) -> list[str]:
    """The layers of a net whose sizes are "BLOCKSxCHANNELS"."""
    return [f"blocks.{number}" for number in range(int(sizes.text.split("x")[0]))]


def linear(ops: Ops, name: str, x: Value) -> Value:
    return ops.layer(name, lambda own, x: ops.dense(x, own.weight, own.bias), x)


def rectified(ops: Ops, name: str, x: Value) -> Value:
    return ops.layer(name, lambda own, x: ops.relu(ops.dense(x, own.weight, own.bias)), x)


def head(ops: Ops, name: str, x: Value) -> Value:
    """Its weight has a row for each output."""
    return ops.layer(name, lambda own, x: ops.dense(x, own.weight.T, own.bias), x)
