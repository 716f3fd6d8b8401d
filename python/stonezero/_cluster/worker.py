"""What a run knows of one Dask worker, and how much cache fits in its memory."""

from __future__ import annotations

import asyncio
import time
from dataclasses import dataclass, field
from typing import Any

from distributed import Future

from stonezero._cluster.plan import Part

PAUSE_SHARE = 0.8  # of its memory limit, at which Dask pauses a worker by default
PROCESS_MB, THREAD_MB = 150, 16  # beside the caches: Python and Dask; a net and its trees


@dataclass(eq=False)
class Worker:
    address: str
    title: str  # as a message names it
    threads: int
    memory_mb: int  # Dask's limit, or 0 for none
    origin: str  # the same after its nanny has restarted it
    status: str  # Dask's, such as "running", "paused" or "closing_gracefully"
    joined: float = field(default_factory=time.monotonic)
    accepted: bool | None = None  # None until it has said what it has installed
    resting: str = ""  # the status for which its parts were taken back
    late: bool = False
    cache_mb: int | None = None  # for each thread; None until it is first given a part
    parts: set[Part] = field(default_factory=set)
    setup: Future[bytes] | None = None
    models: dict[int, Future[bytes]] = field(default_factory=dict)  # by version
    jobs: set[asyncio.Task[None]] = field(default_factory=set)

    @classmethod
    def listed(cls, address: str, entry: dict[str, Any]) -> Worker:
        """From its entry in the scheduler's list."""
        name = entry["name"]
        return cls(
            address,
            title=f"worker {address}" if name == address else f"worker {name} at {address}",
            threads=entry["nthreads"],
            memory_mb=(entry["memory_limit"] or 0) >> 20,
            origin=entry["nanny"] or address,
            status=entry["status"],
        )

    @property
    def usable(self) -> bool:
        return bool(self.accepted) and self.status == "running"

    def fitting_cache_mb(self, wanted: int) -> int:
        """As much of this as each thread can fill without Dask pausing the worker."""
        if not self.memory_mb:
            return wanted
        room = (PAUSE_SHARE * self.memory_mb - PROCESS_MB) / self.threads - THREAD_MB
        return max(0, min(wanted, int(room)))
