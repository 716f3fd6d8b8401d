"""Each game of a native batch as if it were an Env, for `get_attr`, `set_attr` and `call`."""

import functools
from collections.abc import Iterable, Sequence
from typing import Any, Protocol

from stonezero._rl import rendering, versus

# The vector environment's name for what all its games have alike.
COMMON = {name: name for name in ("game", "metadata", "render_mode", "spec")} | {
    "observation_space": "single_observation_space",
    "action_space": "single_action_space",
}
METHODS = ("action_masks", "render")
FIXED = {*COMMON, *METHODS, *versus.SETTINGS, "state", "np_random_seed", "reset", "step"}


class Vector(Protocol):
    """What is used of a `stonezero.gymnasium.VectorEnv`, besides the COMMON attributes."""

    num_envs: int
    render_mode: str | None
    _batch: versus.Versus
    _attributes: dict[str, dict[int, Any]]


def get(envs: Vector, name: str, rows: Iterable[int]) -> list[Any]:
    rows = _resolved(envs, rows)
    batch = envs._batch
    if name in COMMON:
        return [getattr(envs, COMMON[name])] * len(rows)
    if name in METHODS:
        return [functools.partial(_result, envs, name, row) for row in rows]
    if name in ("state", "np_random_seed"):
        values = batch.states() if name == "state" else batch.seeds()
        return [values[row] for row in rows]
    if name == "np_random":
        return [batch.generator(row) for row in rows]
    if name in ("reset", "step"):
        raise AttributeError(f"the games {name} together: use the vector environment's own {name}")
    try:
        return [envs._attributes[name][row] for row in rows]
    except KeyError:
        raise AttributeError(f"the games have no attribute {name!r}") from None


def assign(envs: Vector, name: str, rows: Iterable[int], values: Sequence[Any]) -> None:
    rows = _resolved(envs, rows)
    if name in FIXED:
        raise AttributeError(f"{name} is fixed once the environment is made")
    if name == "np_random":
        envs._batch.seed_from(rows, values)
    else:
        envs._attributes.setdefault(name, {}).update(zip(rows, values, strict=True))


def results(envs: Vector, method: str, rows: Iterable[int]) -> list[Any]:
    """What one of the METHODS gives for each game, from one pass over the batch."""
    rows = _resolved(envs, rows)
    if method == "action_masks":
        masks = envs._batch.action_masks()
        return [masks[row] for row in rows]
    states = envs._batch.states()
    return [rendering.render(states[row], envs.render_mode) for row in rows]


def _result(envs: Vector, method: str, row: int) -> Any:
    return results(envs, method, [row])[0]


def _resolved(envs: Vector, rows: Iterable[int]) -> list[int]:
    """A negative row counts from the end."""
    every = range(envs.num_envs)
    return [every[row] for row in rows]
