"""Sets whole training runs with different numbers of threads against each other.

Run it with scripts/python, on an idle Linux machine. Other arguments go to `stonezero train`.
"""

import argparse
import os
import statistics
import tempfile
from pathlib import Path

from measure import bench, short, spread
from runs import steady_rate, train


def run_rate(arguments: list[str], threads: int) -> float:
    """One thread is held to one core, or its checkpoints would be written on another."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)} if threads == 1 else cores)
    with tempfile.TemporaryDirectory() as folder:
        lines = train(Path(folder), *arguments, f"--threads={threads}", quiet=True)
    os.sched_setaffinity(0, cores)
    return steady_rate(lines, "samples_trained")


def selfplay_rate(game: str, threads: int) -> float:
    """With no learner, and games to spare: about as well as anything scales on this machine."""
    games = 1024 * min(threads, len(os.sched_getaffinity(0)))
    options = {"net": "mlp:256-64", "threads": threads, "games": games, "seconds": 2}
    return float(bench("selfplay", game, core=None, **options)["rate"])


def show(title: str, threads: list[int], rounds: list[list[float]]) -> None:
    print(title)
    for place, count in enumerate(threads):
        rate = statistics.median(rates[place] for rates in rounds)
        ratios = [rates[place] / rates[0] for rates in rounds]
        print(f"  {count:4} threads: {short(rate)}/s, ratio {spread(ratios)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    everything = [1, len(os.sched_getaffinity(0))]
    parser.add_argument("--threads", type=int, nargs="+", default=everything, metavar="N")
    # A net speeds up as it learns, so runs of equal time would favour the faster side twice.
    parser.add_argument("--iterations", type=int, default=20, help="for each run")
    parser.add_argument("--rounds", type=int, choices=range(1, 100), metavar="N", default=3)
    options, rest = parser.parse_known_args()
    arguments = [options.game, "--device=cpu", f"--iterations={options.iterations}", *rest]
    rounds = range(options.rounds)
    runs = [[run_rate(arguments, threads) for threads in options.threads] for _ in rounds]
    show("Samples trained in a whole run", options.threads, runs)
    alone = [[selfplay_rate(options.game, threads) for threads in options.threads] for _ in rounds]
    show("Simulations of self-play alone", options.threads, alone)


if __name__ == "__main__":
    main()
