"""Gumbel AlphaZero for 9x9 Go on Pgx and mctx. It trains a net, or plays one as a GTP engine."""

import argparse
import collections
import functools
import itertools
import pickle
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import mctx
import numpy as np
import optax
import pgx

Array = Any
Games = Any  # a batch of Pgx states
Weights = dict[str, Any]
Sample = tuple[Array, Array, float]  # an observation, and its targets

ENV = pgx.make("go_9x9")
SIZE = 9
PASS = SIZE * SIZE
FILES = "ABCDEFGHJ"
GAMES = 64  # that are played at once
BATCH = 128
REUSE = 3
WINDOW = 100_000


def compiled(function: Callable[..., Any]) -> Any:
    return jax.jit(function)


def new_weights(blocks: int, channels: int) -> Weights:
    dice = np.random.default_rng(1)

    def layer(*shape: int, gain: float = 1.4) -> tuple[Array, Array]:
        kernel = dice.normal(size=shape) * gain / np.sqrt(np.prod(shape[:-1]))
        return jnp.asarray(kernel, jnp.float32), jnp.zeros(shape[-1])

    convolution = functools.partial(layer, 3, 3, channels, channels)
    return {
        "stem": layer(3, 3, ENV.observation_shape[-1], channels),
        "blocks": [(convolution(), convolution(gain=0.1)) for _ in range(blocks)],
        "policy": layer(channels, 1, gain=0.1),
        "summary": layer(2 * channels, 64),
        "pass and value": layer(64, 2, gain=0.1),
    }


def forward(weights: Weights, planes: Array) -> tuple[Array, Array]:
    def convolve(layer: tuple[Array, Array], x: Array) -> Array:
        layout = ("NHWC", "HWIO", "NHWC")
        return layer[1] + jax.lax.conv_general_dilated(
            x, layer[0], (1, 1), "SAME", None, None, layout
        )

    def dense(name: str, x: Array) -> Array:
        return x @ weights[name][0] + weights[name][1]

    x = jax.nn.relu(convolve(weights["stem"], planes.astype(jnp.float32)))
    for first, second in weights["blocks"]:
        x = jax.nn.relu(x + convolve(second, jax.nn.relu(convolve(first, x))))
    pooled = jnp.concatenate([x.mean((1, 2)), x.max((1, 2))], 1)
    last = dense("pass and value", jax.nn.leaky_relu(dense("summary", pooled)))
    logits = jnp.concatenate([dense("policy", x).reshape(len(x), PASS), last[:, :1]], 1)
    return logits, jnp.tanh(last[:, 1])


@functools.partial(jax.jit, static_argnames=["simulations", "noise"])
def search(weights: Weights, key: Array, states: Games, simulations: int, noise: float) -> Any:
    def evaluate(states: Games) -> tuple[Array, Array]:
        logits, values = forward(weights, states.observation)
        lowest = jnp.finfo(jnp.float32).min
        return jnp.where(states.legal_action_mask, logits, lowest), values * ~states.terminated

    def expand(_params: None, _key: Array, actions: Array, before: Games) -> tuple[Any, Games]:
        after = jax.vmap(ENV.step)(before, actions)
        logits, values = evaluate(after)
        return mctx.RecurrentFnOutput(
            reward=after.rewards[jnp.arange(len(actions)), before.current_player],
            discount=jnp.where(after.terminated, 0.0, -1.0),
            prior_logits=logits,
            value=values,
        ), after

    logits, values = evaluate(states)
    found = mctx.gumbel_muzero_policy(
        None,
        key,
        mctx.RootFnOutput(prior_logits=logits, value=values, embedding=states),
        expand,
        simulations,
        invalid_actions=~states.legal_action_mask,
        max_num_considered_actions=min(16, simulations // 2),
        gumbel_scale=noise,
    )
    return found.action, found.action_weights


def first_states(games: int) -> Games:
    return jax.vmap(ENV.init)(jax.random.split(jax.random.key(0), games))


@compiled
def step_or_restart(states: Games, actions: Array) -> tuple[Games, Array, Array]:
    """Also which games have ended, and their results for whoever made the last move."""
    after = jax.vmap(ENV.step)(states, actions)
    results = after.rewards[jnp.arange(GAMES), states.current_player]

    def pick(ended: Array, first: Games, going: Games) -> Games:
        return jax.tree.map(functools.partial(jnp.where, ended), first, going)

    return jax.vmap(pick)(after.terminated, first_states(GAMES), after), after.terminated, results


def draw(samples: list[Sample], dice: np.random.Generator) -> tuple[Array, Array, Array]:
    """A batch, under one of the board's symmetries."""
    picks = [samples[number] for number in dice.integers(len(samples), size=BATCH)]
    planes, policies, values = map(np.array, zip(*picks, strict=True))
    turns, flip = dice.integers(4), dice.choice([1, -1])

    def turned(boards: Array) -> Array:
        return np.rot90(boards, int(turns), (1, 2))[:, :: int(flip)]

    points = turned(policies[:, :PASS].reshape(BATCH, SIZE, SIZE)).reshape(BATCH, PASS)
    return turned(planes), np.concatenate([points, policies[:, PASS:]], 1), values


def train(options: argparse.Namespace) -> None:
    """Its clock starts once all has been compiled."""
    adam = optax.chain(optax.scale_by_adam(b2=0.99), optax.add_decayed_weights(0.02))

    @compiled
    def learn(weights: Weights, moments: Any, batch: Any, rate: float) -> tuple[Weights, Any]:
        def loss(weights: Weights) -> Array:
            logits, values = forward(weights, batch[0])
            return (optax.softmax_cross_entropy(logits, batch[1]) + (values - batch[2]) ** 2).mean()

        steps, moments = adam.update(jax.grad(loss)(weights), moments, weights)
        return jax.tree.map(lambda each, step: each - rate * step, weights, steps), moments

    weights = new_weights(options.blocks, options.channels)
    moments, states, dice = adam.init(weights), first_states(GAMES), np.random.default_rng(1)
    going: list[list[tuple[Array, Array]]] = [[] for _ in range(GAMES)]
    window: collections.deque[Sample] = collections.deque(maxlen=WINDOW)
    start, games, made, trained = None, 0, 0, 0
    for move in itertools.count():
        actions, policies = search(weights, jax.random.key(move), states, options.simulations, 1.0)
        seen = zip(np.asarray(states.observation), np.asarray(policies), strict=True)
        for game, position in zip(going, seen, strict=True):
            game.append(position)
        states, ended, results = step_or_restart(states, actions)
        for number in np.flatnonzero(ended):
            signs = itertools.cycle([float(results[number]), -float(results[number])])
            window.extend((*position, next(signs)) for position in reversed(going[number]))
            games, made, going[number] = games + 1, made + len(going[number]), []
        progress = (time.monotonic() - start) / (60 * options.minutes) if start else 0
        if progress >= 1:
            break
        if REUSE * made - trained < 32 * BATCH:
            continue
        samples = list(window)[-max(10_000, made // 4) :]
        while trained < REUSE * made:
            trained += BATCH
            rate = options.rate * min(1, trained / (50 * BATCH), max(0.02, (1 - progress) / 0.6))
            weights, moments = learn(weights, moments, draw(samples, dice), rate)
        start = start or time.monotonic()
    print(f"{options.file.name}: {games} games, {made} samples")
    options.file.write_bytes(pickle.dumps(jax.device_get(weights)))


@compiled
def step_on(states: Games, actions: Array) -> Games:
    """The referee says when a game ends. It has simple ko, where Pgx punishes any repetition."""
    after = jax.vmap(ENV.step)(states, actions)
    legal = jax.vmap(ENV._game.legal_action_mask)(after._x)
    return after.replace(terminated=states.terminated, legal_action_mask=legal)


def play(options: argparse.Namespace) -> None:
    weights, states = pickle.loads(options.file.read_bytes()), first_states(1)
    vertices = [f"{FILES[point % SIZE]}{point // SIZE + 1}" for point in range(PASS)] + ["PASS"]
    for command, *words in map(str.split, sys.stdin):
        answer = ""
        if command == "clear_board":
            states = first_states(1)
        elif command == "play":
            states = step_on(states, jnp.array([vertices.index(words[1].upper())]))
        elif command == "genmove":
            actions, _ = search(weights, jax.random.key(0), states, options.simulations, 0.0)
            states, answer = step_on(states, actions), vertices[int(actions[0])]
        print(f"= {answer}\n", flush=True)
        if command == "quit":
            return


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", choices=["train", "play"])
    parser.add_argument("file", type=Path, help="of the net's weights")
    parser.add_argument("--simulations", type=int, default=16)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--blocks", type=int, default=2)
    parser.add_argument("--channels", type=int, default=32)
    parser.add_argument("--rate", type=float, default=0.003)
    arguments = parser.parse_args()
    {"train": train, "play": play}[arguments.work](arguments)
