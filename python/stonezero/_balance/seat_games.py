"""Measures a variant that is no duel: one with chance, or with other than two players."""

import math
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from stonezero import _core
from stonezero._balance import games
from stonezero._balance.games import Played, Skill
from stonezero._bot import Bot
from stonezero._game import Game, State
from stonezero._match_result import MatchResult
from stonezero._policy import match_policy

# Of the games' time: each skill's against itself, from random play up, and then each match's.
SKILL_SHARES, MATCH_SHARE = (0.02, 0.04, 0.08, 0.16, 0.4), 0.1
RIVALS = 3  # so many of the lowest skills meet the highest
MOST_MATCH_GAMES = 1200
SPREAD = (0.1, 0.9)  # quantiles of a solo game's payoff


class Proof(NamedTuple):
    result: str  # a certain win, or "expected"
    payoffs: list[float]


def prove(state: State, seconds: float) -> Proof | None:
    found = _core.expectation(state.game._native, state._raw, max(1, int(1000 * seconds)))
    return Proof(*found) if found else None


def first_moves(game: Game, bot: Bot, solver_seconds: float) -> dict[str, float]:
    """The first seat's payoff after each, the mover's best first. Dice that come first leave none.

    It is proven if the solver is given time, and otherwise as the bot expects.
    """
    start = game.initial_state()
    moves = [] if start.chances() else start.legal_moves()

    def expected(state: State) -> Sequence[float]:
        if state.result != "none":
            return state.payoffs()
        if solver_seconds and (proof := prove(state, solver_seconds / len(moves))):
            return proof.payoffs
        return estimate(bot, state, max(1, games.FIRST_MOVE_NODES // len(moves)))

    payoffs = {move: expected(start.play(move)) for move in moves}
    return {
        move: payoffs[move][0] for move in sorted(moves, key=lambda m: -payoffs[m][start.player])
    }


def estimate(bot: Bot, state: State, nodes: int = games.FIRST_MOVE_NODES) -> Sequence[float]:
    """Each seat's payoff, by a search."""
    found = bot.analyze(state, nodes=nodes, seed=0)
    assert found.payoffs is not None
    return found.payoffs


def skills(game: Game, bot: Bot, nodes: int, threads: int) -> list[Skill]:
    careless = match_policy("random", Bot.load("random"), game, (1, None, None), 1)
    return [Skill("random", careless), *games.skills(game, bot, nodes, threads)]


def skill_fields(played: Sequence[Played]) -> dict[str, Any]:
    game = played[0].state.game
    # Games that fresh dice have happened to repeat are evidence all the same.
    distinct = games.distinct(played)
    telling = len(played) if game._native.chance else distinct
    by_seat = np.array([each.state.payoffs() for each in played]).T.tolist()
    solo = game.num_players == 1
    means = [
        _core.mean_payoff(own) if solo else _core.mean_and_interval(own, telling) for own in by_seat
    ]
    results = [each.state.result for each in played]
    draw_rate, *draw_interval = _core.mean_and_interval(
        [float(each == "draw") for each in results], telling
    )
    return {
        "games": len(played),
        "distinct_games": distinct,
        "wins": [results.count(f"p{seat + 1}win") for seat in range(game.num_players)],
        "draw_rate": draw_rate,
        "draw_interval": draw_interval,
        "first_player_score": means[0][0],
        "first_player_interval": list(means[0][1:]),
        "payoffs": [mean for mean, *_ in means],
        "payoff_intervals": [interval for _, *interval in means],
        "spread": np.quantile(by_seat[0], SPREAD).tolist() if solo else None,
    }


def match_fields(
    game: Game, best: Skill, rival: Skill, seed: int, seconds: float
) -> dict[str, Any]:
    """`best` in each seat in turn, against copies of `rival`. A short match times a long one."""

    def play(rounds: int) -> MatchResult:
        count = rounds * game.num_players
        return MatchResult(
            **_core.match(game._native, best.policy, rival.policy, count, 0, seed)[0]
        )

    trial, start = math.ceil(8 / game.num_players), time.monotonic()
    result = play(trial)
    room = int(trial * (seconds / (time.monotonic() - start) - 1))
    if room > trial:
        result = play(min(room, MOST_MATCH_GAMES // game.num_players))
    return {
        "opponent": rival.name,
        "games": result.wins + result.draws + result.losses,
        "score": result.score,
        "interval": list(result.score_interval),
    }
