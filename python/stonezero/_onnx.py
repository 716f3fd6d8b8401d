"""A model as an ONNX graph, built from its tensors. docs/formats.md gives the arithmetic."""

import os
import sys
from collections.abc import Callable, Sequence
from importlib import util
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stonezero import _core

OPSET = 13  # old enough for any runtime in use
IR_VERSION = 7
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


def _patterns(graph: Graph, kind: str, sites: list[list[int]], model: _core.Model) -> str:
    """What a table adds to the first layer: each site picks a row, which counts if it is on."""
    planes, (_, ranks, files) = model.stone_planes(), model.game.shape
    table = graph.tensors[f"{kind}.weight"]

    def floats(values: ArrayLike) -> str:
        return graph.constant(f"floats.{len(graph.constants)}", np.array(values, np.float32))

    def combined(board: str, factors: dict[int, int]) -> str:
        """For each site, the sum of what is at these places in it, each times its factor."""
        terms = []
        for place, factor in factors.items():
            squares = graph.integers([site[place] for site in sites])
            found = graph.node("Gather", board, squares, axis=1)
            terms.append(graph.node("Mul", found, floats([factor])))
        return graph.node("Sum", *terms)

    bounds = ([0], [planes * ranks * files], [1])
    stones = graph.node("Slice", "features", *map(graph.integers, bounds))
    stones = graph.node("Reshape", stones, graph.integers([-1, planes, ranks * files]))
    board = graph.node("MatMul", floats(np.arange(1, planes + 1)), stones)
    first_rows = np.arange(len(sites)) * (len(table) // len(sites))
    if kind == "pairs":
        needs = np.zeros((ranks * files, len(sites)))
        for number, site in enumerate(sites):
            needs[site, number] = [1, *[-1] * (len(site) - 2), 1]
        met = graph.node("MatMul", graph.node("Sign", board), floats(needs))
        on = graph.node("Relu", graph.node("Sub", met, floats([1])))
        rows = graph.node(
            "Add", combined(board, {0: planes, -1: 1}), floats(first_rows - planes - 1)
        )
    else:
        contents = combined(board, {i: (planes + 1) ** i for i in range(len(sites[0]))})
        on = graph.node("Sign", contents)
        rows = graph.node("Add", contents, floats(first_rows - 1))
    rows = graph.node("Cast", graph.node("Mul", rows, on), to=INT64)
    picked = graph.node("Gather", graph.tensor(f"{kind}.weight"), rows)
    sums = graph.node("MatMul", graph.node("Unsqueeze", on, graph.integers([1])), picked)
    spare = len(graph.tensors["hidden.0.bias"]) - table.shape[1]
    return graph.node("Pad", graph.node("Flatten", sums), graph.integers([0, 0, 0, spare]))


def _mlp(graph: Graph, sizes: str, model: _core.Model) -> str:
    x = graph.dense("hidden.0", "features")
    for kind, sites in model.pattern_sites().items():
        x = graph.node("Add", x, _patterns(graph, kind, sites, model))
    x = graph.node("Relu", x)
    for layer in range(1, len(sizes.split("-"))):
        x = graph.node("Relu", graph.dense(f"hidden.{layer}", x))
    graph.dense("policy", x, head=True, name="logits")
    return x


def _resnet(graph: Graph, sizes: str, model: _core.Model) -> str:
    blocks, _ = map(int, sizes.split("x"))
    planes = graph.tensors["stem.weight"].shape[2]
    ranks, files, _ = graph.tensors["stem.bias"].shape
    bounds = ([0], [planes * ranks * files], [1])
    x = graph.node("Slice", "features", *map(graph.integers, bounds))
    x = graph.conv("stem", graph.node("Reshape", x, graph.integers([-1, planes, ranks, files])))
    x = graph.node("Add", x, graph.tensor("stem.bias", 2, 0, 1))
    x = graph.node("Relu", graph.add_to_squares(x, graph.dense("context", "features")))
    for number in range(blocks):
        first, second, pool = (f"blocks.{number}.{part}" for part in ("conv0", "conv1", "pool"))
        y = graph.node("Relu", graph.conv(first, x, graph.tensor(f"{first}.bias")))
        branch = graph.conv(second, y, graph.tensor(f"{second}.bias"))
        branch = graph.add_to_squares(branch, graph.dense(pool, graph.pool(y)))
        x = graph.node("Relu", graph.node("Add", x, branch))

    kinds = graph.constant("policy.weight", graph.tensors["policy.weight"][:, :, None, None])
    places = graph.integers(
        [kind * ranks * files + square for kind, square in model.action_sites()]
    )
    logits = graph.node(
        "Gather", graph.node("Flatten", graph.node("Conv", x, kinds)), places, axis=1
    )
    graph.node("Add", logits, graph.tensor("policy.bias"), name="logits")
    return graph.node("Relu", graph.dense("summary", graph.pool(x)))


# Each takes the sizes from a model's `net` text, adds the trunk and the logits to the graph, and
# returns the value head's input.
FAMILIES: dict[str, Callable[[Graph, str, _core.Model], str]] = {"mlp": _mlp, "resnet": _resnet}


def _outcomes(graph: Graph, summary: str, model: _core.Model) -> dict[str, int]:
    """Adds the outputs that follow the logits, and gives their widths."""
    heads = {"chances": "value"}
    if not model.value_is_chances():
        heads = {name: name for name in ("chances", "value") if f"{name}.bias" in model.tensors()}
    for output, head in heads.items():
        graph.node("Softmax", graph.dense(head, summary, head=True), axis=1, name=output)
    return dict.fromkeys(heads, 3)


def encode(model: _core.Model) -> bytes:
    from onnx import TensorProto, helper, numpy_helper

    family, sizes = model.metadata()["net"].split(":")
    if family not in FAMILIES:
        raise ValueError(f"{family} nets cannot be exported to ONNX")
    graph = Graph(model.tensors())
    summary = FAMILIES[family](graph, sizes, model)
    outputs = {"logits": model.game.actions} | _outcomes(graph, summary, model)

    def rows(name: str, width: int) -> Any:
        return helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", width])

    game = model.game
    whole = helper.make_graph(
        graph.nodes,
        game.name,
        [rows("features", game.features)],
        [rows(name, width) for name, width in outputs.items()],
        [numpy_helper.from_array(values, name) for name, values in graph.constants.items()],
    )
    file = helper.make_model(
        whole,
        ir_version=IR_VERSION,
        opset_imports=[helper.make_opsetid("", OPSET)],
        producer_name="stonezero",
        producer_version=_core.__version__,
    )
    helper.set_model_props(file, model.metadata())
    return bytes(file.SerializeToString())


def command(source: str, out: str) -> None:
    if util.find_spec("onnx") is None:
        raise RuntimeError(
            "exporting to ONNX needs the extra stonezero[onnx], or: pip install onnx"
        )
    model = _core.Model.load(os.fsencode(source))
    _core.write_file(os.fsencode(out), encode(model))
    facts = model.metadata()
    sys.stdout.buffer.write(os.fsencode(f"Wrote {out}: {facts['game']}, {facts['net']}\n"))
