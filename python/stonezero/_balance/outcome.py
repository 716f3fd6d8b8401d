"""What a study finds for one variant: an entry of balance.json, which docs/formats.md describes."""

import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from stonezero import _core
from stonezero._balance.games import POINTS, Played, distinct
from stonezero._drawing import caption
from stonezero._report.run import Run


@dataclass
class Outcome:
    name: str
    game: str
    rules: dict[str, str]
    folder: str
    players: list[str]
    plan: dict[str, float]  # what it was measured with; another plan measures it again
    training: dict[str, Any]
    games: int
    distinct_games: int
    openings_ran_out: bool
    decided_by_opening: int  # games
    wins: list[int]  # the first player's and the second's
    draw_rate: float
    draw_interval: list[float]
    first_player_score: float
    first_player_interval: list[float]
    mean_length: float
    length_interval: list[float]
    endings: dict[str, int]
    openings: list[dict[str, Any]]
    # Version 1 lacks the rest.
    proven: str | None = None
    verdict: str = "undecided"
    doubt: str = "its games began with random moves"
    skills: list[dict[str, Any]] = field(default_factory=list)


@dataclass(kw_only=True)
class SeatOutcome(Outcome):
    """Of a variant that is no duel. Only version 3 has these."""

    chance: bool
    payoffs: list[float]  # by seat
    payoff_intervals: list[list[float]]
    spread: list[float] | None  # of a solo game's payoff
    proven_payoffs: list[float] | None
    matches: list[dict[str, Any]]  # of the highest skill against the lowest ones


def training_fields(run: Run) -> dict[str, Any]:
    return {
        "seconds": run.metrics[-1]["seconds"] if run.metrics else 0,
        "iterations": run.iterations,
        "baseline": run.baseline and run.baseline.name,
        "elo": run.closing_rating and run.closing_rating.elo,
        "elo_margin": run.closing_rating and run.closing_rating.margin,
        "improving": run.trend.improving if run.trend else "unknown",
        "gain": run.trend and run.trend.gain,
        "gain_margin": run.trend and run.trend.margin,
    }


def _ending(played: Played) -> str:
    """In the game's own words, which need not say who won."""
    state, native = played.state, played.state.game._native
    result = "Drawn." if state.result == "draw" else f"{caption.status(native, state._raw)}."
    return f"{result} {native.view(state._raw)['ending']}".rstrip()


def skill_fields(games: Sequence[Played], perfect: bool) -> dict[str, Any]:
    points = [POINTS[each.state.result] for each in games]
    telling = distinct(games)

    def mean_and_interval(values: Sequence[float]) -> tuple[float, list[float]]:
        mean, *interval = _core.mean_and_interval(values, telling)
        return mean, [mean, mean] if perfect else interval

    draw_rate, draw_interval = mean_and_interval([float(each == 0.5) for each in points])
    score, score_interval = mean_and_interval(points)
    return {
        "games": len(games),
        "distinct_games": telling,
        "wins": [points.count(1), points.count(0)],
        "draw_rate": draw_rate,
        "draw_interval": draw_interval,
        "first_player_score": score,
        "first_player_interval": score_interval,
    }


def game_fields(games: Sequence[Played], first_moves: Mapping[str, float]) -> dict[str, Any]:
    lengths = [each.length for each in games]
    length = statistics.fmean(lengths)
    margin = 1.96 * statistics.stdev(lengths) / len(games) ** 0.5
    openings = []
    for move, estimate in first_moves.items():
        own = [each.state.payoffs()[0] for each in games if each.moves[0] == move]
        scored = statistics.fmean(own) if own else None
        openings.append({"move": move, "estimate": estimate, "games": len(own), "score": scored})
    return {
        "openings_ran_out": False,
        "decided_by_opening": 0,
        "mean_length": length,
        "length_interval": [max(0, length - margin), length + margin],
        "endings": dict(Counter(map(_ending, games)).most_common()),
        "openings": openings,
    }
