import numpy as np

from stonezero import _core
from stonezero._onnx.graph import INT64, Graph


def _patterns(graph: Graph, kind: str, sites: list[list[int]], model: _core.Model) -> str:
    """What a table adds to the first layer: each site picks a row, which counts if it is on."""
    planes, (_, ranks, files) = model.stone_planes(), model.game.shape
    table = graph.tensors[f"{kind}.weight"]

    def combined(board: str, factors: dict[int, int]) -> str:
        """For each site, the sum of what is at these places in it, each times its factor."""
        terms = []
        for place, factor in factors.items():
            squares = graph.integers([site[place] for site in sites])
            found = graph.node("Gather", board, squares, axis=1)
            terms.append(graph.node("Mul", found, graph.floats([factor])))
        return graph.node("Sum", *terms)

    stones = graph.columns("features", 0, planes * ranks * files)
    stones = graph.node("Reshape", stones, graph.integers([-1, planes, ranks * files]))
    board = graph.node("MatMul", graph.floats(np.arange(1, planes + 1)), stones)
    first_rows = np.arange(len(sites)) * (len(table) // len(sites))
    if kind == "pairs":
        needs = np.zeros((ranks * files, len(sites)))
        for number, site in enumerate(sites):
            needs[site, number] = [1, *[-1] * (len(site) - 2), 1]
        met = graph.node("MatMul", graph.node("Sign", board), graph.floats(needs))
        on = graph.node("Relu", graph.node("Sub", met, graph.floats([1])))
        rows = graph.node(
            "Add", combined(board, {0: planes, -1: 1}), graph.floats(first_rows - planes - 1)
        )
    else:
        contents = combined(board, {i: (planes + 1) ** i for i in range(len(sites[0]))})
        on = graph.node("Sign", contents)
        rows = graph.node("Add", contents, graph.floats(first_rows - 1))
    rows = graph.node("Cast", graph.node("Mul", rows, on), to=INT64)
    picked = graph.node("Gather", graph.tensor(f"{kind}.weight"), rows)
    sums = graph.node("MatMul", graph.node("Unsqueeze", on, graph.integers([1])), picked)
    spare = len(graph.tensors["hidden.0.bias"]) - table.shape[1]
    return graph.node("Pad", graph.node("Flatten", sums), graph.integers([0, 0, 0, spare]))


def build(graph: Graph, sizes: str, model: _core.Model) -> str:
    x = graph.dense("hidden.0", "features")
    for kind, sites in model.square_lists().items():
        x = graph.node("Add", x, _patterns(graph, kind, sites, model))
    x = graph.node("Relu", x)
    for layer in range(1, len(sizes.split("-"))):
        x = graph.node("Relu", graph.dense(f"hidden.{layer}", x))
    graph.dense("policy", x, head=True, name="logits")
    return x
