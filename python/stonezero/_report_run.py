"""Reads a run folder for a report. The run may still be going, or may have been killed."""

import json
import math
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stonezero._bot import Bot
from stonezero._search import self_play

MAX_FILE_BYTES = 2**30
CALIBRATION_GAMES = 2048
CALIBRATION_SECONDS = 3
CALIBRATION_BINS = 10
LEAST_IN_A_BIN = 50

Floats = NDArray[np.float64]


@dataclass
class Run:
    name: str
    config: str = ""
    metrics: list[dict[str, Any]] = field(default_factory=list)
    ratings: Floats = field(default_factory=lambda: np.zeros((0, 3)))  # seconds, Elo, margin
    random_elo: float | None = None
    bot: Bot | None = None
    calibration: Floats = field(default_factory=lambda: np.zeros((0, 2)))  # predicted, real
    notes: list[str] = field(default_factory=list)  # what could not be shown, and why

    def column(self, key: str, whole_only: bool = False) -> Floats:
        """NaN where a line lacks it, or with `whole_only` where its iteration was cut short."""
        return np.array(
            [
                math.nan if whole_only and line.get("partial") else _number(line.get(key))
                for line in self.metrics
            ]
        )


def _number(value: object) -> float:
    return float(value) if isinstance(value, int | float) and abs(value) < 1e300 else math.nan


def _text(path: Path) -> str:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise ValueError(f"{path}: is over the limit of {MAX_FILE_BYTES} bytes")
    data = path.read_bytes()
    encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    return data.decode(encoding, errors="replace")


def _read_metrics(run: Run, path: Path) -> None:
    unread = []
    for number, line in enumerate(_text(path).splitlines(), 1):
        try:
            fields = json.loads(line)
        except (ValueError, RecursionError):
            fields = None
        if isinstance(fields, dict) and not math.isnan(_number(fields.get("seconds"))):
            run.metrics.append(fields)
        elif line.strip():
            unread.append(number)
    if unread:
        run.notes.append(
            f"left out {len(unread)} unreadable of its metrics' lines, from {unread[0]}"
        )
    if not run.metrics:
        run.notes.append("it has finished no iteration")


def _read_ratings(run: Run, path: Path) -> None:
    try:
        file = json.loads(_text(path))
        if file["format_version"] != 1:
            raise ValueError("a newer StoneZero wrote it")
        rows = [(each["seconds"], each["elo"], each["margin"]) for each in file["checkpoints"]]
        run.ratings = np.array(rows, np.float64).reshape(-1, 3)
        run.random_elo = float({each["name"]: each["elo"] for each in file["anchors"]}["random"])
    except FileNotFoundError:
        run.notes.append("it has no ratings")
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        run.notes.append(f"{path.name} cannot be read ({error})")


def _calibration(bot: Bot) -> Floats:
    """On new games, since the net has been trained on the run's own."""
    assert bot.game is not None
    predicted, real = [], []
    start, games = time.monotonic(), 0
    while games < CALIBRATION_GAMES and time.monotonic() - start < CALIBRATION_SECONDS:
        shard = self_play(bot.game, bot, games=64, cache_mb=4, seed=games)
        rows = np.arange(0, len(shard), 1 + len(shard) // 20_000)
        predicted.append(bot.evaluate(shard.states(rows)).value)
        real.append(shard.arrays(rows).outcome)
        games += shard.num_games
    pairs = np.stack([np.concatenate(predicted), np.concatenate(real)], axis=1, dtype=np.float64)
    bins = np.digitize(pairs[:, 0], np.linspace(-1, 1, CALIBRATION_BINS + 1)[1:-1])
    groups = (pairs[bins == number] for number in range(CALIBRATION_BINS))
    means = [group.mean(axis=0) for group in groups if len(group) >= LEAST_IN_A_BIN]
    return np.array(means).reshape(-1, 2)


def check_is_run(folder: Path) -> None:
    if not (folder / "metrics.jsonl").is_file():
        cause = "it has no metrics.jsonl" if folder.is_dir() else "there is no such folder"
        raise ValueError(f"{folder}: not a run folder: {cause}")


def read_run(folder: Path) -> Run:
    run = Run(str(folder))
    _read_metrics(run, folder / "metrics.jsonl")
    _read_ratings(run, folder / "ratings.json")
    if (folder / "config.yaml").is_file():
        run.config = _text(folder / "config.yaml")
    try:
        bot = Bot.load(folder)
        run.bot, run.calibration = bot, _calibration(bot)
    except (ValueError, RuntimeError) as error:
        run.notes.append(f"its model cannot play: {error}")
    return run
