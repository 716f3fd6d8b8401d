"""What a run knows of one Dask worker, and how much cache fits in its memory."""

import asyncio
import time
from typing import Any

from distributed import Future

from stonezero._cluster.plan import Part

PAUSE_SHARE = 0.8  # of its memory limit, at which Dask pauses a worker by default
PROCESS_MB, THREAD_MB = 150, 16  # beside the caches: Python and Dask; a net and its trees


class Worker:
    def __init__(self, address: str, entry: dict[str, Any]) -> None:
        """From its entry in the scheduler's list."""
        name = entry["name"]
        self.address = address
        # As a message names it.
        self.title = f"worker {address}" if name == address else f"worker {name} at {address}"
        self.threads: int = entry["nthreads"]
        self.memory_mb: int = (entry["memory_limit"] or 0) >> 20  # Dask's limit, or 0 for none
        self.origin: str = entry["nanny"] or address  # the same after its nanny has restarted it
        self.status: str = entry["status"]  # such as "running", "paused" or "closing_gracefully"
        self.joined = time.monotonic()
        self.accepted: bool | None = None  # None until it has said what it has installed
        self.resting = ""  # the status for which its parts were taken back
        self.late = False
        self.cache_mb: int | None = None  # for each thread; None until it is first given a part
        self.parts: set[Part] = set()
        self.setup: Future[bytes] | None = None
        self.models: dict[int, Future[bytes]] = {}  # by version
        self.jobs: set[asyncio.Task[None]] = set()

    @property
    def usable(self) -> bool:
        return bool(self.accepted) and self.status == "running"

    def fitting_cache_mb(self, wanted: int) -> int:
        """As much of this as each thread can fill without Dask pausing the worker."""
        if not self.memory_mb:
            return wanted
        room = (PAUSE_SHARE * self.memory_mb - PROCESS_MB) / self.threads - THREAD_MB
        return max(0, min(wanted, int(room)))
