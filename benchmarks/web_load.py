"""Holds many online games on a server of its own, on 127.0.0.1, and times each move's ack.

Every game has two connections and moves once a second, while bots think at full strength in other
games. A move is timed from when it was due, so a stall counts against all the moves that it delays.
"""

import argparse
import asyncio
import json
import random
import resource
import subprocess
import tempfile
import time
import urllib.request
from typing import Any

from websockets.asyncio.client import ClientConnection, connect

GAMES = ("stones", "fal-dachai")
TARGET_SECONDS = 0.1


class Seat:
    """A connection that is always read, as a browser's is."""

    def __init__(self, socket: ClientConnection) -> None:
        self.socket = socket
        self.state: dict[str, Any] = {}
        self._acks = 0
        self._news = asyncio.Event()
        self._reader = asyncio.create_task(self._read())

    async def _read(self) -> None:
        try:
            async for text in self.socket:
                message = json.loads(text)
                if message["type"] == "refusal":
                    raise RuntimeError(message["error"])
                self._acks += message["type"] == "ack"
                self.state = message if message["type"] == "state" else self.state
                self._news.set()
        finally:
            self._news.set()

    async def news(self) -> None:
        if self._reader.done():
            raise RuntimeError("the server hung up") from self._reader.exception()
        self._news.clear()
        await self._news.wait()

    async def move(self, generator: random.Random) -> None:
        move = generator.choice(self.state["legal"])["move"]
        acks = self._acks
        ply = len(self.state["moves"])
        await self.socket.send(json.dumps({"type": "move", "ply": ply, "move": move}))
        while self._acks == acks:
            await self.news()


class Load:
    def __init__(self, url: str) -> None:
        self.delays: list[float] = []
        self.bot_moves = 0
        self._url = url
        self._random = random.Random(1)
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    async def _post(self, path: str, token: str = "", **body: object) -> Any:
        headers = {"Authorization": f"Bearer {token}"}
        request = urllib.request.Request(
            f"{self._url}api/{path}", json.dumps(body).encode(), headers
        )
        return await asyncio.to_thread(lambda: json.load(self._opener.open(request, timeout=30)))

    async def _sit(self, id: str, token: str) -> Seat:
        socket = await connect(f"ws{self._url[4:]}api/games/{id}", proxy=None)
        await socket.send(json.dumps({"token": token}))
        seat = Seat(socket)
        await seat.news()
        return seat

    async def open(self, game: str, mode: str, **terms: int) -> list[Seat]:
        token = (await self._post("players", name="First"))["token"]
        id = (await self._post("games", token, game=game, mode=mode, **terms))["id"]
        seats = [await self._sit(id, token)]
        if mode == "online":
            seats.append(await self._sit(id, (await self._post("players", name="Second"))["token"]))
            await seats[1].socket.send('{"type": "join"}')
            while not seats[0].state["legal"]:
                await seats[0].news()
        return seats

    async def play_online(self, seats: list[Seat], start: float, seconds: int) -> None:
        start += self._random.random()
        mover = seats[0]
        for second in range(seconds):
            await asyncio.sleep(start + second - time.monotonic())
            ply = len(mover.state["moves"])
            mover = seats[mover.state["position"]["player"]]
            while len(mover.state["moves"]) < ply:
                await mover.news()
            await mover.move(self._random)
            self.delays.append(time.monotonic() - start - second)
            if mover.state["status"] == "over":  # a new game keeps their number up
                await asyncio.gather(*(seat.socket.close() for seat in seats))
                seats = await self.open(mover.state["game"], "online", seconds=600)
                mover = seats[0]

    async def play_bot(self, game: str) -> None:
        """It answers at once, so the bot always has a move to think about."""
        while True:
            (seat,) = await self.open(game, "bot")
            while seat.state["status"] != "over":
                await seat.move(self._random)
                while seat.state["status"] != "over" and not seat.state["legal"]:
                    await seat.news()
                    self.bot_moves += 1
            await seat.socket.close()

    async def run(self, games: int, bots: int, seconds: int) -> None:
        tables = [await self.open(GAMES[each % 2], "online", seconds=600) for each in range(games)]
        thinking = [asyncio.create_task(self.play_bot(GAMES[each % 2])) for each in range(bots)]
        start = time.monotonic() + 0.5
        await asyncio.gather(*(self.play_online(seats, start, seconds) for seats in tables))
        for task in thinking:
            if not task.cancel():
                task.result()  # it has failed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, usual, most in (("games", 500, 2000), ("bots", 8, 32), ("seconds", 60, 600)):
        parser.add_argument(
            f"--{name}",
            type=int,
            default=usual,
            choices=range(1, most + 1),
            metavar="N",
            help=f"from 1 to {most} (default: {usual})",
        )
    options = parser.parse_args()
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2 * options.games + 200), hard))

    # Not in the system's temporary folder, which may be in memory and so sync for free.
    with tempfile.TemporaryDirectory(prefix="web-load-", dir=".") as folder:
        command = ["stonezero", "serve", "--port", "0", "--db", f"{folder}/games.db"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                load = Load(server.stdout.readline().split()[-1])
                work = load.run(options.games, options.bots, options.seconds)
                asyncio.run(asyncio.wait_for(work, options.seconds + 120))
            finally:
                server.terminate()

    delays = sorted(load.delays)
    prompt = sum(delay <= TARGET_SECONDS for delay in delays) / len(delays)
    print(f"{len(delays)} moves in {options.games} games, beside {load.bot_moves} moves by bots")
    print(f"Acknowledged within {1000 * TARGET_SECONDS:.0f} ms: {prompt:.2%}")
    for label, share in (("median", 0.5), ("99th percentile", 0.99), ("slowest", 1)):
        print(f"  {label}: {1000 * delays[int(share * (len(delays) - 1))]:.1f} ms")


if __name__ == "__main__":
    main()
