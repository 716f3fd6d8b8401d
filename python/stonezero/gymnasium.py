"""Gymnasium environments, in which the opponent is part of the environment."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from stonezero import _checks
from stonezero._game import GameLike, Rules, State, game_names, resolve_game
from stonezero._rl import rendering, sub_envs, versus
from stonezero._rl.copying import independent_copy

__all__ = ["Env", "VectorEnv"]

_Planes = NDArray[np.uint8]
_Info = dict[str, Any]
_METADATA = {"render_modes": list(rendering.MODES), "render_fps": rendering.FPS}


class Env(gymnasium.Env[_Planes, np.int64]):
    """One game against an opponent; ``gymnasium.make("stonezero/Stones-v0")`` gives one.

    For any game, such as a game file, it is ``gymnasium.make("stonezero/Game-v1", game=...)``.

    A step plays your action, then the opponent's until you are to move again, which in a Fal Dachai
    chain may be at once. Observations are always from your side. The reward is +1, 0 or -1 at the
    end. Every ending by the rules is `terminated`, a draw by the turn limit too.

    Outcomes of chance are played inside `reset` and `step`, from the seed. Among n players, the
    opponent takes every other seat, and a loss is -1 / (n - 1). A solo game has no opponent, and
    its reward is each step's gain in score.

    `info` holds "action_mask" (int8, as `action_space.sample` wants), "seat" (from 0) and
    "illegal_action". ``reset(options={"position": ...})`` starts from a State or its text.

    It can be copied or pickled in mid-game. Without a seed it draws one at the first reset, so
    copies that were made before then differ. Assigning `np_random` also seeds it.

    Args:
        game: A Game, its name or a game file, with `rules` as in `Game`.
        opponent: A Bot, anything that `Bot.load` takes, or a function as in `match`. A list of
            those is a pool, from which each episode draws one; `info["opponent"]` is its index.
        opponent_nodes: A bot's search for each action; by default 64 simulations for a model or
            mcts, and 1,000 positions for alphabeta.
        seat: Yours: a number from 0, "first", "second", or "random" for each episode.
        opening_moves: Random moves before each episode, which vary a model opponent's games.
        illegal_action: "lose" ends the game with -1; "raise" raises ValueError and plays nothing.
        render_mode: "ansi", "rgb_array", or "human", which prints the board at each step.
        features: Each observation is `State.features()`, as uint8. A terminated episode has none,
            so its last observation is all zeros.
    """

    metadata = _METADATA

    def __init__(
        self,
        game: GameLike,
        *,
        opponent: versus.Opponent = "random",
        opponent_nodes: int | None = None,
        seat: versus.Seat = "first",
        rules: Rules | None = None,
        opening_moves: int = 0,
        illegal_action: versus.IllegalAction = "lose",
        render_mode: rendering.RenderMode = None,
        features: bool = False,
    ) -> None:
        self.game = resolve_game(game, rules)
        self.render_mode = rendering.checked_mode(render_mode)
        settings = (opponent, opponent_nodes, seat, opening_moves, illegal_action)
        self._batch = versus.Versus(self.game, 1, *settings, features=features)
        self.observation_space = versus.observation_space(self.game, features)
        self.action_space = gymnasium.spaces.Discrete(self.game.num_actions)

    @property
    def state(self) -> State:
        """The current position."""
        return self._batch.states()[0]

    @property
    def np_random(self) -> np.random.Generator:
        """Assigning one seeds the dice, the opponent, the openings and the seats."""
        return super().np_random

    @np_random.setter
    def np_random(self, value: np.random.Generator) -> None:
        self._batch.seed_from([0], [value])
        self._np_random, self._np_random_seed = value, versus.UNKNOWN_SEED

    def action_masks(self) -> NDArray[np.bool_]:
        """True for each legal action. sb3-contrib's MaskablePPO calls this."""
        return self._batch.action_masks().reshape(-1)

    def reset(
        self, *, seed: int | None = None, options: _Info | None = None
    ) -> tuple[_Planes, _Info]:
        position = versus.position_option(options)
        seeded = self._batch.started or self._np_random_seed == versus.UNKNOWN_SEED
        stream = self.np_random_seed if seed is None and not seeded else seed
        view = self._batch.reset(AutoresetMode.DISABLED, [stream], [position])
        super().reset(seed=None if seed is None else int(seed))
        return self._show(view)

    def step(self, action: np.int64 | int) -> tuple[_Planes, float, bool, bool, _Info]:
        number = _checks.integer("action", action, 0, self.game.num_actions - 1)
        view, _ = self._batch.step([number], AutoresetMode.DISABLED)
        observation, info = self._show(view)
        return observation, view.reward.item(), view.terminated.item(), False, info

    def render(self) -> Any:
        return rendering.render(self.state, self.render_mode)

    def set_wrapper_attr(self, name: str, value: Any, *, force: bool = True) -> bool:
        if name in versus.SETTINGS and not hasattr(self, name):
            _checks.warn(f"setting {name} has no effect: it is fixed once the environment is made")
        return super().set_wrapper_attr(name, value, force=force)

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved)
        features = self._batch.features
        self.observation_space = versus.current_space(self.observation_space, self.game, features)

    def __copy__(self) -> "Env":
        return independent_copy(self, *self._batch.opponents)

    def _show(self, view: versus.View) -> tuple[_Planes, _Info]:
        if self.render_mode == "human":
            self.render()
        info = {
            "action_mask": view.action_mask[0].astype(np.int8),
            "seat": view.seat.item(),
            "illegal_action": view.illegal_action.item(),
        }
        return view.observation[0], info | self._batch.pool_info(view.opponent.item())


class VectorEnv(gymnasium.vector.VectorEnv[_Planes, NDArray[np.int64], NDArray[Any]]):
    """Many of `Env` in one native batch; ``gymnasium.make_vec`` gives one.

    It returns what a SyncVectorEnv of them would, but for one thing: under next-step autoreset, a
    terminated game's mask is all true, since the next step wants an action for it and takes any.
    `reset` takes the options "reset_mask" and "position", which is one for all games or a list.

    Args:
        num_envs: The number of games.
        autoreset_mode: Any AutoresetMode, or its value, such as "SameStep".
        max_episode_steps: A cap on your actions, at which an episode is `truncated`; -1 for none.
        threads: How many a bot opponent thinks on. They never change a result.

    The other arguments are those of `Env`.
    """

    metadata = _METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        game: GameLike,
        num_envs: int = 1,
        *,
        opponent: versus.Opponent = "random",
        opponent_nodes: int | None = None,
        seat: versus.Seat = "first",
        rules: Rules | None = None,
        opening_moves: int = 0,
        illegal_action: versus.IllegalAction = "lose",
        render_mode: rendering.RenderMode = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        threads: int = 1,
        features: bool = False,
    ) -> None:
        if not isinstance(autoreset_mode, AutoresetMode):
            modes = [mode.value for mode in AutoresetMode]
            autoreset_mode = AutoresetMode(_checks.choice("autoreset_mode", autoreset_mode, modes))
        self.autoreset_mode = autoreset_mode
        self.metadata = _METADATA | {"autoreset_mode": autoreset_mode}
        self.game = resolve_game(game, rules)
        self.render_mode = rendering.checked_mode(render_mode)
        self._batch = versus.Versus(
            self.game,
            num_envs,
            opponent,
            opponent_nodes,
            seat,
            opening_moves,
            illegal_action,
            max_episode_steps,
            threads,
            features,
        )
        self.num_envs = self._batch.size
        self.single_observation_space = versus.observation_space(self.game, features)
        self.single_action_space = gymnasium.spaces.Discrete(self.game.num_actions)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._attributes: dict[str, dict[int, Any]] = {}  # those of set_attr, by game

    @property
    def np_random_seed(self) -> tuple[int, ...]:  # type: ignore[override]
        """Each game's seed, or -1 where it came from a generator."""
        return tuple(self._batch.seeds())

    @property
    def np_random(self) -> np.random.Generator:
        """One for the batch. Assigning one seeds every game with a draw from it."""
        return super().np_random

    @np_random.setter
    def np_random(self, value: np.random.Generator) -> None:
        self._batch.seed_from(range(self.num_envs), [value] * self.num_envs)
        self._np_random = value

    def states(self) -> list[State]:
        """Each game's position."""
        return self._batch.states()

    def action_masks(self) -> NDArray[np.bool_]:
        """(num_envs, actions), true where legal."""
        return self._batch.action_masks()

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: _Info | None = None
    ) -> tuple[_Planes, _Info]:
        position = versus.position_option(options, "reset_mask")
        rows = mask = None
        if options and "reset_mask" in options:
            mask = _checks.array("reset_mask", options["reset_mask"])
            if _checks.shaped("reset_mask", mask, (self.num_envs,)).dtype != np.bool_:
                raise TypeError(f"reset_mask must have dtype bool, not {mask.dtype}")
            rows = self._batch.all_rows[mask]
        view = self._batch.reset(self.autoreset_mode, seed, position, rows)
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
        return self._show(view, mask)

    def step(
        self, actions: NDArray[np.int64]
    ) -> tuple[_Planes, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], _Info]:
        view, endings = self._batch.step(actions, self.autoreset_mode)
        observation, info = self._show(view)
        if endings:
            info |= self._final_info(endings)
        return observation, view.reward, view.terminated, view.truncated, info

    def render(self) -> Any:
        frames = tuple(rendering.render(state, self.render_mode) for state in self.states())
        return None if self.render_mode in (None, "human") else frames

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Calls a method of each game, such as "action_masks", or gives an attribute of each."""
        rows = range(self.num_envs)
        if name in sub_envs.METHODS:
            if args or kwargs:
                raise TypeError(f"{name} takes no arguments")
            return tuple(sub_envs.results(self, name, rows))
        found = sub_envs.get(self, name, rows)
        return tuple(each(*args, **kwargs) if callable(each) else each for each in found)

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """An attribute of each game, as an `Env` has it or as `set_attr` left it."""
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """Gives every game one value, or each its own from a list or tuple. Settings are fixed."""
        if not isinstance(values, list | tuple):
            values = [values] * self.num_envs
        if len(values) != self.num_envs:
            raise ValueError(
                f"values must be one value or a list of {self.num_envs}, not of {len(values)}"
            )
        sub_envs.assign(self, name, range(self.num_envs), values)

    def __copy__(self) -> "VectorEnv":
        return independent_copy(self, *self._batch.opponents)

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved)
        single = versus.current_space(
            self.single_observation_space, self.game, self._batch.features
        )
        if single is not self.single_observation_space:
            self.single_observation_space = single
            self.observation_space = batch_space(single, self.num_envs)
        if "_attributes" not in saved:
            self._attributes = {}
            self._batch.upgrade(self.autoreset_mode, self._np_random_seed)

    def _show(
        self, view: versus.View, present: NDArray[np.bool_] | None = None
    ) -> tuple[_Planes, _Info]:
        if self.render_mode == "human":
            self.render()
        if present is None:
            present = np.ones(self.num_envs, np.bool_)
        return view.observation, _with_masks(self._info(view), present)

    def _final_info(self, endings: versus.Endings) -> _Info:
        ended = np.zeros(self.num_envs, np.bool_)
        ended[endings.rows] = True
        observations = np.full(self.num_envs, None, object)
        for row, planes in zip(endings.rows.tolist(), endings.view.observation, strict=True):
            observations[row] = planes
        info = {}
        for key, values in self._info(endings.view).items():
            info[key] = np.zeros((self.num_envs, *values.shape[1:]), values.dtype)
            info[key][endings.rows] = values
        final = {"final_obs": observations, "final_info": _with_masks(info, ended)}
        return _with_masks(final, ended)

    def _info(self, view: versus.View) -> _Info:
        return {
            "action_mask": view.action_mask.view(np.int8).copy(),
            "seat": view.seat,
            "illegal_action": view.illegal_action,
        } | self._batch.pool_info(view.opponent)


def _with_masks(info: _Info, present: NDArray[np.bool_]) -> _Info:
    return info | {f"_{key}": present.copy() for key in info}


def _register() -> None:
    for name in (*game_names(), None):
        env_id = f"stonezero/{name.title().replace('-', '')}-v0" if name else "stonezero/Game-v1"
        if env_id not in gymnasium.registry:
            gymnasium.register(
                env_id,
                entry_point=f"{__name__}:Env",
                vector_entry_point=f"{__name__}:VectorEnv",
                kwargs={"game": name} if name else {},
            )
