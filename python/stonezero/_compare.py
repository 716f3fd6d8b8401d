"""A sweep's comparison as plain data."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Protocol, TypeAlias

from stonezero import _checks, _core
from stonezero._bot import Bot
from stonezero._report import sweep
from stonezero._report.run import (
    CANNOT_PLAY,
    NO_RATINGS,
    Run,
    check_is_run,
    noting_failure,
    read_logs,
)

MAX_RUNS = 256
MAX_GAMES = 100_000


class HasRun(Protocol):
    @property
    def folder(self) -> str | os.PathLike[str]: ...
    @property
    def bot(self) -> Bot | None: ...


RunLike: TypeAlias = str | os.PathLike[str] | HasRun


def _read(name: str, given: Any) -> Run:
    is_result = hasattr(given, "folder") and hasattr(given, "bot")
    if not is_result and not isinstance(given, str | os.PathLike):
        raise _checks.wrong_type(name, "a run folder, or a result of train or load_run", given)
    folder = Path(os.fsdecode(_checks.path(name, given.folder if is_result else given)))
    check_is_run(folder)
    run = read_logs(folder)
    run.notes = [note for note in run.notes if note != NO_RATINGS]  # which is a choice
    if is_result:
        run.bot = None if given.bot is None else _checks.instance(f"{name}.bot", given.bot, Bot)
    elif not run.has_module:
        with noting_failure(run, CANNOT_PLAY, CANNOT_PLAY):
            run.bot = Bot.load(folder)
    return run


def compare_runs(
    runs: Iterable[RunLike] | Mapping[Any, RunLike],
    *,
    games: int = sweep.GAMES,
    nodes: int = sweep.SIMULATIONS,
    seed: int = 0,
    threads: int | None = None,
) -> list[dict[str, Any]]:
    """The table of a report on these runs: a dict for each, in order, as pandas or JSON takes it.

    Their bots play a round robin that no clock cuts, so the same call gives the same numbers.

    Args:
        runs: Up to 256 run folders, or results of `train` or `load_run`, in a list or as a dict's
            values. A result plays with its `bot`. The folder of a torch module's run has no bot.
        games: For each run, against all the others together, rounded up to give each pair the
            same number in every seat.
        nodes: Simulations a move.
        seed: Decides the openings and the dice.
        threads: By default, all the cores. They change no result.

    Returns:
        These keys, with None for what is not known. A margin is half of a 95% interval.

        run, seed: Its folder, and the seed that trained it.
        A key for each setting that differs, such as "selfplay.simulations".
        group: A number from 0, which runs share if they differ only by seed.
        elo, elo_margin, games: From the round robin, whose mean is 0. Only runs of one game and
            rules play each other, so each such set has its own scale.
        group_elo, group_elo_margin: The group's mean. It leaves out the luck of training.
        own_elo, own_elo_margin: The run's own last rating, with the game's baseline at 0.
        improving: "yes", "no", "unclear" or "unknown".
        gain, gain_margin: The Elo that it gained in its second half.
    """
    if isinstance(runs, str) or not isinstance(runs, Iterable):
        raise _checks.wrong_type("runs", "a list of run folders or results", runs)
    given = list(runs.values() if isinstance(runs, Mapping) else runs)
    if not 1 <= len(given) <= MAX_RUNS:
        raise ValueError(f"runs must hold from 1 to {MAX_RUNS} runs, not {len(given)}")
    terms = sweep.Terms(
        _checks.integer("games", games, 1, MAX_GAMES),
        _checks.integer("nodes", nodes, 1, _core.MAX_NODES),
        _checks.seed(seed),
        _core.usable_cores() if threads is None else _checks.threads(threads),
    )
    read = [_read(f"runs[{number}]", each) for number, each in enumerate(given)]
    for note in sweep.notes(read):
        _checks.warn(note)
    return sweep.compare(read, terms).rows()
