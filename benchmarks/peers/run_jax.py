"""Pgx's and Ludax's environments and mctx's Gumbel search, each compiled whole by XLA."""

import functools
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import pgx
from timing import Work, main

Array = Any
Games = Any  # a batch of Pgx states
Net = Callable[[Array, int], tuple[Array, Array]]  # observations to so many logits, and values
SIMULATIONS = 32


def restarting(env: Any, games: int) -> tuple[Games, Callable[..., Games]]:
    """First states, and a step that goes back to them: cheaper than Pgx's own auto_reset."""
    starts = jax.vmap(env.init)(jax.random.split(jax.random.key(0), games))

    def step(state: Games, action: Array, start: Games, *dice: Array) -> Games:
        state = env.step(state.replace(terminated=jnp.bool_(False)), action, *dice)
        ending = start.replace(rewards=state.rewards, terminated=state.terminated)
        return jax.tree.map(functools.partial(jnp.where, state.terminated), ending, state)

    return starts, lambda states, actions, *dice: jax.vmap(step)(states, actions, starts, *dice)


def random_actions(key: Array, masks: Array) -> Array:
    """One draw a game, where Pgx's own act_randomly takes one an action."""
    counts = jnp.cumsum(masks, axis=1, dtype=jnp.int32)
    chosen = (jax.random.uniform(key, masks.shape[:1]) * counts[:, -1]).astype(jnp.int32)
    return (counts <= chosen[:, None]).sum(axis=1)


def repeated(move: Callable[[Array, Games], Games], states: Games, times: int, worth: int) -> Work:
    def once(_: Array, carried: tuple[Array, Games]) -> tuple[Array, Games]:
        key, used = jax.random.split(carried[0])
        return key, move(used, carried[1])

    run = jax.jit(lambda carried: jax.lax.fori_loop(0, times, once, carried))
    carried = (jax.random.key(1), states)

    def work() -> int:
        nonlocal carried
        carried = jax.block_until_ready(run(carried))
        return times * worth

    return work


def ludax_steps(game: str, games: int, fused: int) -> Work:
    """Its steps make no observation, and it is spared that."""
    import ludax.games  # here, so that the other peers can be measured without it

    return steps_of(ludax.LudaxEnvironment(game_str=getattr(ludax.games, game)), games, fused)


def pgx_steps(game: str, games: int, fused: int) -> Work:
    return steps_of(pgx.make(game), games, fused, chance=game in ("backgammon", "2048"))


def steps_of(env: Any, games: int, fused: int, chance: bool = False) -> Work:
    """`fused` steps run in one call, without a return to Python."""
    starts, step = restarting(env, games)

    def move(key: Array, states: Games) -> Games:
        dice = [jax.random.split(jax.random.fold_in(key, 1), games)] if chance else []
        return step(states, random_actions(key, states.legal_action_mask), *dice)

    return repeated(
        move,
        starts,
        fused,
        games,
    )


def weights(layer: int, *shape: int) -> Array:
    values = np.random.default_rng(layer).normal(size=shape) / np.sqrt(np.prod(shape[:-1]))
    return jnp.asarray(values, jnp.float32)


def dense(layer: int, x: Array, width: int) -> Array:
    matrix, bias = weights(layer, x.shape[-1], width), weights(layer, width) / width
    return x @ matrix.astype(x.dtype) + bias.astype(x.dtype)


def heads(x: Array, actions: int) -> tuple[Array, Array]:
    outputs = dense(0, x, actions + 1)
    return outputs[:, :actions], jnp.tanh(outputs[:, actions])


def constant(planes: Array, actions: int) -> tuple[Array, Array]:
    return jnp.zeros((len(planes), actions)), jnp.zeros(len(planes))


def mlp(planes: Array, actions: int) -> tuple[Array, Array]:
    x = planes.reshape(len(planes), -1)
    return heads(jax.nn.relu(dense(2, jax.nn.relu(dense(1, x, 256)), 256)), actions)


def resnet(
    blocks: int, channels: int, dtype: Any, planes: Array, actions: int
) -> tuple[Array, Array]:
    """With its norms folded. It is spared our net's pooling."""

    def convolve(layer: int, x: Array) -> Array:
        kernel = weights(layer, 3, 3, x.shape[-1], channels).astype(dtype)
        layout = ("NHWC", "HWIO", "NHWC")
        return jax.lax.conv_general_dilated(x, kernel, (1, 1), "SAME", None, None, layout) + 0.1

    x = jax.nn.relu(convolve(2, planes.astype(dtype)))
    for layer in range(3, 3 + 2 * blocks, 2):
        x = jax.nn.relu(x + convolve(layer + 1, jax.nn.relu(convolve(layer, x))))
    return heads(jax.nn.relu(dense(1, x, 8)).reshape(len(x), -1).astype(jnp.float32), actions)


NETS: dict[str, Net] = {
    "none": constant,
    "mlp:256x2": mlp,
    "resnet:2x32": functools.partial(resnet, 2, 32, jnp.float32),
    "resnet:4x32": functools.partial(resnet, 4, 32, jnp.float32),
    "resnet:6x64": functools.partial(resnet, 6, 64, jnp.bfloat16),  # for a GPU
}


def selfplay(net: str, games: int, game: str = "connect_four") -> Work:
    """All 32 simulations count, also those that end in a finished game."""
    import mctx  # here, so that Pgx's steps can be measured without it

    env = pgx.make(game)
    starts, step = restarting(env, games)

    def evaluate(states: Games) -> tuple[Array, Array]:
        logits, values = NETS[net](states.observation.astype(jnp.float32), env.num_actions)
        lowest = jnp.finfo(jnp.float32).min
        return jnp.where(states.legal_action_mask, logits, lowest), values * ~states.terminated

    def expand(_params: None, _key: Array, actions: Array, states: Games) -> tuple[Any, Games]:
        movers = states.current_player
        states = jax.vmap(env.step)(states, actions)
        logits, values = evaluate(states)
        answer = mctx.RecurrentFnOutput(
            reward=states.rewards[jnp.arange(games), movers],
            discount=jnp.where(states.terminated, 0.0, -1.0),
            prior_logits=logits,
            value=values,
        )
        return answer, states

    def move(key: Array, states: Games) -> Games:
        states = states.replace(terminated=jnp.zeros_like(states.terminated))
        logits, values = evaluate(states)
        root = mctx.RootFnOutput(prior_logits=logits, value=values, embedding=states)
        verdict = mctx.gumbel_muzero_policy(
            None, key, root, expand, SIMULATIONS, invalid_actions=~states.legal_action_mask
        )
        return step(states, verdict.action)

    return repeated(move, starts, 1, games * SIMULATIONS)


if __name__ == "__main__":
    main({"steps": pgx_steps, "ludax": ludax_steps, "selfplay": selfplay})
