"""Boards are (batch, squares, channels)."""

import numpy as np
from numpy.typing import NDArray

from stonezero import _core
from stonezero._onnx.graph import Graph

CEILING = 8
MEAN_GAIN, TOP_GAIN = 3, 0.3
LIBERTY_COUNTS, EDGE_SETS = 5, 16


class Board:
    """A game's board as matrices, and what a graph does with them."""

    def __init__(self, graph: Graph, model: _core.Model) -> None:
        self.graph = graph
        _, self.ranks, self.files = model.game.shape
        self.squares = self.ranks * self.files
        neighbours = model.square_lists()["neighbours"]
        adjacent = np.zeros((self.squares, self.squares + 1))
        self.edges = np.zeros((self.squares, 4))
        for square, near in enumerate(neighbours):
            adjacent[square, near] = 1
            self.edges[square, : len(near[:4])] = np.equal(near[:4], self.squares)
        self.adjacent = adjacent[:, :-1]
        self.cells = graph.floats([[bool(near)] for near in neighbours])

    def clipped(self, x: str, top: float) -> str:
        return self.graph.node("Clip", x, self.graph.floats(0), self.graph.floats(top))

    def activated(self, *terms: str) -> str:
        total = self.clipped(self.graph.node("Sum", *terms), CEILING)
        return self.graph.node("Mul", total, self.cells)

    def turned(self, x: str) -> str:
        return self.graph.node("Transpose", x, perm=[0, 2, 1])

    def reshaped(self, x: str, *shape: int) -> str:
        return self.graph.node("Reshape", x, self.graph.integers([0, *shape]))

    def convolved(self, x: str, kernel: NDArray[np.float32], groups: int = 1) -> str:
        image = self.reshaped(self.turned(x), 0, self.ranks, self.files)
        y = self.graph.node("Conv", image, self.graph.floats(kernel), pads=[1] * 4, group=groups)
        return self.turned(self.reshaped(y, 0, self.squares))

    def chains(self, stones: str) -> str:
        """(batch, squares, squares): 1 where two stones are in one chain."""
        graph = self.graph
        near = graph.floats(self.adjacent + np.eye(self.squares))
        joined = graph.node("Mul", graph.node("MatMul", stones, self.turned(stones)), near)
        for _ in range((self.squares - 1).bit_length()):  # each squaring doubles the reach
            joined = self.clipped(graph.node("MatMul", joined, joined), 1)
        return joined

    def lines(self) -> list[NDArray[np.float64]]:
        """By way, (squares, its lines)."""
        rank, file = np.divmod(np.arange(self.squares), self.files)
        ways = (rank, file, rank + file, rank - file)
        return [np.equal.outer(way, np.unique(way)).astype(np.float64) for way in ways]


def _stem(board: Board, model: _core.Model) -> tuple[str, str]:
    """The first board, and the chains."""
    graph, kinds, count = board.graph, model.stone_planes(), model.feature_planes()
    node, floats, end = graph.node, graph.floats, count * board.squares
    planes = board.reshaped(graph.columns("features", 0, end), count, board.squares)
    planes = board.turned(planes)
    stones = graph.columns(planes, 0, kinds, axis=2)
    joined = board.chains(stones)
    empty = node("Sub", board.cells, node("ReduceSum", stones, graph.integers([2])))

    def touched(matrix: NDArray[np.float64]) -> str:
        return board.clipped(node("MatMul", joined, floats(matrix)), 1)

    def with_stones(number: str, choices: int) -> str:
        gaps = node("Abs", node("Sub", number, floats(np.tile(np.arange(choices), kinds))))
        repeated = node("MatMul", stones, floats(np.eye(kinds).repeat(choices, axis=1)))
        return node("Relu", node("Sub", repeated, gaps))

    liberties = board.clipped(node("MatMul", touched(board.adjacent), empty), LIBERTY_COUNTS - 1)
    edges = node("MatMul", touched(board.edges), floats([[1], [2], [4], [8]]))
    codes = node("Concat", empty, with_stones(liberties, LIBERTY_COUNTS), axis=2)
    marks = with_stones(edges, EDGE_SETS)
    if count > kinds:
        marks = node("Concat", marks, graph.columns(planes, kinds, count, axis=2), axis=2)

    # Every tap adds the row for what is off the board, unless it finds a code to take its place.
    stem, inputs = graph.tensors["stem.weight"], graph.tensors["inputs.weight"]
    outside = stem[:, :, :1]
    bias = graph.tensors["stem.bias"].reshape(board.squares, -1) + outside.sum(axis=(0, 1))
    rows = (EDGE_SETS - 1) * kinds + count
    terms = [
        board.convolved(codes, (stem[:, :, 1:] - outside).transpose(3, 2, 0, 1)),
        floats(bias),
        node("MatMul", marks, floats(inputs[:rows])),
    ]
    if len(inputs) > rows:
        numbers = graph.columns("features", end, model.game.features)
        terms.append(board.reshaped(node("MatMul", numbers, floats(inputs[rows:])), 1, -1))
    return board.activated(*terms), joined


def _block(board: Board, x: str, chain_means: str, number: int) -> str:
    node, floats = board.graph.node, board.graph.floats
    names = ("gather.weight", "mix.weight", "mix.bias", "pool.weight")
    sources, mix, bias, pool = (board.graph.tensors[name][number] for name in names)
    terms = [
        board.convolved(x, sources[:9].T.reshape(-1, 1, 3, 3), groups=len(mix)),
        node("Mul", node("MatMul", chain_means, x), floats(sources[13])),
    ]
    for lines, weights in zip(board.lines(), sources[9:13], strict=True):
        pooled = node("MatMul", floats(lines.T / max(board.ranks, board.files)), x)
        terms.append(node("MatMul", floats(lines), node("Mul", pooled, floats(weights))))
    branch = node("MatMul", node("Sum", *terms), floats(mix))
    shift = node("MatMul", node("ReduceMean", x, axes=[1]), floats(pool))
    return board.activated(x, branch, shift, floats(bias))


def build(graph: Graph, sizes: str, model: _core.Model) -> str:
    blocks, channels = map(int, sizes.split("x"))
    board, node, floats = Board(graph, model), graph.node, graph.floats
    x, joined = _stem(board, model)
    lengths = node("Max", node("ReduceSum", joined, graph.integers([2])), floats(1))
    chain_means = node("Div", joined, lengths)
    for number in range(blocks):
        x = _block(board, x, chain_means, number)
    pooled = (
        node("Mul", node(kind, x, axes=[1], keepdims=0), floats(gain))
        for kind, gain in (("ReduceMean", MEAN_GAIN), ("ReduceMax", TOP_GAIN))
    )
    summary = node("Relu", graph.dense("summary", node("Concat", *pooled, axis=1)))

    rows = node("Concat", x, board.reshaped(summary, 2, channels), axis=1)
    kinds, starts, ends = np.array(model.action_sites()).T
    policy, terms = graph.tensors["policy.weight"].reshape(-1, 2, channels), []
    for half, squares in enumerate((starts, ends)):
        places = np.where(ends < 0, board.squares + half, squares) * len(policy) + kinds
        products = node("Flatten", node("MatMul", rows, floats(policy[:, half].T)))
        terms.append(node("Gather", products, graph.integers(places.tolist()), axis=1))
    node("Sum", *terms, graph.tensor("policy.bias"), name="logits")
    return summary
