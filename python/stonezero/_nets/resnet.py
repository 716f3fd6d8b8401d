"""Boards are (batch, channels, ranks, files)."""

from functools import partial

import numpy as np

from stonezero import _core
from stonezero._nets.ops import Ops, Sizes, Tables, Value, Weights, blocks, linear, rectified


def tables(model: _core.Model) -> Tables:
    _, ranks, files = model.game.shape
    kinds, squares, _ = np.array(model.action_sites(), np.int64).T
    return {"places": kinds * ranks * files + squares}


bare_layers = blocks


def run(ops: Ops, sizes: Sizes, features: Value) -> tuple[Value, Value]:
    channels = int(sizes.text.split("x")[1])

    def conv(own: Weights, x: Value) -> Value:
        return ops.conv(x, ops.permute(own.weight, 3, 2, 0, 1), own.bias)

    def pooled(x: Value) -> Value:
        return ops.concat([x.mean((2, 3)), ops.max(x, (2, 3))], 1)

    def everywhere(vector: Value) -> Value:
        return vector.reshape(-1, channels, 1, 1)

    def stem(own: Weights, planes: Value, context: Value) -> Value:
        x = ops.conv(planes, ops.permute(own.weight, 3, 2, 0, 1))
        return ops.relu(x + ops.permute(own.bias, 2, 0, 1) + everywhere(context))

    def block(name: str, _: Weights, x: Value) -> Value:
        y = ops.layer(f"{name}.conv0", lambda own, x: ops.relu(conv(own, x)), x)
        shift = linear(ops, f"{name}.pool", pooled(y))
        return ops.relu(x + ops.layer(f"{name}.conv1", conv, y) + everywhere(shift))

    def policy(own: Weights, x: Value) -> Value:
        products = own.weight @ x.reshape(-1, channels, sizes.squares)
        products = products.reshape(-1, len(own.weight) * sizes.squares)
        return ops.take(products, ops.table("places")) + own.bias

    planes = features[:, : sizes.planes * sizes.squares]
    planes = planes.reshape(-1, sizes.planes, *sizes.board)
    x = ops.layer("stem", stem, planes, linear(ops, "context", features))
    for name in blocks(sizes):
        x = ops.layer(name, partial(block, name), x)
    return ops.layer("policy", policy, x), rectified(ops, "summary", pooled(x))
