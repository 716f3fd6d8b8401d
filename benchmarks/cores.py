"""Sets whole training runs with different numbers of threads against each other.

Run it with scripts/python, on an idle Linux machine. Other arguments go to `stonezero train`.
"""

import argparse
import functools
import os
import statistics
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measure import short, spread
from runs import steady_rate, train


def run_rate(arguments: list[str], threads: int, cores: set[int]) -> float:
    os.sched_setaffinity(0, cores)  # of this thread, and so of what it starts
    with tempfile.TemporaryDirectory() as folder:
        lines = train(Path(folder), *arguments, f"--threads={threads}", quiet=True)
    return steady_rate(lines, "samples_trained")


def total_rate(arguments: list[str], threads: int, places: list[set[int]]) -> float:
    """Of runs side by side, one on each set of cores."""
    with ThreadPoolExecutor(len(places)) as pool:
        return sum(pool.map(functools.partial(run_rate, arguments, threads), places))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    cores = os.sched_getaffinity(0)
    parser.add_argument("--threads", type=int, nargs="+", default=[1, len(cores)], metavar="N")
    # A net speeds up as it learns, so runs of equal time would favour the faster side twice.
    parser.add_argument("--iterations", type=int, default=20, help="for each run")
    parser.add_argument("--rounds", type=int, choices=range(1, 100), metavar="N", default=3)
    options, rest = parser.parse_known_args()
    arguments = [options.game, "--device=cpu", f"--iterations={options.iterations}"]
    arguments += ["--set=baseline.games=0", *rest]
    # One thread is held to one core, or its checkpoints would be written on another.
    singly = [{core} for core in sorted(cores)]
    trials = {
        f"One run with --threads={count}": (count, singly[-1:] if count == 1 else [cores])
        for count in options.threads
    }
    # They share nothing but the machine, so one run can hardly scale better than they do.
    trials[f"{len(cores)} separate runs of one thread"] = (1, singly)
    rounds = [
        [total_rate(arguments, *trial) for trial in trials.values()] for _ in range(options.rounds)
    ]
    for place, title in enumerate(trials):
        rate = statistics.median(rates[place] for rates in rounds)
        ratios = [rates[place] / rates[0] for rates in rounds]
        print(f"{title}: {short(rate)} samples trained/s, ratio {spread(ratios)}")


if __name__ == "__main__":
    main()
