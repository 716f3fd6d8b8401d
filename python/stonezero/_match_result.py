"""What a match found."""

import math
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from stonezero import _core
from stonezero._records import Packed, Records

Interval: TypeAlias = tuple[float, float]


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
        seat_scores, seat_intervals: Each seat's score, whoever sat there. A solo game has none.
        own_seat_scores, own_seat_intervals: The player's score in each seat, or None for a seat
            that a short match never gave it.
        draw_rate: The share of the games that were drawn or shared. None in a solo game.
        mean_length: Moves and outcomes of chance in a game, after its opening.

    Comparisons leave out those from `seat_scores` on, and the records.
    """

    # The records are no field, so that `vars` and `dataclasses.asdict` give only plain numbers.
    __slots__ = ("__dict__", "__weakref__", "_packed")

    wins: int
    draws: int
    losses: int
    score: float
    score_interval: Interval
    elo: float | None
    distinct_games: int
    forfeits: tuple[str, ...]
    num_players: int = 2
    mean_payoff: float | None = None
    payoff_interval: Interval | None = None
    opponent_mean_payoff: float | None = None
    opponent_payoff_interval: Interval | None = None
    seat_scores: tuple[float, ...] = field(default=(), compare=False)
    seat_intervals: tuple[Interval, ...] = field(default=(), compare=False)
    own_seat_scores: tuple[float | None, ...] = field(default=(), compare=False)
    own_seat_intervals: tuple[Interval, ...] = field(default=(), compare=False)
    draw_rate: float | None = field(default=None, compare=False)
    mean_length: float | None = field(default=None, compare=False)

    @property
    def elo_interval(self) -> Interval:
        """`score_interval` as differences in rating. An end is infinite at a score of 0 or 1."""
        low, high = (
            (score - 0.5) * math.inf if (elo := _core.elo(score, self.num_players)) is None else elo
            for score in self.score_interval
        )
        return low, high

    @property
    def records(self) -> Records:
        """The games in order, as a list of dicts. ``records.save(path)`` writes a record file."""
        return Records(getattr(self, "_packed", Packed()))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"records": tuple(self.records._packed)}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved)
        self._keep(Packed(*vars(self).pop("records", ())))

    def _keep(self, records: Packed) -> None:
        object.__setattr__(self, "_packed", records)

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
