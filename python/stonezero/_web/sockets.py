"""WebSocket connections: how many, how fast, and a queue so that a slow one holds up nobody."""

import asyncio
import contextlib
from collections import Counter
from collections.abc import AsyncIterator

from starlette.websockets import WebSocket, WebSocketDisconnect

from stonezero._web.limits import Limits, Rate, Refusal
from stonezero._web.room import Guest

BACKLOG = 256  # messages; a client that falls further behind is dropped, and can connect again
POLICY_VIOLATION = 1008


class Line:
    def __init__(self, socket: WebSocket, limits: Limits, shared_rate: Rate) -> None:
        self._socket = socket
        self._limits = limits
        self._rate = Rate(limits.message_rate, "messages")
        self._shared_rate = shared_rate
        self._outbox: asyncio.Queue[str | None] = asyncio.Queue()  # None closes it
        self._lagging = False
        self.guest = Guest(None, socket.scope["address"], self._post)

    async def greeting(self) -> str:
        try:
            return await asyncio.wait_for(self.receive(), self._limits.greeting_seconds)
        except asyncio.TimeoutError:
            raise Refusal("No first message came in time.", 408) from None

    async def receive(self) -> str:
        message = await self._socket.receive()
        if message["type"] == "websocket.disconnect" or self._lagging:
            raise WebSocketDisconnect
        self._rate.spend()
        if self.guest.address:
            self._shared_rate.spend(self.guest.address)
        text = message.get("text")
        if text is None or len(text.encode()) > self._limits.message_bytes:
            raise Refusal(f"A message is text of up to {self._limits.message_bytes} bytes.", 413)
        return str(text)

    def refuse(self, refusal: Refusal) -> None:
        self.guest.tell(type="refusal", error=str(refusal), status=refusal.status)

    def hang_up(self) -> None:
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
            self.hang_up()


class Switchboard:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._rate = Rate(limits.address_message_rate, "messages from your network")
        self._total = 0
        self._by_address: Counter[str | None] = Counter()

    def check_room(self, line: Line) -> None:
        limits, address = self._limits, line.guest.address
        if self._total > limits.connections:
            raise Refusal(f"The server is full, with {limits.connections} connections.", 503)
        if address and self._by_address[address] > limits.address_connections:
            raise Refusal(
                f"Your network has {limits.address_connections} connections, the limit.", 429
            )

    @contextlib.asynccontextmanager
    async def answer(self, socket: WebSocket) -> AsyncIterator[Line]:
        """A refusal that leaves the block is sent, and closes the connection."""
        await socket.accept()
        line = Line(socket, self._limits, self._rate)
        address = line.guest.address
        self._total += 1
        self._by_address[address] += 1
        writer = asyncio.create_task(line.write())
        try:
            yield line
        except Refusal as refusal:
            line.refuse(refusal)
            line.hang_up()
            await asyncio.wait([writer], timeout=self._limits.greeting_seconds)
        except WebSocketDisconnect:
            pass
        finally:
            writer.cancel()
            self._total -= 1
            self._by_address[address] -= 1
            if not self._by_address[address]:
                del self._by_address[address]
