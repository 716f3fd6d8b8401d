"""Boards are (batch, squares, channels)."""

from functools import partial

import numpy as np

from stonezero import _core
from stonezero._nets.ops import Ops, Sizes, Tables, Value, Weights, blocks, rectified

CEILING = 8
MEAN_GAIN, TOP_GAIN = 3, 0.3
LIBERTY_COUNTS, EDGE_SETS = 5, 16
TAPS, LINE_WAYS = 9, 4  # a block's sources are these, and then the chain


def tables(model: _core.Model) -> Tables:
    _, ranks, files = model.game.shape
    squares, stones = ranks * files, model.stone_planes()
    neighbours = model.square_lists()["neighbours"]
    adjacent, edges = np.zeros((squares, squares + 1)), np.zeros((squares, 4))
    for square, near in enumerate(neighbours):
        adjacent[square, near] = 1
        edges[square, : len(near[:4])] = np.equal(near[:4], squares)
    rank, file = np.divmod(np.arange(squares), files)
    lines = [np.equal.outer(way, np.unique(way)) for way in (rank, file, rank + file, rank - file)]
    kinds, starts, ends = np.array(model.action_sites(), np.int64).T
    found = {
        "cells": np.array([[bool(near)] for near in neighbours]),
        "adjacent": adjacent[:, :-1],
        "near": adjacent[:, :-1] + np.eye(squares),
        "edges": edges,
        "edge_bits": 2.0 ** np.arange(4)[:, None],
        "lines": np.hstack(lines),  # (squares, the lines of all four ways)
        "line_ways": np.eye(LINE_WAYS).repeat([way.shape[1] for way in lines], axis=0),
        # By action, in a board that the summary's two halves follow, and turned kind by kind.
        "starts": kinds * (squares + 2) + np.where(ends < 0, squares, starts),
        "ends": kinds * (squares + 2) + np.where(ends < 0, squares + 1, ends),
    }
    for choices in (LIBERTY_COUNTS, EDGE_SETS):
        found[f"numbers_{choices}"] = np.tile(np.arange(float(choices)), stones)
        found[f"repeats_{choices}"] = np.eye(stones).repeat(choices, axis=1)
    return found


bare_layers = blocks


class _Pass:
    """One batch's boards, and the layers that compute on them."""

    def __init__(self, ops: Ops, sizes: Sizes, features: Value) -> None:
        self.ops, self.sizes = ops, sizes
        self.channels = int(sizes.text.split("x")[1])
        planes = features[:, : sizes.planes * sizes.squares]
        self.planes = self.turned(planes.reshape(-1, sizes.planes, sizes.squares))
        self.stones = self.planes[:, :, : sizes.stone_planes]
        self.empty = ops.table("cells") - self.stones.sum(2, keepdims=True)
        # (batch, squares, squares): 1 where two stones are in one chain.
        self.joined = self.stones @ self.turned(self.stones) * ops.table("near")
        for _ in range((sizes.squares - 1).bit_length()):  # each squaring doubles the reach
            self.joined = (self.joined @ self.joined).clip(0, 1)
        self.chain_means = self.joined / self.joined.sum(2, keepdims=True).clip(1, sizes.squares)

    def turned(self, x: Value) -> Value:
        return self.ops.permute(x, 0, 2, 1)

    def activated(self, x: Value) -> Value:
        return x.clip(0, CEILING) * self.ops.table("cells")

    def convolved(self, x: Value, kernel: Value, groups: int = 1) -> Value:
        image = self.turned(x).reshape(-1, kernel.shape[1] * groups, *self.sizes.board)
        image = self.ops.conv(image, kernel, groups=groups)
        return self.turned(image.reshape(-1, self.channels, self.sizes.squares))

    def touched(self, table: str) -> Value:
        """Whether any stone of a square's chain has each column of the table."""
        return (self.joined @ self.ops.table(table)).clip(0, 1)

    def with_stones(self, number: Value, choices: int) -> Value:
        """For each stone, a 1 in column `choices` * its plane + its number."""
        gaps = self.ops.abs(number - self.ops.table(f"numbers_{choices}"))
        return self.ops.relu(self.stones @ self.ops.table(f"repeats_{choices}") - gaps)

    def inputs(self, own: Weights, features: Value) -> Value:
        ops, sizes = self.ops, self.sizes
        marks = self.with_stones(self.touched("edges") @ ops.table("edge_bits"), EDGE_SETS)
        if sizes.planes > sizes.stone_planes:
            marks = ops.concat([marks, self.planes[:, :, sizes.stone_planes :]], 2)
        rows = (EDGE_SETS - 1) * sizes.stone_planes + sizes.planes
        x = marks @ own.weight[:rows]
        if len(own.weight) == rows:
            return x
        numbers = features[:, sizes.planes * sizes.squares :] @ own.weight[rows:]
        return x + numbers.reshape(-1, 1, self.channels)

    def codes(self) -> Value:
        """One-hot, but for the code of what is off the board."""
        liberties = (self.touched("adjacent") @ self.empty).clip(0, LIBERTY_COUNTS - 1)
        return self.ops.concat([self.empty, self.with_stones(liberties, LIBERTY_COUNTS)], 2)

    def stem(self, own: Weights, codes: Value, inputs: Value) -> Value:
        # Every tap adds the row for what is off the board, unless a code takes its place.
        outside = own.weight[:, :, :1]
        kernel = self.ops.permute(own.weight[:, :, 1:] - outside, 3, 2, 0, 1)
        bias = own.bias.reshape(-1, self.channels) + outside.sum((0, 1))
        return self.activated(self.convolved(codes, kernel) + bias + inputs)

    def gather(self, own: Weights, x: Value, block: int) -> Value:
        sources, lines = own.weight[block], self.ops.table("lines")
        near = self.convolved(x, sources[:TAPS].T.reshape(-1, 1, 3, 3), groups=self.channels)
        gains = self.ops.table("line_ways") @ sources[TAPS:-1] / max(self.sizes.board)
        return near + lines @ (lines.T @ x * gains) + self.chain_means @ x * sources[-1]

    def block(self, number: int, _: Weights, x: Value) -> Value:
        layer = self.ops.layer
        gathered = layer("gather", self.gather, x, number)
        branch = layer("mix", lambda own, g, n: g @ own.weight[n] + own.bias[n], gathered, number)
        shift = layer("pool", lambda own, m, n: m @ own.weight[n], x.mean(1, keepdims=True), number)
        return self.activated(x + branch + shift)

    def policy(self, own: Weights, x: Value, summary: Value) -> Value:
        ops, channels, logits = self.ops, self.channels, own.bias
        rows = self.turned(ops.concat([x, summary.reshape(-1, 2, channels)], 1))
        halves = {"starts": own.weight[:, :channels], "ends": own.weight[:, channels:]}
        for places, half in halves.items():
            products = (half @ rows).reshape(-1, len(half) * (self.sizes.squares + 2))
            logits = ops.take(products, ops.table(places)) + logits
        return logits


def run(ops: Ops, sizes: Sizes, features: Value) -> tuple[Value, Value]:
    net = _Pass(ops, sizes, features)
    x = ops.layer("stem", net.stem, net.codes(), ops.layer("inputs", net.inputs, features))
    for number, name in enumerate(blocks(sizes)):
        x = ops.layer(name, partial(net.block, number), x)
    ops.layer("owners", lambda own, x: x @ own.weight.T + own.bias, x)  # for a hook alone
    pooled = ops.concat([x.mean(1) * MEAN_GAIN, ops.max(x, (1,)) * TOP_GAIN], 1)
    summary = rectified(ops, "summary", pooled)
    return ops.layer("policy", net.policy, x, summary), summary
