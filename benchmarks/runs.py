"""Training runs and matches that are made to be measured."""

import json
import subprocess
import sys
from pathlib import Path

from measure import Report, launch

STONEZERO = str(Path(__file__).resolve().parents[1] / "scripts/stonezero")
TRAIN = [STONEZERO, "train"]


def train(folder: Path, *arguments: str, quiet: bool = False) -> list[Report]:
    """The run's metrics, an iteration each."""
    output = subprocess.DEVNULL if quiet else None
    done = subprocess.run([*TRAIN, *arguments, "--out", folder], stdout=output)
    if done.returncode != 0:
        sys.exit(done.returncode)
    return list(map(json.loads, (folder / "metrics.jsonl").read_text().splitlines()))


def play(game: list[str], bot: str, opponent: str, *flags: str) -> float:
    """The bot's score. `game` is a name or a file, and its rule options."""
    (match,) = launch(STONEZERO, "arena", *game, bot, opponent, *flags, "--json")["matches"]
    print(json.dumps(match), flush=True)
    return float(match["score"])


def total(lines: list[Report], key: str) -> float:
    return float(sum(line[key] for line in lines))


def steady(lines: list[Report]) -> list[Report]:
    """The whole iterations. The first has a shard more to play, so it only starts the clock."""
    whole = [line for line in lines if not line["partial"]]
    if len(whole) < 4:
        sys.exit("error: too few iterations; give the run more time, or lower selfplay.games")
    return whole


def steady_rate(lines: list[Report], key: str) -> float:
    """By the run's clock, so with its ratings and checkpoints."""
    first, *rest = steady(lines)
    return total(rest, key) / float(rest[-1]["seconds"] - first["seconds"])


def learner_rate(lines: list[Report]) -> float:
    """Samples a second, while it was at work."""
    return total(lines, "samples_trained") / total(lines, "learner_seconds")
