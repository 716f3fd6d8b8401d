"""Every open game. A change is stored first, and only then made and told."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Coroutine
from dataclasses import replace
from typing import Any

from stonezero._server.common.limits import Limits, Refusal
from stonezero._server.common.uptime import HEARTBEAT_SECONDS, Uptime
from stonezero._server.games.bots import Bots
from stonezero._server.games.catalog import Catalog
from stonezero._server.games.stored_game import Player, StoredGame
from stonezero._server.live.room import Room
from stonezero._server.network.client import Client
from stonezero._server.storage import store
from stonezero._server.storage.database import Connection, Database

log = logging.getLogger("stonezero")


class RoomManager:
    """It holds a room for each open game, and for each finished one that has a client."""

    def __init__(
        self, database: Database, catalog: Catalog, bots: Bots, limits: Limits, uptime: Uptime
    ) -> None:
        self.database = database
        self.catalog = catalog
        self.bots = bots
        self.limits = limits
        self.uptime = uptime
        self._bot_turns: set[Room] = set()
        self._recoveries: dict[Room, asyncio.Task[None]] = {}  # of the rooms that are paused
        self._tasks: set[asyncio.Task[None]] = set()
        games = database.read_at_start(lambda db: store.survey(db, catalog))
        self._down_since = {stored.id: since for stored, since in games}
        self.rooms = {
            stored.id: Room(stored, limits, uptime, None, max(0, since - stored.updated))
            for stored, since in games
        }

    async def start(self) -> None:
        self.spawn(self._watch_for_outages())
        now = time.time()
        self.spawn(self._postpone({id: now - since for id, since in self._down_since.items()}))
        for room in self.rooms.values():
            self._set_timer(room)

    async def stop(self) -> None:
        for room in self.rooms.values():
            if room.timer:
                room.timer.cancel()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def running(self, name: str) -> int:
        return sum(task.get_name() == name for task in self._tasks)

    def spawn(self, work: Coroutine[Any, Any, None], name: str | None = None) -> asyncio.Task[None]:
        task = asyncio.create_task(work, name=name)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    async def find(self, id: str) -> StoredGame:
        if id in self.rooms:
            return self.rooms[id].stored
        return await self.database.run(lambda db: store.find_game(db, self.catalog, id))

    def check_room_for(self, players: tuple[int | None, ...], address: str | None) -> None:
        rooms = [room for room in self.rooms.values() if room.stored.ending is None]
        limits = self.limits
        if len(rooms) >= limits.open_games:
            raise Refusal(f"The server is full, with {limits.open_games} open games.", 503)
        advice = "open games, which is the limit. Finish or resign one."
        for player in set(players) - {None}:
            if sum(player in room.stored.players for room in rooms) >= limits.player_games:
                raise Refusal(f"A player here has {limits.player_games} {advice}", 429)
        if address and sum(room.address == address for room in rooms) >= limits.address_games:
            raise Refusal(f"Your network has {limits.address_games} {advice}", 429)

    async def open(self, stored: StoredGame, address: str | None, *others: StoredGame) -> None:
        """`others` are stored with it, so that a failure leaves none of them."""
        if stored.ending is None:
            self.check_room_for(stored.players, address)
        # It counts toward the limits while it is being stored. Nobody knows its id yet.
        self.rooms[stored.id] = room = Room(stored, self.limits, self.uptime, address)
        try:
            await self.database.run(lambda db: store.save(db, stored, *others))
        except Refusal:
            del self.rooms[stored.id]
            raise
        self._publish(room)

    async def rematch(self, room: Room, asker: Player, address: str | None) -> None:
        """Call it with the room's lock held."""
        rematch = room.stored.again(asker)
        stored = replace(room.stored, offer=None, rematch=rematch.id)
        await self.open(rematch, address, stored)
        room.adopt(stored)
        self._publish(room)

    async def enter(self, id: str, client: Client) -> Room:
        stored = await self.find(id)
        room = self.rooms.setdefault(id, Room(stored, self.limits, self.uptime, None))
        if not room.stored.seats_of(client.player) and room.spectators() >= self.limits.spectators:
            raise Refusal(f"This game has {self.limits.spectators} spectators, the limit.", 503)
        room.clients.add(client)
        room.hear(client)
        room.update_presence()
        self._publish(room)
        return room

    def leave(self, room: Room, client: Client) -> None:
        room.clients.remove(client)
        room.update_presence()
        self._publish(room)

    async def change(self, room: Room, stored: StoredGame) -> None:
        """Call it with the room's lock held."""
        rated = stored.head_to_head and room.stored.result == "none" and stored.result != "none"

        def write(db: Connection) -> None:
            store.save(db, stored)
            if rated:
                store.rate(db, stored)

        try:
            with room.storing():
                await self.database.run(write)
        except Refusal:
            self.pause(room)
            raise
        if stored.moves != room.stored.moves or stored.ending:
            self._resume(room)
        room.adopt(stored)
        self._publish(room)

    async def end_if_due(self, room: Room) -> None:
        """Call it with the room's lock held."""
        if stored := room.due_ending():
            await self.change(room, stored)

    def pause(self, room: Room) -> None:
        """The server has failed this game, so its time stops until that is over.

        A game whose time was already up keeps the result that it had earned.
        """
        if room.stored.mode != "online" or room.stored.status != "playing" or room.due_ending():
            return
        earlier = self._recoveries.get(room)
        self._recoveries[room] = self.spawn(self._recover(room))
        room.pause()
        if earlier:
            earlier.cancel()
        else:
            self._publish(room)

    async def _recover(self, room: Room) -> None:
        while True:
            await asyncio.sleep(self.limits.retry_seconds)
            with contextlib.suppress(Refusal):
                async with room.lock:  # SQLite would skip a write that changed nothing
                    await self.database.run(
                        lambda db: store.save(db, replace(room.stored, updated=time.time()))
                    )
                break
        await self.uptime.sleep(self.limits.resume_seconds)  # to reconnect, or to move again
        self._resume(room)
        self._publish(room)

    def _resume(self, room: Room) -> None:
        if recovery := self._recoveries.pop(room, None):
            recovery.cancel()
            room.resume()

    async def _watch_for_outages(self) -> None:
        async for seconds in self.uptime.outages(self.limits.outage_seconds):
            log.warning("the server stood still for %.0f s, which no game is charged", seconds)
            self.spawn(self._postpone(dict.fromkeys(self.rooms, seconds)))
            for room in list(self.rooms.values()):
                self.pause(room)

    async def _postpone(self, outages: dict[str, float]) -> None:
        """Or the next start would count the outage as time in which the games lay idle."""
        with contextlib.suppress(Refusal):
            await self.database.run(lambda db: store.postpone(db, outages))

    def _publish(self, room: Room) -> None:
        """Tells the clients of a change, and sets going what follows from it."""
        room.broadcast()
        self._set_timer(room)
        if room.stored.ending and not room.clients:
            self.rooms.pop(room.stored.id, None)
        if room.stored.bot_to_move and room.clients and room not in self._bot_turns:
            self._bot_turns.add(room)
            self.spawn(self._play_bot(room))

    def _set_timer(self, room: Room, least: float = 0) -> None:
        if room.timer:
            room.timer.cancel()
        if not room.paused and (deadline := room.deadline()):
            room.timer = asyncio.get_running_loop().call_later(
                max(least, deadline[0]), lambda: self.spawn(self._on_deadline(room))
            )

    async def _on_deadline(self, room: Room) -> None:
        try:
            async with room.lock:
                await self.end_if_due(room)
            self._set_timer(room, HEARTBEAT_SECONDS)  # the game's time has run slow, or stands
        except Refusal:
            self._set_timer(room, self.limits.retry_seconds)

    async def _play_bot(self, room: Room) -> None:
        told = False
        try:
            while (stored := room.stored).bot_to_move and room.clients:
                try:
                    analysis = await self.bots.think(stored.state, stored.bot, level=stored.level)
                    async with room.lock:
                        if room.stored is stored:  # or the player has undone, or resigned
                            await self.change(room, stored.played(analysis.best_move))
                except Refusal as refusal:
                    for client in () if told else room.clients:
                        client.refuse(Refusal(f"{refusal} The bot will try again.", refusal.status))
                    told = True
                    await asyncio.sleep(self.limits.retry_seconds)
        finally:
            self._bot_turns.remove(room)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.remove(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("a task failed", exc_info=error)
