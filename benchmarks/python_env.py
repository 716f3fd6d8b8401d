"""Compares the batch environment's rate through Python with the native one, back to back.

Run it with scripts/python, on an idle machine.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time

import stonezero

ENVS = 4096


def native_rate(game: str, seconds: float) -> float:
    command = ["bench", "env", game, f"--games={ENVS}", f"--seconds={seconds}", "--json"]
    report = subprocess.check_output([sys.executable, "-m", "stonezero", *command])
    return float(json.loads(report)["steps_per_second"])


def python_rate(game: str, seconds: float) -> float:
    env = stonezero.BatchEnv(game, ENVS, seed=1)
    step = env.reset()
    steps, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < seconds:
        step = env.step(env.random_actions())  # the last step is still held, as in real use
        steps += len(step.reward)
    return steps / elapsed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=stonezero.game_names())
    parser.add_argument("--pairs", type=int, default=9)
    parser.add_argument("--seconds", type=float, default=1)
    options = parser.parse_args()
    for game in options.games:
        pairs = [
            (native_rate(game, options.seconds), python_rate(game, options.seconds))
            for _ in range(options.pairs)
        ]
        native, python = (statistics.median(rates) / 1e6 for rates in zip(*pairs, strict=True))
        ratios = [second / first for first, second in pairs]
        print(
            f"{game}: native {native:.2f}M steps/s, Python {python:.2f}M, "
            f"ratio {statistics.median(ratios):.0%} ({min(ratios):.0%} to {max(ratios):.0%})"
        )


if __name__ == "__main__":
    main()
