"""Positions, moves and endings as the page draws them, so that it needs no rules of its own."""

import functools
from typing import Any

from stonezero._game import Game, State
from stonezero._server.games.stored_game import BY_RULES, WINS, StoredGame

Json = dict[str, Any]
Place = tuple[int, int]  # file and rank, from 0


def _place(square: str) -> Place:
    return ord(square[0]) - ord("a"), int(square[1]) - 1


def _square(place: Place) -> str:
    return f"{chr(ord('a') + place[0])}{place[1] + 1}"


@functools.cache
def _path(move: str, size: int) -> Json:
    """What a move's text says. `exit` is the place beyond the edge that a stone goes home by."""
    path: Json = {"move": move}
    if move[0] == "@":
        path |= {"from": "hand", "to": move[1:]}
    elif move[2] == "x":
        (file, rank), (over_file, over_rank) = _place(move[:2]), _place(move[3:])
        beyond = 2 * over_file - file, 2 * over_rank - rank
        on_board = all(0 <= each < size for each in beyond)
        path |= {"from": move[:2], "over": move[3:]}
        path |= {"to": _square(beyond)} if on_board else {"exit": beyond}
    elif move[1].isdigit():
        path |= {"from": move[:2], "to": move[2:]}
    return path


@functools.cache
def _before_landing(move: str) -> Place:
    start, end = _place(move[:2]), _place(move[2:])
    file, rank = (to - (to > at) + (to < at) for at, to in zip(start, end, strict=True))
    return file, rank


def paths(state: State, moves: list[str]) -> list[Json]:
    rows = state.game._native.rows(state._raw)
    found = [_path(move, len(rows)) for move in moves]
    if state.game.name == "stones":  # its notation does not name the stone that is jumped
        for index, move in enumerate(moves):
            file, rank = over = _before_landing(move)
            if rows[-1 - rank][file] != "." and _square(over) != move[:2]:
                found[index] = found[index] | {"over": _square(over)}
    return found


@functools.lru_cache(64)
def variant(game: Game) -> dict[str, str]:
    """The rule options that differ from their defaults."""
    usual = Game(game.name).rules
    return {key: value for key, value in game.rules.items() if value != usual[key]}


def _counts(state: State, rows: list[str]) -> Json:
    if state.game.name == "stones":
        return {"score": [rows[0].count("W"), rows[-1].count("B")]}
    _, _, *reserves, chain, turns = str(state).split()
    return {
        "reserves": [
            dict(zip(("hand", "bank", "home"), map(int, each.split(",")), strict=True))
            for each in reserves
        ],
        "chain": None if chain == "-" else chain,
        "turns_left": int(state.game.rules["turn_limit"]) - int(turns),
    }


def position(stored: StoredGame, ply: int) -> Json:
    state = stored.states[ply]
    rows = state.game._native.rows(state._raw)
    last = None
    if ply > 0:
        before = stored.states[ply - 1]
        last = paths(before, [stored.moves[ply - 1]])[0] | {"player": before.player}
    shown = {"text": str(state), "rows": rows, "player": state.player, "last": last}
    return shown | _counts(state, rows)


def _by_rules(state: State) -> str:
    native = state.game._native
    rows = native.rows(state._raw)
    counts = _counts(state, rows)
    if state.game.name == "stones":
        high, low = sorted(counts["score"], reverse=True)
        stuck = "One side" if state.game.rules["end"] == "at-once" else native.players[state.player]
        return f"{stuck} has no move left, and the score is {high} to {low}."
    stones = ["".join(rows).count(letter) for letter in "RW"]
    if state.result == "draw":
        return "The turn limit was reached." if any(stones) else "The board is empty."
    winner = WINS.index(state.result)
    if counts["reserves"][winner]["home"] == 3:
        return f"{native.players[winner]} has three stones home."
    lack = "legal move" if stones[1 - winner] else "stone on the board"
    return f"{native.players[1 - winner]} has no {lack}."


def reason(stored: StoredGame) -> str | None:
    """Why the game ended, in a sentence."""
    if stored.ending is None:
        return None
    if stored.ending == BY_RULES:
        return _by_rules(stored.state)
    if stored.result == "none":
        if stored.mode == "record":
            return "The record stops before the end."
        return "It was called off." if stored.ending == "resignation" else "It was abandoned."
    other = f"The record gives the cause as: {stored.ending}"
    if stored.result == "draw":
        return "The players agreed to it." if stored.ending == "agreement" else other
    deeds = {"resignation": "resigned", "time": "ran out of time", "abandonment": "left the game"}
    loser = stored.game._native.players[1 - WINS.index(stored.result)]
    return f"{loser} {deeds[stored.ending]}." if stored.ending in deeds else other
