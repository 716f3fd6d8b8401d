"""Times a net's features against observations, back to back, wherever either comes in batches.

Run it with scripts/python, on an idle machine.
"""

import argparse
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import stonezero
from measure import spread
from numpy.typing import NDArray

ENVS = 4096
Work = Callable[[], object]


def steps(game: stonezero.Game, features: bool) -> Work:
    env = stonezero.BatchEnv(game, ENVS, seed=0, features=features)
    env.reset()
    return lambda: [env.step(env.random_actions()).reward for _ in range(100)]


def play(game: stonezero.Game, features: bool) -> stonezero.Shard:
    """With a net that costs nothing."""

    def evaluator(_: object, mask: NDArray[np.bool_]) -> tuple[NDArray[Any], NDArray[Any]]:
        return np.zeros(mask.shape, np.float32), np.zeros(len(mask), np.float32)

    return stonezero.self_play(game, evaluator, games=256, simulations=4, features=features, seed=0)


def searches(game: stonezero.Game, features: bool) -> Work:
    return lambda: play(game, features)


def samples(game: stonezero.Game, features: bool) -> Work:
    shard = play(game, features)
    batches = np.random.default_rng(0).integers(len(shard), size=(100, 1024))
    return lambda: [shard.arrays(rows, features=features).value for rows in batches]


def seconds(work: Work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=["connect-four", "stones", "hex", "go"])
    parser.add_argument("--pairs", type=int, default=5)
    options = parser.parse_args()
    for game in map(stonezero.Game, options.games):
        size = game.num_features / np.prod(game.observation_shape)
        print(f"{game.name}: features have {size:.2f} times the bytes, and take")
        for source in (steps, searches, samples):
            ours, usual = source(game, True), source(game, False)
            ours(), usual()  # the first call may load a library
            ratios = [seconds(ours) / seconds(usual) for _ in range(options.pairs)]
            print(f"  {spread(ratios)} times as long in {source.__name__}", flush=True)


if __name__ == "__main__":
    main()
