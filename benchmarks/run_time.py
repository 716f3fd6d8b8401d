"""Trains a run in a temporary folder, and shows where its cores' time went.

Run it with scripts/python, on an idle machine. Its arguments go to `stonezero train`.
"""

import argparse
import json
import os
import resource
import subprocess
import tempfile
import time
from pathlib import Path

from runs import TRAIN, learner_rate, total, train


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--threads", type=int, choices=(1, 2, 3), default=min(2, os.cpu_count() or 1)
    )
    parser.add_argument("--out", help="a new folder to keep the run in")
    options, arguments = parser.parse_known_args()  # up to three share one MLP's learner
    subprocess.run([*TRAIN, "--help"], stdout=subprocess.DEVNULL, check=True)  # builds it
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.out or scratch
        before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
        lines = train(Path(folder), *arguments, f"--threads={options.threads}", "--device=cpu")
        wall = time.perf_counter() - start
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        ratings = Path(folder, "ratings.json")
        rating = json.loads(ratings.read_text())["seconds_spent"] if ratings.exists() else 0

    cores = options.threads * wall
    busy = (usage.ru_utime + usage.ru_stime - before.ru_utime - before.ru_stime) / cores
    shares = {
        "self-play": total(lines, "selfplay_seconds") / cores,
        "learner": total(lines, "learner_seconds") / cores,
        "ratings": rating / wall,
        "closing match": (wall - lines[-1]["seconds"]) / wall,
    }
    shares["waiting, start-up and checkpoints"] = 1 - sum(shares.values())
    print(f"\n{wall:.0f} s, peak {lines[-1]['peak_memory_mb']} MB, cores busy {busy:.1%}")
    print(f"The learner trained on {learner_rate(lines):,.0f} samples/s")
    for name, share in shares.items():
        print(f"  {share:6.1%}  {name}")


if __name__ == "__main__":
    main()
