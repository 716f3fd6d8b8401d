"""Sets two single-thread workers against two local threads, and says how many a learner can use.

Run it with scripts/python, on an idle machine. Other arguments go to `stonezero train`.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

import stonezero
from measure import short, spread
from runs import learner_rate, steady, steady_rate, total, train

PLAIN = ["--device=cpu", "--set=rating.games=0", "--set=baseline.games=0"]
IDLE_LEARNER = "--set=learner.reuse=0.001"  # one step an iteration, so new weights still go out


def selfplay_rate(arguments: list[str], on_cluster: bool) -> float:
    """Simulations a second."""
    place = ["--cluster=local:2", "--threads=1"] if on_cluster else ["--threads=2"]
    with tempfile.TemporaryDirectory() as folder:
        lines = train(Path(folder), *arguments, IDLE_LEARNER, *place, quiet=True)
    for line in lines:
        line["simulations"] = line["simulations_per_second"] * line["iteration_seconds"]
    return steady_rate(lines[1:], "simulations")


def show_feeding(arguments: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        lines = train(folder, *arguments, "--threads=1", quiet=True)
        stored = sum(path.stat().st_size for path in (folder / "shards").iterdir())
        sample_bytes = stored / len(stonezero.Shard.load(folder))
        model_bytes = (folder / "model.safetensors").stat().st_size
    whole = steady(lines)[1:]
    reuse = total(whole, "samples_trained") / total(whole, "positions")
    playing = total(whole, "positions") / total(whole, "selfplay_seconds")
    learning = learner_rate(whole)
    print(f"A sample is {sample_bytes:.0f} bytes, and the weights {model_bytes / 1e6:.1f} MB")
    print(f"A worker's thread plays {short(playing)} samples/s, ", end="")
    print(f"which is {short(playing * sample_bytes)} bytes/s")
    print(f"A learner's thread trains on {short(learning)} samples/s, each {reuse:.1f} times")
    print(f"So it keeps up with {learning / reuse / playing:.2f} workers' threads")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config")
    parser.add_argument("--seconds", type=float, default=15, help="for each run of a pair")
    parser.add_argument("--rounds", type=int, default=3, help="pairs of runs; 0 skips them")
    options, rest = parser.parse_known_args()
    common = [options.config, *PLAIN, *rest]
    arguments = [*common, f"--minutes={options.seconds / 60}"]
    pairs = [
        (selfplay_rate(arguments, on_cluster=False), selfplay_rate(arguments, on_cluster=True))
        for _ in range(options.rounds)
    ]
    if pairs:
        threads, workers = (statistics.median(rates) for rates in zip(*pairs, strict=True))
        print(f"Simulations/s: two threads {short(threads)}, two workers {short(workers)}")
        print(f"Ratio {spread([second / first for first, second in pairs])}")
    show_feeding([*common, f"--minutes={2 * options.seconds / 60}"])  # it has one thread


if __name__ == "__main__":
    main()
