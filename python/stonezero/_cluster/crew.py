"""The cluster's workers, and the parts that each is playing.

Every task is pinned to a worker, which gets its own copy of the weights. Left to Dask, workers
would fetch them from each other, and one that stalled would hold up the rest.
"""

from __future__ import annotations

import asyncio
import concurrent.futures
import time
from collections.abc import Coroutine
from dataclasses import dataclass, field
from typing import Any

from distributed import Client, Future, KilledWorker

from stonezero._cluster import task
from stonezero._cluster.connection import VERSION_QUERY, mismatch
from stonezero._cluster.link import Link
from stonezero._cluster.plan import Order, Part, Plan

PARTS_A_THREAD = 2  # one in play, and one to start on while its result travels
GREETING_SECONDS = 5  # after which a worker that has not answered counts as absent


@dataclass(eq=False)
class Worker:
    address: str
    title: str  # as a message names it
    threads: int
    joined: float
    usable: bool | None = None  # None until it has said its version
    late: bool = False
    parts: set[Part] = field(default_factory=set)
    models: dict[int, Future[bytes]] = field(default_factory=dict)  # by version
    jobs: set[asyncio.Task[None]] = field(default_factory=set)


class Crew:
    def __init__(self, client: Client, link: Link) -> None:
        self.failure: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._client, self._link = client, link
        self._plan = Plan()
        self._workers: dict[str, Worker] = {}
        self._announced = ""
        self._ready = False

    def order(self, order: Order) -> None:
        self._plan.orders.append(order)
        self._deal()

    def update(self, present: dict[str, dict[str, Any]]) -> None:
        """Takes the scheduler's list of workers, by address. Call it regularly."""
        for worker in [each for each in self._workers.values() if each.address not in present]:
            if worker.usable:
                self._link.send("warning", text=f"{worker.title} has gone; others play its games")
            self._forget(worker)
        for address in present.keys() - self._workers.keys():
            name, threads = present[address]["name"], present[address]["nthreads"]
            title = f"worker {address}" if name == address else f"worker {name} at {address}"
            worker = self._workers[address] = Worker(address, title, threads, time.monotonic())
            self._start(worker, self._greet(worker))
        self._announce()
        self._deal()

    def close(self) -> None:
        for worker in list(self._workers.values()):
            self._forget(worker)

    def _usable(self) -> list[Worker]:
        return [worker for worker in self._workers.values() if worker.usable]

    def _greeting(self) -> bool:
        recently = time.monotonic() - GREETING_SECONDS
        return any(
            each.usable is None and each.joined > recently for each in self._workers.values()
        )

    def _announce(self) -> None:
        if self._greeting():
            return
        text = "The cluster has no usable worker: waiting for one to join"
        if usable := self._usable():
            threads = sum(worker.threads for worker in usable)
            text = f"The cluster has {_count(len(usable), 'worker')}, {_count(threads, 'thread')}"
        if text != self._announced:
            self._announced = text
            self._link.send("note", text=text)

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
                    self._link.send("warning", text=f"{holder.title} is late; others help it out")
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

    def _dismiss(self, worker: Worker) -> None:
        """Frees its parts for others."""
        worker.usable = False
        for part in worker.parts:
            del part.holders[worker.address]
        worker.parts.clear()
        worker.models.clear()
        for job in worker.jobs - {asyncio.current_task()}:
            job.cancel()

    def _forget(self, worker: Worker) -> None:
        """If the scheduler still lists it, it is greeted afresh."""
        self._dismiss(worker)
        if self._workers.get(worker.address) is worker:
            del self._workers[worker.address]

    async def _greet(self, worker: Worker) -> None:
        try:
            answers = await self._client.run(
                *VERSION_QUERY, workers=[worker.address], on_error="return"
            )
        except OSError as error:
            answers = {worker.address: error}
        answer = answers[worker.address]
        if isinstance(answer, OSError):
            self._forget(worker)
            return
        problem = mismatch(answer)
        worker.usable = not problem
        if problem:
            self._link.send("warning", text=f"{worker.title} is refused: {problem}")
        self._announce()
        if worker.usable and not self._ready:
            self._ready = True
            self._link.send("ready")
        self._deal()

    async def _play(self, worker: Worker, part: Part) -> None:
        try:
            result, seconds = await self._submit(worker, part)
        except (KilledWorker, concurrent.futures.CancelledError, OSError):
            self._forget(worker)
            return
        except Exception as error:  # whatever the task raised
            self._dismiss(worker)
            text = f"{worker.title} failed: {error or type(error).__name__}"
            while not self._usable() and self._greeting():
                await asyncio.sleep(0.05)
            if not self._usable():
                raise RuntimeError(text) from None
            self._link.send("warning", text=f"{text}; it gets no more games")
        else:
            self._plan.finish(part, worker.address, result, seconds, time.monotonic())
            worker.parts.remove(part)
            del part.holders[worker.address]
        for order in self._plan.deliveries():
            players = len({each.player for each in order.parts})
            blocks = [each.result for each in order.parts]
            self._link.send("shard", blocks, number=order.number, workers=players)
            order.parts.clear()  # they point back at it, and would wait for the collector
        self._deal()

    def _submit(self, worker: Worker, part: Part) -> Future[tuple[bytes, float]]:
        order = part.order
        pinned = {"workers": [worker.address], "priority": -order.number, "pure": False}
        oldest = self._plan.orders[0].version if self._plan.orders else order.version
        worker.models = {key: model for key, model in worker.models.items() if key >= oldest}
        if order.version not in worker.models:
            # A task, not scattered data, so that Dask can make it again if the worker drops it.
            worker.models[order.version] = self._client.submit(bytes, order.model, **pinned)
        arguments = (worker.models[order.version], order.settings, part.first, part.games)
        future: Future[tuple[bytes, float]] = self._client.submit(task.play, *arguments, **pinned)
        return future


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
