"""Training runs that are made to be measured."""

import json
import subprocess
import sys
from pathlib import Path

from measure import Report

TRAIN = [str(Path(__file__).resolve().parents[1] / "scripts/stonezero"), "train"]


def train(folder: Path, *arguments: str, quiet: bool = False) -> list[Report]:
    """The run's metrics, an iteration each."""
    output = subprocess.DEVNULL if quiet else None
    done = subprocess.run([*TRAIN, *arguments, "--out", folder], stdout=output)
    if done.returncode != 0:
        sys.exit(done.returncode)
    return list(map(json.loads, (folder / "metrics.jsonl").read_text().splitlines()))


def total(lines: list[Report], key: str) -> float:
    return float(sum(line[key] for line in lines))


def learner_rate(lines: list[Report]) -> float:
    """Samples a second, while it was at work."""
    return total(lines, "samples_trained") / total(lines, "learner_seconds")
