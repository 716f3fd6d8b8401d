"""A variant's games. Each is from the true start, and varies only by its players' own choices."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from stonezero import _core
from stonezero._bot import Bot, Budget
from stonezero._game import Game, State

MOST_GAMES = 2000
MOST_CASUAL_GAMES = 400
MOST_AT_ONCE = 64
TOLERANCE = 0.04  # of a score from -1 to 1: moves this near the best are about equal
FIRST_MOVE_NODES = 60_000  # for all of them together
POINTS = {"p1win": 1.0, "draw": 0.5, "p2win": 0.0}  # the first player's


class Played(NamedTuple):
    moves: list[str]  # with any outcomes of chance
    state: State  # after them
    length: int  # without the outcomes


class Skill(NamedTuple):
    name: str
    policy: "_core.MatchPolicy"


class Prover:
    """The solver, with so many seconds for the start, and shares of that for later positions."""

    def __init__(self, game: Game, seconds: float) -> None:
        self._milliseconds = int(1000 * seconds)
        self._solver = _core.Solver(game._native)
        self.proven = self.solve(game.initial_state(), 1)

    def solve(self, state: State, share: float) -> str | None:
        result = self._solver.solve(state._raw, max(1, int(share * self._milliseconds)))
        return None if result == "none" else result

    def perfect_play(self) -> Skill:
        proven = self.proven
        assert proven is not None
        return Skill("perfect", lambda raw, seeds: self._solver.keeping_actions(raw, seeds, proven))


def skills(game: Game, bot: Bot, nodes: int, threads: int) -> list[Skill]:
    """From the lowest. At a level the bot errs as it does against people."""
    agents = bot._agents_for(game)
    assert isinstance(agents, _core.Agents)

    def skill(name: str, budget: Budget, tolerance: float) -> Skill:
        return Skill(
            name, lambda raw, seeds: agents.choose(raw, seeds, budget, threads, tolerance).tolist()
        )

    casual = [skill(f"level {level}", (None, None, level), 0) for level in (1, 3)]
    budgets = (max(1, nodes // 4), nodes)
    return casual + [skill(f"{each:,} nodes", (each, None, None), TOLERANCE) for each in budgets]


def _replayed(game: Game, moves: list[str]) -> Played:
    state, length = game.initial_state(), 0
    for move in moves:
        length += not game._native.is_due(state._raw)
        state = state.play(move)
    return Played(moves, state, length)


def distinct(games: Sequence[Played]) -> int:
    """Games that meet in their first half go on alike, and tell no more than one does."""
    return len({(each.state, *each.moves[len(each.moves) // 2 :]) for each in games})


def play_itself(
    game: Game, skill: Skill, most: int, seed: int, threads: int, seconds: float
) -> list[Played]:
    """Every game that is begun is finished, or short games would count for too much."""
    games, count, start = list[Played](), min(most, 4 * threads), time.monotonic()
    while count > 0:
        for moves in _core.play_itself(
            game._native, skill.policy, count, (seed << 12) + len(games)
        ):
            games.append(_replayed(game, moves))
        spent = time.monotonic() - start
        room = int(len(games) * (seconds - spent) / spent)
        count = min(room, len(games), max(MOST_AT_ONCE, 4 * threads), most - len(games))
    return games


def first_moves(game: Game, bot: Bot, prover: Prover) -> dict[str, float]:
    """The first player's score after each, the best first: proven, or else as the bot expects."""
    start = game.initial_state()
    moves = start.legal_moves()

    def expected(state: State) -> float:
        if state.result != "none":
            return POINTS[state.result]
        if prover.proven and (result := prover.solve(state, 1 / len(moves))):
            return POINTS[result]
        found = bot.analyze(state, nodes=max(1, FIRST_MOVE_NODES // len(moves)), seed=0)
        lead = found.value.win - found.value.loss if found.value else found.score
        assert lead is not None
        return (1 - lead if state.player else 1 + lead) / 2

    scores = {move: expected(start.play(move)) for move in moves}
    return dict(sorted(scores.items(), key=lambda item: item[1], reverse=start.player == 0))
