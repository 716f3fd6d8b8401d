"""The batch of games against an opponent that the Gymnasium and SB3 environments share."""

import os
import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray

from stonezero import _checks, _core
from stonezero._bot import Bot
from stonezero._game import Game, State
from stonezero._policy import Player, native_policy, resolve_player

Seat: TypeAlias = Literal["first", "second", "random", 0, 1]
IllegalAction: TypeAlias = Literal["lose", "raise"]
Rows: TypeAlias = NDArray[np.uint32]

SEATS = {"first": 0, "second": 1, "random": None}
DEFAULT_NODES = {"random": 1, "alphabeta": 1000}
DEFAULT_SIMULATIONS = 64


class View(NamedTuple):
    """Episodes from the learner's side, in fresh arrays."""

    observation: NDArray[np.uint8]
    action_mask: NDArray[np.bool_]
    seat: NDArray[np.int64]
    reward: NDArray[np.float64]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    illegal_action: NDArray[np.bool_]


class Endings(NamedTuple):
    """The episodes that a step both ended and replaced. `view` has a row for each of `rows`."""

    rows: Rows
    view: View


def observation_space(game: Game) -> spaces.Space[Any]:
    limits = np.broadcast_to(game._native.plane_limits[:, None, None], game.observation_shape)
    return spaces.Box(0, limits.copy(), dtype=np.uint8)


def illegal_loses(setting: object) -> bool:
    return _checks.choice("illegal_action", setting, ["lose", "raise"]) == "lose"


def position_option(options: Mapping[str, Any] | None, *also_known: str) -> Any:
    if not isinstance(options, Mapping | None):
        raise _checks.wrong_type("options", "a dict", options)
    if unknown := set(options or ()) - {"position", *also_known}:
        warnings.warn(f"reset ignores the options {unknown}; it knows 'position'", stacklevel=3)
    return (options or {}).get("position")


class Versus:
    """Each call works on a copy of the games and keeps it last, so one that fails changes none."""

    def __init__(
        self,
        game: Game,
        num_envs: int,
        opponent: Player,
        opponent_nodes: int | None,
        seat: Seat,
        opening_moves: int,
        illegal_action: IllegalAction,
        max_episode_steps: int | None = None,
        threads: int = 1,
    ) -> None:
        self.game = game
        self.size = _checks.integer("num_envs", num_envs, 1, _core.MAX_ENVS)
        self.all_rows: Rows = np.arange(self.size, dtype=np.uint32)
        self._opponent = resolve_player("opponent", opponent)
        if opponent_nodes is None:
            name = self._opponent._name if isinstance(self._opponent, Bot) else ""
            opponent_nodes = DEFAULT_NODES.get(name, DEFAULT_SIMULATIONS)
        self._nodes = _checks.integer("opponent_nodes", opponent_nodes, 1, _core.MAX_NODES)
        self._threads = _checks.threads(threads)
        self._config = (
            SEATS[_checks.choice("seat", seat, list(SEATS))]
            if isinstance(seat, str)
            else _checks.integer("seat", seat, 0, 1),
            _checks.opening_moves(opening_moves),
            0
            if max_episode_steps is None
            else _checks.integer("max_episode_steps", max_episode_steps, 1, 2**62),
            illegal_loses(illegal_action),
        )
        self._masks: NDArray[np.bool_] | None = None  # until the first reset
        self._connect()
        self._games.seed(self.all_rows, np.frombuffer(os.urandom(8 * self.size), np.uint64))

    def reset(self, seed: object = None, position: object = None, rows: Rows | None = None) -> View:
        """`seed` and `position` are each one for all games, or a list in which any may be None."""
        games = self._games.copy()
        if rows is None:
            rows = self.all_rows
        elif len(rows) < self.size:
            self._started()
        if isinstance(seed, Sequence | np.ndarray) and np.ndim(seed) > 0:
            seeded = rows[_given("seed", seed, self.size)[rows]]
            games.seed(seeded, np.array([_checks.seed(seed[row]) for row in seeded], np.uint64))
        elif seed is not None:
            games.seed(rows, rows.astype(np.uint64) + np.uint64(_checks.seed(seed)))

        if position is not None:
            listed = isinstance(position, Sequence | np.ndarray) and not isinstance(position, str)
            positions: Any = position if listed else [position] * self.size
            given = _given("position", positions, self.size)[rows]
            starts = [self.game._pack_one("position", positions[row]) for row in rows[given]]
            games.reset(rows[given], b"".join(starts), self._policy)
            rows = rows[~given]
        games.reset(rows, b"", self._policy)
        return self._keep(games)

    def step(self, actions: object, mode: AutoresetMode) -> tuple[View, Endings | None]:
        self._started()
        games = self._games.copy()
        ended = games.ended()
        if len(ended) > 0:
            if mode is not AutoresetMode.NEXT_STEP:
                raise ResetNeeded(f"game {ended[0]} is over; reset it before the next step")
            actions = _checks.integers("actions", actions, self.size).copy()
            actions[ended] = 0  # ignored, so anything will do
        checked = _checks.indices("actions", actions, self.size, self.game.num_actions)
        games.step(checked.astype(np.uint16), self._policy)

        endings = None
        if mode is AutoresetMode.SAME_STEP and len(ended := games.ended()) > 0:
            endings = Endings(ended, View(*games.observe(ended)))
        if len(ended) > 0:
            games.reset(ended, b"", self._policy)
        view = self._keep(games)
        if endings:
            view.reward[ended] = endings.view.reward
            view.terminated[ended] = endings.view.terminated
            view.truncated[ended] = endings.view.truncated
        return view, endings

    def action_masks(self) -> NDArray[np.bool_]:
        return self._started().copy()

    def states(self) -> list[State]:
        return self.game._unpack(self._games.states())

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_games": self._games.save(), "_policy": None}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved)
        self._connect()
        self._games.restore(saved["_games"])

    def _connect(self) -> None:
        self._games = _core.Versus(self.game._native, self.size, *self._config)
        budget = (self._nodes, None, None)
        self._policy = native_policy("opponent", self._opponent, self.game, budget, self._threads)

    def _started(self) -> NDArray[np.bool_]:
        if self._masks is None:
            raise ResetNeeded("call reset first, for every game")
        return self._masks

    def _keep(self, games: _core.Versus) -> View:
        view = View(*games.observe(self.all_rows))
        self._games, self._masks = games, view.action_mask
        return view


def _given(name: str, values: Any, size: int) -> NDArray[np.bool_]:
    if len(values) != size:
        raise ValueError(f"{name} must be one value or a list of {size}, not of {len(values)}")
    return np.array([value is not None for value in values])
