"""A table in memory, with who is connected to it and when it would end by itself."""

from __future__ import annotations

import asyncio
import contextlib
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from stonezero._server import view
from stonezero._server.limits import Limits, Refusal
from stonezero._server.table import Player, Table
from stonezero._server.uptime import Stopwatch, Uptime
from stonezero._server.view import Json


@dataclass(eq=False)
class Guest:
    """A connection. `send` takes JSON text, and never waits."""

    player: Player | None
    address: str | None  # None for this machine, which has no limits by address
    send: Callable[[str], None]

    def tell(self, **message: object) -> None:
        self.send(json.dumps(message))

    def refuse(self, refusal: Refusal) -> None:
        self.tell(type="refusal", error=str(refusal), status=refusal.status)


class Room:
    """Nobody pays for the server's failures, of which a restart is one.

    A seat is excused from a failure until it is heard from. While it is both excused and away, its
    clock waits, and if it stays away the game has no result.
    """

    def __init__(
        self, table: Table, limits: Limits, uptime: Uptime, address: str | None, idle: float = 0
    ) -> None:
        """`idle` is the seconds that the game had lain idle for when the server last ran."""
        self.table = table
        self.address = address  # that it was opened from
        self.lock = asyncio.Lock()  # held from reading the table until its successor is stored
        self.guests: set[Guest] = set()
        self.timer: asyncio.TimerHandle | None = None
        self.paused = False
        self._limits = limits
        self._storing = False
        self._turn = Stopwatch(uptime)  # since the last move
        self._time = Stopwatch(uptime)  # the times below are its readings
        self._changed_at = -idle
        self._away_since: dict[int, float] = dict.fromkeys((0, 1), 0)
        self._excused = {0, 1}
        self._set_stopwatches()

    def adopt(self, table: Table) -> None:
        self._changed_at = self._time.read()
        if table.players != self.table.players:
            self._away_since = dict.fromkeys((0, 1), self._changed_at)
        if table.moves != self.table.moves or table.players != self.table.players:
            self._turn.reset()
        self.table = table
        self.count_heads()

    def count_heads(self) -> None:
        present = {seat for guest in self.guests for seat in self.table.seats_of(guest.player)}
        now = self._time.read()
        self._away_since = {seat: self._away_since.get(seat, now) for seat in {0, 1} - present}
        if self.paused:
            self._excused.update(self._away_since)
        self._set_stopwatches()

    def hear(self, guest: Guest) -> None:
        self._excused.difference_update(self.table.seats_of(guest.player))

    def pause(self) -> None:
        self.paused, self._excused = True, {0, 1}
        self._set_stopwatches()

    def resume(self) -> None:
        self.paused = False
        self._set_stopwatches()

    @contextlib.contextmanager
    def storing(self) -> Iterator[None]:
        """The time that a write takes is nobody's, even if it fails."""
        self._storing = True
        self._set_stopwatches()
        try:
            yield
        finally:
            self._storing = False
            self._set_stopwatches()

    @property
    def _clock_waits(self) -> bool:
        mover = self.table.state.player
        return self.paused or (mover in self._excused and mover in self._away_since)

    def _set_stopwatches(self) -> None:
        self._time.run(not (self.paused or self._storing))
        self._turn.run(not (self._clock_waits or self._storing))

    def spectators(self) -> int:
        return sum(not self.table.seats_of(guest.player) for guest in self.guests)

    def spent(self) -> int:
        """Milliseconds that the mover's clock has run for."""
        return int(1000 * self._turn.read()) if self.table.ticking else 0

    def fate(self) -> tuple[float, Callable[[], Table]] | None:
        """If nothing happens: the seconds until the game ends, and the table that it leaves."""
        table, limits, now = self.table, self._limits, self._time.read()
        if table.status == "over":
            return None

        def void() -> Table:
            return table.ended("none", "abandonment")

        def loss(seat: int, ending: str) -> Callable[[], Table]:
            return lambda: table.lost_by(seat, ending, self.spent())

        if table.mode != "online":
            return self._changed_at + limits.offline_seconds - now, void
        if table.status == "waiting":
            return self._changed_at + limits.invitation_seconds - now, void
        mover = table.state.player
        if table.ticking:
            ends = [(table.left[mover] / 1000 - self._turn.read(), loss(mover, "time"))]
        else:
            ends = [(limits.idle_seconds - self._turn.read(), loss(mover, "abandonment"))]
        for seat, since in self._away_since.items():
            outcome = void if seat in self._excused else loss(seat, "abandonment")
            ends.append((since + limits.away_seconds - now, outcome))
        return min(ends, key=lambda end: end[0])

    def due_ending(self) -> Table | None:
        """The table that the game leaves, if its time is up."""
        fate = self.fate()
        return fate[1]() if fate and fate[0] <= 0 else None

    def broadcast(self) -> None:
        if not self.guests:
            return
        common = self._common_state()
        texts: dict[tuple[int, ...], str] = {}
        for guest in self.guests:
            seats = self.table.seats_of(guest.player)
            if seats not in texts:
                texts[seats] = json.dumps(common | self._own_state(seats), separators=(",", ":"))
            guest.send(texts[seats])

    def _common_state(self) -> Json:
        table = self.table
        left = list(table.left)
        left[table.state.player] = max(0, left[table.state.player] - self.spent())
        return {
            "type": "state",
            "id": table.id,
            "game": table.game.name,
            "variant": view.variant(table.game),
            "mode": table.mode,
            "names": table.names,
            "status": table.status,
            "moves": table.moves,
            "position": view.position(table, len(table.moves)),
            "clocks": table.clock and left,
            "ticking": table.ticking and not self._clock_waits,
            "paused": table.ticking and self._clock_waits,
            "away": list(self._away_since) if table.mode == "online" else [],
            "spectators": self.spectators(),
            "offer": table.offer,
            "rematch": table.rematch,
            "result": table.result,
            "reason": view.reason(table),
        }

    def _own_state(self, seats: tuple[int, ...]) -> Json:
        table, state = self.table, self.table.state
        to_move = table.status == "playing" and state.player in seats
        return {
            "seats": seats,
            "actions": table.actions(seats),
            "legal": view.paths(state, state.legal_moves()) if to_move else [],
        }
