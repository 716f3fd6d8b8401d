"""One game, as it is stored: its play, with its players, clocks and offers. It never changes."""

from __future__ import annotations

import secrets
import time
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, TypeVar

from stonezero._game import Game, State
from stonezero._server.common.limits import Refusal
from stonezero._server.games import engine
from stonezero._server.games.engine import PlayedGame

Mode = Literal["bot", "local", "online", "record"]
Clock = tuple[int, int]  # seconds to begin with, and seconds added for each turn

MOST_SEATS = 6
LONGEST_MOVE = 80  # characters, as a client may spell it; a game writes at most 40


@dataclass(frozen=True)
class Player:
    id: int
    name: str


def new_id() -> str:
    """Unguessable, since an invitation is its game's link."""
    return secrets.token_hex(12)


def canonical(state: State, spelling: str) -> str | None:
    """The move as the game writes it, "b1d3" for "B1 d3". None if illegal, or an outcome."""
    try:
        return state.move(state.action(spelling))
    except ValueError:
        return None


T = TypeVar("T")


def with_item(by_seat: tuple[T, ...], seat: int, value: T) -> tuple[T, ...]:
    return (*by_seat[:seat], value, *by_seat[seat + 1 :])


def _passed_on(by_seat: tuple[T, ...]) -> tuple[T, ...]:
    return by_seat[-1:] + by_seat[:-1]


@dataclass(frozen=True)
class StoredGame:
    mode: Mode
    game: Game
    play: PlayedGame
    players: tuple[int | None, ...]  # None is a bot, or a seat that waits
    names: tuple[str, ...]
    id: str = field(default_factory=new_id)
    bot: str | None = None
    level: int | None = None
    clock: Clock | None = None
    left: tuple[int, ...] = (0,) * MOST_SEATS  # milliseconds, when the last move was made
    online_bots: tuple[int, ...] = ()  # their seats
    seed: int = field(default_factory=lambda: secrets.randbits(64), repr=False)  # of the dice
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
    def result(self) -> str:
        return self.play.result

    @property
    def ending(self) -> str | None:
        return self.play.ending

    @property
    def reason(self) -> str | None:
        if self.mode == "record" and self.result == "none":
            return "The record stops before the end."
        return self.play.reason

    @cached_property
    def bots(self) -> tuple[int, ...]:
        """Their seats."""
        unheld = tuple(seat for seat, player in enumerate(self.players) if player is None)
        return self.online_bots if self.mode == "online" else unheld

    @cached_property
    def people(self) -> frozenset[int]:
        """Their seats, with those that wait."""
        return frozenset(range(len(self.players))) - set(self.bots)

    @cached_property
    def free_seats(self) -> list[int]:
        return sorted(seat for seat in self.people if self.players[seat] is None)

    @property
    def head_to_head(self) -> bool:
        """Only two people online have offers and ratings."""
        return self.mode == "online" and len(self.players) == 2

    @property
    def status(self) -> Literal["waiting", "playing", "over"]:
        if self.ending is not None:
            return "over"
        return "waiting" if self.free_seats else "playing"

    @property
    def ticking(self) -> bool:
        """No clock runs until two seats have moved, and a bot's never does."""
        running = self.clock is not None and self.play.under_way and self.status == "playing"
        return running and not self.bot_to_move

    @property
    def bot_to_move(self) -> bool:
        return self.status == "playing" and self.players[self.state.player] is None

    def seats_of(self, player: Player | None) -> tuple[int, ...]:
        return tuple(seat for seat, id in enumerate(self.players) if player and id == player.id)

    def actions(self, seats: tuple[int, ...]) -> list[str]:
        """The messages, other than a move, that the holder of these seats may send now."""
        online, over = self.mode == "online", bool(self.ending)
        actions = self.play.actions(() if self.mode == "record" else seats, online)
        may_offer = online and bool(seats) and self.offer not in seats
        offers = {
            "join": self.status == "waiting" and not seats,
            "draw": may_offer and self.head_to_head and not over and self.play.under_way,
            "decline": may_offer and self.offer is not None,
            "rematch": may_offer and over and not (self.rematch or self.free_seats),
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

    def begun(self) -> StoredGame:
        """No die is rolled while a seat is free, or its host could wait for a good start."""
        return self if self.free_seats else replace(self, play=self.play.rolled(self.seed))

    def seated(self, player: Player) -> StoredGame:
        seat = self.free_seats[0]
        players = with_item(self.players, seat, player.id)
        return self._changed(
            players=players, names=with_item(self.names, seat, player.name)
        ).begun()

    def after(self, spelling: str) -> PlayedGame:
        """It rolls nothing. Only in a review can an outcome be due, and so be named."""
        try:
            return self.play.played([spelling])
        except ValueError:
            raise Refusal(f"{spelling!r} is not a legal move here.") from None

    def played(self, spelling: str, milliseconds: int = 0) -> StoredGame:
        """`milliseconds` is what the move took on a running clock."""
        mover = self.state.player
        play = self.after(spelling).rolled(self.seed)
        left = self.left[mover] - milliseconds
        if self.clock and self.ticking and engine.last_state(self.game, play).player != mover:
            left += 1000 * self.clock[1]
        offer = mover if self.offer == mover and not play.ending else None  # to move is to decline
        return self._changed(play=play, left=with_item(self.left, mover, left), offer=offer)

    def undone(self, seats: tuple[int, ...]) -> StoredGame:
        return self._changed(play=self.play.undone(seats))

    def ended(self, result: str, ending: str, milliseconds: int = 0) -> StoredGame:
        return self._over(self.play.ended(result, ending), milliseconds)

    def lost_by(self, seat: int, ending: str, milliseconds: int) -> StoredGame:
        return self._over(self.play.lost_by(seat, ending, self.mode == "online"), milliseconds)

    def resigned(self, seats: tuple[int, ...], milliseconds: int) -> StoredGame:
        return self._over(self.play.resigned(seats, self.mode == "online"), milliseconds)

    def offered(self, seat: int | None) -> StoredGame:
        return replace(self, offer=seat)

    def again(self, asker: Player) -> StoredGame:
        """The same terms with new dice, and everyone a seat further on.

        Among more than two online, it is an invitation from the asker, which the others may join.
        """
        players, names = self.players, self.names
        if self.mode == "online" and not self.head_to_head:
            for seat in self.people - set(self.seats_of(asker)):
                players, names = with_item(players, seat, None), with_item(names, seat, "")
        names = _passed_on(names)
        if self.mode != "online" and len(self.people) > 1:  # they go by their seats' names
            seats = zip(_passed_on(players), engine.players(self.game), names, strict=True)
            names = tuple(name if player is None else own for player, own, name in seats)
        return StoredGame(
            self.mode,
            self.game,
            self.play.at(0),
            _passed_on(players),
            names,
            bot=self.bot,
            level=self.level,
            clock=self.clock,
            left=full_clocks(self.clock),
            online_bots=tuple(sorted((seat + 1) % len(players) for seat in self.online_bots)),
        ).begun()

    def _over(self, play: PlayedGame, milliseconds: int) -> StoredGame:
        mover = self.state.player
        left = with_item(self.left, mover, max(0, self.left[mover] - milliseconds))
        return self._changed(play=play, left=left, offer=None)

    def _changed(self, **fields: object) -> StoredGame:
        return replace(self, updated=time.time(), **fields)  # type: ignore[arg-type]


def full_clocks(clock: Clock | None) -> tuple[int, ...]:
    return (1000 * clock[0] if clock else 0,) * MOST_SEATS
