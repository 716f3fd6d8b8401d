"""A bot's view of each position of a finished game, and of other lines from them."""

import json
from collections.abc import AsyncIterator
from dataclasses import asdict, replace

from stonezero._server.games.bots import Bots
from stonezero._server.games.engine import Json, is_duel
from stonezero._server.games.stored_game import StoredGame


def _at(stored: StoredGame, ply: int) -> StoredGame:
    return replace(stored, play=stored.play.at(ply), clock=None)


async def _outlook(bots: Bots, stored: StoredGame, nodes: int, before: Json | None) -> Json:
    analysis = None
    if not stored.ending:
        nodes = nodes if is_duel(stored.game) else nodes // 5
        analysis = asdict(replace(await bots.think(stored.state, nodes=nodes, seed=0), moves=()))
    return stored.play.outlook(json.dumps(analysis), json.dumps(before))


async def verdicts(bots: Bots, stored: StoredGame, nodes: int) -> AsyncIterator[Json]:
    """Each search queues anew, so a review never holds up another game's move for long."""
    outlook = None
    for ply in range(len(stored.moves) + 1):
        outlook = await _outlook(bots, _at(stored, ply), nodes, outlook)
        yield outlook | {"ply": ply}


async def variation(
    bots: Bots, stored: StoredGame, ply: int, line: tuple[str, ...], nodes: int
) -> Json:
    """Of the position that `line` reaches from the game's after `ply` moves."""
    start = tried = _at(stored, ply)
    for move in line:  # it names its own outcomes, so the game's dice are not shown
        tried = replace(tried, play=tried.after(move))
    before = await _outlook(bots, start, nodes, None) if len(line) == 1 else None
    facts = {"ply": ply, "line": line, "position": tried.play.position, "result": tried.result}
    return facts | await _outlook(bots, tried, nodes, before)
