"""What a sound row of each table holds, and the game that a row stands for.

A damaged row is reported and passed over. It stays in the file, where it can be mended.
A row of a game file that is not on offer, or has been edited, is not damaged: it only waits.
"""

import contextlib
import json
import sqlite3
from collections.abc import Generator, Iterator
from typing import Annotated, Any, ClassVar, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, Json, ValidationError

from stonezero._game import Game, State
from stonezero._server.games.catalog import Catalog, NotOnOffer
from stonezero._server.games.engine import (
    BY_RULES,
    LEVELS,
    PlayedGame,
    edit_since,
    has_chance,
    outcome_is_due,
    played_from,
    players,
)
from stonezero._server.games.stored_game import LONGEST_MOVE, Mode, StoredGame
from stonezero._server.storage.database import Connection


def _check_utf8(text: str) -> str:
    text.encode()  # the connection reads each bad byte as a surrogate, on which this raises
    return text


Text = Annotated[str, AfterValidator(_check_utf8)]
Word = Annotated[Text, Field(min_length=1)]
Count = Annotated[int, Field(ge=0, le=10**12)]
Milliseconds = Annotated[int, Field(ge=-(10**12), le=10**12)]
Hex = Annotated[Text, Field(pattern="^[0-9a-f]{16}$")]
Seat = tuple[int | None, Text, Milliseconds]  # its player, name and time


class Row(BaseModel):
    """SQLite lets any column hold any type, so each is checked."""

    model_config = ConfigDict(strict=True, frozen=True, allow_inf_nan=False)
    table_name: ClassVar[str]
    select: ClassVar[str]  # with the rowid as `row`


class PlayerRow(Row):
    table_name = "players"
    select = "SELECT rowid AS row, * FROM players"

    token_hash: bytes = Field(min_length=32, max_length=32)
    name: Text


class RatingRow(Row):
    table_name = "ratings"
    select = "SELECT rowid AS row, *, (SELECT id FROM players WHERE id = player) AS id FROM ratings"

    player: int = Field(validation_alias="id")  # so it is one that exists
    game: Word
    rating: float = Field(ge=-50_000, le=50_000)
    wins: Count
    draws: Count
    losses: Count


class GameRow(Row):
    table_name = "games"
    select = "SELECT rowid AS row, * FROM games"

    id: Word
    mode: Mode
    game: Word
    rules: Text
    start: Text
    bot: Text | None
    level: int | None = Field(ge=1, le=LEVELS)
    clock_seconds: int | None = Field(ge=1, le=10**9)
    increment: Count | None
    first: int | None
    second: int | None
    first_name: Text
    second_name: Text
    moves: Text
    first_left: Milliseconds
    second_left: Milliseconds
    result: Annotated[Text, Field(pattern="^(none|draw|over|(p[1-6])+win)$")]
    ending: Word | None
    offer: Literal[0, 1] | None
    rematch: Word | None
    updated: float = Field(ge=0)
    fingerprint: Hex | None
    edition: Text | None
    seed: Hex | None = Field(repr=False)
    later_seats: Json[list[Seat]] | None
    online_bots: Json[list[int]] | None

    @property
    def seats(self) -> list[Seat]:
        """An empty `later_seats` marks a solo game, and none a game of two."""
        first = (self.first, self.first_name, self.first_left)
        second = (self.second, self.second_name, self.second_left)
        return [first] if self.later_seats == [] else [first, second, *(self.later_seats or ())]


R = TypeVar("R", bound=Row)


@contextlib.contextmanager
def up_to_corruption(db: Connection, part: str) -> Iterator[None]:
    """A corrupt page of the file is reported, and ends the block."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        if type(error) is not sqlite3.DatabaseError:  # its subclasses are failures, which pass
            raise
        db.report_damage(f"a page of {part}", str(error))


def fetch(
    db: Connection, kind: type[Row], clauses: str, *values: object
) -> Generator[sqlite3.Row, None, None]:
    """The rows, unchecked."""
    with up_to_corruption(db, f"the table {kind.table_name}"):
        yield from db.execute(f"{kind.select} {clauses}", values)


def _place(kind: type[Row], row: sqlite3.Row) -> str:
    place = f"row {row['row']} of the table {kind.table_name}"
    return f"{place} (id {row['id']!r:.60})" if kind is GameRow else place


def checked(db: Connection, kind: type[R], row: sqlite3.Row) -> R | None:
    """None for a row that is damaged."""
    try:
        return kind.model_validate(dict(row))
    except ValidationError as error:
        fault = error.errors()[0]
        db.report_damage(_place(kind, row), f"{fault['loc'][0]}: {fault['msg']}")
        return None


def is_reported(db: Connection, kind: type[Row], row: sqlite3.Row) -> bool:
    return _place(kind, row) in db.damage


def game_of(db: Connection, catalog: Catalog, row: sqlite3.Row) -> StoredGame | None:
    """None for a row that is damaged. It raises NotOnOffer."""
    sound = checked(db, GameRow, row)
    if sound is None:
        return None
    edited = False
    try:
        game = _rules_of(catalog, sound)
        edited, _ = edit_since(game, sound.edition or "")
        stored = _replayed(game, sound)
        _check_consistent(db, sound, stored)
    except (ValueError, TypeError, RuntimeError) as error:
        if edited:
            raise NotOnOffer(f"the rules of {sound.game} have been edited: {error}") from None
        db.report_damage(_place(GameRow, row), str(error))
        return None
    db.damage.discard(_place(GameRow, row))  # it may have been mended
    return stored


def is_on_offer(catalog: Catalog, row: GameRow) -> bool:
    try:
        return not row.fingerprint or bool(_rules_of(catalog, row))
    except (NotOnOffer, ValueError, TypeError, RuntimeError):
        return False


def _rules_of(catalog: Catalog, row: GameRow) -> Game:
    options: Any = json.loads(row.rules)
    if not isinstance(options, dict):
        raise ValueError("its rules are not a JSON object")
    rules = {key: str(value) for key, value in options.items()}
    game = catalog.find(row.game, rules, row.fingerprint or "")
    _, notation_edited = edit_since(game, row.edition or "")
    if notation_edited:
        raise NotOnOffer(f"the notation of {row.game} has been edited since it was played")
    return game


def _read_moves(start: State, text: str) -> PlayedGame:
    """Version 1 stored a move as it was sent, so one may be several words: "B1 d3"."""
    with contextlib.suppress(ValueError):
        return played_from(start, text.split())
    play, spelling = played_from(start), ""
    for word in text.split():
        spelling += word
        try:
            play, spelling = play.played([spelling]), ""
        except ValueError:
            if len(spelling) > LONGEST_MOVE:
                break
    if spelling:
        raise ValueError(f"move {len(play.moves) + 1} is not legal")
    return play


def _replayed(game: Game, row: GameRow) -> StoredGame:
    same = ("id", "mode", "bot", "level", "offer", "rematch", "updated")
    if len(row.seats) != len(players(game)):
        raise ValueError(f"it has {len(row.seats)} seats, and its game {len(players(game))}")
    if has_chance(game) and row.seed is None:
        raise ValueError("its dice have no seed")
    ids, names, left = zip(*row.seats, strict=True)
    return StoredGame(
        game=game,
        play=_read_moves(game.state(row.start), row.moves).ended(row.result, row.ending),
        players=ids,
        names=names,
        clock=(row.clock_seconds, row.increment or 0) if row.clock_seconds else None,
        left=left,
        online_bots=tuple(row.online_bots or ()),
        seed=int(row.seed or "0", 16),
        **{key: getattr(row, key) for key in same},
    )


def _check_consistent(db: Connection, row: GameRow, stored: StoredGame) -> None:
    people = [each for each in stored.players if each is not None]
    unheld = {seat for seat, each in enumerate(stored.players) if each is None}
    bots_fit = set(stored.bots) <= unheld and None not in (stored.bot, stored.level)
    invited = len(stored.people) > 1 and 0 < len(people) == len(set(people))
    seated = (not stored.bots or bots_fit) and {
        "bot": bool(unheld) and len(set(people)) == 1,
        "online": invited and not (stored.free_seats and stored.moves),
    }.get(stored.mode, not unheld and len(set(people)) == 1)
    if not seated:
        raise ValueError(f"its seats do not fit the mode {stored.mode}")
    if (row.clock_seconds is None) != (row.increment is None):
        raise ValueError("it has half a clock")
    decided = stored.state.result
    if (decided != "none") != (stored.ending == BY_RULES) or decided not in ("none", stored.result):
        raise ValueError("its ending does not fit its moves")
    if stored.status == "playing" and outcome_is_due(stored.play):
        raise ValueError("its moves stop short of a roll")
    if stored.ending is None and stored.result != "none":
        raise ValueError("it has a result, but no ending")
    for player in people:
        if not any(fetch(db, PlayerRow, "WHERE id = ?", player)):
            raise ValueError(f"there is no player {player}")
