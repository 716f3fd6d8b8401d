"""Rates of our own, each from a fresh process. Run as a script, it times the Python environment."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from typing import Any

Report = dict[str, Any]


def launch(*command: object, core: int | None = None) -> Report:
    """The JSON object that a command prints."""
    pin = None if core is None else lambda: os.sched_setaffinity(0, {core})
    words = [str(word) for word in command]
    done = subprocess.run(words, stdout=subprocess.PIPE, preexec_fn=pin)
    if done.returncode != 0:
        sys.exit(f"error: this failed: {' '.join(words)}")
    return dict(json.loads(done.stdout))


def bench(subject: str, game: str, core: int | None = None, **options: object) -> Report:
    flags = [f"--{name}={value}" for name, value in options.items()]
    report = launch("stonezero", "bench", subject, game, *flags, "--json", core=core)
    return {**report, "rate": report.get("steps_per_second") or report["simulations_per_second"]}


def python_steps(game: str, games: int, seconds: float, core: int | None = None) -> Report:
    return launch(sys.executable, __file__, game, games, seconds, core=core)


def median(reports: Sequence[Report], key: str = "rate") -> float:
    return float(statistics.median(report[key] for report in reports))


def ratios(first: Sequence[Report], second: Sequence[Report]) -> list[float]:
    """Of launches that were made back to back."""
    return [a["rate"] / b["rate"] for a, b in zip(first, second, strict=True)]


def spread(values: Sequence[float]) -> str:
    return f"{statistics.median(values):.2f} ({min(values):.2f} to {max(values):.2f})"


def verdict(target: str, met: bool) -> bool:
    print(f"  {target} is {'met' if met else 'NOT MET'}", flush=True)
    return met


def short(rate: float) -> str:
    return f"{rate / 1e6:.3g}M" if rate >= 999_500 else f"{rate / 1e3:.3g}k"


def _time_python_steps(game: str, games: int, seconds: float) -> float:
    import stonezero

    env = stonezero.BatchEnv(game, games)
    step = env.reset()
    steps, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < seconds:
        step = env.step(env.random_actions())  # the last step is still held, as in real use
        steps += len(step.reward)
    return steps / elapsed


if __name__ == "__main__":
    print(
        json.dumps({"rate": _time_python_steps(sys.argv[1], int(sys.argv[2]), float(sys.argv[3]))})
    )
