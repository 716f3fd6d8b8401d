"""Compares the runs of a sweep: their settings, and their last models on one Elo scale."""

import itertools
import math
import statistics
import time
from collections.abc import Sequence
from typing import NamedTuple

from stonezero import _core
from stonezero._game import Game
from stonezero._match import USUAL_OPENING
from stonezero._policy import match_policy
from stonezero._report.run import Rating, Run

SIMULATIONS = 32  # as in a run's own ratings
GAMES = 1200  # for each run, if there is time
SECONDS = 20
ROUND = 100  # games for each run, after which the clock is read
UNSET = "—"
CHANGES = "changed in the run"  # a key of the table, beside the config's
IGNORED = ("seed", "format_version")


class Group(NamedTuple):
    """Runs that differ only by their seeds."""

    values: list[str]  # of the sweep's keys
    runs: list[Run]

    @property
    def rating(self) -> Rating | None:
        """The mean of its runs'. Its margin, like theirs, leaves out the luck of training."""
        ratings = [run.sweep_rating for run in self.runs if run.sweep_rating]
        if not ratings:
            return None
        elos, margins = zip(*ratings, strict=True)
        return Rating(statistics.mean(elos), math.hypot(*margins) / len(ratings))


class Sweep(NamedTuple):
    keys: list[str]  # the settings that differ
    groups: list[Group]  # in the order in which their first runs were named
    games: int  # that each rated run played, at the least


def _round_robin(game: Game, runs: Sequence[Run], seconds: float) -> int:
    """Sets their `sweep_rating`, and gives each one's number of games."""
    budget, threads = (SIMULATIONS, None, None), _core.usable_cores()
    policies = [match_policy("run", run.bot, game, budget, threads) for run in runs if run.bot]
    opponents = len(runs) - 1
    seats = max(game.num_players, 2)  # a match takes its first bot through them all
    each = seats * max(1, ROUND // (seats * opponents))
    matches: list[tuple[int, int, float, float]] = []
    rounds, start = 0, time.monotonic()
    while rounds * each * opponents < GAMES and (not rounds or time.monotonic() - start < seconds):
        for i, j in itertools.combinations(range(len(runs)), 2):
            _, head_to_head = _core.match(
                game._native, policies[i], policies[j], each, USUAL_OPENING, len(matches)
            )
            matches.append((i, j, *head_to_head))
        rounds += 1
    for run, estimate in zip(runs, _core.fit_elo(len(runs), matches, True), strict=True):
        run.sweep_rating = Rating(*estimate)
    return rounds * each * opponents


def compare(runs: Sequence[Run]) -> Sweep:
    """Only runs of one game and rules can play each other, so each such set has its own scale."""
    named = {key: None for run in runs for key in run.settings or () if key not in IGNORED}
    known = [run.settings for run in runs if run.settings is not None]
    keys = [key for key in named if len({settings.get(key) for settings in known}) > 1]
    changed = any(run.changes for run in runs)
    groups: dict[object, Group] = {}
    for run in runs:
        values = [(run.settings or {}).get(key, UNSET) for key in keys]
        values += ["; ".join(run.changes) or UNSET] * changed
        identity = id(run) if run.settings is None else tuple(values)
        groups.setdefault(identity, Group(values, [])).runs.append(run)

    by_game: dict[Game, list[Run]] = {}
    for run in runs:
        if run.bot and run.bot.game:
            by_game.setdefault(run.bot.game, []).append(run)
    fields = [(game, field) for game, field in by_game.items() if len(field) > 1]
    games = [_round_robin(game, field, SECONDS / len(fields)) for game, field in fields]
    return Sweep(keys + [CHANGES] * changed, list(groups.values()), min(games, default=0))
