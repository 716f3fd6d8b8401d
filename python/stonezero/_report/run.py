"""Reads a run folder for a report. The run may still be going, or may have been killed."""

import contextlib
import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from stonezero import _checks, _core
from stonezero._bot import Bot
from stonezero._game import Game
from stonezero._report import history
from stonezero._report.calibration import calibration
from stonezero._report.sample_game import SampleGame, sample_game, shard_game
from stonezero._report.trend import Trend, trend
from stonezero._shard import Shard

MAX_FILE_BYTES = 2**30
MAX_CONFIG = 2**20
BASELINES = ("alphabeta", "mcts")
MAX_MARGIN = 400  # of a closing Elo; a wider one leaves the odds open by over ten times each way
NO_RATINGS, CANNOT_PLAY = "it has no ratings", "its model cannot play"

Floats = NDArray[np.float64]


class Rating(NamedTuple):
    elo: float
    margin: float


class Baseline(NamedTuple):
    """The bot whose Elo is zero."""

    name: str
    nodes: int


@dataclass
class Run:
    name: str
    config: str = ""
    settings: dict[str, str] | None = None  # those that trained it last, by dotted key
    changes: list[str] = field(default_factory=list)  # if other settings trained it before
    metrics: list[dict[str, Any]] = field(default_factory=list)  # one for an iteration, in order
    iterations: int = 0  # the number of the last of those, since some may be lost
    ratings: Floats = field(default_factory=lambda: np.zeros((0, 3)))  # seconds, Elo, margin
    closing_rating: Rating | None = None  # the last checkpoint's, if it means anything
    trend: Trend | None = None
    sweep_rating: Rating | None = None  # against the other runs of its report
    sweep_games: int = 0  # that it played against those
    style: tuple[int, int] = (0, 0)  # the numbers of its lines' colour and dashes
    baseline: Baseline | None = None
    random_elo: float | None = None
    bot: Bot | None = None
    shard_game: Game | None = None  # of a run whose net cannot be opened here
    calibration: Floats = field(default_factory=lambda: np.zeros((0, 2)))  # predicted, real
    sample_game: SampleGame | None = None
    notes: list[str] = field(default_factory=list)  # what could not be shown, and why

    @property
    def has_module(self) -> bool:
        """Its net is a user's torch module, which only that user's code can run."""
        return (self.settings or {}).get("net") == "module"

    @property
    def game(self) -> Game | None:
        return self.bot.game if self.bot else self.shard_game

    @property
    def players(self) -> int:
        """If its model cannot be opened, its metrics tell only whether it is a solo game."""
        if self.game:
            return self.game.num_players
        return 1 if any("mean_payoff" in line for line in self.metrics) else 2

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
    text = path.read_text("utf-8-sig", errors="replace")  # a torn line spoils only itself
    if text.startswith("\ufffd\ufffd"):
        raise ValueError(f"{path}: is not UTF-8 text, and may be UTF-16; save it as UTF-8")
    return text


def _record(text: str) -> dict[str, Any] | None:
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError):
        return None
    whole = isinstance(fields, dict) and not math.isnan(_number(fields.get("seconds")))
    return fields if whole else None


def _records(line: str) -> list[dict[str, Any] | None]:
    """None stands for what is unreadable. What was appended to a torn line is still whole."""
    if record := _record(line):
        return [record]
    return [_record(piece) for piece in re.split(r"(?=\{)", line) if piece.strip()]


def _read_metrics(run: Run, path: Path) -> None:
    found: dict[int, dict[str, Any]] = {}  # by iteration
    damaged, repeated, iteration = [], [], 0
    for number, line in enumerate(re.split(r"\r\n?|\n", _text(path)), 1):
        records = _records(line)
        if None in records:
            damaged.append(number)
        for record in filter(None, records):
            stated = _number(record.get("iteration"))
            iteration = int(stated) if stated >= 1 else iteration + 1
            if iteration in found:
                repeated.append(iteration)
            found[iteration] = record
    run.metrics = [found[each] for each in sorted(found)]
    run.iterations = max(found, default=0)
    if damaged:
        run.notes.append(
            f"left out what is unreadable in {len(damaged)} of its metrics' lines, "
            f"from line {damaged[0]}"
        )
    if missing := run.iterations - len(found):
        first = next(each for each in range(1, run.iterations) if each not in found)
        run.notes.append(f"its metrics lack {missing} of its iterations, from iteration {first}")
    if repeated:
        run.notes.append(
            f"its metrics repeat {len(set(repeated))} of its iterations, "
            f"from iteration {min(repeated)}; the later lines count"
        )
    if not run.metrics:
        run.notes.append("it has finished no iteration")


def _last_checkpoint(run: Run, folder: Path) -> int:
    """A checkpoint is written before its line of metrics, and a copy of a run may have none."""
    names = (path.stem for path in folder.glob(f"{_core.RUN_CHECKPOINTS}/*.safetensors"))
    return max([run.iterations, *(int(name) for name in names if name.isdecimal())])


def _read_ratings(run: Run, path: Path, last_checkpoint: int) -> None:
    try:
        file = json.loads(_text(path))
        if file["format_version"] != 1:
            raise ValueError("a newer StoneZero wrote it")
        keys = ("iteration", "seconds", "elo", "margin")
        rows = np.array([[_number(each[key]) for key in keys] for each in file["checkpoints"]])
        rows = rows.reshape(-1, len(keys))
        known = np.isfinite(rows).all(axis=1)
        if not known.all():
            run.notes.append(f"left out {(~known).sum()} of its ratings, for lack of a number")
        # A run that went back to an earlier checkpoint has disowned the later ones.
        rows = rows[known & (rows[:, 0] <= last_checkpoint)]
        run.ratings = rows[:, 1:]
        for iteration, _, elo, margin in rows.tolist():
            if iteration == last_checkpoint and 0 <= margin <= MAX_MARGIN:
                run.closing_rating = Rating(elo, margin)
        anchors = {each["name"]: _number(each["elo"]) for each in file["anchors"]}
        run.random_elo = None if math.isnan(anchors["random"]) else anchors["random"]
        name = next((name for name in BASELINES if name in anchors), None)
        if name and (nodes := _number(file.get(f"{name}_nodes"))) > 0:
            run.baseline = Baseline(name, int(nodes))
        if known.all() and all("name" in each for each in file["checkpoints"]):
            run.trend = trend(file, last_checkpoint)
    except FileNotFoundError:
        run.notes.append(NO_RATINGS)
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        run.notes.append(f"{path.name} cannot be read ({error})")


def _read_history(run: Run, path: Path) -> None:
    try:
        stages = history.stages(json.loads(_text(path)), run.iterations)
        run.settings, run.changes = stages[-1].settings, history.changes(stages)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        run.notes.append(f"{path.name} cannot be read ({error})")


def check_is_run(folder: Path) -> None:
    if not (folder / _core.RUN_METRICS).is_file():
        cause = f"it has no {_core.RUN_METRICS}" if folder.is_dir() else "there is no such folder"
        raise ValueError(f"{folder}: not a run folder: {cause}")


def _settings(config: str) -> dict[str, str] | None:
    """None if it is not a config, which has texts, and sections of texts."""
    import yaml

    try:
        top = yaml.load(config[:MAX_CONFIG], yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return None
    if not isinstance(top, dict):
        return None
    flat = dict(top)
    for name, section in top.items():
        if isinstance(section, dict):
            flat |= {f"{name}.{key}": value for key, value in section.items()}
    return {key: value for key, value in flat.items() if isinstance(value, str)}


def read_logs(folder: Path) -> Run:
    run = Run(str(folder))
    _read_metrics(run, folder / _core.RUN_METRICS)
    _read_ratings(run, folder / _core.RUN_RATINGS, _last_checkpoint(run, folder))
    if (folder / _core.RUN_CONFIG).is_file():
        run.config = _text(folder / _core.RUN_CONFIG)
        run.settings = _settings(run.config)
    if (folder / _core.RUN_HISTORY).is_file():
        _read_history(run, folder / _core.RUN_HISTORY)
    return run


@contextlib.contextmanager
def noting_failure(run: Run, without_game: str, otherwise: str) -> Iterator[None]:
    """The words begin its note: the first if the run's game file is missing."""
    try:
        yield
    except _checks.MissingGameFile as error:
        run.notes.append(f"{without_game}: {error.__cause__}")
    except (ValueError, RuntimeError) as error:
        run.notes.append(f"{otherwise}: {error}")


def read_run(folder: Path) -> Run:
    """Its logs, and what its newest model plays afresh, or else a game that its module played."""
    run = read_logs(folder)
    if not run.has_module:
        with noting_failure(run, "no sample game or calibration can be played", CANNOT_PLAY):
            run.bot = Bot.load(folder)
            run.calibration, run.sample_game = calibration(run.bot), sample_game(run.bot)
    elif files := sorted(folder.glob(f"{_core.RUN_SHARDS}/[!.]*.safetensors")):
        with noting_failure(run, "no sample game can be shown", "its newest shard cannot be read"):
            shard = Shard.load(files[-1])
            run.shard_game, run.sample_game = shard.game, shard_game(shard)
    return run
