"""Stored games to and from the records of docs/formats.md."""

import itertools
import json

from stonezero import _core
from stonezero._game import Game, State
from stonezero._server.common.limits import Limits, Refusal
from stonezero._server.common.names import label
from stonezero._server.games.stored_game import BY_RULES, GAMES, Player, StoredGame

LONGEST_TEXT = 80


def write_record(stored: StoredGame) -> str:
    record = {
        "format": "stonezero-game",
        "format_version": 1,
        "game": stored.game.name,
        "rules": stored.game.rules,
        "players": stored.names,
        "result": stored.result,
        "start": str(stored.states[0]),
        "moves": stored.moves,
    }
    if stored.result != "none" and stored.ending != BY_RULES:
        record["ending"] = stored.ending
    return json.dumps(record, ensure_ascii=False) + "\n"


def _short(text: str, otherwise: str) -> str:
    text = label(text, otherwise)
    return text if len(text) <= LONGEST_TEXT else f"…{text[1 - LONGEST_TEXT :]}"


def read_record(
    file: bytes, number: int, owner: Player, limits: Limits
) -> tuple[StoredGame, int, str]:
    """Game `number` of the file, from 1, how many games the file holds, and any damage to it."""
    try:
        line, games, damage = _core.read_record(file, number)
    except ValueError as error:
        raise Refusal(f"That file does not load: {error}.") from None
    record = json.loads(line)  # written anew, so its rules, start and moves are canonical
    if record["game"] not in GAMES:
        raise Refusal(f"That game is {record['game']}, and this page shows {' and '.join(GAMES)}.")
    moves = tuple(record["moves"])
    if len(moves) > limits.record_moves:
        raise Refusal(f"That game has {len(moves)} moves; the limit is {limits.record_moves}.", 413)
    game = Game(record["game"], record["rules"])
    states = tuple(itertools.accumulate(moves, State.play, initial=game.state(record["start"])))
    first, second = map(_short, record["players"], game._native.players)
    cause = _short(record.get("forfeit") or record.get("ending", ""), "unfinished")
    if cause == BY_RULES:  # the file's own word must not pass for ours
        cause = repr(cause)
    stored = StoredGame(
        "record",
        states,
        (owner.id, owner.id),
        (first, second),
        moves=moves,
        result=record["result"],
        ending=cause if states[-1].result == "none" else BY_RULES,
    )
    return stored, games, damage
