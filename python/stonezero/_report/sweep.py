"""Compares the runs of a sweep: their settings, and their last models on one Elo scale."""

import itertools
import json
import math
import re
import statistics
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from stonezero import _checks, _core
from stonezero._game import Game
from stonezero._match import USUAL_OPENING
from stonezero._policy import match_policy
from stonezero._report.run import Rating, Run

SIMULATIONS = 32  # as in a run's own ratings
GAMES = 1200  # for each run, if there is time
SECONDS = 20
ROUND = 100  # games for each run, after which the clock is read
SEED_STRIDE = 1_000_003  # between the first matches of two seeds, so that they share none
CHANGES = "changed in the run"  # a key of the table, beside the config's
IGNORED = ("seed", "format_version", "keep.models", "keep.shards")
NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,19})(\.[0-9]+)?(e[-+][0-9]{1,2})?")


class Group(NamedTuple):
    """Runs that differ only by their seeds."""

    values: list[str | None]  # of the sweep's keys
    runs: list[Run]

    @property
    def rating(self) -> Rating | None:
        """The mean of its runs'. Its margin, like theirs, leaves out the luck of training."""
        ratings = [run.sweep_rating for run in self.runs if run.sweep_rating]
        if not ratings:
            return None
        elos, margins = zip(*ratings, strict=True)
        return Rating(statistics.mean(elos), math.hypot(*margins) / len(ratings))


def _plain(texts: list[str | None]) -> list[Any]:
    """A setting's values, as numbers if they all are, so that they sort and plot."""
    if all(text is None or NUMBER.fullmatch(text) for text in texts):
        return [text and json.loads(text) for text in texts]
    return texts


def _with_margin(name: str, estimate: tuple[float, float] | None) -> dict[str, float | None]:
    return dict(zip((name, f"{name}_margin"), estimate or (None, None), strict=True))


class Sweep(NamedTuple):
    runs: Sequence[Run]
    keys: list[str]  # the settings that differ
    groups: list[Group]  # in the order in which their first runs were named

    @property
    def games(self) -> int:
        """That each rated run played, at the least."""
        return min((run.sweep_games for run in self.runs if run.sweep_rating), default=0)

    def rows(self) -> list[dict[str, Any]]:
        """What `compare_runs` gives."""
        numbers = {id(run): at for at, group in enumerate(self.groups) for run in group.runs}
        columns = {
            key: _plain([group.values[at] for group in self.groups])
            for at, key in enumerate(self.keys)
        }
        seeds = _plain([(run.settings or {}).get("seed") for run in self.runs])
        return [
            {"run": run.name}
            | {key: values[numbers[id(run)]] for key, values in columns.items()}
            | {"run": run.name, "seed": seed, "group": numbers[id(run)]}
            | _with_margin("elo", run.sweep_rating)
            | {"games": run.sweep_games}
            | _with_margin("group_elo", self.groups[numbers[id(run)]].rating)
            | _with_margin("own_elo", run.closing_rating)
            | {"improving": run.trend.improving if run.trend else "unknown"}
            | _with_margin("gain", run.trend)
            for run, seed in zip(self.runs, seeds, strict=True)
        ]


class Terms(NamedTuple):
    """Of the round robin."""

    games: int  # for each run
    nodes: int
    seed: int
    threads: int
    seconds: float | None = None  # after which no round begins


def _round_robin(game: Game, runs: Sequence[Run], terms: Terms) -> None:
    """Sets their `sweep_rating` and `sweep_games`. With no clock, it is all one round."""
    budget = (terms.nodes, None, None)
    policies = [
        match_policy("run", run.bot, game, budget, terms.threads) for run in runs if run.bot
    ]
    opponents = len(runs) - 1
    seats = max(game.num_players, 2)  # a match takes its first bot through them all
    if terms.seconds is None:
        each = seats * math.ceil(terms.games / (seats * opponents))
    else:
        each = seats * max(1, ROUND // (seats * opponents))
    matches: list[tuple[int, int, float, float]] = []
    played, end = 0, time.monotonic() + (terms.seconds or math.inf)
    while played < terms.games and (not played or time.monotonic() < end):
        for i, j in itertools.combinations(range(len(runs)), 2):
            seed = ((terms.seed * SEED_STRIDE) + len(matches)) % _checks.SEEDS
            _, head_to_head = _core.match(
                game._native, policies[i], policies[j], each, USUAL_OPENING, seed
            )
            matches.append((i, j, *head_to_head))
        played += each * opponents
    for run, estimate in zip(runs, _core.fit_elo(len(runs), matches, True), strict=True):
        run.sweep_rating, run.sweep_games = Rating(*estimate), played


def notes(runs: Sequence[Run]) -> list[str]:
    found = [f"{run.name}: {note}" for run in runs for note in run.notes]
    if len({run.game for run in runs if run.game}) > 1:
        found.append("These runs differ in their game or rules, so their ratings do not compare")
    return found


def compare(runs: Sequence[Run], terms: Terms | None = None) -> Sweep:
    """Only runs of one game and rules can play each other, so each such set has its own scale.

    The default terms are a report's, which has a time limit.
    """
    terms = terms or Terms(GAMES, SIMULATIONS, 0, _core.usable_cores(), SECONDS)
    named = {key: None for run in runs for key in run.settings or () if key not in IGNORED}
    known = [run.settings for run in runs if run.settings is not None]
    keys = [key for key in named if len({settings.get(key) for settings in known}) > 1]
    changed = any(run.changes for run in runs)
    groups: dict[object, Group] = {}
    for run in runs:
        values = [(run.settings or {}).get(key) for key in keys]
        values += ["; ".join(run.changes) or None] * changed
        identity = id(run) if run.settings is None else tuple(values)
        groups.setdefault(identity, Group(values, [])).runs.append(run)

    by_game: dict[Game, list[Run]] = {}
    for run in runs:
        if run.bot and run.bot.game:
            by_game.setdefault(run.bot.game, []).append(run)
    fields = {game: field for game, field in by_game.items() if len(field) > 1}
    for game, field in fields.items():
        _round_robin(
            game, field, terms._replace(seconds=terms.seconds and terms.seconds / len(fields))
        )
    return Sweep(runs, keys + [CHANGES] * changed, list(groups.values()))
