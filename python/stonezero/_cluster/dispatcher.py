"""The cluster's workers, and the parts that each is playing.

Every task is pinned to a worker, which gets its own copy of the weights. Left to Dask, workers
would fetch them from each other, and one that stalled would hold up the rest. A pinned task waits
for its worker for ever, so the parts of one that pauses, retires or dies are taken back here.
"""

from __future__ import annotations

import asyncio
import concurrent.futures
import contextlib
import json
import time
from collections import Counter
from collections.abc import Coroutine
from typing import Any

from distributed import Client, Future, KilledWorker

from stonezero._cluster import task
from stonezero._cluster.connection import mismatch
from stonezero._cluster.link import Link
from stonezero._cluster.plan import Order, Part, Plan
from stonezero._cluster.worker import Worker

POLL_SECONDS = 0.5  # between calls of `Dispatcher.update`
PARTS_A_THREAD = 2  # one in play, and one to start on while its result travels
GREETING_SECONDS = 5  # after which a worker that has not answered counts as absent
STALL_SECONDS = 20  # with no games back, after which the user is told
MAX_DEATHS = 3  # of one worker, with no part finished between them


class Dispatcher:
    def __init__(self, client: Client, link: Link) -> None:
        self.failure: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._client, self._link = client, link
        self._plan = Plan()
        self._workers: dict[str, Worker] = {}
        self._deaths: Counter[str] = Counter()  # by origin
        self._announced = ""
        self._ready = False
        self._fetching = asyncio.Lock()
        self._stalled = 0.0  # seconds, counted in polls so that a suspension adds none

    def order(self, order: Order) -> None:
        self._plan.orders.append(order)
        self._deal()

    def update(self, present: dict[str, dict[str, Any]]) -> None:
        """Takes the scheduler's list of workers, by address."""
        for address, entry in present.items():
            if address not in self._workers:
                worker = self._workers[address] = Worker(address, entry)
                self._start(worker, self._greet(worker))
        for address, worker in self._workers.items():
            worker.status = present[address]["status"] if address in present else "closed"
        for worker in list(self._workers.values()):
            if worker.address not in present:
                self._lose(worker, "has gone")
            elif worker.accepted:
                self._follow_status(worker)
        self._announce()
        self._deal()
        self._watch_for_stall()

    def close(self) -> None:
        for worker in list(self._workers.values()):
            self._forget(worker)

    def _usable(self) -> list[Worker]:
        return [worker for worker in self._workers.values() if worker.usable]

    def _greeting(self) -> bool:
        recently = time.monotonic() - GREETING_SECONDS
        return any(
            each.accepted is None and each.joined > recently for each in self._workers.values()
        )

    def _warn(self, text: str) -> None:
        self._link.send("warning", text=text)

    def _fate_of_games(self) -> str:
        return "others play its games" if self._usable() else "no other can play its games"

    def _announce(self) -> None:
        usable = self._usable()
        text = "The cluster has no usable worker: waiting for one to join"
        if usable:
            threads = sum(worker.threads for worker in usable)
            text = f"The cluster has {_count(len(usable), 'worker')}, {_count(threads, 'thread')}"
        if self._greeting():  # so that a run starts with all the workers that are already there
            return
        if text != self._announced:
            self._announced = text
            self._link.send("note", text=text)
        if usable and not self._ready:
            self._ready = True
            self._link.send("ready")

    def _watch_for_stall(self) -> None:
        """Covers what Dask does not report, such as a frozen worker with no other to help it."""
        if not self._plan.orders or not (usable := self._usable()):
            self._stalled = 0
            return
        before, self._stalled = self._stalled, self._stalled + POLL_SECONDS
        if before < (limit := max(STALL_SECONDS, self._plan.patience())) <= self._stalled:
            others = f" and {_count(len(usable) - 1, 'other')}" if usable[1:] else ""
            self._warn(f"no games have come back for {limit:.0f} s from {usable[0].title}{others}")

    def _follow_status(self, worker: Worker) -> None:
        status = "" if worker.status in ("init", "running") else worker.status
        if status and status != worker.resting:
            self._take_back(worker)
            if status == "paused":
                self._relieve(worker)
            elif worker.resting in ("", "paused"):
                self._warn(f"{worker.title} is retiring; {self._fate_of_games()}")
        worker.resting = status

    def _relieve(self, worker: Worker) -> None:
        """Dask pauses a worker until its memory falls, and caches never shrink by themselves."""
        limit = f" near its memory limit of {worker.memory_mb} MB" if worker.memory_mb else ""
        remedy = "If it stays paused, restart it with a higher --memory-limit"
        if worker.cache_mb:
            worker.cache_mb //= 2
            remedy = f"Its selfplay.cache_mb is lowered to {worker.cache_mb}. {remedy}"
        self._warn(f"{worker.title} is paused by Dask{limit}; {self._fate_of_games()}. {remedy}")
        self._start(worker, self._free_memory(worker))

    async def _free_memory(self, worker: Worker) -> None:
        with contextlib.suppress(OSError):
            await self._client.run(task.free_memory, workers=[worker.address], on_error="ignore")

    def _deal(self) -> None:
        """Gives out parts, each to the least busy worker that can take one."""
        free = self._usable()
        threads = sum(worker.threads for worker in free)
        while free:
            worker = min(free, key=lambda each: len(each.parts) / each.threads)
            room = len(worker.parts) < PARTS_A_THREAD * worker.threads
            part = self._plan.take(worker.address, threads, time.monotonic()) if room else None
            if part is None:
                free.remove(worker)
                continue
            for holder in map(self._workers.__getitem__, part.holders):
                if holder is not worker and not holder.late:
                    holder.late = True
                    self._warn(f"{holder.title} is late; others help it out")
            worker.parts.add(part)
            self._start(worker, self._play(worker, part))

    def _start(self, worker: Worker, work: Coroutine[None, None, None]) -> None:
        def ended(job: asyncio.Task[None]) -> None:
            worker.jobs.discard(job)
            if not job.cancelled() and (error := job.exception()) and not self.failure.done():
                self.failure.set_exception(error)

        job = asyncio.create_task(work)
        worker.jobs.add(job)
        job.add_done_callback(ended)

    def _take_back(self, worker: Worker) -> None:
        """Frees its parts for others."""
        for part in worker.parts:
            del part.holders[worker.address]
        worker.parts.clear()
        worker.models.clear()
        worker.setup = None
        for job in worker.jobs - {asyncio.current_task()}:
            job.cancel()

    def _forget(self, worker: Worker) -> None:
        """If the scheduler still lists it, it is greeted afresh."""
        self._take_back(worker)
        if self._workers.get(worker.address) is worker:
            del self._workers[worker.address]

    def _lose(self, worker: Worker, event: str) -> None:
        """Its nanny may restart it, and without end if it always dies in the same way."""
        died = bool(worker.parts) or worker.accepted is None or worker.resting == "paused"
        self._forget(worker)
        if worker.accepted is False or self._deaths[worker.origin] >= MAX_DEATHS:
            return
        self._deaths[worker.origin] += died
        if self._deaths[worker.origin] < MAX_DEATHS:
            self._warn(f"{worker.title} {event}; {self._fate_of_games()}")
            return
        text = f"{worker.title} {event}, and has been lost {MAX_DEATHS} times in a row"
        cause = f"its memory limit of {worker.memory_mb} MB" if worker.memory_mb else "its memory"
        self._start(worker, self._give_up(worker, f"{text} ({cause} may be too small)"))

    async def _give_up(self, worker: Worker, text: str) -> None:
        """Ends the run if no other worker is left."""
        worker.accepted = False
        self._take_back(worker)
        while not self._usable() and self._greeting():
            await asyncio.sleep(0.05)
        if not any(each.accepted for each in self._workers.values()):
            raise RuntimeError(text) from None
        self._warn(f"{text}; it gets no more games")

    async def _greet(self, worker: Worker) -> None:
        if self._deaths[worker.origin] >= MAX_DEATHS:
            worker.accepted = False
            return
        try:
            problem = await mismatch(self._client, worker.address)
        except OSError as error:
            self._lose(worker, f"cannot be reached ({error})")
            return
        worker.accepted = not problem
        if problem:
            self._warn(f"{worker.title} is refused: {problem}")
        self._announce()
        self._deal()

    async def _play(self, worker: Worker, part: Part) -> None:
        try:
            result, seconds = await self._fetch(self._submit(worker, part))
        except KilledWorker:
            self._lose(worker, "has died")
            return
        except (concurrent.futures.CancelledError, OSError):
            self._forget(worker)
            return
        except Exception as error:  # whatever the task raised
            await self._give_up(
                worker, f"{worker.title} failed: {str(error) or type(error).__name__}"
            )
        else:
            self._plan.finish(part, worker.address, result, seconds, time.monotonic())
            worker.parts.remove(part)
            del part.holders[worker.address], self._deaths[worker.origin]
            self._stalled = 0
        for order in self._plan.deliveries():
            players = len({each.player for each in order.parts})
            blocks = [each.result for each in order.parts]
            self._link.send("shard", blocks, number=order.number, workers=players)
            order.parts.clear()  # they point back at it, and would wait for the collector
        self._deal()

    async def _fetch(self, future: Future[tuple[bytes, float]]) -> tuple[bytes, float]:
        """Dask merges fetches that begin together, and a frozen worker would hold them all up."""
        await future.exception()  # only waits; the fetch raises it
        async with self._fetching:
            fetch: asyncio.Future[tuple[bytes, float]] = asyncio.ensure_future(future)
            try:
                await asyncio.sleep(0.001)  # by when its request has left
            except asyncio.CancelledError:
                fetch.cancel()
                raise
        return await fetch

    def _submit(self, worker: Worker, part: Part) -> Future[tuple[bytes, float]]:
        order = part.order
        pinned = {"workers": [worker.address], "priority": -order.number, "pure": False}
        oldest = self._plan.orders[0].version if self._plan.orders else order.version
        worker.models = {key: model for key, model in worker.models.items() if key >= oldest}
        if order.version not in worker.models:
            # A task, not scattered data, so that Dask can make it again if the worker drops it.
            worker.models[order.version] = self._client.submit(bytes, order.model, **pinned)
        if worker.setup is None:
            worker.setup = self._client.submit(bytes, order.setup, **pinned)
        settings = self._settings(worker, order)
        arguments = (worker.setup, worker.models[order.version], settings, part.first, part.games)
        future: Future[tuple[bytes, float]] = self._client.submit(task.play, *arguments, **pinned)
        return future

    def _settings(self, worker: Worker, order: Order) -> str:
        """With a cache that fits this worker. A cache changes speed, and never a game."""
        settings = json.loads(order.settings)
        if worker.cache_mb is None:
            wanted = settings["cache_mb"]
            worker.cache_mb = worker.fitting_cache_mb(wanted)
            if worker.cache_mb < wanted:
                self._warn(
                    f"{worker.title} has a memory limit of {worker.memory_mb} MB, too little for "
                    f"{_count(worker.threads, 'thread')} with a selfplay.cache_mb of {wanted}; "
                    f"it uses {worker.cache_mb} instead, so that Dask does not pause it"
                )
        return json.dumps(settings | {"cache_mb": worker.cache_mb})


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
