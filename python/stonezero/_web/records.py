"""Tables to and from the game records of docs/formats.md."""

import json

from stonezero import _core
from stonezero._game import Game
from stonezero._web.limits import Limits, Refusal
from stonezero._web.table import BY_RULES, GAMES, Player, Table, replay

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


def _short(text: str) -> str:
    return text if len(text) <= LONGEST_TEXT else f"…{text[1 - LONGEST_TEXT :]}"


def read_record(file: bytes, number: int, owner: Player, limits: Limits) -> tuple[Table, int]:
    """Game `number` of the file, from 1, and how many games the file holds."""
    try:
        line, games = _core.read_record(file, number)
    except ValueError as error:
        raise Refusal(f"That file does not load: {error}.") from None
    record = json.loads(line)
    if record["game"] not in GAMES:
        raise Refusal(f"That game is {record['game']}, and this page shows {' and '.join(GAMES)}.")
    moves = tuple(record["moves"])
    if len(moves) > limits.record_moves:
        raise Refusal(f"That game has {len(moves)} moves; the limit is {limits.record_moves}.", 413)
    states = replay(Game(record["game"], record["rules"]).state(record["start"]), moves)
    cause = record.get("forfeit") or record.get("ending") or "unfinished"
    if cause == BY_RULES:  # the file's own word must not pass for ours
        cause = repr(cause)
    table = Table(
        "record",
        states,
        (owner.id, owner.id),
        (_short(record["players"][0]), _short(record["players"][1])),
        moves=moves,
        result=record["result"],
        ending=_short(cause) if states[-1].result == "none" else BY_RULES,
    )
    return table, games
