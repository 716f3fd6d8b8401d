"""One client's session in a room: who may do what, and what comes of it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from stonezero._server.common.limits import Refusal
from stonezero._server.games import engine, review
from stonezero._server.games.stored_game import StoredGame
from stonezero._server.live.manager import RoomManager
from stonezero._server.live.messages import Act
from stonezero._server.live.room import Room
from stonezero._server.network.client import Client
from stonezero._server.network.responses import by_status

REVIEW = "review"  # the name of such tasks


class Session:
    def __init__(self, manager: RoomManager, room: Room, client: Client) -> None:
        self._manager, self._room, self._client = manager, room, client
        self._advice: asyncio.Task[None] | None = None  # a hint or a review, one at a time
        self._trial: asyncio.Task[None] | None = None  # a line that is tried in a review

    def end(self) -> None:
        self._drop_advice()
        self._manager.leave(self._room, self._client)

    async def act(self, act: Act) -> None:
        self._room.hear(self._client)
        try:
            await self._act(act)
        except Refusal:
            raise
        except Exception:
            logging.getLogger("stonezero").exception("a message of type %s failed", act.type)
            if self._room.stored.seats_of(self._client.player):
                self._manager.pause(self._room)
            raise by_status(500) from None
        if act.warning:
            self._client.tell(type="warning", warning=act.warning)

    async def _act(self, act: Act) -> None:
        if act.type == "ping":
            return self._client.tell(type="pong")
        async with self._room.lock:
            await self._manager.end_if_due(self._room)
            stored = self._room.stored
            seats = stored.seats_of(self._client.player)
            if act.type == "move":
                return await self._move(stored, seats, act)
            if act.type == "explore":
                return self._explore(stored, act)
            if act.type not in stored.actions(seats):
                raise Refusal(_why_not(act.type, stored, seats), 403)
            if act.type in ("hint", "review"):
                return self._advise(stored, act.type)
            if act.type == "undo":
                _check_ply(stored, act)
                self._drop_advice()
            if act.type == "rematch" and (not stored.head_to_head or stored.offer is not None):
                assert self._client.player is not None  # it has a seat
                return await self._manager.rematch(
                    self._room, self._client.player, self._client.address
                )
            await self._manager.change(self._room, self._after(stored, seats, act.type))

    async def _move(self, stored: StoredGame, seats: tuple[int, ...], act: Act) -> None:
        if act.ply is None or not stored.has_move(seats, act.ply, act.move):
            if not seats or stored.status != "playing":
                raise Refusal(_why_not("move", stored, seats), 403)
            if stored.state.player not in seats:
                raise Refusal("It is not your turn.", 403)
            _check_ply(stored, act)
            await self._manager.change(self._room, stored.played(act.move, self._room.spent()))
        assert act.ply is not None
        self._client.tell(type="ack", ply=act.ply, move=self._room.stored.moves[act.ply])

    def _after(self, stored: StoredGame, seats: tuple[int, ...], action: str) -> StoredGame:
        manager, client = self._manager, self._client
        if action == "join":
            if client.player is None:
                raise Refusal("To join, connect with a player's token.", 401)
            manager.check_room_for((client.player.id,), None)
            return stored.seated(client.player)
        if action == "undo":
            if stored.ending:
                manager.check_room_for(stored.players, client.address)
            return stored.undone(seats)
        if action == "resign":
            return stored.resigned(seats, self._room.spent())
        if action == "decline":
            return stored.offered(None)
        if stored.offer is None:  # online, a draw or a rematch takes both
            return stored.offered(seats[0])
        return stored.ended("draw", "agreement", self._room.spent())

    def _advise(self, stored: StoredGame, kind: str) -> None:
        manager = self._manager
        if self._advice and not self._advice.done():
            raise Refusal("The bot is still thinking about your last request.", 429)
        manager.bots.check_free()
        if kind == "hint":
            self._advice = manager.spawn(self._or_refusal(self._hint, stored))
            return
        if manager.running(REVIEW) >= manager.limits.reviews:
            raise Refusal(
                f"The bot is reviewing {manager.limits.reviews} games, which is the limit. "
                "Try again in a moment.",
                503,
            )
        self._advice = manager.spawn(self._or_refusal(self._review, stored), REVIEW)

    def _explore(self, stored: StoredGame, act: Act) -> None:
        manager, ply = self._manager, act.ply
        if not stored.ending:
            raise Refusal(_why_not("review", stored, ()), 403)
        if ply is None or ply > len(stored.moves):
            raise Refusal(f"To explore, give a ply from 0 to {len(stored.moves)}.")
        manager.bots.check_free()

        async def answer(_: StoredGame) -> None:
            nodes = manager.limits.review_nodes
            found = await review.variation(manager.bots, stored, ply, act.line, nodes)
            self._client.tell(type="variation", **found)

        if self._trial:
            self._trial.cancel()
        self._trial = manager.spawn(self._or_refusal(answer, stored))

    async def _or_refusal(
        self, advise: Callable[[StoredGame], Awaitable[None]], stored: StoredGame
    ) -> None:
        try:
            await advise(stored)
        except Refusal as refusal:
            self._client.refuse(refusal)

    async def _hint(self, stored: StoredGame) -> None:
        milliseconds = self._manager.limits.hint_milliseconds
        analysis = await self._manager.bots.think(stored.state, movetime=milliseconds)
        if self._room.stored is stored:
            path = engine.path(stored.state, analysis.best_move)
            self._client.tell(type="hint", ply=len(stored.moves), path=path)

    async def _review(self, stored: StoredGame) -> None:
        self._client.tell(type="positions", positions=stored.play.positions)
        nodes = self._manager.limits.review_nodes
        async for verdict in review.verdicts(self._manager.bots, stored, nodes):
            self._client.tell(type="verdict", **verdict)

    def _drop_advice(self) -> None:
        for task in (self._advice, self._trial):
            if task:
                task.cancel()
        self._advice = self._trial = None


def _check_ply(stored: StoredGame, act: Act) -> None:
    if act.ply != len(stored.moves):
        raise Refusal(f"That was for another position: this one is ply {len(stored.moves)}.", 409)


def _why_not(action: str, stored: StoredGame, seats: tuple[int, ...]) -> str:
    if action in ("hint", "review", "undo") and stored.mode == "online" and not stored.ending:
        return f"There is no {action} in an online game in progress."
    if action == "join":
        return "You already have a seat." if seats else "This game has no free seat."
    if action == "review":
        return "A game is reviewed once it is over."
    if not seats:
        return "You have no seat in this game."
    if action == "move":
        return "The game is over." if stored.ending else "The game has not begun."
    return f"{action!r} is not possible now."
