"""Every open game. A change is stored first, and only then made and told."""

import asyncio
import logging
from collections.abc import Coroutine
from sqlite3 import Connection
from typing import Any

from stonezero._web import store
from stonezero._web.bots import Bots
from stonezero._web.database import Database
from stonezero._web.limits import Limits, Refusal
from stonezero._web.room import Guest, Room
from stonezero._web.table import Table

RETRY_SECONDS = 2  # after the database has failed a change that no client will send again


class Hall:
    """It holds a room for each open game, and for each finished one that has a guest."""

    def __init__(self, database: Database, bots: Bots, limits: Limits) -> None:
        self.database = database
        self.bots = bots
        self.limits = limits
        self.rooms: dict[str, Room] = {}
        self._bot_turns: set[Room] = set()
        self._tasks: set[asyncio.Task[None]] = set()

    async def start(self) -> None:
        for table in await self.database.run(store.open_tables):
            self.rooms[table.id] = room = Room(table, self.limits)
            self._settle(room)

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
        table = await self.database.run(lambda db: store.find_table(db, id))
        if table is None:
            raise Refusal("There is no such game. Check that the link is whole.", 404)
        return table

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

    async def open(self, table: Table, address: str | None) -> None:
        if table.ending is None:
            self.check_room_for(table.players, address)
        # It counts toward the limits while it is being stored. Nobody knows its id yet.
        self.rooms[table.id] = room = Room(table, self.limits, address)
        try:
            await self.database.run(lambda db: store.save(db, table))
        except Refusal:
            del self.rooms[table.id]
            raise
        self._settle(room)

    async def enter(self, id: str, guest: Guest) -> Room:
        table = await self.table(id)
        room = self.rooms.setdefault(id, Room(table, self.limits))
        if not room.table.seats_of(guest.player) and room.spectators() >= self.limits.spectators:
            raise Refusal(f"This game has {self.limits.spectators} spectators, the limit.", 503)
        room.guests.add(guest)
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

        await self.database.run(write)
        room.adopt(table)
        self._settle(room)

    async def end_if_due(self, room: Room) -> None:
        """Call it with the room's lock held."""
        if (fate := room.fate()) and fate[0] <= 0:
            await self.change(room, fate[1]())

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
        if fate := room.fate():
            room.timer = asyncio.get_running_loop().call_later(
                max(least, fate[0]), lambda: self.spawn(self._ring(room))
            )

    async def _ring(self, room: Room) -> None:
        try:
            async with room.lock:
                await self.end_if_due(room)
            self._set_timer(room)
        except Refusal:
            self._set_timer(room, RETRY_SECONDS)

    async def _play_bot(self, room: Room) -> None:
        try:
            while (table := room.table).bot_to_move and room.guests:
                analysis = await self.bots.think(table.state, table.bot, level=table.level)
                try:
                    async with room.lock:
                        if room.table is table:  # or the player has undone, or resigned
                            await self.change(room, table.played(analysis.best_move))
                except Refusal:
                    await asyncio.sleep(RETRY_SECONDS)
        finally:
            self._bot_turns.remove(room)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.remove(task)
        if not task.cancelled() and (error := task.exception()):
            logging.getLogger(__name__).error("a task failed", exc_info=error)
