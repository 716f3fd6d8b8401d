"""The pipes to the trainer, whose ends are in train/loop/cluster_source.cpp.

A message is a line of JSON, then blocks of bytes with the lengths in its "sizes". The trainer sends
orders, whose blocks are the run's set-up and a model; an empty one repeats the last. What we send
has a "kind":

    connected, ready    the scheduler has answered; the first worker can play
    note, warning       "text" for the user
    shard               its "number", a count of "workers", and a block for each part
    refusal, failure    "text" that ends the run, as bad input or as a fault
"""

from __future__ import annotations

import asyncio
import contextlib
import json
import os
from collections.abc import AsyncIterator, Sequence

from stonezero._cluster.plan import Order


class Link:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer

    @classmethod
    async def open(cls) -> Link:
        """Takes the pipes off standard input and output, where workers would inherit it."""
        incoming, outgoing = os.fdopen(os.dup(0), "rb", 0), os.fdopen(os.dup(1), "wb", 0)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        loop, reader = asyncio.get_running_loop(), asyncio.StreamReader(limit=1 << 20)
        await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), incoming)
        transport, protocol = await loop.connect_write_pipe(
            lambda: asyncio.StreamReaderProtocol(asyncio.StreamReader()), outgoing
        )
        return cls(reader, asyncio.StreamWriter(transport, protocol, None, loop))

    async def orders(self) -> AsyncIterator[Order]:
        """Ends when the trainer does, however it ends."""
        setup = model = b""
        with contextlib.suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                sent = json.loads(await self._reader.readuntil(b"\n"))
                setup = await self._reader.readexactly(sent["sizes"][0]) or setup
                model = await self._reader.readexactly(sent["sizes"][1]) or model
                yield Order(
                    sent["number"], sent["version"], model, sent["settings"], sent["games"], setup
                )

    def send(self, kind: str, blocks: Sequence[bytes] = (), **fields: str | int) -> None:
        """Never waits: what is buffered is bounded by the shards on order."""
        if self._writer.is_closing():
            return
        header = json.dumps({"kind": kind, "sizes": [len(each) for each in blocks], **fields})
        self._writer.write(b"".join([header.encode(), b"\n", *blocks]))

    async def flush(self) -> None:
        self._writer.close()
        with contextlib.suppress(ConnectionError):
            await self._writer.wait_closed()
