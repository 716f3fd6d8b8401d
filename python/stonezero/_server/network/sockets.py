"""WebSocket connections: how fast they may send, and a queue so that a slow one holds up nobody."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator

from starlette.websockets import WebSocket, WebSocketDisconnect

from stonezero._server.common.limits import Limits, Rate, Refusal
from stonezero._server.common.uptime import Uptime
from stonezero._server.network.client import Client
from stonezero._server.network.responses import by_status

BACKLOG = 256  # messages; a client that falls further behind is dropped, and can connect again
POLICY_VIOLATION = 1008


class ClientSocket:
    def __init__(
        self, socket: WebSocket, limits: Limits, uptime: Uptime, shared_rate: Rate
    ) -> None:
        self._uptime = uptime
        self._socket = socket
        self._limits = limits
        self._rate = Rate(limits.message_rate, "messages")
        self._shared_rate = shared_rate
        self._outbox: asyncio.Queue[str | None] = asyncio.Queue()  # None closes it
        self._lagging = False
        self.client = Client(None, socket.scope["address"], self._post)

    async def greeting(self) -> str:
        if no_room := self._socket.scope.get("refusal"):
            raise no_room
        try:
            return await self._uptime.wait_for(self.receive(), self._limits.greeting_seconds)
        except TimeoutError:
            raise Refusal("No first message came in time.", 408) from None

    async def receive(self) -> str:
        message = await self._socket.receive()
        if message["type"] == "websocket.disconnect" or self._lagging:
            raise WebSocketDisconnect
        self._rate.spend()
        if self.client.address:
            self._shared_rate.spend(self.client.address)
        text = message.get("text")
        if text is None or len(text.encode()) > self._limits.message_bytes:
            raise Refusal(f"A message is text of up to {self._limits.message_bytes} bytes.", 413)
        return str(text)

    def close(self) -> None:
        self._outbox.put_nowait(None)

    async def write(self) -> None:
        with contextlib.suppress(WebSocketDisconnect, RuntimeError):  # the client has gone
            while (text := await self._outbox.get()) is not None:
                await self._socket.send_text(text)
            await self._socket.close(POLICY_VIOLATION)

    def _post(self, text: str) -> None:
        if self._outbox.qsize() < BACKLOG and not self._lagging:
            self._outbox.put_nowait(text)
        elif not self._lagging:
            self._lagging = True
            self.close()


class SocketAcceptor:
    def __init__(self, limits: Limits, uptime: Uptime) -> None:
        self._limits = limits
        self._uptime = uptime
        self._rate = Rate(limits.address_message_rate, "messages from your network")

    @contextlib.asynccontextmanager
    async def accept(self, socket: WebSocket) -> AsyncIterator[ClientSocket]:
        """An error that leaves the block is sent as a refusal, and closes the connection."""
        await socket.accept()
        peer = ClientSocket(socket, self._limits, self._uptime, self._rate)
        writer = asyncio.create_task(peer.write())
        try:
            yield peer
        except WebSocketDisconnect:
            pass
        except Exception as error:
            if not isinstance(error, Refusal):
                logging.getLogger("stonezero").exception("a connection failed")
            peer.client.refuse(error if isinstance(error, Refusal) else by_status(500))
            peer.close()
            await asyncio.wait([writer], timeout=self._limits.greeting_seconds)
        finally:
            writer.cancel()
