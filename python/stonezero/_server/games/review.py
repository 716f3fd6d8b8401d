"""A bot's view of each position of a finished game, and of other lines from them."""

from collections.abc import AsyncIterator
from dataclasses import astuple, replace

from stonezero._game import State
from stonezero._server.games import engine, view
from stonezero._server.games.bots import Bots
from stonezero._server.games.engine import Json
from stonezero._server.games.stored_game import StoredGame

# By the share of the bot's scale, from a loss to a win, that a move gives away.
MARKS = ((0.25, "blunder"), (0.12, "mistake"))


async def _judge(bots: Bots, state: State, nodes: int) -> Json:
    """`score` and `chances` are the first player's. A bot may know no chances."""
    if state.result != "none":
        sure = [float(state.result == each) for each in ("p1win", "draw", "p2win")]
        return {"score": sure[0] - sure[2], "chances": sure, "best": None, "legal": []}
    analysis = await bots.think(state, nodes=nodes, seed=0)
    assert analysis.score is not None
    side = -1 if state.player else 1
    chances = analysis.value and [round(each, 3) for each in astuple(analysis.value)[::side]]
    return {
        "score": round(side * analysis.score, 3),
        "chances": chances,
        "best": engine.path(state, analysis.best_move),
        "legal": engine.legal_paths(state),
    }


def mark(before: Json, after: Json, mover: int, move: str) -> str | None:
    if move == before["best"]["move"]:
        return None
    lost = (before["score"] - after["score"]) * (0.5 - mover)
    return next((name for least, name in MARKS if lost >= least), None)


async def verdicts(bots: Bots, stored: StoredGame, nodes: int) -> AsyncIterator[Json]:
    """One for each position, with a `mark` for the move that led to it.

    Each search queues anew, so a review never holds up another game's move for long.
    """
    before: Json | None = None
    for ply, state in enumerate(stored.states):
        verdict = await _judge(bots, state, nodes)
        given = before and mark(
            before, verdict, stored.states[ply - 1].player, stored.moves[ply - 1]
        )
        yield verdict | {"ply": ply, "mark": given}
        before = verdict


async def variation(
    bots: Bots, stored: StoredGame, ply: int, line: tuple[str, ...], nodes: int
) -> Json:
    """Of the position that `line` reaches from the game's after `ply` moves."""
    tried = replace(stored, states=stored.states[: ply + 1], moves=stored.moves[:ply], clock=None)
    for move in line:
        tried = tried.played(move)
    position = view.position(tried, len(tried.moves))
    facts = {"ply": ply, "line": line, "position": position, "result": tried.state.result}
    return facts | await _judge(bots, tried.state, nodes)
