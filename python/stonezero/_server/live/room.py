"""A game in memory, with who is connected to it and when it would end by itself."""

from __future__ import annotations

import asyncio
import contextlib
import json
from collections.abc import Callable, Iterator

from stonezero._server.common.limits import Limits
from stonezero._server.common.uptime import Stopwatch, Uptime
from stonezero._server.games import engine
from stonezero._server.games.engine import Json
from stonezero._server.games.stored_game import StoredGame
from stonezero._server.network.client import Client


class Room:
    """Nobody pays for the server's failures, of which a restart is one.

    A seat is excused from a failure until it is heard from. While it is both excused and away, its
    clock waits, and if it stays away the game has no result.
    """

    def __init__(
        self,
        stored: StoredGame,
        limits: Limits,
        uptime: Uptime,
        address: str | None,
        idle: float = 0,
    ) -> None:
        """`idle` is the seconds that the game had lain idle for when the server last ran."""
        self.stored = stored
        self.address = address  # that it was opened from
        self.lock = asyncio.Lock()  # held from reading the game until its successor is stored
        self.clients: set[Client] = set()
        self.timer: asyncio.TimerHandle | None = None
        self.paused = False
        self._limits = limits
        self._storing = False
        self._turn = Stopwatch(uptime)  # since the last move
        self._time = Stopwatch(uptime)  # the times below are its readings
        self._changed_at = -idle
        self._away_since: dict[int, float] = dict.fromkeys(stored.people, 0)
        self._excused = set(stored.people)
        self._set_stopwatches()

    def adopt(self, stored: StoredGame) -> None:
        self._changed_at = self._time.read()
        if stored.players != self.stored.players:
            self._away_since = dict.fromkeys(stored.people, self._changed_at)
        if stored.moves != self.stored.moves or stored.players != self.stored.players:
            self._turn.reset()
        self.stored = stored
        self.update_presence()

    def update_presence(self) -> None:
        present = {seat for client in self.clients for seat in self.stored.seats_of(client.player)}
        now = self._time.read()
        away = sorted(self.stored.people - present)
        self._away_since = {seat: self._away_since.get(seat, now) for seat in away}
        if self.paused:
            self._excused.update(self._away_since)
        self._set_stopwatches()

    def hear(self, client: Client) -> None:
        self._excused.difference_update(self.stored.seats_of(client.player))

    def pause(self) -> None:
        self.paused, self._excused = True, set(self.stored.people)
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
        mover = self.stored.state.player
        return self.paused or (mover in self._excused and mover in self._away_since)

    def _set_stopwatches(self) -> None:
        self._time.run(not (self.paused or self._storing))
        self._turn.run(not (self._clock_waits or self._storing))

    def spectators(self) -> int:
        return sum(not self.stored.seats_of(client.player) for client in self.clients)

    def spent(self) -> int:
        """Milliseconds that the mover's clock has run for."""
        return int(1000 * self._turn.read()) if self.stored.ticking else 0

    def deadline(self) -> tuple[float, Callable[[], StoredGame]] | None:
        """If nothing happens: the seconds until the game ends, and how it is then stored."""
        stored, limits, now = self.stored, self._limits, self._time.read()
        if stored.status == "over":
            return None

        def void() -> StoredGame:
            return stored.ended("none", "abandonment")

        def loss(seat: int, ending: str) -> Callable[[], StoredGame]:
            return lambda: stored.lost_by(seat, ending, self.spent())

        if stored.mode != "online":
            return self._changed_at + limits.offline_seconds - now, void
        if stored.status == "waiting":
            return self._changed_at + limits.invitation_seconds - now, void
        mover = stored.state.player
        if stored.ticking:
            ends = [(stored.left[mover] / 1000 - self._turn.read(), loss(mover, "time"))]
        else:
            ends = [(limits.idle_seconds - self._turn.read(), loss(mover, "abandonment"))]
        for seat, since in self._away_since.items():
            outcome = void if seat in self._excused else loss(seat, "abandonment")
            ends.append((since + limits.away_seconds - now, outcome))
        return min(ends, key=lambda end: end[0])

    def due_ending(self) -> StoredGame | None:
        """The game as it ends, if its time is up."""
        deadline = self.deadline()
        return deadline[1]() if deadline and deadline[0] <= 0 else None

    def broadcast(self) -> None:
        if not self.clients:
            return
        common = self._common_state()
        texts: dict[tuple[int, ...], str] = {}
        for client in self.clients:
            seats = self.stored.seats_of(client.player)
            if seats not in texts:
                texts[seats] = json.dumps(common | self._own_state(seats), separators=(",", ":"))
            client.send(texts[seats])

    def _common_state(self) -> Json:
        stored, board = self.stored, engine.description(self.stored.game)
        left = list(stored.left[: len(stored.players)])
        left[stored.state.player] = max(0, left[stored.state.player] - self.spent())
        return {
            "type": "state",
            "id": stored.id,
            "game": stored.game.name,
            "board": board,
            "variant": board["variant"],
            "mode": stored.mode,
            "names": stored.names,
            "bots": stored.bots,
            "status": stored.status,
            "moves": stored.moves,
            "movers": stored.play.movers,
            "position": stored.play.position,
            "clocks": stored.clock and left,
            "ticking": stored.ticking and not self._clock_waits,
            "paused": stored.ticking and self._clock_waits,
            "away": list(self._away_since) if stored.mode == "online" else [],
            "spectators": self.spectators(),
            "offer": stored.offer,
            "rematch": stored.rematch,
            "result": stored.result,
            "reason": stored.reason,
        } | ({"outcomes": stored.play.outcomes} if engine.has_chance(stored.game) else {})

    def _own_state(self, seats: tuple[int, ...]) -> Json:
        stored, state = self.stored, self.stored.state
        to_move = stored.status == "playing" and stored.play.is_to_move(seats)
        return {
            "seats": seats,
            "actions": stored.actions(seats),
            "legal": engine.legal_paths(state) if to_move else [],
        }
