"""Stored games from the records of docs/formats.md."""

from stonezero._server.common.limits import Limits, Refusal
from stonezero._server.common.names import label
from stonezero._server.games import engine
from stonezero._server.games.catalog import Catalog, NotOnOffer
from stonezero._server.games.stored_game import Player, StoredGame

LONGEST_TEXT = 80


def _short(text: str, otherwise: str) -> str:
    text = label(text, otherwise)
    return text if len(text) <= LONGEST_TEXT else f"…{text[1 - LONGEST_TEXT :]}"


def read_record(
    file: bytes, number: int, listed: str | None, owner: Player, catalog: Catalog, limits: Limits
) -> tuple[StoredGame, int, str]:
    """Game `number` of the file, from 1, how many games the file holds, and any damage to it."""
    of_list = catalog.named(listed) if listed else None
    try:
        record, games, damage = engine.read_record(file, number, of_list, catalog.find)
    except NotOnOffer as refusal:
        raise Refusal(str(refusal)) from None
    except ValueError as error:
        raise Refusal(f"That file does not load: {error}.") from None
    moves = tuple(record["moves"])
    game = catalog.find(record["game"], record["rules"], record.get("game_fingerprint", ""))
    most = limits.chance_record_moves if engine.has_chance(game) else limits.record_moves
    if len(moves) > most:
        raise Refusal(f"That game has {len(moves)} moves; the limit is {most}.", 413)
    play = engine.played_from(game.state(record["start"]), moves)
    names = tuple(map(_short, record["players"], engine.players(game)))
    cause = _short(record.get("forfeit") or record.get("ending", ""), "unfinished")
    if cause == engine.BY_RULES:  # the file's own word must not pass for ours
        cause = repr(cause)
    if not play.ending:
        play = play.ended(record["result"], cause)
    return StoredGame("record", game, play, (owner.id,) * len(names), names), games, damage
