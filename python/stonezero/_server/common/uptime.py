"""The time that games and connections are charged: that in which the server could answer them."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import TypeVar

T = TypeVar("T")

HEARTBEAT_SECONDS = 0.1
STALL_SECONDS = 0.25  # the most that any one stall is charged


class Uptime:
    """A monotonic clock that stands still while the process is suspended or stalled.

    It sees those as long gaps between its readings, so `outages` must be kept running.
    """

    def __init__(self, blocked: Callable[[], bool]) -> None:
        """`blocked` says whether the server cannot answer, although its event loop runs."""
        self._blocked = blocked
        self._seconds = 0.0
        self._read_at = time.monotonic()

    def now(self) -> float:
        before, self._read_at = self._read_at, time.monotonic()
        if not self._blocked():
            self._seconds += min(self._read_at - before, STALL_SECONDS)
        return self._seconds

    async def outages(self, shortest: float) -> AsyncIterator[float]:
        """The heartbeat. As each outage of `shortest` seconds or more ends, it gives its length."""
        # By the wall clock, since the monotonic one misses a laptop's sleep.
        behind = time.time() - self.now()
        while True:
            await asyncio.sleep(HEARTBEAT_SECONDS)
            lost = time.time() - self.now() - behind
            if not self._blocked():
                behind += lost
                if lost >= shortest:
                    yield lost

    async def sleep(self, seconds: float) -> None:
        end = self.now() + seconds
        while (left := end - self.now()) > 0:
            await asyncio.sleep(max(left, HEARTBEAT_SECONDS))

    async def wait_for(self, work: Awaitable[T], seconds: float) -> T:
        """Raises TimeoutError, and cancels the work, once it has taken so long."""
        task, timer = asyncio.ensure_future(work), asyncio.create_task(self.sleep(seconds))
        try:
            await asyncio.wait([task, timer], return_when=asyncio.FIRST_COMPLETED)
            if not task.done():
                raise TimeoutError
            return task.result()
        finally:
            task.cancel()
            timer.cancel()


class Stopwatch:
    """Seconds of uptime, less those in which it was stopped."""

    def __init__(self, uptime: Uptime) -> None:
        self._uptime = uptime
        self._running = True
        self._seconds = 0.0
        self._read_at = uptime.now()

    def read(self) -> float:
        before, self._read_at = self._read_at, self._uptime.now()
        if self._running:
            self._seconds += self._read_at - before
        return self._seconds

    def run(self, running: bool) -> None:
        self.read()
        self._running = running

    def reset(self) -> None:
        self.read()
        self._seconds = 0
