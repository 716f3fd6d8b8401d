"""The routes."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Collection
from urllib.parse import quote

from fastapi import FastAPI, Request, Response, WebSocket
from fastapi.staticfiles import StaticFiles
from starlette.requests import ClientDisconnect, HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send

from stonezero._server.common import names
from stonezero._server.common.limits import Rate, Refusal
from stonezero._server.games import records
from stonezero._server.games.engine import LEVELS, PAGE, Json, description, seatings
from stonezero._server.games.stored_game import Player
from stonezero._server.live.lobby import Lobby
from stonezero._server.live.manager import RoomManager
from stonezero._server.live.messages import (
    Act,
    Hello,
    M,
    Naming,
    NewGame,
    Seek,
    check_unambiguous,
    parse,
)
from stonezero._server.live.session import Session
from stonezero._server.network.connections import Connections
from stonezero._server.network.gate import Gate
from stonezero._server.network.responses import by_status
from stonezero._server.network.sockets import SocketAcceptor
from stonezero._server.storage import store


class Routes:
    def __init__(self, manager: RoomManager) -> None:
        self._manager = manager
        self._limits = manager.limits
        self._catalog = manager.catalog
        self._run = manager.database.run
        self._lobby = Lobby(manager)
        self._sockets = SocketAcceptor(manager.limits, manager.uptime)
        self._creations = Rate(manager.limits.creation_rate, "new players and games")

    async def lobby(self) -> Json:
        games, bots = self._catalog.games, self._manager.bots
        return {
            "levels": LEVELS,
            "games": [
                description(game) | {"bot": bots.suggestion(name), "seatings": [*seatings(game)]}
                for name, game in games.items()
            ],
            "bots": {name: bots.names(name) for name in games},
            "waiting": self._lobby.waiting(),
            "playing": self._lobby.playing(),
            "ratings": await self._run(lambda db: {g: store.best_ratings(db, g) for g in games}),
        }

    async def new_player(self, request: Request) -> Json:
        name = await self._name(request)
        self._count_creation(request)
        return {"name": name, "token": await self._run(lambda db: store.add_player(db, name))}

    async def me(self, request: Request) -> Json:
        player = await self._bearer(request)
        games = await self._run(lambda db: store.games_of(db, self._catalog, player))
        return {"player": player.id, "name": player.name, "games": games}

    async def rename(self, request: Request) -> Json:
        player = await self._bearer(request)
        name = await self._name(request)
        await self._run(lambda db: store.rename(db, player, name))
        return {"name": name}

    async def new_game(self, request: Request) -> Json:
        player = await self._bearer(request)
        new = await self._message(NewGame, request)
        self._count_creation(request)
        stored = await self._lobby.set_up(new, player, request.scope["address"])
        return {"id": stored.id} | ({"warning": new.warning} if new.warning else {})

    async def record(self, id: str) -> Response:
        stored = await self._manager.find(id)
        if stored.mode == "online" and not stored.ending:
            raise Refusal("An online game's record is given once it is over.", 403)
        saved_as = f'attachment; filename="{quote(stored.game.name)}-{stored.id[:8]}.json"'
        return Response(
            stored.play.record(stored.names),
            media_type="application/json",
            headers={"Content-Disposition": saved_as},
        )

    async def load_record(
        self, request: Request, number: str = "1", game: str | None = None
    ) -> Json:
        player = await self._bearer(request)
        check_unambiguous(request.query_params.multi_items())
        if unknown := sorted(request.query_params.keys() - {"number", "game"}):
            raise Refusal(f"Bad input in the query: it takes number and game, not {unknown[0]!r}.")
        if not (number.isascii() and number.isdigit() and len(number) < 10 and int(number) > 0):
            raise Refusal("A game's number in its file is a whole number from 1.")
        self._count_creation(request)
        file = await self._body(request, self._limits.record_bytes)
        stored, games, damage = await asyncio.to_thread(
            records.read_record, file, int(number), game, player, self._catalog, self._limits
        )
        await self._manager.open(stored, None)
        warning = {"warning": f"That file is not whole: {damage}."} if damage else {}
        return {"id": stored.id, "games": games, **warning}

    async def puzzle(self, request: Request, game: str, number: str) -> Json:
        if not (number.isascii() and number.isdigit() and len(number) < 10):
            raise Refusal("A puzzle's number is a whole number from 1.")
        offered = self._catalog.named(game)
        self._count_creation(request)
        return await self._manager.bots.puzzle(offered, int(number))

    async def live(self, socket: WebSocket, id: str) -> None:
        async with self._sockets.accept(socket) as peer:
            token = parse(Hello, await peer.greeting()).token
            try:
                peer.client.player = None if token is None else await self._player(token)
            except Refusal as refusal:
                # It may be the player to move whom the server has failed.
                if refusal.status >= 500 and id in self._manager.rooms:
                    self._manager.pause(self._manager.rooms[id])
                raise
            room = await self._manager.enter(id, peer.client)
            session = Session(self._manager, room, peer.client)
            try:
                while True:
                    text = await peer.receive()  # too long or too fast ends the connection
                    try:
                        act = parse(Act, text)
                        if act.type == "rematch":
                            self._count_creation(socket)
                        await session.act(act)
                    except Refusal as refusal:
                        peer.client.refuse(refusal)
            finally:
                session.end()

    async def seek(self, socket: WebSocket) -> None:
        async with self._sockets.accept(socket) as peer:
            seek = parse(Seek, await peer.greeting())
            player = await self._player(seek.token)
            self._count_creation(socket)
            try:
                await self._lobby.seek(seek, player, peer.client)
                while True:
                    await peer.receive()
                    peer.client.tell(type="warning", warning="Ignored: a search takes one message.")
            finally:
                self._lobby.leave(peer.client)

    def _count_creation(self, connection: HTTPConnection) -> None:
        if address := connection.scope["address"]:
            self._creations.spend(address)

    async def _player(self, token: str) -> Player:
        player = await self._run(lambda db: store.find_player(db, token))
        if player is None:
            raise Refusal("This needs the token of a player whom this server knows.", 401)
        return player

    async def _bearer(self, request: Request) -> Player:
        return await self._player(request.headers.get("authorization", "").removeprefix("Bearer "))

    async def _name(self, request: Request) -> str:
        return names.nickname((await self._message(Naming, request)).name, self._limits)

    async def _message(self, kind: type[M], request: Request) -> M:
        if misplaced := sorted(kind.model_fields.keys() & request.query_params.keys()):
            raise Refusal(f"Bad input in the query: {misplaced[0]!r} belongs in the body.")
        return parse(kind, await self._body(request, self._limits.message_bytes))

    async def _body(self, request: Request, most: int) -> bytes:
        async def read() -> bytes:
            body = bytearray()
            async for chunk in request.stream():
                body += chunk
                if len(body) > most:
                    raise Refusal(f"That is too large: the limit is {most:,} bytes.", 413)
            return bytes(body)

        try:
            return await self._manager.uptime.wait_for(read(), self._limits.greeting_seconds)
        except (TimeoutError, ClientDisconnect):
            raise Refusal("The request did not arrive whole in time.", 408) from None


def make_app(
    manager: RoomManager, host: str, origins: Collection[str], connections: Connections
) -> ASGIApp:
    @contextlib.asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        await manager.start()
        yield
        await manager.stop()

    app = FastAPI(lifespan=lifespan, openapi_url=None, redirect_slashes=False)

    @app.exception_handler(Refusal)
    async def refuse(connection: HTTPConnection, refusal: Refusal) -> Response:
        connection.scope.setdefault("refusal", refusal)  # the gate writes the body
        return Response(status_code=refusal.status)

    page = StaticFiles(directory=PAGE, html=True)

    async def elsewhere(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"].startswith("/api/"):
            raise by_status(404)
        await page(scope, receive, send)

    routes = Routes(manager)
    app.get("/api/lobby")(routes.lobby)
    app.post("/api/players")(routes.new_player)
    app.get("/api/me")(routes.me)
    app.put("/api/me")(routes.rename)
    app.post("/api/games")(routes.new_game)
    app.get("/api/games/{id}/record")(routes.record)
    app.post("/api/records")(routes.load_record)
    app.get("/api/puzzles/{game}/{number}")(routes.puzzle)
    app.websocket("/api/games/{id}")(routes.live)
    app.websocket("/api/seek")(routes.seek)
    app.router.default = elsewhere  # a mount would take a route's wrong methods too
    return Gate(app, host, origins, connections)
