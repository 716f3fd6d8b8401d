"""Games, positions and endings as the page draws them, so that it needs no rules of its own."""

import functools

from stonezero._game import Game
from stonezero._server.games import engine
from stonezero._server.games.engine import Json
from stonezero._server.games.stored_game import BY_RULES, WINS, StoredGame


@functools.lru_cache(256)
def description(game: Game) -> Json:
    """Its board, its first position, and the rule options that differ from their defaults."""
    usual = engine.with_rules(game, {}).rules
    variant = {key: value for key, value in game.rules.items() if value != usual.get(key)}
    start = engine.view(game.initial_state())["rows"]
    return engine.board(game) | {"variant": variant, "start": start}


def players(game: Game) -> tuple[str, str]:
    first, second = description(game)["players"]
    return first, second


def position(stored: StoredGame, ply: int) -> Json:
    state = stored.states[ply]
    view = engine.view(state)
    last = None
    if ply > 0:
        before = stored.states[ply - 1]
        last = engine.path(before, stored.moves[ply - 1]) | {"player": before.player}
    shown = {"text": str(state), "player": state.player, "last": last}
    keys = ("rows", "counters", "marks", "turns_left")
    return shown | {key: view[key] for key in keys if view[key] is not None}


def reason(stored: StoredGame) -> str | None:
    """Why the game ended, in a sentence."""
    if stored.ending is None:
        return None
    if stored.ending == BY_RULES:
        return str(engine.view(stored.state)["ending"] or "The game is over.")
    if stored.result == "none":
        if stored.mode == "record":
            return "The record stops before the end."
        return "It was called off." if stored.ending == "resignation" else "It was abandoned."
    other = f"The record gives the cause as: {stored.ending}"
    if stored.result == "draw":
        return "The players agreed to it." if stored.ending == "agreement" else other
    deeds = {"resignation": "resigned", "time": "ran out of time", "abandonment": "left the game"}
    loser = players(stored.game)[1 - WINS.index(stored.result)]
    return f"{loser} {deeds[stored.ending]}." if stored.ending in deeds else other
