"""A bot's view of each position of a finished game, and of other lines from them."""

from collections.abc import AsyncIterator
from dataclasses import replace

from stonezero._game import State
from stonezero._server.games import engine, view
from stonezero._server.games.bots import Bots
from stonezero._server.games.engine import Json
from stonezero._server.games.stored_game import StoredGame

# By the expected score that a move gives away, where a win is 1 and a draw a half.
MARKS = ((0.25, "blunder"), (0.12, "mistake"))


async def _judge(bots: Bots, state: State, nodes: int) -> Json:
    """`chances` are those of the first player's win, a draw, and the second's win."""
    if state.result != "none":
        chances = [float(state.result == each) for each in ("p1win", "draw", "p2win")]
        return {"chances": chances, "best": None, "legal": []}
    analysis = await bots.think(state, nodes=nodes, seed=0)
    assert analysis.value is not None
    chances = [round(getattr(analysis.value, each), 3) for each in ("win", "draw", "loss")]
    return {
        "chances": chances[::-1] if state.player else chances,
        "best": engine.path(state, analysis.best_move),
        "legal": engine.legal_paths(state),
    }


def mark(before: Json, after: Json, mover: int, move: str) -> str | None:
    if move == before["best"]["move"]:
        return None
    was, now = (each["chances"][2 * mover] + each["chances"][1] / 2 for each in (before, after))
    return next((name for least, name in MARKS if was - now >= least), None)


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
