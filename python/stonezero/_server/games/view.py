"""Games and endings as the page draws them, so that it needs no rules of its own."""

import functools

from stonezero._game import Game
from stonezero._server.games import engine
from stonezero._server.games.engine import Json
from stonezero._server.games.stored_game import StoredGame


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


def reason(stored: StoredGame) -> str | None:
    if stored.mode == "record" and stored.result == "none":
        return "The record stops before the end."
    return stored.play.reason
