"""Thousands of games stepped together, with every seat played by the caller."""

import functools
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stonezero import _checks, _core
from stonezero._game import Game, GameLike, Rules, State, resolve_game


@dataclass(frozen=True, eq=False)
class Step:
    """A row for each of N games. Where `terminated` is set, the first three show the next game.

    Attributes:
        observation: uint8 (N, planes, height, width), from the mover's side. With
            ``features=True``, it is (N, features).
        action_mask: bool (N, actions), true where legal.
        player: int8 (N,), who is to move, from 0.
        reward: float32 (N,), for the player who just acted: +1, 0 or -1 on a game's last action.
            Among n players a loss is -1 / (n - 1). In a solo game it is each step's gain in score.
        terminated: bool (N,). A draw by the turn limit counts.
    """

    observation: NDArray[np.uint8]
    action_mask: NDArray[np.bool_]
    player: NDArray[np.int8]
    reward: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    _endings: bytes = field(repr=False)  # a row number, payoffs and an observation for each
    _players: int = field(default=0, repr=False)  # older pickles have no payoffs

    @functools.cached_property
    def final_observation(self) -> NDArray[np.uint8]:
        """The last position of each game that just ended, and zeros in the other rows.

        It is shaped like `observation`, and from the side of the player who would move next.
        A finished game has no features, so with ``features=True`` it is all zeros.
        """
        planes = np.zeros_like(self.observation)
        if self._has_planes:
            endings = self._read_endings()
            planes[endings["row"]] = endings["planes"]
        return planes

    @functools.cached_property
    def payoffs(self) -> NDArray[np.float32]:
        """(N, players): `State.payoffs` of each game that just ended, and zeros in other rows."""
        payoffs = np.zeros((len(self.player), self._players), np.float32)
        endings = self._read_endings()
        payoffs[endings["row"]] = endings["payoffs"]
        return payoffs

    @property
    def _has_planes(self) -> bool:
        return self.observation.ndim > 2

    def _read_endings(self) -> NDArray[np.void]:
        payoffs = ("payoffs", "f4", (self._players,))
        planes = ("planes", "u1", self.observation.shape[1:] if self._has_planes else (0,))
        return np.frombuffer(self._endings, np.dtype([("row", "u4"), payoffs, planes]))


class BatchEnv:
    """`num_envs` games, each of which restarts in the step that ends it.

    Outcomes of chance are played inside `reset` and `step`, so a player is always to move.

    Calls release the GIL, and their results do not depend on `threads`. `seed` drives the dice and
    `random_actions`. Arrays that have been returned never change, unless `reuse_buffers` lets
    each `reset` and `step` overwrite those of the last. With `features`, each row of a step's
    `observation` is `State.features()`, as uint8.

    It can be copied or pickled in mid-game. Without a `seed` it draws one when that is first
    needed, so copies that were made before then differ.
    """

    _first_seed: int | None = None  # older pickles have none
    _features = False  # likewise

    def __init__(
        self,
        game: GameLike,
        num_envs: int = 1,
        *,
        rules: Rules | None = None,
        seed: int | None = None,
        threads: int = 1,
        reuse_buffers: bool = False,
        features: bool = False,
    ) -> None:
        self._game = resolve_game(game, rules)
        self._num_envs = _checks.integer("num_envs", num_envs, 1, _core.MAX_ENVS)
        self._threads = _checks.threads(threads)
        self._features = _checks.flag("features", features)
        stream = _checks.seed(seed)
        self._native = self._new_native(stream)
        self._first_seed = None if seed is None else stream
        self._seeded = False  # until the streams are first used
        self._players = self._game.num_players
        reuse = _checks.flag("reuse_buffers", reuse_buffers)
        self._buffers = self._native.new_arrays() if reuse else None
        self._lock = threading.Lock()

    @property
    def game(self) -> Game:
        """The game and rules that are played."""
        return self._game

    @property
    def num_envs(self) -> int:
        """The number of games."""
        return self._num_envs

    def reset(
        self, *, seed: int | None = None, states: State | str | Iterable[State | str] | None = None
    ) -> Step:
        """Begins every game anew, and with a `seed` restarts the random streams.

        `states` is one position for all games, or one for each, as a State or as text. A game also
        goes back to its position after each ending, until the next `reset`.
        """
        stream = None if seed is None else _checks.seed(seed)
        starts = [] if states is None else self._game._pack("states", states, self._num_envs)
        raw = b"".join(starts)
        self._game._native.check_unfinished(raw, "states")  # before the streams change
        with self._lock:
            if stream is not None:
                self._seed(stream)
            elif not self._seeded and self._game._native.chance:
                self._seed(_checks.seed(self._first_seed))
            arrays = self._buffers or self._native.new_arrays()
            self._native.reset(raw, arrays)
            return Step(*arrays, b"", self._players)

    def step(self, actions: ArrayLike) -> Step:
        """Plays one action in each game. If any is illegal, raises ValueError and plays none."""
        checked = _checks.integers("actions", actions, self._num_envs)
        with self._lock:
            if not self._seeded:
                self._start_streams()
            arrays = self._buffers or self._native.new_arrays()
            endings = self._native.step(checked, arrays)
        if endings is None:
            raise _checks.out_of_range("actions", checked, self._game.num_actions)
        return Step(*arrays, endings, self._players)

    def random_actions(self) -> NDArray[np.int64]:
        """A uniformly random legal action for each game, from that game's own stream."""
        with self._lock:
            if not self._seeded:
                self._start_streams()
            return self._native.random_actions()

    def states(self) -> list[State]:
        """Each game's position."""
        with self._lock:
            return self._game._unpack(self._native.states())

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            states, starts, streams = self._native.save()
            saved = dict(vars(self))
        # Positions are kept as text, which outlives their layout in memory.
        unpacked = (self._game._unpack(raw) for raw in (states, starts))
        texts = [[state._text_with_history() for state in each] for each in unpacked]
        reuse = self._buffers is not None
        return saved | {"_native": (*texts, streams), "_buffers": reuse, "_lock": None}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved)
        self._players = self._game.num_players
        *texts, streams = saved["_native"]
        states, starts = (b"".join(self._game._pack("states", each, len(each))) for each in texts)
        self._native = self._new_native(0)
        self._native.restore(states, starts, streams)
        self._buffers = self._native.new_arrays() if saved["_buffers"] else None
        self._lock = threading.Lock()

    def _new_native(self, seed: int) -> _core.BatchEnv:
        game = self._game._native
        return _core.BatchEnv(game, self._num_envs, seed, self._threads, self._features)

    def _start_streams(self) -> None:
        """Those of a given seed go on, since they have rolled the games' first dice."""
        if self._first_seed is None:
            self._seed(_checks.seed(None))
        self._seeded = True

    def _seed(self, seed: int) -> None:
        self._native.seed(seed)
        self._seeded = True
