"""The bots on offer, and the threads that they think on."""

import asyncio
import contextlib
import logging
import os
import sys
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass, replace
from pathlib import Path

import numpy as np

from stonezero._analysis import Analysis, Chances
from stonezero._bot import Bot
from stonezero._game import Game, State
from stonezero._server.common.limits import Limits, Refusal
from stonezero._server.games import engine
from stonezero._server.games.catalog import Catalog

log = logging.getLogger("stonezero")

SHIPPED = "StoneZero"
MCTS = "mcts"
# A model's levels begin at one simulation, and plain MCTS needs dozens to be better than chance.
MCTS_LEVELS = (10, 50, 250, 1000, 4000, 20_000)
NICENESS = 5


class Source:
    """A model file or run folder. It is read again when it changes, so a run can be followed."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._stamp = self._modified()
        self._bot = Bot.load(path)
        assert self._bot.game is not None  # a path is always a model
        self.game: Game = self._bot.game  # that it was trained for

    @property
    def name(self) -> str:
        """Visitors see it, so it holds no more of the path than its end."""
        stem = os.fsencode(self._path.resolve().name).decode(errors="replace")
        return stem.removesuffix(".safetensors")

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
        file = self._path / engine.RUN_MODEL if self._path.is_dir() else self._path
        with contextlib.suppress(OSError):
            return file.stat().st_mtime_ns
        return None


def _lower_priority() -> None:
    """Lets the event loop go first. Only Linux has a priority for each thread."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), os.nice(0) + NICENESS)


def _with_mean_value(analysis: Analysis) -> Analysis:
    """Of all playouts. The best move's alone flatters whoever is to move, as luck picks it."""
    visits = [each.visits for each in analysis.moves]
    chances = [astuple(each.value) for each in analysis.moves if each.value]
    mean = Chances(*np.average(chances, axis=0, weights=visits).tolist())
    return replace(analysis, value=mean, score=mean.win - mean.loss)


@dataclass(frozen=True)
class _Offer:
    game: Game  # with the rules that the bot plays by
    bot: Callable[[], Bot]


class Bots:
    """A game has its shipped bot and the user's models, or else plain MCTS."""

    def __init__(
        self, catalog: Catalog, sources: list[Source], threads: int, limits: Limits
    ) -> None:
        # A loaded record may have rules that the shipped bot was not trained for.
        warnings.filterwarnings("ignore", message=".* was trained with the rules")
        self._mcts = Bot.load(MCTS)
        self._offers: dict[str, dict[str, _Offer]] = {name: {} for name in catalog.games}
        for name, game in catalog.games.items():
            if model := engine.shipped_model(game):
                self._offers[name][SHIPPED] = _Offer(game, Source(model).newest)
            elif all(source.game.name != name for source in sources):
                self._offers[name][MCTS] = _Offer(game, lambda: self._mcts)
        for source in sources:
            self._add(source, catalog.games[source.game.name])
        self._limits = limits
        self._pool = ThreadPoolExecutor(threads, "bot", _lower_priority)
        self._searches = 0
        self._last_failure = ""

    def names(self, game: str) -> list[str]:
        return list(self._offers[game])

    def suggestion(self, game: str) -> str:
        """The user's own, if there is one."""
        return next((name for name in self._offers[game] if name != SHIPPED), SHIPPED)

    def game_of(self, game: str, name: str) -> Game:
        """With the rules that the bot was trained for."""
        if name not in self._offers[game]:
            raise Refusal(f"There is no bot {name!r}; there is {', '.join(self.names(game))}.")
        return self._offers[game][name].game

    def check_free(self) -> None:
        if self._searches >= self._limits.searches:
            raise Refusal(
                f"The bots are busy with {self._limits.searches} searches, which is the limit. "
                "Try again in a moment.",
                503,
            )

    async def think(self, state: State, name: str | None = None, **budget: int | None) -> Analysis:
        """Without a name, or with one that is no longer on offer, the first that fits thinks."""
        bot = self._bot_for(state.game, name)
        self._searches += 1
        try:
            search = self._pool.submit(lambda: self._analyze(bot(), state, budget))
            return await asyncio.wrap_future(search)
        except Exception as error:
            if repr(error) != self._last_failure:  # a game asks again every second
                log.exception("a bot failed at position %s", state)
            self._last_failure = repr(error)
            raise Refusal("The bot failed.", 500) from None
        finally:
            self._searches -= 1

    async def puzzle(self, game: Game, number: int) -> engine.Json:
        """Finding one is a search like any other."""
        self.check_free()
        self._searches += 1
        try:
            return await asyncio.wrap_future(self._pool.submit(engine.puzzle, game, number))
        except ValueError as error:
            raise Refusal(f"{str(error).capitalize()}.", 404) from None
        finally:
            self._searches -= 1

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _analyze(self, bot: Bot, state: State, budget: dict[str, int | None]) -> Analysis:
        if bot is not self._mcts:
            return bot.analyze(state, **budget)
        if level := budget.get("level"):
            budget = {"nodes": MCTS_LEVELS[level - 1]}
        analysis = bot.analyze(state, **budget)
        duel = engine.is_duel(state.game)  # another game's payoffs are means already
        return _with_mean_value(analysis) if duel and analysis.moves else analysis

    def _add(self, source: Source, offered: Game) -> None:
        """The model plays the game file as it is today, under the options that it trained with."""
        game = engine.with_rules(offered, source.game.rules)
        if game != source.game:
            # This warns of the edit, and refuses a net that no longer fits.
            source.newest().evaluate([game.initial_state()])
        offers, name = self._offers[game.name], source.name
        while name in offers:
            name = f"{name} ({len(offers)})" if name == source.name else f"{name}+"
        offers[name] = _Offer(game, source.newest)

    def _bot_for(self, game: Game, name: str | None) -> Callable[[], Bot]:
        # A game file's options may resize its board, so its models play only their own.
        offers = self._offers[game.name].items()
        able = {key: each.bot for key, each in offers if each.game == game or not game.fingerprint}
        if name == MCTS and name not in able:  # it stands in, for another number of seats
            return lambda: self._mcts
        return able.get(name or "") or next(iter(able.values()), lambda: self._mcts)
