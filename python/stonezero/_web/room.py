"""A table in memory, with who is connected to it and when it would end by itself."""

from __future__ import annotations

import asyncio
import json
import time
from collections.abc import Callable
from dataclasses import dataclass

from stonezero._web import view
from stonezero._web.limits import Limits
from stonezero._web.table import Player, Table
from stonezero._web.view import Json


@dataclass(eq=False)
class Guest:
    """A connection. `send` takes JSON text, and never waits."""

    player: Player | None
    address: str | None  # None for this machine, which has no limits by address
    send: Callable[[str], None]

    def tell(self, **message: object) -> None:
        self.send(json.dumps(message))


class Room:
    """Times are monotonic ones. They begin anew at a restart, so nobody pays for an outage."""

    def __init__(self, table: Table, limits: Limits, address: str | None = None) -> None:
        self.table = table
        self.address = address  # that it was opened from
        self.lock = asyncio.Lock()  # held from reading the table until its successor is stored
        self.guests: set[Guest] = set()
        self.timer: asyncio.TimerHandle | None = None
        self._limits = limits
        self._turn_began = time.monotonic()
        self._away_since: dict[int, float] = dict.fromkeys((0, 1), self._turn_began)

    def adopt(self, table: Table) -> None:
        now = time.monotonic()
        if table.players != self.table.players:
            self._away_since = dict.fromkeys((0, 1), now)
        if table.moves != self.table.moves or table.players != self.table.players:
            self._turn_began = now
        self.table = table
        self.count_heads()

    def count_heads(self) -> None:
        present = {seat for guest in self.guests for seat in self.table.seats_of(guest.player)}
        now = time.monotonic()
        self._away_since = {seat: self._away_since.get(seat, now) for seat in {0, 1} - present}

    def spectators(self) -> int:
        return sum(not self.table.seats_of(guest.player) for guest in self.guests)

    def spent(self) -> int:
        """Milliseconds that the mover's clock has run for."""
        return int(1000 * (time.monotonic() - self._turn_began)) if self.table.ticking else 0

    def fate(self) -> tuple[float, Callable[[], Table]] | None:
        """If nothing happens: the seconds until the game ends, and the table that it leaves."""
        table, limits, now = self.table, self._limits, time.monotonic()
        if table.status == "over":
            return None

        def void() -> Table:
            return table.ended("none", "abandonment")

        def loss(seat: int, ending: str) -> Callable[[], Table]:
            return lambda: table.lost_by(seat, ending, self.spent())

        if table.mode != "online":
            return table.updated + limits.offline_seconds - time.time(), void
        if table.status == "waiting":
            return table.updated + limits.invitation_seconds - time.time(), void
        mover = table.state.player
        if table.ticking:
            ends = [(self._turn_began + table.left[mover] / 1000, loss(mover, "time"))]
        else:
            ends = [(self._turn_began + limits.idle_seconds, loss(mover, "abandonment"))]
        for seat, since in self._away_since.items():
            together = self._away_since.get(1 - seat) == since  # neither came back after a restart
            outcome = void if together else loss(seat, "abandonment")
            ends.append((since + limits.away_seconds, outcome))
        when, outcome = min(ends, key=lambda end: end[0])
        return when - now, outcome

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
            "ticking": table.ticking,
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
