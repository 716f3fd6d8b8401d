"""Players, games and ratings, as jobs for the database."""

import functools
import hashlib
import json
import secrets
from sqlite3 import Connection, Row
from typing import Any

from stonezero._game import Game
from stonezero._web.table import Player, Table, replay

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


def find_player(db: Connection, token: str) -> Player | None:
    query = "SELECT id, name FROM players WHERE token_hash = ?"
    row = db.execute(query, (_hashed(token),)).fetchone()
    return Player(*row) if row else None


def rename(db: Connection, player: Player, name: str) -> None:
    db.execute("UPDATE players SET name = ? WHERE id = ?", (name, player.id))


def save(db: Connection, *tables: Table) -> None:
    for table in tables:
        db.execute(
            f"INSERT INTO games VALUES ({', '.join('?' * 21)}) ON CONFLICT (id) DO UPDATE SET "
            "(first, second, first_name, second_name, moves, first_left, second_left, result, "
            "ending, offer, rematch, updated) = "
            "(?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18, ?19, ?20, ?21)",
            (
                *(table.id, table.mode, table.game.name, json.dumps(table.game.rules)),
                *(str(table.states[0]), table.bot, table.level, *(table.clock or (None, None))),
                *(*table.players, *table.names, " ".join(table.moves), *table.left),
                *(table.result, table.ending, table.offer, table.rematch, table.updated),
            ),
        )


@functools.lru_cache(64)
def _game(name: str, rules: str) -> Game:
    return Game(name, json.loads(rules))


def _table(row: Row) -> Table:
    moves = tuple(row["moves"].split())
    same = ("id", "mode", "bot", "level", "result", "ending", "offer", "rematch", "updated")
    return Table(
        states=replay(_game(row["game"], row["rules"]).state(row["start"]), moves),
        moves=moves,
        players=(row["first"], row["second"]),
        names=(row["first_name"], row["second_name"]),
        clock=row["clock_seconds"] and (row["clock_seconds"], row["increment"]),
        left=(row["first_left"], row["second_left"]),
        **{key: row[key] for key in same},
    )


def find_table(db: Connection, id: str) -> Table | None:
    row = db.execute("SELECT * FROM games WHERE id = ?", (id,)).fetchone()
    return _table(row) if row else None


def open_tables(db: Connection) -> list[Table]:
    return [_table(row) for row in db.execute("SELECT * FROM games WHERE ending IS NULL")]


def games_of(db: Connection, player: Player) -> list[dict[str, Any]]:
    """The open ones, then the latest of the rest."""
    rows = db.execute(
        "SELECT * FROM games WHERE first = ?1 OR second = ?1 "
        "ORDER BY ending IS NOT NULL, updated DESC LIMIT ?2",
        (player.id, 2 * LISTED),
    )
    return [
        {key: row[key] for key in ("id", "game", "mode", "result")}
        | {"names": [row["first_name"], row["second_name"]], "open": row["ending"] is None}
        for row in rows
    ]


def rate(db: Connection, table: Table) -> None:
    """Elo, for a game that has just ended."""
    query = "SELECT rating FROM ratings WHERE player = ? AND game = ?"
    first, second = (
        (db.execute(query, (player, table.game.name)).fetchone() or [FIRST_RATING])[0]
        for player in table.players
    )
    score = {"p1win": 1, "draw": 0.5, "p2win": 0}[table.result]
    gain = RATING_STEP * (score - 1 / (1 + 10 ** ((second - first) / 400)))
    for player, rating, own in zip(
        table.players, (first + gain, second - gain), (score, 1 - score), strict=True
    ):
        db.execute(
            "INSERT INTO ratings VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (player, game) DO UPDATE "
            "SET rating = ?3, wins = wins + ?4, draws = draws + ?5, losses = losses + ?6",
            (player, table.game.name, rating, own == 1, own == 0.5, own == 0),
        )


def best_ratings(db: Connection, game: str) -> list[dict[str, Any]]:
    rows = db.execute(
        "SELECT player, name, CAST(round(rating) AS INTEGER) AS rating, wins, draws, losses "
        "FROM ratings JOIN players ON id = player WHERE game = ? "
        "ORDER BY ratings.rating DESC LIMIT ?",
        (game, LISTED),
    )
    return [dict(row) for row in rows]
