"""One game, as it is stored. It never changes: each step gives a new one, or refuses."""

from __future__ import annotations

import secrets
import time
from dataclasses import dataclass, field, replace
from typing import Literal

from stonezero._game import Game, Result, State
from stonezero._server.common.limits import Refusal

Mode = Literal["bot", "local", "online", "record"]
Clock = tuple[int, int]  # seconds to begin with, and seconds added for each turn

WINS: tuple[Result, Result] = ("p1win", "p2win")
BY_RULES = "rules"
LONGEST_MOVE = 80  # characters, as a client may spell it; a game writes at most 40


@dataclass(frozen=True)
class Player:
    id: int
    name: str


def new_id() -> str:
    """Unguessable, since an invitation is its game's link."""
    return secrets.token_hex(12)


def canonical(state: State, spelling: str) -> str | None:
    """The move as the game writes it, "b1d3" for "B1 d3". None if it is not legal."""
    try:
        return state.move(state.action(spelling))
    except ValueError:
        return None


def with_item(pair: tuple[int, int], seat: int, value: int) -> tuple[int, int]:
    return (value, pair[1]) if seat == 0 else (pair[0], value)


@dataclass(frozen=True)
class StoredGame:
    mode: Mode
    states: tuple[State, ...]  # the start, then the position after each move
    players: tuple[int | None, int | None]  # None is the bot, or a seat that waits
    names: tuple[str, str]
    id: str = field(default_factory=new_id)
    moves: tuple[str, ...] = ()
    bot: str | None = None
    level: int | None = None
    clock: Clock | None = None
    left: tuple[int, int] = (0, 0)  # milliseconds, when the last move was made
    result: Result = "none"
    ending: str | None = None  # BY_RULES or another cause; None while the game is open
    offer: int | None = None  # the seat that offers a draw or, after the end, a rematch
    rematch: str | None = None
    updated: float = field(default_factory=time.time)

    @property
    def state(self) -> State:
        return self.states[-1]

    @property
    def game(self) -> Game:
        return self.state.game

    @property
    def status(self) -> Literal["waiting", "playing", "over"]:
        if self.ending is not None:
            return "over"
        return "waiting" if self.mode == "online" and None in self.players else "playing"

    @property
    def under_way(self) -> bool:
        """Both sides have moved. Until then no clock runs, and to leave costs no rating."""
        plies = range(1, len(self.moves))
        return any(self.states[ply].player != self.states[0].player for ply in plies)

    @property
    def ticking(self) -> bool:
        return self.clock is not None and self.under_way and self.status == "playing"

    @property
    def bot_to_move(self) -> bool:
        return self.status == "playing" and self.players[self.state.player] is None

    def seats_of(self, player: Player | None) -> tuple[int, ...]:
        return tuple(seat for seat in (0, 1) if player and self.players[seat] == player.id)

    def actions(self, seats: tuple[int, ...]) -> list[str]:
        """The messages, other than a move, that the holder of these seats may send now."""
        online, playing, over = self.mode == "online", self.status == "playing", bool(self.ending)
        asked = self.offer is not None and self.offer not in seats
        allowed = {"review": over, "join": self.status == "waiting" and not seats}
        if seats and self.mode != "record":
            allowed |= {
                "undo": not online and self.ending in (None, BY_RULES) and self._undone(seats) >= 0,
                "hint": not online and playing and self.state.player in seats,
                "resign": not over,
                "draw": online and playing and self.under_way and self.offer not in seats,
                "decline": asked,
                "rematch": over
                and self.offer not in seats
                and not (online and (self.rematch or None in self.players)),
            }
        return [action for action, able in allowed.items() if able]

    def has_move(self, seats: tuple[int, ...], ply: int, spelling: str) -> bool:
        """Whether this very move was already made from one of these seats."""
        return (
            ply < len(self.moves)
            and self.states[ply].player in seats
            and canonical(self.states[ply], spelling) == self.moves[ply]
        )

    def seated(self, player: Player) -> StoredGame:
        first = self.players[0] is None
        return self._changed(
            players=(player.id, self.players[1]) if first else (self.players[0], player.id),
            names=(player.name, self.names[1]) if first else (self.names[0], player.name),
        )

    def played(self, spelling: str, milliseconds: int = 0) -> StoredGame:
        """`milliseconds` is what the move took on a running clock."""
        mover = self.state.player
        move = canonical(self.state, spelling)
        if move is None:
            raise Refusal(f"{spelling!r} is not a legal move here.")
        state = self.state.play(move)
        left = self.left[mover] - milliseconds
        if self.clock and self.ticking and state.player != mover:
            left += 1000 * self.clock[1]
        stored = self._changed(
            states=(*self.states, state),
            moves=(*self.moves, move),
            left=with_item(self.left, mover, left),
            offer=mover if self.offer == mover else None,  # to move on is to decline
        )
        return stored if state.result == "none" else stored.ended(state.result, BY_RULES)

    def undone(self, seats: tuple[int, ...]) -> StoredGame:
        """Back to before the last action made from these seats."""
        ply = self._undone(seats)
        return self._changed(
            states=self.states[: ply + 1], moves=self.moves[:ply], result="none", ending=None
        )

    def ended(self, result: Result, ending: str, milliseconds: int = 0) -> StoredGame:
        mover = self.state.player
        left = with_item(self.left, mover, max(0, self.left[mover] - milliseconds))
        return self._changed(result=result, ending=ending, left=left, offer=None)

    def lost_by(self, seat: int, ending: str, milliseconds: int = 0) -> StoredGame:
        void = self.mode == "online" and not self.under_way
        return self.ended("none" if void else WINS[1 - seat], ending, milliseconds)

    def offered(self, seat: int | None) -> StoredGame:
        return replace(self, offer=seat)

    def with_seats_swapped(self) -> StoredGame:
        """The same terms, with the seats swapped."""
        return StoredGame(
            self.mode,
            self.states[:1],
            self.players[::-1],
            self.names if self.mode == "local" else self.names[::-1],
            bot=self.bot,
            level=self.level,
            clock=self.clock,
            left=full_clocks(self.clock),
        )

    def _undone(self, seats: tuple[int, ...]) -> int:
        plies = reversed(range(len(self.moves)))
        return next((ply for ply in plies if self.states[ply].player in seats), -1)

    def _changed(self, **fields: object) -> StoredGame:
        return replace(self, updated=time.time(), **fields)  # type: ignore[arg-type]


def full_clocks(clock: Clock | None) -> tuple[int, int]:
    return (1000 * clock[0],) * 2 if clock else (0, 0)
