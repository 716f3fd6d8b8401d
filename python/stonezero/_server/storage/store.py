"""Players, games and ratings, as jobs for the database."""

import contextlib
import hashlib
import itertools
import json
import secrets
import time
from collections.abc import Iterable, Iterator, Mapping
from sqlite3 import Row
from typing import Any

from stonezero._server.common.limits import Refusal
from stonezero._server.games import engine
from stonezero._server.games.catalog import Catalog, NotOnOffer
from stonezero._server.games.stored_game import Player, StoredGame
from stonezero._server.storage import rows
from stonezero._server.storage.database import Connection
from stonezero._server.storage.rows import GameRow, PlayerRow, RatingRow

FIRST_RATING = 1500.0
RATING_STEP = 32
LISTED = 50


def _hashed(token: str) -> bytes:
    """A token has 256 random bits, so it needs no salt or stretching."""
    return hashlib.sha256(token.encode()).digest()


def add_player(db: Connection, name: str) -> str:
    token = secrets.token_urlsafe(32)
    db.execute("INSERT INTO players (token_hash, name) VALUES (?, ?)", (_hashed(token), name))
    return token


def _player(db: Connection, clauses: str, value: object) -> Player | None:
    """One whose row is damaged plays on under a number, since all that it can lose is a name."""
    for row in rows.fetch(db, PlayerRow, clauses, value):
        sound = rows.checked(db, PlayerRow, row)
        return Player(row["id"], sound.name if sound else f"Player {row['id']}")
    return None


def find_player(db: Connection, token: str) -> Player | None:
    return _player(db, "WHERE token_hash = ?", _hashed(token))


def rename(db: Connection, player: Player, name: str) -> None:
    db.execute("UPDATE players SET name = ? WHERE id = ?", (name, player.id))


def save(db: Connection, *games: StoredGame) -> None:
    for stored in games:
        rules, start = json.dumps(stored.game.rules), engine.text_with_history(stored.state_at(0))
        seats = list(zip(stored.players, stored.names, stored.left, strict=False))
        ids, names, left = zip(*[*seats, (None, "", 0)][:2], strict=True)
        db.execute(
            f"INSERT INTO games VALUES ({', '.join('?' * 26)}) ON CONFLICT (id) DO UPDATE SET "
            "(first, second, first_name, second_name, moves, first_left, second_left, result, "
            "ending, offer, rematch, updated, later_seats) = "
            "(?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18, ?19, ?20, ?21, ?25)",
            (
                *(stored.id, stored.mode, stored.game.name, rules),
                *(start, stored.bot, stored.level, *(stored.clock or (None, None))),
                *(*ids, *names, " ".join(stored.moves), *left),
                *(stored.result, stored.ending, stored.offer, stored.rematch, stored.updated),
                stored.game.fingerprint or None,
                engine.edition(stored.game) or None,
                f"{stored.seed:016x}" if engine.has_chance(stored.game) else None,
                None if len(seats) == 2 else json.dumps(seats[2:]),
                json.dumps(stored.online_bots) if stored.online_bots else None,
            ),
        )
        for player in set(stored.players[2:]) - {None}:
            db.execute("INSERT OR IGNORE INTO later_players VALUES (?, ?)", (player, stored.id))


def postpone(db: Connection, outages: Mapping[str, float]) -> None:
    """Takes so many seconds off the time for which each game, by its id, has lain idle."""
    query = "UPDATE games SET updated = min(updated + ?, ?) WHERE id = ? AND ending IS NULL"
    db.executemany(query, ((seconds, time.time(), id) for id, seconds in outages.items()))


def find_game(db: Connection, catalog: Catalog, id: str) -> StoredGame:
    for row in rows.fetch(db, GameRow, "WHERE id = ?", id):
        if stored := rows.game_of(db, catalog, row):
            return stored
        raise Refusal("That game is damaged in the server's database, and is set aside.", 404)
    raise Refusal("There is no such game. Check that the link is whole.", 404)


def survey(db: Connection, catalog: Catalog) -> list[tuple[StoredGame, float]]:
    """The open games that are on offer, each with when the server was last up for it.

    That is when it last stored a game: for a game file's, one with the same fingerprint, since
    the server may have run without the file. It also reports the damage that it can see.
    To replay every finished game would take too long, so their moves wait until they are opened.
    """
    for kind in (PlayerRow, RatingRow):
        for row in rows.fetch(db, kind, ""):
            rows.checked(db, kind, row)
    now, latest, numbers = time.time(), dict[str, float](), set[int]()
    for row in rows.fetch(db, GameRow, ""):
        if game := rows.checked(db, GameRow, row):
            for key in ("", game.fingerprint or "") if game.updated <= now else ():
                latest[key] = max(latest.get(key, 0), game.updated)
            if game.ending is None:
                numbers.add(row["row"])
    # A corrupt page ends that scan, and the index still leads to the games beyond it.
    with rows.up_to_corruption(db, "the index open_games"):
        numbers.update(row[0] for row in db.execute("SELECT rowid FROM games WHERE ending IS NULL"))
    found = (row for n in sorted(numbers) for row in rows.fetch(db, GameRow, "WHERE rowid = ?", n))
    games = []
    for row in found:
        with contextlib.suppress(NotOnOffer):
            if stored := rows.game_of(db, catalog, row):
                games.append((stored, latest.get(stored.game.fingerprint) or now))
    return games


def games_of(db: Connection, catalog: Catalog, player: Player) -> list[dict[str, Any]]:
    """The open ones, then the latest of the rest."""

    def listed(found: Iterable[Row]) -> Iterator[dict[str, Any]]:
        for row in found:
            sound = rows.checked(db, GameRow, row)
            if (
                sound
                and not rows.is_reported(db, GameRow, row)
                and rows.is_on_offer(catalog, sound)
            ):
                entry = {"names": [name for _, name, _ in sound.seats], "open": not sound.ending}
                yield sound.model_dump(include={"id", "game", "mode", "result"}) | entry

    clauses = (
        "WHERE first = ?1 OR second = ?1 "
        "OR id IN (SELECT game FROM later_players WHERE player = ?1) "
        "ORDER BY ending IS NOT NULL, updated DESC"
    )
    with contextlib.closing(rows.fetch(db, GameRow, clauses, player.id)) as found:
        return list(itertools.islice(listed(found), 2 * LISTED))


def _rating(db: Connection, player: int | None, game: str) -> float:
    """A damaged one makes way for the new one, and is kept in a table of its own."""
    for row in list(rows.fetch(db, RatingRow, "WHERE player = ? AND game = ?", player, game)):
        if sound := rows.checked(db, RatingRow, row):
            return sound.rating
        db.execute("CREATE TABLE IF NOT EXISTS damaged_ratings AS SELECT * FROM ratings WHERE 0")
        for verb in ("INSERT INTO damaged_ratings SELECT *", "DELETE"):
            db.execute(f"{verb} FROM ratings WHERE rowid = ?", (row["row"],))
    return FIRST_RATING


def rate(db: Connection, stored: StoredGame) -> None:
    """Elo, for a game that has just ended."""
    first, second = (_rating(db, player, stored.game.name) for player in stored.players)
    score = {"p1win": 1, "draw": 0.5, "p2win": 0}[stored.result]
    gain = RATING_STEP * (score - 1 / (1 + 10 ** ((second - first) / 400)))
    for player, rating, own in zip(
        stored.players, (first + gain, second - gain), (score, 1 - score), strict=True
    ):
        db.execute(
            "INSERT INTO ratings VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (player, game) DO UPDATE "
            "SET rating = ?3, wins = wins + ?4, draws = draws + ?5, losses = losses + ?6",
            (player, stored.game.name, rating, own == 1, own == 0.5, own == 0),
        )


def best_ratings(db: Connection, game: str) -> list[dict[str, Any]]:
    def listed(found: Iterable[Row]) -> Iterator[dict[str, Any]]:
        for row in found:
            sound = rows.checked(db, RatingRow, row)
            if sound and (player := _player(db, "WHERE id = ?", sound.player)):
                entry = {"player": player.id, "name": player.name, "rating": round(sound.rating)}
                yield entry | sound.model_dump(include={"wins", "draws", "losses"})

    found = rows.fetch(db, RatingRow, "WHERE game = ? ORDER BY rating DESC", game)
    with contextlib.closing(found):
        return list(itertools.islice(listed(found), LISTED))
