"""Gumbel AlphaZero search and self-play, driven by any net."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stonezero import _checks, _core
from stonezero._bot import Bot
from stonezero._game import Game, GameLike, Rules, State, resolve_game, unfinished
from stonezero._players.evaluator import Evaluator, native_evaluator
from stonezero._settings import checked, default, documented
from stonezero._shard import Shard

BOT_BATCH = 64  # these trees fit in a core's cache
BY_GAME = ("value_range", "value_lambda")  # the settings whose defaults depend on it


@dataclass(frozen=True, eq=False)
class SearchResult:
    """A row for each of N states.

    Attributes:
        action: int64 (N,), the action to play.
        policy: float32 (N, actions), the improved policy, which is the target to train on.
        value: float32 (N,), for the mover, as an evaluator gives it: from -1 to 1, or in a solo
            game the payoff still to come.
    """

    action: NDArray[np.int64]
    policy: NDArray[np.float32]
    value: NDArray[np.float32]


def _usual(game: Game) -> dict[str, float]:
    """With dice, moves are close in value, and a result is mostly luck."""
    if not game._native.chance:
        return {name: default(name) for name in BY_GAME}
    if game.num_players == 1:
        return {"value_range": 0.01, "value_lambda": 0.98}
    return {"value_range": 0.1, "value_lambda": default("value_lambda")}


def _given(arguments: Mapping[str, object]) -> dict[str, float]:
    unset = [name for name in BY_GAME if arguments.get(name) is None]
    return checked({name: value for name, value in arguments.items() if name not in unset})


def _plan(
    game: Game,
    evaluator: Evaluator | Bot,
    trees: int,
    settings: dict[str, float],
    batch_size: int,
    pad: bool,
    features: bool,
    seed: int | None,
    threads: int,
) -> "tuple[dict[str, float], _core.Model | _core.Evaluator, int, int, int]":
    """The checked arguments that search and self-play share, in the native order."""
    most = max(1, _core.most_tree_nodes(game._native) // int(settings["simulations"]))
    batch = min(_checks.integer("batch_size", batch_size, 1, 2**16), most)
    pad_to = batch if _checks.flag("pad", pad) else 0
    threads = _checks.threads(threads)
    if not _core.has_margin(game._native):
        reason = f"no side leads a drawn game of {game.name}"
        _checks.no_effect(reason, draw_margin=settings["draw_margin"] > 0)
    net: _core.Model | _core.Evaluator
    features = _checks.flag("features", features)
    if isinstance(evaluator, Bot) and evaluator._function:
        _, evaluator, takes_features = evaluator._function_for(game)
        _checks.no_effect("this Bot takes observations", features=features and not takes_features)
        features = takes_features
    if isinstance(evaluator, Bot):
        net, batch = evaluator._net_for(game), min(batch, BOT_BATCH)
        _checks.no_effect("a Bot takes batches of any size", pad=pad_to > 0)
    elif not callable(evaluator):
        raise _checks.wrong_type("evaluator", "a function or a Bot", evaluator)
    elif threads > 1:
        raise ValueError("threads must be 1 with a function as the evaluator; more need a Bot")
    else:
        net = native_evaluator(evaluator, game, pad_to, features)
    return _usual(game) | settings, net, min(batch, trees), _checks.seed(seed), threads


@documented
def search(
    states: Iterable[State],
    evaluator: Evaluator | Bot,
    *,
    simulations: int = default("simulations"),
    root_moves: int = default("root_moves"),
    draw_margin: float = default("draw_margin"),
    prior_temperature: float = default("prior_temperature"),
    value_range: float | None = None,
    noise: bool = True,
    batch_size: int = 1024,
    pad: bool = False,
    features: bool = False,
    seed: int | None = None,
    threads: int = 1,
) -> SearchResult:
    """Searches many unfinished states of one game, with their leaves evaluated together.

    A player must be to move in each. `value_range` is by default 1e-8, but 0.1 in a game with
    chance, or 0.01 if that is a solo game.

    Args:
        states: The roots.
        evaluator: A model's Bot, or a function that is called on this thread, once a batch, as
            ``logits, values = evaluator(observation, action_mask)``. Logits are (rows, actions);
            those of illegal actions are ignored. Values are the mover's: (rows,) from -1 to 1,
            or (rows, 3) chances of a win, a draw and a loss. Both may be torch or JAX arrays.
            Among more than two players, the columns are (rows, players) shares of the win, from
            the mover's round the table. In a solo game, a value is the payoff still to come.
            Where an outcome of chance is due, the mask is empty and only the value is used.
        noise: Explores by Gumbel noise, as in training. Turn it off to play the best move.
        batch_size: The most rows in a call. It is lowered to 2**22 // simulations if need be, and
            further in a game with hundreds of legal moves.
        pad: Fills every call up to that size, for a net that is compiled for one shape. A Bot
            needs none.
        features: Gives a function uint8 (rows, `Game.num_features`) in place of the observation.
            A Bot knows what its own net takes.
        seed: Decides the noise.
        threads: For a Bot. Neither they nor the batches change the result.
    """
    settings = _given(locals())
    game, raw = unfinished("states", states)
    game._native.check_to_move(raw, "states")
    trees = len(raw) // game._native.state_bytes
    plan = _plan(game, evaluator, trees, settings, batch_size, pad, features, seed, threads)
    return SearchResult(*_core.search(game._native, raw, _checks.flag("noise", noise), *plan))


@documented
def self_play(
    game: GameLike,
    evaluator: Evaluator | Bot,
    *,
    games: int = 1024,  # enough to fill a batch
    simulations: int = default("simulations"),
    root_moves: int = default("root_moves"),
    opening_moves: int = default("opening_moves"),
    setup_share: float = default("setup_share"),
    draw_margin: float = default("draw_margin"),
    value_lambda: float | None = None,
    prior_temperature: float = default("prior_temperature"),
    value_range: float | None = None,
    cache_mb: int = default("cache_mb"),
    positions: Iterable[State] | None = None,
    positions_share: float = default("positions_share"),
    batch_size: int = 1024,
    pad: bool = False,
    features: bool = False,
    rules: Rules | None = None,
    seed: int | None = None,
    threads: int = 1,
) -> Shard:
    """Plays whole games as the trainer does, and returns their samples.

    `evaluator`, `value_range`, `batch_size`, `pad`, `features`, `seed` and `threads` are as in
    `search`. `value_lambda` is by default the config key's, but 0.98 in a solo game with chance.
    Answers are cached for this call, so an evaluator that is random needs ``cache_mb=0``.

    Args:
        game: A Game, its name or a game file, with `rules` as in `Game`.
        positions: Start positions: unfinished states of that game.
    """
    settings = _given(locals())
    game = resolve_game(game, rules)
    starts = b""
    if positions is None:
        _checks.no_effect("no positions are given", positions_share=bool(positions_share < 1))
    else:
        theirs, starts = unfinished("positions", positions)
        if theirs != game:
            raise ValueError(f"positions must be of {game!r}, not of {theirs!r}")
        starts = b"".join(map(game._raw_of, theirs._unpack(starts)))
    trees = int(settings["games"])
    plan = _plan(game, evaluator, trees, settings, batch_size, pad, features, seed, threads)
    return Shard._wrap(game._native, _core.self_play(game._native, starts, *plan))
