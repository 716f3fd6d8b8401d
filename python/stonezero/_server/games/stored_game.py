"""One game, as it is stored: its play, with its players, clocks and offers. It never changes."""

from __future__ import annotations

import secrets
import time
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from stonezero._game import Game, Result, State
from stonezero._server.common.limits import Refusal
from stonezero._server.games import engine
from stonezero._server.games.engine import PlayedGame

Mode = Literal["bot", "local", "online", "record"]
Clock = tuple[int, int]  # seconds to begin with, and seconds added for each turn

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
    game: Game
    play: PlayedGame
    players: tuple[int | None, int | None]  # None is the bot, or a seat that waits
    names: tuple[str, str]
    id: str = field(default_factory=new_id)
    bot: str | None = None
    level: int | None = None
    clock: Clock | None = None
    left: tuple[int, int] = (0, 0)  # milliseconds, when the last move was made
    offer: int | None = None  # the seat that offers a draw or, after the end, a rematch
    rematch: str | None = None
    updated: float = field(default_factory=time.time)

    @cached_property
    def state(self) -> State:
        return engine.last_state(self.game, self.play)

    @cached_property
    def moves(self) -> list[str]:
        return self.play.moves

    @property
    def result(self) -> Result:
        return self.play.result

    @property
    def ending(self) -> str | None:
        return self.play.ending

    @property
    def reason(self) -> str | None:
        if self.mode == "record" and self.result == "none":
            return "The record stops before the end."
        return self.play.reason

    @property
    def status(self) -> Literal["waiting", "playing", "over"]:
        if self.ending is not None:
            return "over"
        return "waiting" if self.mode == "online" and None in self.players else "playing"

    @property
    def ticking(self) -> bool:
        """No clock runs until both sides have moved."""
        return self.clock is not None and self.play.under_way and self.status == "playing"

    @property
    def bot_to_move(self) -> bool:
        return self.status == "playing" and self.players[self.state.player] is None

    def seats_of(self, player: Player | None) -> tuple[int, ...]:
        return tuple(seat for seat in (0, 1) if player and self.players[seat] == player.id)

    def actions(self, seats: tuple[int, ...]) -> list[str]:
        """The messages, other than a move, that the holder of these seats may send now."""
        online, over = self.mode == "online", bool(self.ending)
        actions = self.play.actions(() if self.mode == "record" else seats, online)
        may_offer = online and bool(seats) and self.offer not in seats
        offers = {
            "join": self.status == "waiting" and not seats,
            "draw": may_offer and not over and self.play.under_way,
            "decline": may_offer and self.offer is not None,
            "rematch": may_offer and over and not (self.rematch or None in self.players),
        }
        return actions + [action for action, able in offers.items() if able]

    def state_at(self, ply: int) -> State:
        return engine.last_state(self.game, self.play.at(ply))

    def has_move(self, seats: tuple[int, ...], ply: int, spelling: str) -> bool:
        """Whether this very move was already made from one of these seats."""
        if ply >= len(self.moves):
            return False
        state = self.state_at(ply)
        return state.player in seats and canonical(state, spelling) == self.moves[ply]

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
        play = self.play.played([move])
        left = self.left[mover] - milliseconds
        if self.clock and self.ticking and engine.last_state(self.game, play).player != mover:
            left += 1000 * self.clock[1]
        offer = mover if self.offer == mover and not play.ending else None  # to move is to decline
        return self._changed(play=play, left=with_item(self.left, mover, left), offer=offer)

    def undone(self, seats: tuple[int, ...]) -> StoredGame:
        return self._changed(play=self.play.undone(seats))

    def ended(self, result: Result, ending: str, milliseconds: int = 0) -> StoredGame:
        return self._over(self.play.ended(result, ending), milliseconds)

    def lost_by(self, seat: int, ending: str, milliseconds: int) -> StoredGame:
        return self._over(self.play.lost_by(seat, ending, self.mode == "online"), milliseconds)

    def resigned(self, seats: tuple[int, ...], milliseconds: int) -> StoredGame:
        return self._over(self.play.resigned(seats, self.mode == "online"), milliseconds)

    def offered(self, seat: int | None) -> StoredGame:
        return replace(self, offer=seat)

    def with_seats_swapped(self) -> StoredGame:
        """The same terms, with the seats swapped."""
        return StoredGame(
            self.mode,
            self.game,
            self.play.at(0),
            self.players[::-1],
            self.names if self.mode == "local" else self.names[::-1],
            bot=self.bot,
            level=self.level,
            clock=self.clock,
            left=full_clocks(self.clock),
        )

    def _over(self, play: PlayedGame, milliseconds: int) -> StoredGame:
        mover = self.state.player
        left = with_item(self.left, mover, max(0, self.left[mover] - milliseconds))
        return self._changed(play=play, left=left, offer=None)

    def _changed(self, **fields: object) -> StoredGame:
        return replace(self, updated=time.time(), **fields)  # type: ignore[arg-type]


def full_clocks(clock: Clock | None) -> tuple[int, int]:
    return (1000 * clock[0],) * 2 if clock else (0, 0)
