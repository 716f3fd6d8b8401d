"""Every open game. A change is stored first, and only then made and told."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Coroutine
from dataclasses import replace
from typing import Any

from stonezero._server import store
from stonezero._server.bots import Bots
from stonezero._server.database import Connection, Database
from stonezero._server.limits import Limits, Refusal
from stonezero._server.room import Guest, Room
from stonezero._server.table import Table
from stonezero._server.uptime import HEARTBEAT_SECONDS, Uptime

log = logging.getLogger("stonezero")


class Hall:
    """It holds a room for each open game, and for each finished one that has a guest."""

    def __init__(self, database: Database, bots: Bots, limits: Limits, uptime: Uptime) -> None:
        self.database = database
        self.bots = bots
        self.limits = limits
        self.uptime = uptime
        self._bot_turns: set[Room] = set()
        self._recoveries: dict[Room, asyncio.Task[None]] = {}  # of the rooms that are paused
        self._tasks: set[asyncio.Task[None]] = set()
        # The server is taken to have been down since it last stored a game.
        tables, self._down_since = database.read_at_start(store.survey)
        self.rooms = {
            table.id: Room(table, limits, uptime, None, max(0, self._down_since - table.updated))
            for table in tables
        }

    async def start(self) -> None:
        self.spawn(self._watch_for_outages())
        self.spawn(self._postpone(time.time() - self._down_since))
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

    async def table(self, id: str) -> Table:
        if id in self.rooms:
            return self.rooms[id].table
        return await self.database.run(lambda db: store.find_table(db, id))

    def check_room_for(self, players: tuple[int | None, ...], address: str | None) -> None:
        rooms = [room for room in self.rooms.values() if room.table.ending is None]
        limits = self.limits
        if len(rooms) >= limits.open_games:
            raise Refusal(f"The server is full, with {limits.open_games} open games.", 503)
        advice = "open games, which is the limit. Finish or resign one."
        for player in set(players) - {None}:
            if sum(player in room.table.players for room in rooms) >= limits.player_games:
                raise Refusal(f"A player here has {limits.player_games} {advice}", 429)
        if address and sum(room.address == address for room in rooms) >= limits.address_games:
            raise Refusal(f"Your network has {limits.address_games} {advice}", 429)

    async def open(self, table: Table, address: str | None, *others: Table) -> None:
        """`others` are stored with it, so that a failure leaves none of them."""
        if table.ending is None:
            self.check_room_for(table.players, address)
        # It counts toward the limits while it is being stored. Nobody knows its id yet.
        self.rooms[table.id] = room = Room(table, self.limits, self.uptime, address)
        try:
            await self.database.run(lambda db: store.save(db, table, *others))
        except Refusal:
            del self.rooms[table.id]
            raise
        self._settle(room)

    async def rematch(self, room: Room, address: str | None) -> None:
        """Call it with the room's lock held."""
        rematch = room.table.return_game()
        table = replace(room.table, offer=None, rematch=rematch.id)
        await self.open(rematch, address, table)
        room.adopt(table)
        self._settle(room)

    async def enter(self, id: str, guest: Guest) -> Room:
        table = await self.table(id)
        room = self.rooms.setdefault(id, Room(table, self.limits, self.uptime, None))
        if not room.table.seats_of(guest.player) and room.spectators() >= self.limits.spectators:
            raise Refusal(f"This game has {self.limits.spectators} spectators, the limit.", 503)
        room.guests.add(guest)
        room.hear(guest)
        room.count_heads()
        self._settle(room)
        return room

    def leave(self, room: Room, guest: Guest) -> None:
        room.guests.remove(guest)
        room.count_heads()
        self._settle(room)

    async def change(self, room: Room, table: Table) -> None:
        """Call it with the room's lock held."""
        rated = table.mode == "online" and room.table.result == "none" and table.result != "none"

        def write(db: Connection) -> None:
            store.save(db, table)
            if rated:
                store.rate(db, table)

        try:
            with room.storing():
                await self.database.run(write)
        except Refusal:
            self.pause(room)
            raise
        if table.moves != room.table.moves or table.ending:
            self._resume(room)
        room.adopt(table)
        self._settle(room)

    async def end_if_due(self, room: Room) -> None:
        """Call it with the room's lock held."""
        if table := room.due_ending():
            await self.change(room, table)

    def pause(self, room: Room) -> None:
        """The server has failed this game, so its time stops until that is over.

        A game whose time was already up keeps the result that it had earned.
        """
        if room.table.mode != "online" or room.table.status != "playing" or room.due_ending():
            return
        earlier = self._recoveries.get(room)
        self._recoveries[room] = self.spawn(self._recover(room))
        room.pause()
        if earlier:
            earlier.cancel()
        else:
            self._settle(room)

    async def _recover(self, room: Room) -> None:
        while True:
            await asyncio.sleep(self.limits.retry_seconds)
            with contextlib.suppress(Refusal):
                async with room.lock:  # SQLite would skip a write that changed nothing
                    await self.database.run(
                        lambda db: store.save(db, replace(room.table, updated=time.time()))
                    )
                break
        await self.uptime.sleep(self.limits.resume_seconds)  # to reconnect, or to move again
        self._resume(room)
        self._settle(room)

    def _resume(self, room: Room) -> None:
        if recovery := self._recoveries.pop(room, None):
            recovery.cancel()
            room.resume()

    async def _watch_for_outages(self) -> None:
        async for seconds in self.uptime.outages(self.limits.outage_seconds):
            log.warning("the server stood still for %.0f s, which no game is charged", seconds)
            self.spawn(self._postpone(seconds))
            for room in list(self.rooms.values()):
                self.pause(room)

    async def _postpone(self, seconds: float) -> None:
        """Or the next start would count the outage as time in which the games lay idle."""
        ids = list(self.rooms)
        with contextlib.suppress(Refusal):
            await self.database.run(lambda db: store.postpone(db, ids, seconds))

    def _settle(self, room: Room) -> None:
        """Tells the guests of a change, and sets going what follows from it."""
        room.broadcast()
        self._set_timer(room)
        if room.table.ending and not room.guests:
            self.rooms.pop(room.table.id, None)
        if room.table.bot_to_move and room.guests and room not in self._bot_turns:
            self._bot_turns.add(room)
            self.spawn(self._play_bot(room))

    def _set_timer(self, room: Room, least: float = 0) -> None:
        if room.timer:
            room.timer.cancel()
        if not room.paused and (fate := room.fate()):
            room.timer = asyncio.get_running_loop().call_later(
                max(least, fate[0]), lambda: self.spawn(self._ring(room))
            )

    async def _ring(self, room: Room) -> None:
        try:
            async with room.lock:
                await self.end_if_due(room)
            self._set_timer(room, HEARTBEAT_SECONDS)  # the game's time has run slow, or stands
        except Refusal:
            self._set_timer(room, self.limits.retry_seconds)

    async def _play_bot(self, room: Room) -> None:
        told = False
        try:
            while (table := room.table).bot_to_move and room.guests:
                try:
                    analysis = await self.bots.think(table.state, table.bot, level=table.level)
                    async with room.lock:
                        if room.table is table:  # or the player has undone, or resigned
                            await self.change(room, table.played(analysis.best_move))
                except Refusal as refusal:
                    for guest in () if told else room.guests:
                        guest.refuse(Refusal(f"{refusal} The bot will try again.", refusal.status))
                    told = True
                    await asyncio.sleep(self.limits.retry_seconds)
        finally:
            self._bot_turns.remove(room)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.remove(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("a task failed", exc_info=error)
