"""TCP connections: how many there are, and for how long one may say nothing.

uvicorn times a connection only between two requests, and the app never hears of one that sends no
request. So this lies beneath the app, in uvicorn's HTTP protocol.
"""

import asyncio
import contextlib
from collections import Counter
from collections.abc import Iterator
from typing import Any

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol
from websockets.http11 import Request
from websockets.server import ServerProtocol

from stonezero._server.common.limits import Limits, Refusal
from stonezero._server.common.uptime import Uptime
from stonezero._server.network.addresses import limit_key
from stonezero._server.network.responses import closing_response

# For a connection that the limits have no room for: to ask and be told so, or to finish closing.
BRIEF_SECONDS = 1


class Connections:
    """Those that count toward the limits, each under the key of its address."""

    def __init__(self, limits: Limits, uptime: Uptime, public: bool) -> None:
        self.limits = limits
        self.uptime = uptime
        self._public = public
        self._addresses: dict[object, str | None] = {}
        self._counts: Counter[str | None] = Counter()

    def address_of(self, client: tuple[str, int] | None) -> str | None:
        return limit_key(client[0] if client else "unknown", self._public)

    def admit(self, connection: object, address: str | None) -> None:
        """Counts it once, however often it is admitted. A proxy's changes its address."""
        self.release(connection)
        limits = self.limits
        if len(self._addresses) >= limits.connections:
            raise _full(limits)
        if address and self._counts[address] >= limits.address_connections:
            raise Refusal(
                f"Your network has {limits.address_connections} connections, the limit.", 429
            )
        self._addresses[connection] = address
        self._counts[address] += 1

    def release(self, connection: object) -> None:
        if connection in self._addresses:
            address = self._addresses.pop(connection)
            self._counts[address] -= 1
            if not self._counts[address]:
                del self._counts[address]


def _full(limits: Limits) -> Refusal:
    return Refusal(f"The server is full, with {limits.connections} connections.", 503)


class HttpConnection(H11Protocol):
    """The app finds it in `scope["state"]["connection"]`, and wraps each request in `serving`."""

    def __init__(self, counter: Connections, app_state: dict[str, Any], **options: Any) -> None:
        super().__init__(app_state=app_state | {"connection": self}, **options)
        self._counter = counter
        self._patience = counter.limits.greeting_seconds
        self._requests = 0  # two overlap for a moment when they are pipelined
        self._upgraded = False  # then uvicorn tells another protocol of the connection's end
        self._watchdog: asyncio.Task[None] | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        if len(self.connections) > 2 * self._counter.limits.connections:  # the files would run out
            return self._refuse(_full(self._counter.limits))
        try:
            self._counter.admit(self, self._counter.address_of(self.client))
        except Refusal as refusal:
            # Its request may yet name another address, if it is a proxy's.
            self._refuse_after(min(BRIEF_SECONDS, self._patience), refusal)
        else:
            self._await_request()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._counter.release(self)
        self._stop_watching()

    @contextlib.contextmanager
    def serving(self) -> Iterator[None]:
        """The app times a request's body and a WebSocket's first message by itself."""
        self._requests += 1
        self._stop_watching()
        self._watchdog = asyncio.create_task(self._drop_if_unread())
        try:
            yield
        finally:
            self._requests -= 1
            if self._upgraded:
                self._counter.release(self)
                self._stop_watching()
                self.loop.call_later(BRIEF_SECONDS, self._abort)
            elif self not in self.connections:
                self._stop_watching()
            elif not self._requests:
                self._await_request()

    def admit(self, address: str | None) -> None:
        if self._upgraded or self in self.connections:  # or it has gone, and nothing releases it
            self._counter.admit(self, address)

    def send_400_response(self, msg: str) -> None:
        self._refuse(Refusal("That is not a valid HTTP request."))

    def handle_websocket_upgrade(self, event: h11.Request) -> None:
        if refusal := _handshake_fault(event):
            return self._refuse(refusal)
        self._upgraded = True
        super().handle_websocket_upgrade(event)

    def _await_request(self) -> None:
        late = Refusal(f"No whole request came within {self._patience:g} seconds.", 408)
        self._refuse_after(self._patience, late)

    def _refuse_after(self, seconds: float, refusal: Refusal) -> None:
        async def wait() -> None:
            await self._counter.uptime.sleep(seconds)
            self._refuse(refusal)

        self._stop_watching()
        self._watchdog = asyncio.create_task(wait())

    async def _drop_if_unread(self) -> None:
        """A client that reads nothing would hold up its answer, and its place, for ever."""
        before = unsent = 0
        while not 0 < before <= unsent:
            await self._counter.uptime.sleep(self._patience)
            before, unsent = unsent, self.transport.get_write_buffer_size()
        self._abort()

    def _stop_watching(self) -> None:
        if self._watchdog:
            self._watchdog.cancel()

    def _refuse(self, refusal: Refusal) -> None:
        unanswered = self.conn.our_state in (h11.IDLE, h11.SEND_RESPONSE)
        if unanswered and not self.transport.is_closing():
            self.transport.write(closing_response(refusal))
        self._counter.release(self)
        self._abort()

    def _abort(self) -> None:
        """Unlike `close`, it does not wait for the client to read."""
        if self.transport.get_write_buffer_size():
            self.transport.abort()
        else:
            self.transport.close()


def _handshake_fault(event: h11.Request) -> Refusal | None:
    """Tries the handshake on the side, since uvicorn would refuse a bad one in plain text."""
    lines = [b"%s %s HTTP/1.1" % (event.method, event.target), *map(b": ".join, event.headers)]
    trial = ServerProtocol()
    trial.receive_data(b"\r\n".join([*lines, b"", b""]))
    requests = [each for each in trial.events_received() if isinstance(each, Request)]
    status = trial.accept(requests[0]).status_code if requests else 400
    if status == 101:
        return None
    return Refusal(f"That is not a valid WebSocket handshake: {trial.handshake_exc}.", status)
