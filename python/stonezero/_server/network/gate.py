"""What every request passes first: its host, its origin and its limits. Its answer passes too."""

import asyncio
import socket
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from stonezero._server.common.limits import Rate, Refusal
from stonezero._server.network.addresses import hostname, ip
from stonezero._server.network.connections import Connections, HttpConnection
from stonezero._server.network.responses import HEADERS, by_status, error_response

STARTS = ("http.response.start", "websocket.http.response.start")


class _Answer:
    """An ASGI `send` that adds the headers, and gives every error the documented body."""

    def __init__(self, scope: Scope, send: Send) -> None:
        self.begun = False
        self._scope, self._send = scope, send
        self._refused = False

    async def __call__(self, message: Message) -> None:
        if self._refused:  # this is the rest of the error that was replaced
            return
        if message["type"] in STARTS:
            headers, status = MutableHeaders(scope=message), message["status"]
            if status >= 400:
                kept = {key: headers[key] for key in ("allow", "content-range") if key in headers}
                return await self.refuse(self._scope.get("refusal") or by_status(status), kept)
            headers.update(HEADERS)
        self.begun = True
        await self._send(message)

    async def refuse(self, refusal: Refusal, headers: dict[str, str] | None = None) -> None:
        self.begun = self._refused = True
        response = error_response(refusal)
        response.headers.update(HEADERS | (headers or {}))
        if refusal.status == 408 or not self._scope.get("admitted"):
            response.headers["Connection"] = "close"
        kind = "http.response" if self._scope["type"] == "http" else "websocket.http.response"
        head = {"status": refusal.status, "headers": response.raw_headers}
        await self._send({"type": f"{kind}.start", **head})
        await self._send({"type": f"{kind}.body", "body": response.body})


class Gate:
    """It leaves the key of the limits by address in `scope["address"]`.

    An error closes its connection unless `scope["admitted"]` says that the limits have counted it.

    `scope["refusal"]` words an error that the app sends. A WebSocket for which there is no room
    finds it set, and sends it as a message, since a browser shows a script no refused handshake.
    """

    def __init__(
        self, app: ASGIApp, host: str, origins: Collection[str], connections: Connections
    ) -> None:
        self._app = app
        self._origins = origins
        self._connections = connections
        machine = socket.gethostname().lower()
        self._names = {"localhost", host.lower(), machine, f"{machine}.local"}
        self._names |= {urlsplit(origin).hostname or "" for origin in origins}
        self._requests = Rate(connections.limits.request_rate, "requests")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        connection: HttpConnection = scope["state"]["connection"]
        answer = _Answer(scope, send)
        with connection.serving():
            try:
                self._admit(scope, connection)
            except Refusal as refusal:
                return await answer.refuse(refusal)
            try:
                await self._app(scope, receive, answer)
            except asyncio.CancelledError:
                if answer.begun:
                    raise
                await answer.refuse(Refusal("The server is stopping.", 503))

    def _admit(self, scope: Scope, connection: HttpConnection) -> None:
        scope["address"] = address = self._connections.address_of(scope.get("client"))
        try:
            connection.admit(address)
            scope["admitted"] = True
        except Refusal as refusal:
            if scope["type"] != "websocket":
                raise
            scope["refusal"] = refusal
        self._check(Headers(scope=scope))
        if address:
            self._requests.spend(address)

    def _check(self, headers: Headers) -> None:
        # An unknown name may be another site's, pointed here so that its pages pass for ours.
        host = headers.get("host", "").lower()
        name = hostname(host)
        if not name or not (name in self._names or ip(name)):
            raise Refusal(f"This server does not answer to {name!r}; name it with --origin.", 403)
        origin = headers.get("origin")
        if origin not in (None, f"http://{host}", *self._origins):
            raise Refusal(f"Pages from {origin!r} are not allowed; name it with --origin.", 403)
