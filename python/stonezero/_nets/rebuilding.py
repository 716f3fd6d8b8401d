"""A model with weights that were trained elsewhere."""

import random

import numpy as np
from numpy.typing import NDArray

from stonezero import _checks, _core
from stonezero._game import Game

CHANCES = ("chances.weight", "chances.bias")
SAMPLES, MOVES_BETWEEN = 64, 3
LARGEST_DRIFT = 0.1  # the shipped models' is under a fifth of this


def with_weights(model: _core.Model, weights: dict[str, NDArray[np.float32]]) -> _core.Model:
    """Refuses what cannot play, and warns of what a search would round badly.

    A head for chances is left out if it stood still while the other weights changed.
    """
    old = model.tensors()
    changed = {name for name in old if not _about_equal(old[name], weights[name])}
    if changed and changed.isdisjoint(CHANCES):
        weights = {name: each for name, each in weights.items() if name not in CHANCES}
    rebuilt = model.with_tensors(weights)
    if (drift := integer_drift(rebuilt)) > LARGEST_DRIFT:
        _checks.warn(
            f"searches run a net in integers, which changes this one's answers by {drift:.0%}, as "
            "some of its weights are very large; train it with weight decay or a lower learning "
            "rate, or play it with STONEZERO_PRECISION=float"
        )
    return rebuilt


def integer_drift(model: _core.Model) -> float:
    """How far the policy or the value moves in a search's arithmetic, as a share of its range.

    It is a mean over positions of random games.
    """
    game, states = model.game, _random_positions(Game._from_native(model.game))
    try:
        answers = [model.evaluate(game, states, as_searched=each) for each in (False, True)]
    except RuntimeError:
        raise ValueError("the weights are so large that the net's outputs overflow") from None
    (exact, exact_value, *_), (rounded, rounded_value, *_) = answers
    policy = np.abs(_softmax(exact) - _softmax(rounded)).sum(axis=1) / 2
    span = 2 if game.seats > 1 else np.abs(exact_value) + game.payoff_unit
    return float(max(policy.mean(), np.mean(np.abs(exact_value - rounded_value) / span)))


def _about_equal(old: NDArray[np.float32], new: NDArray[np.float32]) -> bool:
    """Rounding to 16 bits is not training."""
    return old.shape == new.shape and np.allclose(new, old, rtol=2**-8, atol=1e-7)


def _softmax(logits: NDArray[np.float32]) -> NDArray[np.float32]:
    """A row with no legal action is uniform."""
    logits = logits.clip(min=-1e30)
    odds: NDArray[np.float32] = np.exp(logits - logits.max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


def _random_positions(game: Game) -> bytes:
    generator, start = random.Random(0), game.initial_state()
    states = [start]
    while len(states) < SAMPLES * MOVES_BETWEEN:
        state = states[-1].play(generator.choice(states[-1].legal_moves()))
        states.append(state if state.result == "none" else start)
    return b"".join(state._raw for state in states[::MOVES_BETWEEN])
