"""The batch of games against an opponent that the Gymnasium and SB3 environments share."""

import os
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
from stonezero._policy import Player, Resolved, native_policy, resolve_player, warn_of_unused

Seat: TypeAlias = Literal["first", "second", "random"] | int
Opponent: TypeAlias = Player | list[Player] | tuple[Player, ...]
IllegalAction: TypeAlias = Literal["lose", "raise"]
Rows: TypeAlias = NDArray[np.uint32]

SEATS = {"first": 0, "second": 1, "random": None}
DEFAULT_NODES = {"random": 1, "alphabeta": 1000}
DEFAULT_SIMULATIONS = 64
MAX_POOL = 1024
NO_STEP_LIMIT = -1  # as in gymnasium.make
UNKNOWN_SEED = -1  # as in np_random_seed

# The environments' arguments that are kept here, out of reach of an assignment.
SETTINGS = (
    "opponent",
    "opponent_nodes",
    "seat",
    "rules",
    "opening_moves",
    "illegal_action",
    "num_envs",
    "autoreset_mode",
    "max_episode_steps",
    "threads",
    "features",
)


class View(NamedTuple):
    """Episodes from the learner's side, in fresh arrays."""

    observation: NDArray[np.uint8]
    action_mask: NDArray[np.bool_]
    seat: NDArray[np.int64]
    reward: NDArray[np.float64]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    illegal_action: NDArray[np.bool_]
    opponent: NDArray[np.int64]  # its place in the pool


class Endings(NamedTuple):
    """The episodes that a step both ended and replaced. `view` has a row for each of `rows`."""

    rows: Rows
    view: View


def observation_space(game: Game, features: bool = False) -> "spaces.Box[Any]":
    if features:
        return spaces.Box(0, 1, (game.num_features,), np.uint8)
    limits = np.broadcast_to(game._native.plane_limits[:, None, None], game.observation_shape)
    return spaces.Box(0, limits.copy(), dtype=np.uint8)


def current_space(stored: spaces.Space[Any], game: Game, features: bool) -> spaces.Space[Any]:
    """A game file's pickle may be from before every observation showed the side to move."""
    shape = (game.num_features,) if features else game.observation_shape
    return stored if stored.shape == shape else observation_space(game, features)


def illegal_loses(setting: object) -> bool:
    return _checks.choice("illegal_action", setting, ["lose", "raise"]) == "lose"


def position_option(options: Mapping[str, Any] | None, *also_known: str) -> Any:
    if not isinstance(options, Mapping | None):
        raise _checks.wrong_type("options", "a dict", options)
    for key in options or ():
        if key != "position" and key not in also_known:
            _checks.warn(f"reset ignores the option {key!r}; it knows 'position'")
    return (options or {}).get("position")


def _step_limit(max_episode_steps: object) -> int:
    """0 for none."""
    unlimited = (
        isinstance(max_episode_steps, int | np.integer) and max_episode_steps == NO_STEP_LIMIT
    )
    if max_episode_steps is None or unlimited:
        return 0
    return _checks.integer("max_episode_steps", max_episode_steps, 1, 2**62)


def _seat(seat: object, players: int) -> int | None:
    """None for a random one."""
    if not isinstance(seat, str):
        return _checks.integer("seat", seat, 0, players - 1)
    names = [name for name, number in SEATS.items() if (number or 0) < players]
    if seat not in names:
        choices = ", ".join(map(repr, names))
        raise ValueError(f"seat must be {choices} or a number below {players}, not {seat!r}")
    return SEATS[seat]


def _resolved(opponent: Opponent) -> Resolved | tuple[Resolved, ...]:
    if not isinstance(opponent, list | tuple) or callable(opponent):
        return resolve_player("opponent", opponent)
    if not 1 <= len(opponent) <= MAX_POOL:
        raise ValueError(f"opponent must be a pool of 1 to {MAX_POOL}, not of {len(opponent)}")
    return tuple(resolve_player(f"opponent[{i}]", each) for i, each in enumerate(opponent))


class Versus:
    """Each call works on a copy of the games and keeps it last, so one that fails changes none.

    Seeds that are not given are drawn when first needed, so copies made before then differ.
    Pickles hold its attributes, so a new one needs a default in `__setstate__`.
    """

    features = False  # in place of observations; older pickles lack it

    def __init__(
        self,
        game: Game,
        num_envs: int,
        opponent: Opponent,
        opponent_nodes: int | None,
        seat: Seat,
        opening_moves: int,
        illegal_action: IllegalAction,
        max_episode_steps: int | None = None,
        threads: int = 1,
        features: bool = False,
    ) -> None:
        self.game = game
        self.features = _checks.flag("features", features)
        self.size = _checks.integer("num_envs", num_envs, 1, _core.MAX_ENVS)
        self.all_rows: Rows = np.arange(self.size, dtype=np.uint32)
        self._opponent = _resolved(opponent)
        self._threads = _checks.threads(threads)
        self._nodes = opponent_nodes  # None for each bot's default
        if opponent_nodes is not None:
            self._nodes = _checks.integer("opponent_nodes", opponent_nodes, 1, _core.MAX_NODES)
        self._config = (
            _seat(seat, game.num_players),
            _checks.opening_moves(opening_moves),
            _step_limit(max_episode_steps),
            illegal_loses(illegal_action),
        )
        if game.num_players == 1:
            _checks.no_effect(f"{game.name} is a solo game", opponent=opponent != "random")
        warn_of_unused(self.opponents, self._threads, opponent_nodes=opponent_nodes)
        self._masks: NDArray[np.bool_] | None = None  # until the first reset
        self._seeds: list[int] | None = None
        self._generators: dict[int, np.random.Generator] = {}  # by row, once asked for
        self._connect()

    @property
    def pooled(self) -> bool:
        return isinstance(self._opponent, tuple)

    @property
    def opponents(self) -> tuple[Resolved, ...]:
        return self._opponent if isinstance(self._opponent, tuple) else (self._opponent,)

    def pool_info(self, drawn: object) -> dict[str, Any]:
        """What an `info` has besides, if the opponent is a pool."""
        return {"opponent": drawn} if self.pooled else {}

    @property
    def started(self) -> bool:
        return self._masks is not None

    def seeds(self) -> list[int]:
        """The last seed of each game."""
        if self._seeds is None:
            drawn = np.frombuffer(os.urandom(8 * self.size), np.uint64)
            self._games.seed(self.all_rows, drawn)
            self._seeds = [int(seed) for seed in drawn]
        return self._seeds

    def generator(self, row: int) -> np.random.Generator:
        """The `np_random` that a single environment would have. The games do not draw from it."""
        if row not in self._generators:
            seed = self.seeds()[row]
            self._generators[row] = np.random.default_rng(None if seed == UNKNOWN_SEED else seed)
        return self._generators[row]

    def seed_from(self, rows: Sequence[int], generators: Sequence[np.random.Generator]) -> None:
        """Restarts each of these games' streams with a draw from its generator."""
        for each in generators:
            if not isinstance(each, np.random.Generator | np.random.RandomState):
                raise _checks.wrong_type("np_random", "a NumPy Generator", each)
        seeds = self.seeds()
        drawn = [int.from_bytes(each.bytes(8), "little") for each in generators]
        self._games.seed(np.array(rows, np.uint32), np.array(drawn, np.uint64))
        for row, generator in zip(rows, generators, strict=True):
            seeds[row], self._generators[row] = UNKNOWN_SEED, generator

    def reset(
        self, mode: AutoresetMode, seed: object, position: object, rows: Rows | None = None
    ) -> View:
        """`seed` and `position` are each one for all games, or a list in which any may be None."""
        if rows is None:
            rows = self.all_rows
        elif len(rows) < self.size:
            self._started()
        new_seeds = _seeds_by_row(seed, rows, self.size)
        seeds = self.seeds()
        games = self._games.copy()
        if new_seeds:
            words = [each % _checks.SEEDS for each in new_seeds.values()]
            games.seed(np.array(list(new_seeds), np.uint32), np.array(words, np.uint64))

        if position is not None:
            listed = isinstance(position, Sequence | np.ndarray) and not isinstance(position, str)
            positions: Any = position if listed else [position] * self.size
            given = _given("position", positions, self.size)[rows]
            starts = [self.game._pack_one("position", positions[row]) for row in rows[given]]
            games.reset(rows[given], b"".join(starts), self._policy)
            rows = rows[~given]
        games.reset(rows, b"", self._policy)
        view = self._keep(games, mode)
        for row, each in new_seeds.items():
            seeds[row] = each
            self._generators.pop(row, None)
        return view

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
            endings = Endings(ended, View(*games.observe(ended, self.features)))
        if len(ended) > 0:
            games.reset(ended, b"", self._policy)
        view = self._keep(games, mode)
        if endings:
            view.reward[ended] = endings.view.reward
            view.terminated[ended] = endings.view.terminated
            view.truncated[ended] = endings.view.truncated
        return view, endings

    def action_masks(self) -> NDArray[np.bool_]:
        return self._started().copy()

    def states(self) -> list[State]:
        return self.game._unpack(self._games.states())

    def upgrade(self, mode: AutoresetMode, first_seed: int | None) -> None:
        """Completes a vector environment's batch from a pickle of version 1, with its one seed."""
        if self.started:
            self._keep(self._games, mode)
            if first_seed is not None and first_seed != UNKNOWN_SEED:
                self._seeds = list(range(first_seed, first_seed + self.size))

    def __getstate__(self) -> dict[str, Any]:
        saved = vars(self) | {"_games": self._games.save(), "_policy": None}
        if self.pooled:
            saved["_drawn"] = View(*self._games.observe(self.all_rows)).opponent.tolist()
        return saved

    def __setstate__(self, saved: dict[str, Any]) -> None:
        seeds = None if saved["_masks"] is None else [UNKNOWN_SEED] * saved["size"]
        vars(self).update({"_seeds": seeds, "_generators": {}} | saved)
        self._connect()
        self._games.restore(saved["_games"], vars(self).pop("_drawn", [0] * self.size))

    def _connect(self) -> None:
        self._games = _core.Versus(self.game._native, self.size, *self._config)
        self._policy = []
        for each in self.opponents:
            name = each._name if isinstance(each, Bot) else ""
            budget = (self._nodes or DEFAULT_NODES.get(name, DEFAULT_SIMULATIONS), None, None)
            self._policy.append(native_policy("opponent", each, self.game, budget, self._threads))

    def _started(self) -> NDArray[np.bool_]:
        if self._masks is None:
            raise ResetNeeded("call reset first, for every game")
        return self._masks

    def _keep(self, games: _core.Versus, mode: AutoresetMode) -> View:
        view = View(*games.observe(self.all_rows, self.features))
        if mode is AutoresetMode.NEXT_STEP:
            # The next step wants an action here and takes any. An empty mask would be a NaN policy.
            view.action_mask[view.terminated] = True
        self._games, self._masks = games, view.action_mask
        return view


def _seeds_by_row(seed: Any, rows: Rows, size: int) -> dict[int, int]:
    if seed is None:
        return {}
    if isinstance(seed, Sequence | np.ndarray) and np.ndim(seed) > 0:
        seeded = rows[_given("seed", seed, size)[rows]]
        return {row: _checks.whole_seed(seed[row]) for row in seeded.tolist()}
    first = _checks.whole_seed(seed)
    return {row: first + row for row in rows.tolist()}


def _given(name: str, values: Any, size: int) -> NDArray[np.bool_]:
    if len(values) != size:
        raise ValueError(f"{name} must be one value or a list of {size}, not of {len(values)}")
    return np.array([value is not None for value in values])
