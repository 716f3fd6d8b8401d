"""Rates one player against another."""

import math
from dataclasses import dataclass

from stonezero import _checks, _core
from stonezero._bot import budget
from stonezero._game import GameLike, Rules, resolve_game
from stonezero._policy import Player, match_policy, resolve_player, warn_of_unused

DEFAULT_MOVETIME = 10
USUAL_OPENING = -1  # as a number of opening moves


@dataclass(frozen=True)
class MatchResult:
    """From the side of the match's `player`.

    In a solo game, a win is a higher payoff than the opponent's with the same dice. With no
    opponent, nothing is won or lost, and the payoff is the result.

    Attributes:
        wins, draws, losses: Numbers of games. A win that is shared is a draw.
        score: The share of the points, with a draw as half. Among more than two players, it is
            the share of the wins, of which equal players take 1 / `num_players`.
        score_interval: Its 95% interval, which allows for games coming in pairs.
        elo: The difference in rating, or None after a clean sweep.
        distinct_games: How many games differed from one another. A repeated pair of games does not
            narrow the interval. `match` warns when this is under a third of the games.
        forfeits: The cause of each game that either side lost by an illegal action.
        num_players: The game's.
        mean_payoff, payoff_interval: In a solo game, with its 95% interval, and otherwise None.
        opponent_mean_payoff, opponent_payoff_interval: The same for any opponent.
    """

    wins: int
    draws: int
    losses: int
    score: float
    score_interval: tuple[float, float]
    elo: float | None
    distinct_games: int
    forfeits: tuple[str, ...]
    num_players: int = 2
    mean_payoff: float | None = None
    payoff_interval: tuple[float, float] | None = None
    opponent_mean_payoff: float | None = None
    opponent_payoff_interval: tuple[float, float] | None = None

    @property
    def elo_interval(self) -> tuple[float, float]:
        """`score_interval` as differences in rating. An end is infinite at a score of 0 or 1."""
        rivals = max(self.num_players - 1, 1)
        low, high = (
            400 * math.log10(rivals * score / (1 - score))
            if 0 < score < 1
            else (score - 0.5) * math.inf
            for score in self.score_interval
        )
        return low, high

    def __str__(self) -> str:
        forfeited = f", {len(self.forfeits)} forfeited" if self.forfeits else ""
        if self.mean_payoff is None or self.payoff_interval is None:
            return self._score_text() + forfeited
        text = "mean payoff {:,.6g} (95% interval {:,.6g} to {:,.6g})".format(
            self.mean_payoff, *self.payoff_interval
        )
        if self.opponent_mean_payoff is not None:
            text += f" against {self.opponent_mean_payoff:,.6g}; {self._score_text()}"
        return text + forfeited

    def _score_text(self) -> str:
        low, high = self.score_interval
        least, most = self.elo_interval
        repeats = self.distinct_games < self.wins + self.draws + self.losses
        return (
            f"+{self.wins} ={self.draws} -{self.losses}: {self.score:.1%} "
            f"(95% interval {low:.1%} to {high:.1%})"
            + ("" if self.elo is None else f", Elo {self.elo:+.0f} ({least:+.0f} to {most:+.0f})")
            + (f", {self.distinct_games} distinct" if repeats else "")
        )


def match(
    game: GameLike,
    player: Player,
    opponent: Player | None = None,
    *,
    games: int = 100,
    nodes: int | None = None,
    movetime: int | None = None,
    opponent_nodes: int | None = None,
    opponent_movetime: int | None = None,
    opening_moves: int | None = None,
    rules: Rules | None = None,
    seed: int | None = None,
    threads: int = 1,
) -> MatchResult:
    """Plays random openings, each with `player` in every seat in turn, and the same dice.

    Copies of the opponent take the other seats. In a solo game, each bot plays `games` games.

    Args:
        game: A Game, its name or a game file, with `rules` as in `Game`.
        player, opponent: A Bot, anything that `Bot.load` takes, or a function. A function of
            (observation, action_mask) gets a batch of each and returns an action for each row.
            A function of one State returns a move's text or an action. An illegal move, in any
            form, loses that game. The default opponent is alphabeta, or mcts in a game with no
            heuristic. A solo game needs none.
        games: How many.
        nodes, movetime: A bot's budget for each action; by default 10 milliseconds.
        opponent_nodes, opponent_movetime: The opponent's, where it differs.
        opening_moves: The length of an opening; by default enough for 2,000 different ones,
            which keep the game's result if a short search can prove it. A solo game, or one with
            chance, has none by default.
        seed: Decides the openings, the dice and the bots' random choices.
        threads: How many a bot thinks on, each in its own game.
    """
    game = resolve_game(game, rules)
    limits = budget(nodes, movetime, DEFAULT_MOVETIME)
    theirs = {"opponent_nodes": opponent_nodes, "opponent_movetime": opponent_movetime}
    apart = opponent_nodes is not None or opponent_movetime is not None
    their_limits = budget(opponent_nodes, opponent_movetime, DEFAULT_MOVETIME, prefix="opponent_")
    threads = _checks.threads(threads)
    if opponent is None and game.num_players > 1:
        opponent = _core.baseline_name(game._native)
    sides = [resolve_player("player", player)]
    first, second = match_policy("player", sides[0], game, limits, threads), None
    if opponent is not None:
        sides.append(resolve_player("opponent", opponent))
        second = match_policy(
            "opponent", sides[1], game, their_limits if apart else limits, threads
        )
    count = _checks.integer("games", games, 1, _core.MAX_MATCH_GAMES)
    length = USUAL_OPENING if opening_moves is None else _checks.opening_moves(opening_moves)
    warn_of_unused(sides, threads)
    warn_of_unused(sides[:1] if apart else sides, 1, nodes=nodes, movetime=movetime)
    if second is None:
        _checks.no_effect("there is no opponent", **theirs)
    else:
        warn_of_unused(sides[1:], 1, **theirs)
    fields, _ = _core.match(game._native, first, second, count, length, _checks.seed(seed))
    result = MatchResult(*fields)
    if 3 * result.distinct_games < count and not game._native.chance:
        _checks.warn(
            f"only {result.distinct_games} of {count} games differ, and repeats tell nothing new; "
            "raise opening_moves"
        )
    return result
