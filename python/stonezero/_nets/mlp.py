"""Dense layers. Tables of patterns may add to the first."""

from functools import partial

import numpy as np

from stonezero import _core
from stonezero._nets.ops import Ops, Sizes, Tables, Value, Weights, head, rectified


def _pattern_tables(kind: str, sites: list[list[int]], planes: int, squares: int) -> Tables:
    """A site's row is its first, plus the codes of some of its squares, each times a factor."""
    needs = np.zeros((squares, len(sites)))  # what a stone on each square adds to a site's score
    if kind == "pairs":
        for number, site in enumerate(sites):
            needs[site, number] = [1, *[-1] * (len(site) - 2), 1]
        read = [[site[0], site[-1]] for site in sites]
        factors, rows, lowest = [planes, 1], planes**2, planes + 1
    else:
        for number, site in enumerate(sites):
            needs[site, number] = 2
        read, length = sites, len(sites[0])
        factors = [(planes + 1) ** place for place in range(length)]
        rows, lowest = (planes + 1) ** length - 1, 1
    return {
        f"{kind}_needs": needs,
        f"{kind}_squares": np.array(read, np.int64).T,
        f"{kind}_factors": np.array(factors, np.int64),
        f"{kind}_firsts": np.arange(len(sites), dtype=np.int64) * rows - lowest,
    }


def tables(model: _core.Model) -> Tables:
    planes, (_, ranks, files) = model.stone_planes(), model.game.shape
    found: Tables = {"codes": np.arange(1.0, planes + 1)[:, None]}
    for kind, sites in model.square_lists().items():
        found |= _pattern_tables(kind, sites, planes, ranks * files)
    return found


def bare_layers(_: Sizes) -> list[str]:
    return []


def _patterns(ops: Ops, sizes: Sizes, kind: str, own: Weights, features: Value) -> Value:
    """The sum of the rows of the sites that are on, which are those that score over 1."""
    stones = features[:, : sizes.stone_planes * sizes.squares]
    board = (stones.reshape(-1, sizes.stone_planes, sizes.squares) * ops.table("codes")).sum(1)
    on = (board.clip(0, 1) @ ops.table(f"{kind}_needs") - 1).clip(0, 1)
    # In integers, since a 16-bit float cannot hold a row's number.
    codes, rows = ops.integers(board), ops.table(f"{kind}_firsts")
    places = zip(ops.table(f"{kind}_squares"), ops.table(f"{kind}_factors"), strict=True)
    for squares, factor in places:
        rows = ops.take(codes, squares) * factor + rows
    return ops.sum_rows(own.weight, rows * ops.integers(on), on)


def run(ops: Ops, sizes: Sizes, features: Value) -> tuple[Value, Value]:
    widths, *terms = sizes.text.split("+")
    first_width, *later = map(int, widths.split("-"))
    added = []
    for term in terms:
        kind = term.rstrip("0123456789")
        sums = ops.layer(kind, partial(_patterns, ops, sizes, kind), features)
        added.append(sums if term == kind else ops.pad(sums, first_width - int(term[len(kind) :])))

    def first(own: Weights, x: Value, *patterns: Value) -> Value:
        return ops.relu(sum(patterns, ops.dense(x, own.weight, own.bias)))

    x = ops.layer("hidden.0", first, features, *added)
    for number in range(len(later)):
        x = rectified(ops, f"hidden.{number + 1}", x)
    return head(ops, "policy", x), x
