"""Compares the batch environment's rate through Python with the native one, back to back.

Run it with scripts/python, on an idle machine.
"""

import argparse

import stonezero
from measure import bench, median, python_steps, ratios, short, spread

ENVS = 4096


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=stonezero.game_names()[:3])
    parser.add_argument("--pairs", type=int, default=9)
    parser.add_argument("--seconds", type=float, default=1)
    options = parser.parse_args()
    for game in options.games:
        native, python = [], []
        for _ in range(options.pairs):
            native.append(bench("env", game, games=ENVS, seconds=options.seconds))
            python.append(python_steps(game, ENVS, options.seconds))
        print(
            f"{game}: native {short(median(native))} steps/s, Python {short(median(python))}, "
            f"ratio {spread(ratios(python, native))}"
        )


if __name__ == "__main__":
    main()
