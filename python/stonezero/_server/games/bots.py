"""The bots on offer, and the threads that they think on."""

import asyncio
import contextlib
import logging
import os
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from stonezero._analysis import Analysis
from stonezero._bot import SHIPPED_MODELS, Bot
from stonezero._game import Game, State
from stonezero._server.common.limits import Limits, Refusal
from stonezero._server.games.stored_game import GAMES

log = logging.getLogger("stonezero")

SHIPPED = "StoneZero"
NICENESS = 5


class Source:
    """A model file or run folder. It is read again when it changes, so a run can be followed."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._stamp = self._modified()
        self._bot = Bot.load(path)
        game = self._bot.game
        if game is None or game.name not in GAMES:
            raise ValueError(f"{path} is not a bot for {' or '.join(GAMES)}, which the page plays")
        self.game: Game = game

    def newest(self) -> Bot:
        if (stamp := self._modified()) != self._stamp:
            self._stamp = stamp
            try:
                bot = Bot.load(self._path)
                if bot.game != self.game:
                    raise ValueError(f"{self._path} is now for another game or other rules")
                self._bot = bot
            except (ValueError, OSError, RuntimeError) as error:
                log.warning("keeping the bot as it was: %s", error)
        return self._bot

    def _modified(self) -> int | None:
        file = self._path / "model.safetensors" if self._path.is_dir() else self._path
        with contextlib.suppress(OSError):
            return file.stat().st_mtime_ns
        return None


def _lower_priority() -> None:
    """Lets the event loop go first. Only Linux has a priority for each thread."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), os.nice(0) + NICENESS)


class Bots:
    def __init__(self, paths: list[Path], threads: int, limits: Limits) -> None:
        # A loaded record may have rules that the shipped bot was not trained for.
        warnings.filterwarnings("ignore", module=__name__)
        self._sources = {
            game: {SHIPPED: Source(SHIPPED_MODELS / f"{game}.safetensors")} for game in GAMES
        }
        for path in paths:
            source = Source(path)
            offered = self._sources[source.game.name]
            # Visitors see the name, so it holds no more of the path than its end.
            stem = os.fsencode(path.resolve().name).decode(errors="replace")
            name = stem = stem.removesuffix(".safetensors")
            while name in offered:
                name = f"{stem} ({len(offered)})" if name == stem else f"{name}+"
            offered[name] = source
        self._limits = limits
        self._pool = ThreadPoolExecutor(threads, "bot", _lower_priority)
        self._searches = 0
        self._last_failure = ""

    def names(self, game: str) -> list[str]:
        return list(self._sources[game])

    def game_of(self, game: str, name: str) -> Game:
        """With the rules that the bot was trained for."""
        if name not in self._sources[game]:
            raise Refusal(f"There is no bot {name!r}; there is {', '.join(self.names(game))}.")
        return self._sources[game][name].game

    def check_free(self) -> None:
        if self._searches >= self._limits.searches:
            raise Refusal(
                f"The bots are busy with {self._limits.searches} searches, which is the limit. "
                "Try again in a moment.",
                503,
            )

    async def think(self, state: State, name: str | None = None, **budget: int | None) -> Analysis:
        """A bot that is no longer on offer gives way to the shipped one."""
        offered = self._sources[state.game.name]
        source = offered.get(name or SHIPPED, offered[SHIPPED])
        self._searches += 1
        try:
            search = self._pool.submit(lambda: source.newest().analyze(state, **budget))
            return await asyncio.wrap_future(search)
        except Exception as error:
            if repr(error) != self._last_failure:  # a game asks again every second
                log.exception("a bot failed at position %s", state)
            self._last_failure = repr(error)
            raise Refusal("The bot failed.", 500) from None
        finally:
            self._searches -= 1

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
