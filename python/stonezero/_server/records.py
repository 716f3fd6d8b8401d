"""Tables to and from the game records of docs/formats.md."""

import itertools
import json

from stonezero import _core
from stonezero._game import Game, State
from stonezero._server.limits import Limits, Refusal
from stonezero._server.names import label
from stonezero._server.table import BY_RULES, GAMES, Player, Table

LONGEST_TEXT = 80


def write_record(table: Table) -> str:
    record = {
        "format": "stonezero-game",
        "format_version": 1,
        "game": table.game.name,
        "rules": table.game.rules,
        "players": table.names,
        "result": table.result,
        "start": str(table.states[0]),
        "moves": table.moves,
    }
    if table.result != "none" and table.ending != BY_RULES:
        record["ending"] = table.ending
    return json.dumps(record, ensure_ascii=False) + "\n"


def _short(text: str, otherwise: str) -> str:
    text = label(text, otherwise)
    return text if len(text) <= LONGEST_TEXT else f"…{text[1 - LONGEST_TEXT :]}"


def read_record(file: bytes, number: int, owner: Player, limits: Limits) -> tuple[Table, int, str]:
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
    table = Table(
        "record",
        states,
        (owner.id, owner.id),
        (first, second),
        moves=moves,
        result=record["result"],
        ending=cause if states[-1].result == "none" else BY_RULES,
    )
    return table, games, damage
