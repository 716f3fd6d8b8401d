"""One guest's stay in a room: who may do what, and what comes of it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from stonezero._server import review, view
from stonezero._server.hall import Hall
from stonezero._server.limits import Refusal
from stonezero._server.messages import Act
from stonezero._server.responses import by_status
from stonezero._server.room import Guest, Room
from stonezero._server.table import Table

REVIEW = "review"  # the name of such tasks


class Visit:
    def __init__(self, hall: Hall, room: Room, guest: Guest) -> None:
        self._hall, self._room, self._guest = hall, room, guest
        self._advice: asyncio.Task[None] | None = None  # a hint or a review, one at a time

    def end(self) -> None:
        self._drop_advice()
        self._hall.leave(self._room, self._guest)

    async def act(self, act: Act) -> None:
        self._room.hear(self._guest)
        try:
            await self._act(act)
        except Refusal:
            raise
        except Exception:
            logging.getLogger("stonezero").exception("a message of type %s failed", act.type)
            if self._room.table.seats_of(self._guest.player):
                self._hall.pause(self._room)
            raise by_status(500) from None
        if act.warning:
            self._guest.tell(type="warning", warning=act.warning)

    async def _act(self, act: Act) -> None:
        if act.type == "ping":
            return self._guest.tell(type="pong")
        async with self._room.lock:
            await self._hall.end_if_due(self._room)
            table = self._room.table
            seats = table.seats_of(self._guest.player)
            if act.type == "move":
                return await self._move(table, seats, act)
            if act.type not in table.actions(seats):
                raise Refusal(_why_not(act.type, table, seats), 403)
            if act.type in ("hint", "review"):
                return self._advise(table, act.type)
            if act.type == "undo":
                _check_ply(table, act)
                self._drop_advice()
            if act.type == "rematch" and (table.mode != "online" or table.offer is not None):
                return await self._hall.rematch(self._room, self._guest.address)
            await self._hall.change(self._room, self._after(table, seats, act.type))

    async def _move(self, table: Table, seats: tuple[int, ...], act: Act) -> None:
        if act.ply is None or not table.has_move(seats, act.ply, act.move):
            if not seats or table.status != "playing":
                raise Refusal(_why_not("move", table, seats), 403)
            if table.state.player not in seats:
                raise Refusal("It is not your turn.", 403)
            _check_ply(table, act)
            await self._hall.change(self._room, table.played(act.move, self._room.spent()))
        assert act.ply is not None
        self._guest.tell(type="ack", ply=act.ply, move=self._room.table.moves[act.ply])

    def _after(self, table: Table, seats: tuple[int, ...], action: str) -> Table:
        hall, guest = self._hall, self._guest
        if action == "join":
            if guest.player is None:
                raise Refusal("To join, connect with a player's token.", 401)
            hall.check_room_for((guest.player.id,), None)
            return table.seated(guest.player)
        if action == "undo":
            if table.ending:
                hall.check_room_for(table.players, guest.address)
            return table.undone(seats)
        if action == "resign":
            seat = table.state.player if len(seats) == 2 else seats[0]
            return table.lost_by(seat, "resignation", self._room.spent())
        if action == "decline":
            return table.offered(None)
        if table.offer is None:  # online, a draw or a rematch takes both
            return table.offered(seats[0])
        return table.ended("draw", "agreement", self._room.spent())

    def _advise(self, table: Table, kind: str) -> None:
        hall = self._hall
        if self._advice and not self._advice.done():
            raise Refusal("The bot is still thinking about your last request.", 429)
        hall.bots.check_free()
        if kind == "hint":
            self._advice = hall.spawn(self._or_refusal(self._hint, table))
            return
        if hall.running(REVIEW) >= hall.limits.reviews:
            raise Refusal(
                f"The bot is reviewing {hall.limits.reviews} games, which is the limit. "
                "Try again in a moment.",
                503,
            )
        self._advice = hall.spawn(self._or_refusal(self._review, table), REVIEW)

    async def _or_refusal(self, advise: Callable[[Table], Awaitable[None]], table: Table) -> None:
        try:
            await advise(table)
        except Refusal as refusal:
            self._guest.refuse(refusal)

    async def _hint(self, table: Table) -> None:
        milliseconds = self._hall.limits.hint_milliseconds
        analysis = await self._hall.bots.think(table.state, movetime=milliseconds)
        if self._room.table is table:
            (path,) = view.paths(table.state, [analysis.best_move])
            self._guest.tell(type="hint", ply=len(table.moves), path=path)

    async def _review(self, table: Table) -> None:
        positions = [view.position(table, ply) for ply in range(len(table.states))]
        self._guest.tell(type="positions", positions=positions)
        nodes = self._hall.limits.review_nodes
        async for verdict in review.verdicts(self._hall.bots, table, nodes):
            self._guest.tell(type="verdict", **verdict)

    def _drop_advice(self) -> None:
        if self._advice:
            self._advice.cancel()
            self._advice = None


def _check_ply(table: Table, act: Act) -> None:
    if act.ply != len(table.moves):
        raise Refusal(f"That was for another position: this one is ply {len(table.moves)}.", 409)


def _why_not(action: str, table: Table, seats: tuple[int, ...]) -> str:
    if action in ("hint", "review", "undo") and table.mode == "online" and not table.ending:
        return f"There is no {action} in an online game in progress."
    if action == "join":
        return "You already have a seat." if seats else "This game has no free seat."
    if action == "review":
        return "A game is reviewed once it is over."
    if not seats:
        return "You have no seat in this game."
    if action == "move":
        return "The game is over." if table.ending else "The game has not begun."
    return f"{action!r} is not possible now."
