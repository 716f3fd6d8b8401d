from stonezero import _core
from stonezero._onnx.graph import Graph


def build(graph: Graph, sizes: str, model: _core.Model) -> str:
    blocks, _ = map(int, sizes.split("x"))
    planes = graph.tensors["stem.weight"].shape[2]
    ranks, files, _ = graph.tensors["stem.bias"].shape
    x = graph.columns("features", 0, planes * ranks * files)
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
        [kind * ranks * files + square for kind, square, _ in model.action_sites()]
    )
    logits = graph.node(
        "Gather", graph.node("Flatten", graph.node("Conv", x, kinds)), places, axis=1
    )
    graph.node("Add", logits, graph.tensor("policy.bias"), name="logits")
    return graph.node("Relu", graph.dense("summary", graph.pool(x)))
