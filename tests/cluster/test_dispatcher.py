"""What a run does when workers stop playing. Dask is real, in this process; games are not."""

import asyncio
import contextlib
import functools
import json
import threading
import time
import weakref

import dask
import pytest
from distributed import Client, Scheduler, Worker
from distributed.core import Status
from stonezero import _core
from stonezero._cluster import dispatcher, task
from stonezero._cluster.plan import Order

LOOPBACK = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}


class Bench:
    """Stands for the trainer and the driver, and for the players on the workers."""

    def __init__(self, stack):
        self.stack, self.sent, self.caches, self.orders = stack, [], [], 0
        self.gate, self.players = threading.Event(), weakref.WeakSet()
        self.gate.set()

    async def start(self):
        self.scheduler = await self.stack.enter_async_context(Scheduler(port=0, **LOOPBACK))
        client = Client(self.scheduler.address, asynchronous=True, set_as_default=False)
        self.dispatcher = dispatcher.Dispatcher(await self.stack.enter_async_context(client), self)
        self.stack.callback(self.dispatcher.close)

    async def add(self, name, **options):
        options = {"nthreads": 1, "memory_limit": 0, **LOOPBACK, **options}
        worker = await Worker(self.scheduler.address, name=name, **options)
        self.stack.push_async_callback(worker.close, executor_wait=False)
        return worker

    async def remove(self, worker):
        await worker.close(executor_wait=False)
        await self.until(lambda: worker.address not in self.scheduler.workers)
        self.poll()

    def player(self):
        bench = self

        class Player:
            def play(self, setup, model, settings, first, games):
                bench.caches.append(json.loads(settings)["cache_mb"])
                bench.gate.wait(60)
                return b"games"

        self.players.add(player := Player())
        return player

    def send(self, kind, blocks=(), text="", **fields):
        self.sent.append((kind, text))

    def texts(self, kind):
        return [text for each, text in self.sent if each == kind]

    def order(self):
        self.dispatcher.order(Order(self.orders, 0, b"model", '{"cache_mb": 64}', 16))
        self.orders += 1

    def poll(self):
        """Workers of one name count as restarts by one nanny."""
        present = self.scheduler.identity(n_workers=-1)["workers"]
        self.dispatcher.update(
            {key: each | {"nanny": each["name"]} for key, each in present.items()}
        )

    async def until(self, condition, polling=True):
        limit = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < limit, self.sent
            if polling:
                self.poll()
            await asyncio.sleep(0.005)

    async def says(self, words):
        await self.until(lambda: any(words in text for _, text in self.sent))
        return next(text for _, text in self.sent if words in text)

    async def delivers(self):
        await self.until(lambda: len(self.texts("shard")) == self.orders)

    async def catch_in_play(self):
        """Orders a shard, whose part stays in play until the gate opens."""
        self.gate.clear()
        before = len(self.caches)
        self.order()
        await self.until(lambda: len(self.caches) > before)


def on_a_bench(test):
    async def run(monkeypatch, **arguments):
        async with contextlib.AsyncExitStack() as stack:
            bench = Bench(stack)
            stack.callback(bench.gate.set)
            monkeypatch.setattr(_core, "PartPlayer", bench.player)
            await bench.start()
            await test(bench, monkeypatch, **arguments)

    @functools.wraps(test)
    def wrapper(bench, monkeypatch, **arguments):
        asyncio.run(run(monkeypatch, **arguments))

    return wrapper


@pytest.fixture
def bench(monkeypatch, tmp_path):
    """Only the tests pause a worker, and none is late, however busy the machine is."""
    monkeypatch.setattr(task, "_players", {})
    monkeypatch.setattr(dispatcher, "STALL_SECONDS", 1e9)
    monkeypatch.setattr("stonezero._cluster.plan.Plan.patience", lambda self: 1e9)
    memory = {"pause": False, "spill": False, "target": False}
    settings = {f"distributed.worker.memory.{key}": value for key, value in memory.items()}
    with dask.config.set(settings | {"temporary-directory": str(tmp_path)}):
        yield


@pytest.mark.parametrize(
    ("status", "words"), [(Status.paused, "is paused"), (Status.closing_gracefully, "is retiring")]
)
@on_a_bench
async def test_the_games_of_a_resting_worker_go_to_others(bench, monkeypatch, status, words):
    first = await bench.add("first")
    await bench.catch_in_play()
    await bench.add("second")
    await bench.says("2 workers")
    first.status = status
    warning = await bench.says(words)
    assert warning.startswith("worker first at")
    assert "others play its games" in warning
    await bench.until(lambda: len(bench.caches) == 2)
    bench.gate.set()
    bench.order()
    await bench.delivers()
    assert bench.texts("warning") == [warning]
    assert bench.texts("note")[-1] == "The cluster has 1 worker, 1 thread"


@on_a_bench
async def test_a_lone_paused_worker_is_named_and_goes_on_with_less_cache(bench, monkeypatch):
    worker = await bench.add("only", memory_limit="500MiB")
    bench.order()
    await bench.delivers()
    assert len(bench.players) == 1
    worker.status = Status.paused
    bench.order()
    warning = await bench.says("is paused")
    assert "memory limit of 500 MB; no other can play its games" in warning
    await bench.says("waiting")
    await bench.until(lambda: not bench.players)

    worker.status = Status.running
    await bench.delivers()
    assert (bench.caches[0], bench.caches[-1]) == (64, 32)
    assert bench.texts("note")[-1] == "The cluster has 1 worker, 1 thread"


@on_a_bench
async def test_a_run_does_not_start_on_a_worker_that_was_left_paused(bench, monkeypatch):
    worker = await bench.add("only")
    task.play(b"", b"", '{"cache_mb": 64}', 0, 1)  # an earlier run's
    worker.status = Status.paused
    # The scheduler hears of it later, and the run must not look before then.
    await bench.until(
        lambda: bench.scheduler.workers[worker.address].status == Status.paused, polling=False
    )
    await bench.says("is paused")
    await bench.until(lambda: not bench.players)
    assert not bench.texts("ready")
    worker.status = Status.running
    await bench.until(lambda: bench.texts("ready"))


@pytest.mark.parametrize(("threads", "limit", "cache"), [(1, 400, 64), (4, 400, 26), (1, 100, 0)])
@on_a_bench
async def test_the_caches_are_cut_to_fit_a_memory_limit(bench, monkeypatch, threads, limit, cache):
    await bench.add("small", nthreads=threads, memory_limit=f"{limit}MiB")
    bench.order()
    await bench.delivers()
    assert bench.caches == [cache]
    assert len(bench.texts("warning")) == (cache < 64)
    for warning in bench.texts("warning"):
        assert f"memory limit of {limit} MB, too little for {threads} thread" in warning
        assert f"selfplay.cache_mb of 64; it uses {cache} " in warning


async def die_in_play(bench, times):
    """As a nanny's worker does, each time at a new address."""
    for _ in range(times):
        before = len(bench.caches)
        worker = await bench.add("frail", memory_limit="500MiB")
        await bench.until(lambda before=before: len(bench.caches) > before)
        await bench.remove(worker)


@on_a_bench
async def test_a_last_worker_that_dies_again_and_again_ends_the_run(bench, monkeypatch):
    bench.gate.clear()
    bench.order()
    await die_in_play(bench, dispatcher.MAX_DEATHS)
    await bench.until(bench.dispatcher.failure.done)
    with pytest.raises(RuntimeError, match=r"worker frail .* 3 times .* memory limit of 500 MB"):
        bench.dispatcher.failure.result()
    assert ["has gone; no other" in text for text in bench.texts("warning")] == [True, True]


@on_a_bench
async def test_a_finished_part_clears_a_workers_deaths(bench, monkeypatch):
    for _ in range(2):
        bench.gate.clear()
        bench.order()
        await die_in_play(bench, dispatcher.MAX_DEATHS - 1)
        bench.gate.set()
        worker = await bench.add("frail")
        await bench.delivers()
        await bench.remove(worker)
    assert not bench.dispatcher.failure.done()


@on_a_bench
async def test_a_worker_that_cannot_be_reached_is_named_and_given_up(bench, monkeypatch):
    await bench.add("good")
    await bench.says("1 worker")
    (await bench.add("hidden")).handlers["run"] = lambda comm, **_: comm.abort()
    warning = await bench.says("gets no more games")
    assert warning.startswith("worker hidden at")
    assert "cannot be reached" in warning
    bench.order()
    await bench.delivers()
    assert len(bench.texts("warning")) == dispatcher.MAX_DEATHS


@on_a_bench
async def test_a_lone_worker_that_returns_nothing_is_named_once(bench, monkeypatch):
    await bench.add("frozen")
    await bench.catch_in_play()
    monkeypatch.setattr(dispatcher, "STALL_SECONDS", bench.dispatcher._stalled + 20)
    monkeypatch.setattr("stonezero._cluster.plan.Plan.patience", lambda self: 1)
    for polls, warnings in [(39, 0), (1, 1), (100, 1)]:
        for _ in range(polls):
            bench.poll()
        assert len(bench.texts("warning")) == warnings
    assert "from worker frozen at" in await bench.says("no games have come back")
    bench.gate.set()
    await bench.delivers()


@on_a_bench
async def test_a_run_starts_with_every_worker_that_is_already_there(bench, monkeypatch):
    await bench.add("quick")
    slow = await bench.add("slow")
    quick_is_greeted = asyncio.Event()

    async def greet(client, address):
        if address == slow.address:
            await quick_is_greeted.wait()
        quick_is_greeted.set()
        await asyncio.sleep(0.05 if address == slow.address else 0)
        return ""

    monkeypatch.setattr(dispatcher, "mismatch", greet)
    await bench.until(lambda: bench.texts("ready"))
    assert bench.sent[:2] == [("note", "The cluster has 2 workers, 2 threads"), ("ready", "")]


def test_results_that_are_ready_together_are_fetched_apart():
    async def requests():
        async with contextlib.AsyncExitStack() as stack:
            bench = Bench(stack)
            await bench.start()
            await bench.add("only")
            asked, gather = [], bench.scheduler.handlers["gather"]

            async def noted(keys, **options):
                asked.append(len(keys))
                return await gather(keys=keys, **options)

            bench.scheduler.handlers["gather"] = noted
            futures = bench.dispatcher._client.map(abs, [-1, -2, -3])
            await bench.until(lambda: all(future.done() for future in futures))
            assert await asyncio.gather(*map(bench.dispatcher._fetch, futures)) == [1, 2, 3]
            return asked

    assert asyncio.run(requests()) == [1, 1, 1]
