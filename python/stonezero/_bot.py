"""The built-in players."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stonezero import _checks, _core
from stonezero._analysis import Analysis, read_analysis
from stonezero._game import Game, State, resolve_game, unfinished

# Beside the native module, which in an editable install is not beside this file.
SHIPPED_MODELS = Path(_core.__file__).parent / "share" / "stonezero" / "models"
DEFAULT_MOVETIME = 1000

Budget = tuple[int | None, int | None, int | None]  # nodes, milliseconds or a level


def budget(nodes: object, movetime: object, default_movetime: int, level: object = None) -> Budget:
    if level is not None:
        if nodes is not None or movetime is not None:
            raise ValueError("level cannot be given with nodes or movetime")
        return None, None, _checks.integer("level", level, 1, _core.LEVELS)
    if nodes is None:
        movetime = default_movetime if movetime is None else movetime
        return None, _checks.integer("movetime", movetime, 1, _core.MAX_MILLISECONDS), None
    if movetime is not None:
        raise ValueError("nodes and movetime cannot both be given")
    return _checks.integer("nodes", nodes, 1, _core.MAX_NODES), None, None


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A net's answers for N states, with no search. All are float32, and the mover's.

    Attributes:
        logits: (N, actions), and -inf for illegal actions.
        policy: (N, actions), their softmax.
        value: (N,), the chance of a win less that of a loss.
        chances: (N, 3), of a win, a draw and a loss.
    """

    logits: NDArray[np.float32]
    policy: NDArray[np.float32]
    value: NDArray[np.float32]
    chances: NDArray[np.float32]


class Bot:
    """A player, from `Bot.load` or `Bot.shipped`. Threads may share it, and it can be pickled.

    It keeps nothing from one move to the next, so with `nodes` and a seed its moves repeat.
    """

    _name: str
    _model: _core.Model | None
    _agents: dict[Game, _core.Agents]

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("make a Bot with Bot.load(source) or Bot.shipped(game)")

    @classmethod
    def load(cls, source: str | os.PathLike[str]) -> Bot:
        """From a model file, a run folder, "random", "alphabeta" or "ugi:COMMAND".

        The last runs an outside engine through the shell. A path object is always a file or folder.
        """
        return load_bot("source", source)

    @classmethod
    def shipped(cls, game: Game | str) -> Bot:
        """The trained bot that comes with the package."""
        return cls.load(SHIPPED_MODELS / f"{resolve_game(game, None).name}.safetensors")

    @property
    def game(self) -> Game | None:
        """What a model was trained for. None for the other bots, which play any game."""
        return self._model and Game._from_native(self._model.game)

    def choose(
        self,
        state: State,
        *,
        nodes: int | None = None,
        movetime: int | None = None,
        level: int | None = None,
        seed: int | None = None,
    ) -> str:
        """The text of its move, after `nodes` of search or `movetime` milliseconds (default 1000).

        A node is a simulation for a model, and a position for alphabeta. A `level`, from 1 to 6,
        sets the budget instead, and makes a model vary its moves. `seed` decides those and the
        moves of "random", and breaks alphabeta's ties.
        """
        return self.analyze(state, nodes=nodes, movetime=movetime, level=level, seed=seed).best_move

    def analyze(
        self,
        state: State,
        *,
        nodes: int | None = None,
        movetime: int | None = None,
        level: int | None = None,
        seed: int | None = None,
    ) -> Analysis:
        """The same search as `choose`, with all that it found."""
        game = _checks.instance("state", state, State).game
        game._native.check_unfinished(state._raw, "state")
        limits = budget(nodes, movetime, DEFAULT_MOVETIME, level)
        if not self._searches:
            _checks.no_effect("random does not search", nodes=nodes, movetime=movetime, level=level)
        agents = self._agents_for(game)
        return read_analysis(agents.analyze(game._native, state._raw, _checks.seed(seed), limits))

    def evaluate(self, states: Iterable[State]) -> Evaluation:
        """A model's policy and value for many unfinished states of one game."""
        game, raw = unfinished("states", states)
        logits, chances = self._net_for(game).evaluate(game._native, raw)
        policy = np.exp(logits - logits.max(axis=1, keepdims=True))
        policy /= policy.sum(axis=1, keepdims=True)
        return Evaluation(logits, policy, chances[:, 0] - chances[:, 2], chances)

    def __repr__(self) -> str:
        return f"<Bot {self._name}>"

    def __deepcopy__(self, memo: object) -> Bot:
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {"name": self._name, "model": self._model and self._model.encode()}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        self._become(saved["name"], saved["model"] and _core.Model.decode(saved["model"]))

    @property
    def _searches(self) -> bool:
        return self._model is not None or self._name != "random"

    def _become(self, name: str, model: _core.Model | None) -> Bot:
        self._name, self._model, self._agents = name, model, {}
        return self

    def _agents_for(self, game: Game) -> _core.Agents:
        if game not in self._agents:
            agents = _core.Agents(game._native, os.fsencode(self._name), self._model)
            if agents.warning:
                warnings.warn(os.fsdecode(agents.warning), stacklevel=3)
            self._agents[game] = agents
        return self._agents[game]

    def _net_for(self, game: Game) -> _core.Model:
        if self._model is None:
            raise ValueError(f"{self._name} has no net to evaluate with; load a model")
        self._agents_for(game)  # refuses another game, and warns of other rules
        return self._model


def load_bot(name: str, source: object) -> Bot:
    if isinstance(source, str):
        if source.lower() in ("random", "alphabeta"):
            return Bot.__new__(Bot)._become(source.lower(), None)
        if source.startswith("ugi:"):
            return Bot.__new__(Bot)._become(source, None)
    path = os.fsdecode(_checks.path(name, source))
    if not os.path.lexists(path):
        raise ValueError(
            f"{name}: no such bot or file: {path!r}; a bot is 'random', 'alphabeta', a model file, "
            "a run folder or 'ugi:COMMAND', and Bot.shipped(game) gives a trained one"
        )
    return Bot.__new__(Bot)._become(path, _core.Model.load(os.fsencode(path)))
