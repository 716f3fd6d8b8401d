"""Gumbel AlphaZero search and self-play, driven by any net."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from stonezero import _checks, _core
from stonezero._bot import Bot
from stonezero._game import Game, Rules, State, resolve_game, unfinished
from stonezero._players import signature
from stonezero._shard import Shard

Evaluator: TypeAlias = Callable[[NDArray[np.uint8], NDArray[np.bool_]], tuple[Any, Any]]

MAX_NODES = 2**22  # in the trees of one batch, which then take a few GB at most
BOT_BATCH = 64  # these trees fit in a core's cache
ROUNDING = 0.01  # allowed in values, which may have been 16-bit floats


@dataclass(frozen=True, eq=False)
class SearchResult:
    """A row for each of N states.

    Attributes:
        action: int64 (N,), the action to play.
        policy: float32 (N, actions), the improved policy, which is the target to train on.
        value: float32 (N,), from -1 to 1, for the mover.
    """

    action: NDArray[np.int64]
    policy: NDArray[np.float32]
    value: NDArray[np.float32]


def _scores_and_draws(answer: object, rows: int) -> NDArray[np.float32]:
    name = "the evaluator's values"
    values = _checks.array(name, answer, np.float32)
    values = _checks.shaped(name, values, (rows,), (rows, 1), (rows, 3)).reshape(rows, -1)
    pairs = np.zeros((rows, 2), np.float32)
    if values.shape[1] == 3:
        expected = "chances that add up to 1"
        valid = (values >= 0).all(axis=1) & (abs(values.sum(axis=1) - 1) <= ROUNDING)
        pairs[:, 0], pairs[:, 1] = values[:, 0] - values[:, 2], values[:, 1]
    else:
        expected = "from -1 to 1"
        valid = abs(values[:, 0]) <= 1 + ROUNDING
        pairs[:, 0] = values[:, 0]
    if not valid.all():
        raise ValueError(f"{name} must be {expected}, not {values[valid.argmin()]}")
    return pairs.clip(-1, 1, out=pairs)


def _native_evaluator(evaluator: Evaluator, game: Game, pad_to: int) -> "_core.Evaluator":
    ask = signature.with_mask(evaluator)

    def evaluate(raw: bytes) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        size = game._native.state_bytes
        raw += raw[:size] * (pad_to - len(raw) // size)
        rows = len(raw) // size
        answer = ask(game._native.observe(raw), game._native.legal_masks(raw))
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            raise _checks.wrong_type("the evaluator's answer", "a pair (logits, values)", answer)
        name = "the evaluator's logits"
        logits = _checks.array(name, answer[0], np.float32)
        _checks.shaped(name, logits, (rows, game.num_actions))
        return np.ascontiguousarray(logits), _scores_and_draws(answer[1], rows)

    return evaluate


class _Plan(NamedTuple):
    """The checked arguments that search and self-play share, in the native order."""

    net: "_core.Model | _core.Evaluator"
    simulations: int
    root_moves: int
    batch: int
    seed: int
    threads: int


def _plan(
    game: Game,
    evaluator: Evaluator | Bot,
    trees: int,
    simulations: int,
    root_moves: int,
    batch_size: int,
    pad: bool,
    seed: int | None,
    threads: int,
) -> _Plan:
    simulations = _checks.integer("simulations", simulations, 1, 10_000)
    batch = min(_checks.integer("batch_size", batch_size, 1, 2**16), MAX_NODES // simulations)
    pad_to = batch if _checks.flag("pad", pad) else 0
    threads = _checks.threads(threads)
    net: _core.Model | _core.Evaluator
    if isinstance(evaluator, Bot):
        net, batch = evaluator._net_for(game), min(batch, BOT_BATCH)
        _checks.no_effect("a Bot takes batches of any size", pad=pad_to > 0)
    elif not callable(evaluator):
        raise _checks.wrong_type("evaluator", "a function or a Bot", evaluator)
    elif threads > 1:
        raise ValueError("threads must be 1 with a function as the evaluator; more need a Bot")
    else:
        net = _native_evaluator(evaluator, game, pad_to)
    root_moves = _checks.integer("root_moves", root_moves, 1, 256)
    return _Plan(net, simulations, root_moves, min(batch, trees), _checks.seed(seed), threads)


def search(
    states: Iterable[State],
    evaluator: Evaluator | Bot,
    *,
    simulations: int = 32,
    root_moves: int = 8,
    noise: bool = True,
    batch_size: int = 1024,
    pad: bool = False,
    seed: int | None = None,
    threads: int = 1,
) -> SearchResult:
    """Searches many unfinished states of one game, with their leaves evaluated together.

    Args:
        states: The roots.
        evaluator: A model's Bot, or a function that is called on this thread, once a batch, as
            ``logits, values = evaluator(observation, action_mask)``. Logits are (rows, actions);
            those of illegal actions are ignored. Values are the mover's: (rows,) from -1 to 1,
            or (rows, 3) chances of a win, a draw and a loss. Both may be torch or JAX arrays.
        simulations: For each state.
        root_moves: How many moves sequential halving starts with.
        noise: Explores by Gumbel noise, as in training. Turn it off to play the best move.
        batch_size: The most rows in a call. It is lowered to 2**22 // simulations if need be.
        pad: Fills every call up to that size, for a net that is compiled for one shape. A Bot
            needs none.
        seed: Decides the noise.
        threads: For a Bot. Neither they nor the batches change the result.
    """
    game, raw = unfinished("states", states)
    trees = len(raw) // game._native.state_bytes
    plan = _plan(game, evaluator, trees, simulations, root_moves, batch_size, pad, seed, threads)
    return SearchResult(*_core.search(game._native, raw, _checks.flag("noise", noise), *plan))


def self_play(
    game: Game | str,
    evaluator: Evaluator | Bot,
    *,
    games: int = 1024,
    simulations: int = 32,
    root_moves: int = 8,
    opening_moves: int = 10,
    setup_share: float = 0.0,
    draw_margin: float = 0.0,
    value_lambda: float = 0.9,
    prior_temperature: float = 1.0,
    value_range: float = 1e-8,
    cache_mb: int = 64,
    batch_size: int = 1024,
    pad: bool = False,
    rules: Rules | None = None,
    seed: int | None = None,
    threads: int = 1,
) -> Shard:
    """Plays whole games as the trainer does, and returns their samples.

    Args:
        game: A Game or its name, with `rules` as in `Game`.
        games: How many, all in flight at once.
        opening_moves: A game begins with up to this many random moves, which give no samples.
        setup_share: The share of games that begin from a random set-up instead.
        draw_margin: A draw is worth this times the lead in material. It affects Fal Dachai alone.
        value_lambda: A value target is this much of the next one, and the rest its own search
            value. With 1 it is the game's result.
        prior_temperature: The search divides the logits by this, from 1 to 10.
        value_range: A narrower spread of values than this, up to 2, counts as this wide.
        cache_mb: Answers are remembered for this call. Use 0 for an evaluator that is random.

    The other arguments are those of `search`.
    """
    game = resolve_game(game, rules)
    games = _checks.integer("games", games, 1, 10**6)
    draw_margin = _checks.real("draw_margin", draw_margin, 0, 1)
    if game.name != "fal-dachai":
        _checks.no_effect(f"no side leads a drawn game of {game.name}", draw_margin=draw_margin > 0)
    native = _core.self_play(
        game._native,
        games,
        _checks.opening_moves(opening_moves),
        _checks.real("setup_share", setup_share, 0, 1),
        draw_margin,
        _checks.real("value_lambda", value_lambda, 0, 1),
        _checks.real("prior_temperature", prior_temperature, 1, 10),
        _checks.real("value_range", value_range, 1e-8, 2),
        _checks.integer("cache_mb", cache_mb, 0, 65_536),
        *_plan(game, evaluator, games, simulations, root_moves, batch_size, pad, seed, threads),
    )
    return Shard._wrap(game._native, native)
