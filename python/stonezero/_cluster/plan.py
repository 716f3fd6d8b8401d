"""Which games are to be played, by whom, and which have come back. It knows nothing of Dask."""

from __future__ import annotations

import math
import statistics
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

FEWEST_GAMES = 16  # in a part, so that its leaves still make a batch
FIRST_GAMES = 64  # in a part, until the speed is known
PART_SECONDS = 2.0  # long beside Dask's overhead, and short enough to lose
# A part is late after so many typical round trips, but never sooner than this.
LATE_TRIPS, LATE_SECONDS = 4, 1.0
FIRST_LATE_SECONDS = 10.0


@dataclass(eq=False)
class Order:
    """One shard. Any range of its games is a function of the fields here alone."""

    number: int
    version: int
    model: bytes
    settings: str
    games: int
    setup: bytes = b""  # the game's library and start positions, the same for a whole run
    parts: list[Part] = field(default_factory=list)  # in order, cut as workers come free

    @property
    def uncut(self) -> int:
        return self.games - (self.parts[-1].first + self.parts[-1].games if self.parts else 0)


@dataclass(eq=False)
class Part:
    order: Order
    first: int
    games: int
    holders: dict[str, float] = field(default_factory=dict)  # each worker at it, and since when
    result: bytes = b""
    player: str = ""  # whose result it is


class Plan:
    def __init__(self) -> None:
        self.orders: deque[Order] = deque()
        self._trips: deque[float] = deque(maxlen=32)
        self._speeds: deque[float] = deque(maxlen=32)  # games a second, on one thread

    def take(self, worker: str, threads: int, now: float) -> Part | None:
        """The most urgent work for this worker, in a cluster of so many threads.

        A part that is late is given out again, and the first result counts.
        """
        late = now - self.patience()
        for order in self.orders:
            for part in order.parts:
                held = worker in part.holders or any(t > late for t in part.holders.values())
                if not part.result and not held:
                    part.holders[worker] = now
                    return part
            if uncut := order.uncut:
                games = math.ceil(uncut / math.ceil(uncut / self._largest(order, threads)))
                order.parts.append(Part(order, order.games - uncut, games, {worker: now}))
                return order.parts[-1]
        return None

    def finish(self, part: Part, worker: str, result: bytes, seconds: float, now: float) -> None:
        """`seconds` is the worker's own time in play."""
        if part.result:
            return
        part.result, part.player = result, worker
        self._trips.append(now - part.holders[worker])
        self._speeds.append(part.games / max(seconds, 1e-6))

    def deliveries(self) -> Iterator[Order]:
        """Removes the shards that are whole, in order."""
        while self.orders and not self.orders[0].uncut:
            if not all(part.result for part in self.orders[0].parts):
                return
            yield self.orders.popleft()

    def patience(self) -> float:
        """The seconds after which a part is late."""
        if not self._trips:
            return FIRST_LATE_SECONDS
        return max(LATE_SECONDS, LATE_TRIPS * statistics.median(self._trips))

    def _largest(self, order: Order, threads: int) -> int:
        timely = PART_SECONDS * statistics.median(self._speeds) if self._speeds else FIRST_GAMES
        return max(FEWEST_GAMES, math.ceil(min(order.games / threads, timely)))
