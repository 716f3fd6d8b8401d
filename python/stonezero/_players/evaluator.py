"""A user's net: a function from observations, or features, and masks to logits and values."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from stonezero import _checks, _core
from stonezero._game import Game
from stonezero._players import signature

Evaluator: TypeAlias = Callable[[NDArray[np.uint8], NDArray[np.bool_]], tuple[Any, Any]]

ROUNDING = 0.01  # allowed in values, which may have been 16-bit floats


def checked_values(answer: object, rows: int, players: int) -> NDArray[np.float32]:
    """(rows, 1), or a column for each of two players' results, or for each of more players."""
    name, width = "the evaluator's values", 3 if players == 2 else players
    shapes = dict.fromkeys([(rows,), (rows, 1), (rows, width)])
    values = _checks.array(name, answer, np.float32)
    values = _checks.shaped(name, values, *shapes).reshape(rows, -1)
    if values.shape[1] > 1:
        expected = f"{'chances' if players == 2 else 'shares'} that add up to 1"
        valid = (values >= 0).all(axis=1) & (abs(values.sum(axis=1) - 1) <= ROUNDING)
    elif players == 1:
        expected, valid = "finite", np.isfinite(values[:, 0])
    else:
        expected, valid = "from -1 to 1", abs(values[:, 0]) <= 1 + ROUNDING
    if not valid.all():
        raise ValueError(f"{name} must be {expected}, not {values[valid.argmin()]}")
    return values


def native_values(values: NDArray[np.float32], players: int) -> NDArray[np.float32]:
    """Scores and draws, or among more than two players their shares."""
    columns = np.zeros((len(values), max(players, 2)), np.float32)
    if players > 2 and values.shape[1] > 1:
        columns[:] = values / values.sum(axis=1, keepdims=True)
    elif players > 2:  # the others split what the mover leaves
        own = (1 + values.clip(-1, 1)) / 2
        columns[:, :1], columns[:, 1:] = own, (1 - own) / (players - 1)
    elif values.shape[1] > 1:
        columns[:, 0], columns[:, 1] = values[:, 0] - values[:, 2], values[:, 1]
    else:
        columns[:, :1] = values
    return columns if players == 1 else columns.clip(-1, 1, out=columns)


def native_evaluator(
    evaluator: Evaluator, game: Game, pad_to: int = 0, features: bool = False
) -> "_core.Evaluator":
    ask, players = signature.with_mask(evaluator), game.num_players

    def evaluate(raw: bytes) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        size = game._native.state_bytes
        raw += raw[:size] * (pad_to - len(raw) // size)
        rows = len(raw) // size
        answer = ask(*game._inputs(raw, features))
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            raise _checks.wrong_type("the evaluator's answer", "a pair (logits, values)", answer)
        name = "the evaluator's logits"
        logits = _checks.array(name, answer[0], np.float32)
        _checks.shaped(name, logits, (rows, game.num_actions))
        values = native_values(checked_values(answer[1], rows, players), players)
        return np.ascontiguousarray(logits), values

    return evaluate


class FunctionAgents(NamedTuple):
    """What `_core.Agents` and `_core.Model` do for a model, for a user's net in this game."""

    game: Game
    evaluator: Evaluator
    features: bool = False

    def analyze(self, game: _core.Game, state: bytes, seed: int, limits: "_core.Limits") -> str:
        return _core.analyze_with(game, self._net(), state, seed, limits)

    def choose(
        self, states: bytes, seeds: NDArray[np.uint64], limits: "_core.Limits", _threads: int
    ) -> NDArray[np.uint16]:
        return _core.choose_with(self.game._native, self._net(), states, seeds, limits)

    def evaluate(self, game: _core.Game, states: bytes) -> "_core.Answers":
        logits, values = self._net()(states)
        logits = np.where(game.legal_masks(states), logits, np.float32(-np.inf))
        if game.seats > 2:
            return logits, 2 * values[:, 0] - 1, None, values
        score, draw = values.T
        chances = np.stack([(1 - draw + score) / 2, draw, (1 - draw - score) / 2], axis=1)
        return logits, score.copy(), chances if game.seats == 2 else None, None

    def _net(self) -> "_core.Evaluator":
        return native_evaluator(self.evaluator, self.game, features=self.features)
