"""Runs a dispatcher until the trainer ends or the scheduler is lost."""

import asyncio

from distributed import Client

from stonezero._cluster.connection import SILENCE_SECONDS, connect
from stonezero._cluster.dispatcher import POLL_SECONDS, Dispatcher
from stonezero._cluster.link import Link
from stonezero._cluster.plan import Order


async def drive(address: str, link: Link) -> None:
    """The trainer may end at any moment, also while a connection is being tried."""
    orders: asyncio.Queue[Order] = asyncio.Queue()

    async def listen() -> None:
        async for order in link.orders():
            orders.put_nowait(order)

    listening = asyncio.create_task(listen())
    await _until_one_ends(listening, asyncio.create_task(_work(address, link, orders)))


async def _work(address: str, link: Link, orders: asyncio.Queue[Order]) -> None:
    async def relay(dispatcher: Dispatcher) -> None:
        while True:
            dispatcher.order(await orders.get())

    async with connect(address) as client:
        link.send("connected")
        dispatcher = Dispatcher(client, link)
        try:
            relaying = asyncio.create_task(relay(dispatcher))
            watching = asyncio.create_task(_watch(address, client, dispatcher))
            await _until_one_ends(dispatcher.failure, relaying, watching)
        finally:
            dispatcher.close()


async def _watch(address: str, client: Client, dispatcher: Dispatcher) -> None:
    while client.status == "running" and client.scheduler:
        asking = asyncio.ensure_future(client.scheduler.identity(n_workers=-1))
        try:
            for _ in range(int(SILENCE_SECONDS / POLL_SECONDS)):
                if asking.done() or client.status != "running":
                    break
                await asyncio.wait([asking], timeout=POLL_SECONDS)
            if not asking.done() or asking.exception():
                break
        finally:
            asking.cancel()
        dispatcher.update(asking.result()["workers"])
        await asyncio.sleep(POLL_SECONDS)
    raise RuntimeError(f"the connection to the scheduler at {address} was lost")


async def _until_one_ends(*jobs: asyncio.Future[None]) -> None:
    """Then cancels the rest, waits for them, and raises what the first one did."""
    try:
        done, _ = await asyncio.wait(jobs, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for job in jobs:
            job.cancel()
        await asyncio.gather(*jobs, return_exceptions=True)
    done.pop().result()
