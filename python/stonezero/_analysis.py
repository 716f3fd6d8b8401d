"""What a bot thinks of a position. The fields are those of ``stonezero analyze --json``."""

import json
from dataclasses import dataclass

from stonezero._game import Result


@dataclass(frozen=True)
class Chances:
    """Under the real rules, for the player to move. They add up to 1."""

    win: float
    draw: float
    loss: float


@dataclass(frozen=True)
class Proof:
    """The result under best play, and the number of moves in the line that shows it."""

    result: Result
    moves: int


@dataclass(frozen=True)
class MoveAnalysis:
    """One searched move: its simulations, the net's prior, and its worth to whoever plays it."""

    move: str
    visits: int
    prior: float
    value: Chances | None
    proven: bool
    score: float


@dataclass(frozen=True)
class Analysis:
    """A field that the bot cannot give is None or empty.

    Attributes:
        best_move: The move that it would play. Empty where an outcome of chance is due.
        line: That move, then the play that it expects.
        value: The mover's chances. Among more than two players, `win` is their share of the win.
        heuristic: alphabeta's score for the mover, at about 100 a stone.
        proof: The result, if the search saw it to the end.
        moves: A model's searched moves, the best first.
        nodes: Simulations for a model, positions for alphabeta.
        depth: How far ahead it looked.
        score: What guides the search, from -1 to 1 for the mover. It is the chance of a win less
            that of a loss, unless training scored draws by their margins. In a solo game, it is
            the payoff that the search expects.
        payoffs: What each seat can expect, as in `State.payoffs`. None in a game of two players
            and no chance.
    """

    best_move: str
    line: tuple[str, ...]
    value: Chances | None
    heuristic: int | None
    proof: Proof | None
    moves: tuple[MoveAnalysis, ...]
    nodes: int
    depth: int
    score: float | None
    payoffs: tuple[float, ...] | None = None


def read_analysis(text: str) -> Analysis:
    fields = json.loads(text)
    return Analysis(
        best_move=fields["best_move"] or "",
        line=tuple(fields["line"]),
        value=fields["value"] and Chances(**fields["value"]),
        heuristic=fields["heuristic"],
        proof=fields["proof"] and Proof(**fields["proof"]),
        moves=tuple(
            MoveAnalysis(**move | {"value": move["value"] and Chances(**move["value"])})
            for move in fields["moves"]
        ),
        nodes=fields["nodes"],
        depth=fields["depth"],
        score=fields["score"],
        payoffs=tuple(fields["payoffs"]) if fields.get("payoffs") else None,
    )
