"""Training from Python. The trainer is a process of its own, so this one needs no LibTorch, keeps
its signal handlers, and may train from any thread."""

import contextlib
import json
import os
import re
import signal
import subprocess
import sys
from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import _stonezero_command
import numpy as np

from stonezero import _checks
from stonezero._bot import Bot
from stonezero._game import Game, GameLike, Rules
from stonezero._progress import ProgressBar
from stonezero._report.run import read_metrics

Event = dict[str, Any]

BAD_INPUT = 2
ERROR, WARNING = "stonezero: error: ", "stonezero: warning: "
# The trainer's messages name its flags.
ARGUMENTS = {"--from": "start_from", "--resume": "resume=True", "--rule": "rules"}
ARGUMENTS |= {"--game FILE": "train(FILE, out=FOLDER, resume=True)"}
SAME_NAMES = "set|out|minutes|iterations|threads|seed|device|cluster"
FLAGS = re.compile(rf"(?<!\S)--(game FILE|from|resume|rule|{SAME_NAMES})\b")


@dataclass(frozen=True)
class TrainResult:
    """A run, as it stands when `train` returns.

    Attributes:
        folder: The run folder.
        metrics: The rows of its metrics.jsonl, one for each iteration since the run began.
        bot: Its newest model.
        elo: That model's rating, with the game's baseline at 0, or None if it was not rated.
        elo_margin: Half the width of that rating's 95% interval.
    """

    folder: Path
    metrics: list[dict[str, Any]] = field(repr=False)
    bot: Bot
    elo: float | None
    elo_margin: float | None


def _source_of(source: object) -> tuple[str, dict[str, str]]:
    """The trainer's CONFIG, and a Game's rules."""
    if not isinstance(source, Game):
        if not isinstance(source, str | os.PathLike):
            raise _checks.wrong_type("source", "a game, a game file or a config's path", source)
        return os.fsdecode(_checks.path("source", source)), {}
    if not source.fingerprint or source._native.is_standard:
        return source.name, source._native.rules
    file = os.fsdecode(source._native.source)
    if not file or Game(file, source.rules) != source:
        cause = f"{file} was edited since it was made" if file else "it came from a stored file"
        raise ValueError(f"source: make this Game again from its game file, since {cause}")
    return file, source.rules


def _pairs(name: str, values: object, prefix: str = "") -> Iterator[str]:
    """KEY=VALUE, where a dict in a dict gives dotted keys."""
    if not isinstance(values, Mapping):
        raise _checks.wrong_type(name, "a dict", values)
    for key, value in values.items():
        dotted = prefix + _checks.instance(f"a key of {name}", key, str)
        if isinstance(value, Mapping):
            yield from _pairs(name, value, f"{dotted}.")
        else:
            yield f"{dotted}={value}"


def _in_python(message: str) -> str:
    text = FLAGS.sub(lambda flag: ARGUMENTS.get(flag[0], f"{flag[1]}="), message)
    return re.sub(r"^(\w+)=: (\1 )?", lambda start: start[2] or f"{start[1]}: ", text)


def _event_in(line: str) -> Event | None:
    return json.loads(line) if line.startswith('{"event":') and line.endswith("}\n") else None


def _events(
    arguments: list[str], say: Callable[[str], None]
) -> Generator[tuple[str, Event], None, None]:
    """After an iteration's event the trainer waits. Closing this generator stops it."""
    command = [
        sys.executable,
        _stonezero_command.__file__,
        "train",
        "--json",
        "--paced",
        *arguments,
    ]
    # In a session of its own, a terminal's Ctrl-C reaches it only through this process.
    trainer = subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="backslashreplace",
        start_new_session=True,
    )
    assert trainer.stdin is not None
    assert trainer.stdout is not None
    error = ""
    try:
        for line in trainer.stdout:
            if event := _event_in(line):
                kind = event.pop("event")
                yield kind, event
                if kind == "iteration":
                    with contextlib.suppress(BrokenPipeError):  # its status will say why
                        os.write(trainer.stdin.fileno(), b"\n")
            elif error or line.startswith(ERROR):
                error += line
            elif line.startswith(WARNING):
                _checks.warn(_in_python(line.removeprefix(WARNING).rstrip()))
            else:
                say(line.rstrip())
        status = trainer.wait()
    finally:
        if trainer.poll() is None:  # it saves its last whole iteration; its compiler just ends
            os.killpg(trainer.pid, signal.SIGTERM)
        if failure := trainer.communicate()[0].partition(ERROR)[2]:
            _checks.warn(_in_python(failure.rstrip()))
    if status != 0:
        cause = _in_python(error.removeprefix(ERROR).rstrip())
        if status == BAD_INPUT:
            raise ValueError(cause)
        raise RuntimeError(cause or f"the trainer ended with status {status}; resume=True goes on")


def train(
    source: GameLike,
    *,
    out: str | os.PathLike[str] | None = None,
    minutes: float | None = None,
    iterations: int | None = None,
    set: Mapping[str, object] | None = None,
    rules: Rules | None = None,
    resume: bool = False,
    start_from: str | os.PathLike[str] | None = None,
    seed: int | None = None,
    threads: int | None = None,
    device: str = "auto",
    cluster: str | None = None,
    on_iteration: Callable[[dict[str, Any]], object] | None = None,
    progress: bool | None = None,
) -> TrainResult:
    """Trains a bot by self-play, as the command ``stonezero train`` does.

    After an interrupt or any other exception, the run has stopped and its last whole iteration is
    saved. The same call with ``resume=True`` goes on from there.

    Args:
        source: A Game, its name, a game file, a YAML config, or with `resume` a run folder.
        out: The run folder; by default a new runs/<game>-<n>.
        minutes, iterations: The run's whole length, by one or the other; by default the config's.
        set: Config keys, such as ``{"selfplay.games": 512}``.
        rules: Rule options, as in `Game`.
        resume: Goes on with the run in `out`, or begins it if there is none.
        start_from: A model file or run folder, whose weights a new run starts with.
        seed, threads, device, cluster: As the command's flags. The default is all cores.
        on_iteration: Called on this thread with each iteration's metrics, while the learner waits.
            The run folder then holds that iteration's model. Returning False stops the run there.
        progress: Whether to show a bar; by default, in a terminal or a notebook.
    """
    config, own_rules = _source_of(source)
    if minutes is not None and iterations is not None:
        raise ValueError("minutes and iterations cannot both be given")
    if on_iteration is not None and not callable(on_iteration):
        raise _checks.wrong_type("on_iteration", "a function", on_iteration)
    options = _checks.rules(own_rules) | _checks.rules(rules)
    arguments = [f"--rule={key.decode()}={value.decode()}" for key, value in options.items()]
    arguments += [f"--set={pair}" for pair in _pairs("set", {} if set is None else set)]
    for flag, name, path in (("out", "out", out), ("from", "start_from", start_from)):
        if path is not None:
            arguments.append(f"--{flag}={os.fsdecode(_checks.path(name, path))}")
    plain = {"minutes": minutes, "iterations": iterations, "seed": seed, "threads": threads}
    plain_text = plain | {"device": device, "cluster": cluster}
    arguments += [f"--{name}={value}" for name, value in plain_text.items() if value is not None]
    arguments += ["--resume"] * _checks.flag("resume", resume)
    arguments += ["--save-each"] * (on_iteration is not None)

    folder, elo, margin = Path(), None, None
    shown = None if progress is None else _checks.flag("progress", progress)
    with (
        contextlib.closing(ProgressBar(shown)) as bar,
        contextlib.closing(_events([*arguments, "--", config], bar.say)) as events,
    ):
        for kind, event in events:
            bar.show(kind, event)
            if kind == "start":  # JSON cannot hold every name that a folder can have
                folder = Path(event["folder"] if out is None else os.path.expanduser(out))  # noqa: PTH111
            elif kind == "end":
                elo, margin = event["elo"], event["elo_margin"]
            elif kind == "iteration" and on_iteration and _is_false(on_iteration(event)):
                break
    return TrainResult(folder, read_metrics(folder), Bot.load(folder), elo, margin)


def _is_false(answer: object) -> bool:
    """NumPy's too, which a comparison of its numbers gives."""
    return isinstance(answer, bool | np.bool_) and not answer
