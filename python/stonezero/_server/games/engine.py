"""All that the server needs of the engine beyond the public `Game`, `State` and `Bot`."""

import functools
import json
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from stonezero import _bot, _core
from stonezero._game import Game, State

Json = dict[str, Any]
GameFinder = Callable[[str, Mapping[str, str], str], Game]  # from a name, rules and a fingerprint
PlayedGame = _core.PlayedGame

BY_RULES = _core.BY_RULES
LEVELS = _core.LEVELS
RUN_MODEL = _core.RUN_MODEL
PAGE = _bot.SHIPPED_MODELS.parent / "web"


def shipped_model(game: Game) -> Path | None:
    return _bot.shipped_model(game)


def is_standard(game: Game) -> bool:
    return game._native.is_standard


def text_with_history(state: State) -> str:
    return state._text_with_history()


def load_game_file(path: Path) -> Game:
    """It may compile, so it is only for a file that the user has named."""
    return Game._from_native(_core.name_game_file(os.fsencode(path)))


def with_rules(game: Game, rules: Mapping[str, str]) -> Game:
    """The same code under other options. It loads nothing."""
    return Game._from_native(game._native.with_rules(dict(rules)))


@functools.lru_cache(256)
def description(game: Game) -> Json:
    """Its board, its first position, and the rule options that differ from their defaults."""
    native, usual = game._native, with_rules(game, {}).rules
    variant = {key: value for key, value in game.rules.items() if value != usual.get(key)}
    view = native.view(native.initial_state())
    piles = {"start_piles": view["piles"]} if "piles" in view else {}
    return native.board | {"variant": variant, "start": view["rows"]} | piles


def players(game: Game) -> tuple[str, ...]:
    return tuple(description(game)["players"])


def has_chance(game: Game) -> bool:
    return game._native.chance


def is_duel(game: Game) -> bool:
    return game._is_duel


@functools.lru_cache(256)
def seatings(game: Game) -> dict[int, dict[str, str]]:
    """The rule options for each number of players that the game can have."""
    return game._native.seatings()


def outcome_is_due(play: PlayedGame) -> bool:
    return "chance" in play.position


def path(state: State, move: str) -> Json:
    return state.game._native.path(state._raw, state.action(move))


def legal_paths(state: State) -> list[Any]:
    return state.game._native.paths(state._raw)


@functools.lru_cache(256)
def puzzle(game: Game, number: int) -> Json:
    return game._native.puzzle(number)


def read_record(
    file: bytes, number: int, listed: Game | None, find: GameFinder
) -> tuple[Json, int, str]:
    """A file's game, checked and in canonical form, how many it holds, and any damage to it.

    A list of moves is taken as a game of `listed`.
    """
    native = listed._native if listed else None
    line, games, damage = _core.read_record(file, number, native, lambda *id: find(*id)._native)
    return json.loads(line), games, damage


def played_from(start: State, moves: Sequence[str] = ()) -> PlayedGame:
    return PlayedGame(start.game._native, start._raw).played(moves)


def last_state(game: Game, played: PlayedGame) -> State:
    return game._wrap(played.state)


def edition(game: Game) -> str:
    return game._native.edition


def edit_since(game: Game, stored_edition: str) -> tuple[bool, bool]:
    """Whether its code has changed, and whether its notation has, under an equal fingerprint."""
    return game._native.edit_since(stored_edition)
