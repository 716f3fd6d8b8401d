"""A Stable-Baselines3 VecEnv. Importing it needs the extra ``stonezero[sb3]``, and loads torch."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray

from stonezero import _checks
from stonezero._game import GameLike
from stonezero._rl import rendering, sub_envs, versus
from stonezero._rl.copying import independent_copy
from stonezero.gymnasium import VectorEnv

try:
    from stable_baselines3.common.vec_env import base_vec_env
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "stonezero.sb3 needs Stable-Baselines3: pip install sb3-contrib", name=error.name
    ) from error

__all__ = ["VecEnv"]


class VecEnv(base_vec_env.VecEnv):
    """Many games against an opponent in one native batch, with the masks that MaskablePPO asks for.

    It takes the arguments of `stonezero.gymnasium.VectorEnv`, but for `autoreset_mode`: a game
    restarts in the step that ends it. Wrap it in VecMonitor to log episode rewards.
    """

    def __init__(self, game: GameLike, num_envs: int = 1, **options: Any) -> None:
        if "autoreset_mode" in options:
            raise TypeError(
                "autoreset_mode cannot be given: a VecEnv always resets in the same step"
            )
        self._env = VectorEnv(game, num_envs, autoreset_mode=AutoresetMode.SAME_STEP, **options)
        self._batch = self._env._batch
        self._actions: NDArray[Any] | None = None
        super().__init__(
            num_envs, self._env.single_observation_space, self._env.single_action_space
        )
        self.metadata["render_fps"] = rendering.FPS  # type: ignore[assignment]

    def action_masks(self) -> NDArray[np.bool_]:
        """(num_envs, actions), true where legal."""
        return self._batch.action_masks()

    def reset(self) -> NDArray[np.uint8]:
        positions = [versus.position_option(options) for options in self._options]
        view = self._batch.reset(AutoresetMode.SAME_STEP, self._seeds, positions)
        self._reset_seeds()
        self._reset_options()
        self.reset_infos = [{"seat": seat} for seat in view.seat.tolist()]
        return self._show(view)

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> base_vec_env.VecEnvStepReturn:
        view, endings = self._batch.step(self._actions, AutoresetMode.SAME_STEP)
        infos: list[dict[str, Any]] = [
            {"TimeLimit.truncated": False, "illegal_action": False, "seat": seat}
            for seat in view.seat.tolist()
        ]
        if self._batch.pooled:
            for info, drawn in zip(infos, view.opponent.tolist(), strict=True):
                info["opponent"] = drawn
        if endings:
            last = endings.view
            for i, row in enumerate(endings.rows.tolist()):
                self.reset_infos[row] = {"seat": infos[row]["seat"]}
                infos[row] = {
                    "TimeLimit.truncated": bool(last.truncated[i] and not last.terminated[i]),
                    "illegal_action": bool(last.illegal_action[i]),
                    "seat": int(last.seat[i]),
                    "terminal_observation": last.observation[i],
                } | self._batch.pool_info(int(last.opponent[i]))
        dones = view.terminated | view.truncated
        return self._show(view), view.reward.astype(np.float32), dones, infos

    def close(self) -> None:
        """There is nothing to release."""

    def get_images(self) -> list[NDArray[np.uint8]]:
        return [state.rgb_array() for state in self._batch.states()]

    def get_attr(self, attr_name: str, indices: base_vec_env.VecEnvIndices = None) -> list[Any]:
        """Knows a single Env's settings, `state`, `action_masks`, `render`, and what was set."""
        return sub_envs.get(self._env, attr_name, self._get_indices(indices))

    def set_attr(
        self, attr_name: str, value: Any, indices: base_vec_env.VecEnvIndices = None
    ) -> None:
        """Keeps a value for `get_attr`. The games' own settings are fixed."""
        rows = list(self._get_indices(indices))
        sub_envs.assign(self._env, attr_name, rows, [value] * len(rows))

    def env_method(
        self,
        method_name: str,
        *method_args: Any,
        indices: base_vec_env.VecEnvIndices = None,
        **method_kwargs: Any,
    ) -> list[Any]:
        """Calls "action_masks", "render" or a function that was set, for each game."""
        rows = self._get_indices(indices)
        if method_name not in sub_envs.METHODS:
            methods = sub_envs.get(self._env, method_name, rows)
            return [method(*method_args, **method_kwargs) for method in methods]
        if method_args or method_kwargs:
            _checks.warn(f"{method_name} takes no arguments, so these have no effect")
        return sub_envs.results(self._env, method_name, rows)

    def env_is_wrapped(
        self,
        wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]],
        indices: base_vec_env.VecEnvIndices = None,
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def __copy__(self) -> "VecEnv":
        return independent_copy(self, *self._batch.opponents)

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved)
        self.observation_space = self._env.single_observation_space
        self._env._attributes |= vars(self).pop("_attributes", {})  # in a pickle of version 1

    def _show(self, view: versus.View) -> NDArray[np.uint8]:
        if self.render_mode == "human":
            self._env.render()
        return view.observation
