"""A user's net: a function from observations and masks to logits and values."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from stonezero import _checks, _core
from stonezero._game import Game
from stonezero._players import signature

Evaluator: TypeAlias = Callable[[NDArray[np.uint8], NDArray[np.bool_]], tuple[Any, Any]]

ROUNDING = 0.01  # allowed in values, which may have been 16-bit floats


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


def native_evaluator(evaluator: Evaluator, game: Game, pad_to: int = 0) -> "_core.Evaluator":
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


class FunctionAgents(NamedTuple):
    """What `_core.Agents` and `_core.Model` do for a model, for a user's net in this game."""

    game: Game
    evaluator: Evaluator

    def analyze(self, game: _core.Game, state: bytes, seed: int, limits: "_core.Limits") -> str:
        net = native_evaluator(self.evaluator, self.game)
        return _core.analyze_with(game, net, state, seed, limits)

    def choose(
        self, states: bytes, seeds: NDArray[np.uint64], limits: "_core.Limits", _threads: int
    ) -> NDArray[np.uint16]:
        net = native_evaluator(self.evaluator, self.game)
        return _core.choose_with(self.game._native, net, states, seeds, limits)

    def evaluate(
        self, game: _core.Game, states: bytes
    ) -> tuple[NDArray[np.float32], NDArray[np.float32], NDArray[np.float32]]:
        logits, values = native_evaluator(self.evaluator, self.game)(states)
        score, draw = values.T
        chances = np.stack([(1 - draw + score) / 2, draw, (1 - draw - score) / 2], axis=1)
        return (
            np.where(game.legal_masks(states), logits, np.float32(-np.inf)),
            score.copy(),
            chances,
        )
