"""The built-in players."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stonezero import _checks, _core
from stonezero._analysis import Analysis, read_analysis
from stonezero._game import (
    Game,
    GameLike,
    Rules,
    State,
    game_names,
    resolve_game,
    unfinished,
)
from stonezero._players.evaluator import Evaluator, FunctionAgents

# Beside the native module, which in an editable install is not beside this file.
SHIPPED_MODELS = Path(_core.__file__).parent / "share" / "stonezero" / "models"
DEFAULT_MOVETIME = 1000
OWN_BUDGET = "a bot keeps to its own level, or to the budget after the @ in its name"

Budget = tuple[int | None, int | None, int | None]  # nodes, milliseconds or a level
Settings = dict[str, float]  # of a model's search


def budget(
    nodes: object, movetime: object, default_movetime: int, level: object = None, prefix: str = ""
) -> Budget:
    """`prefix` begins the names of the first two arguments, for errors."""
    if level is not None:
        if nodes is not None or movetime is not None:
            raise ValueError("level cannot be given with nodes or movetime")
        return None, None, _checks.integer("level", level, 1, _core.LEVELS)
    if nodes is None:
        movetime = default_movetime if movetime is None else movetime
        return None, _checks.integer(f"{prefix}movetime", movetime, 1, _core.MAX_MILLISECONDS), None
    if movetime is not None:
        raise ValueError(f"{prefix}nodes and {prefix}movetime cannot both be given")
    return _checks.integer(f"{prefix}nodes", nodes, 1, _core.MAX_NODES), None, None


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A net's answers for N states, with no search. All are float32, and the mover's.

    Attributes:
        logits: (N, actions), and -inf for illegal actions.
        policy: (N, actions), their softmax, and all zeros where an outcome of chance is due.
        value: (N,), what guides a search, from -1 to 1. It is the chance of a win less that of a
            loss, unless training scored draws by their margins. Among more than two players, it is
            twice the mover's share, less 1. In a solo game, it is the payoff still to come.
        chances: (N, 3), of a win, a draw and a loss in a game of two, if the model knows them.
        shares: (N, players), of the win, from the mover's round the table. None unless there are
            more than two players.
    """

    logits: NDArray[np.float32]
    policy: NDArray[np.float32]
    value: NDArray[np.float32]
    chances: NDArray[np.float32] | None
    shares: NDArray[np.float32] | None = None


class Bot:
    """A player, from `Bot.load`, `Bot.shipped` or `Bot.from_evaluator`.

    Threads may share it, and it can be pickled. It keeps nothing from one move to the next, so
    with `nodes`, a seed and one thread its moves repeat.
    """

    _name: str
    _model: _core.Model | None
    _function: FunctionAgents | None = None
    _own_budget: Budget | None
    _settings: Settings
    _agents: dict[tuple[Game, bytes, int | None], _core.Agents]  # by game, build and threads

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError(
            "make a Bot with Bot.load(source), Bot.shipped(game) or Bot.from_evaluator(game, net)"
        )

    @classmethod
    def load(cls, source: str | os.PathLike[str], *, game: GameLike | None = None) -> Bot:
        """From a model file, a run folder, "random", "alphabeta", "mcts", or an outside engine as
        "ugi:COMMAND", "uci:COMMAND" or "gtp:COMMAND".

        The last runs an outside engine through the shell. The others may end in a budget that
        holds wherever the bot plays: "@nodes=N", "@movetime=MS" or "@level=N". A model's name
        may also have search settings, such as "@threads=4". A path object is always a file or
        folder.

        A game file's model is played by the cached build of that file. Without one, as on another
        machine, `game` must give the file: a model never has anything compiled.
        """
        if game is None:
            return load_bot("source", source)
        named = resolve_game(game, None)
        bot = load_bot("source", source)
        if bot.game is None:
            _checks.no_effect("only a model is bound to a game", game=True)
        elif bot.game.name != named.name:
            raise ValueError(f"game: {bot._name} plays {bot.game.name}, not {named.name}")
        else:  # warns of an edit, or of other options
            bot._agents_for(named if game is named else resolve_game(named, bot.game.rules))
        return bot

    @classmethod
    def shipped(cls, game: GameLike, *, level: int | None = None) -> Bot:
        """The trained bot that comes with the package, for a game that has one.

        A `level`, from 1 to 6, holds wherever the bot plays, as "@level=N" does in `Bot.load`.
        """
        game = resolve_game(game, None)
        own_budget = None if level is None else budget(None, None, DEFAULT_MOVETIME, level)
        if model := shipped_model(game):
            return _model_bot(os.fsencode(model), own_budget, {})
        what = game.name + (" under these rules" if _model_named(game.name) else "")
        if not game._native.is_standard:
            what = f"the game file {game.name}"
        raise ValueError(
            f"game: no trained bot comes with {what}; "
            "use Bot.load('mcts'), or train one with `stonezero train` and use Bot.load"
        )

    @classmethod
    def from_evaluator(
        cls,
        game: GameLike,
        evaluator: Evaluator,
        *,
        rules: Rules | None = None,
        features: bool = False,
    ) -> Bot:
        """A bot of your own net, with the same search as a model has.

        ``logits, values = evaluator(observation, action_mask)`` is as in `search`, and is called
        on the caller's thread. In a match or an environment with a budget of nodes, one call has a
        position from each of up to 256 games. Nothing is cached, so a net may go on learning.
        With `features`, it is given those in place of the observation.
        """
        if isinstance(evaluator, Bot) or not callable(evaluator):
            raise _checks.wrong_type("evaluator", "a function", evaluator)
        name = getattr(evaluator, "__name__", type(evaluator).__name__)
        bot = cls.__new__(cls)._become(f"of {name}", None, None)
        features = _checks.flag("features", features)
        bot._function = FunctionAgents(resolve_game(game, rules), evaluator, features)
        return bot

    @property
    def game(self) -> Game | None:
        """What its net is for. None for the bots with no net, which play any game."""
        if self._function:
            return self._function.game
        return self._model and Game._from_native(self._model.game)

    def choose(
        self,
        state: State,
        *,
        nodes: int | None = None,
        movetime: int | None = None,
        level: int | None = None,
        seed: int | None = None,
        threads: int | None = None,
    ) -> str:
        """The text of its move, after `nodes` of search or `movetime` milliseconds (default 1000).

        A node is a simulation for a model or mcts, and a position for alphabeta. A `level`, from 1
        to 6, sets the budget instead, and makes a model vary its moves. `seed` decides those, the
        moves of "random" and the playouts of mcts, and breaks alphabeta's ties. A model
        searches on so many `threads`; the default is one, or the number in its name.
        """
        _checks.instance("state", state, State).game._native.check_to_move(state._raw, "state")
        return self.analyze(
            state, nodes=nodes, movetime=movetime, level=level, seed=seed, threads=threads
        ).best_move

    def analyze(
        self,
        state: State,
        *,
        nodes: int | None = None,
        movetime: int | None = None,
        level: int | None = None,
        seed: int | None = None,
        threads: int | None = None,
    ) -> Analysis:
        """The same search as `choose`, with all that it found. An outcome may also be due."""
        game = _checks.instance("state", state, State).game
        game._native.check_unfinished(state._raw, "state")
        limits = budget(nodes, movetime, DEFAULT_MOVETIME, level)
        if not self._searches:
            _checks.no_effect("random does not search", nodes=nodes, movetime=movetime, level=level)
        elif self._own_budget:
            _checks.no_effect(OWN_BUDGET, nodes=nodes, movetime=movetime, level=level)
            limits = self._own_budget
        if threads is not None:
            threads = _checks.threads(threads)
            if threads > 1 and self._model is None:
                _checks.no_effect("only a model searches on several threads", threads=threads)
        agents = self._agents_for(game, threads if self._model else None)
        return read_analysis(agents.analyze(game._native, state._raw, _checks.seed(seed), limits))

    def evaluate(self, states: Iterable[State]) -> Evaluation:
        """A model's policy and value for many unfinished states of one game."""
        game, raw = unfinished("states", states)
        net = self._function_for(game) if self._function else self._net_for(game)
        logits, value, chances, shares = net.evaluate(game._native, raw)
        # A row sums to at least 1, unless an outcome is due and every logit is -inf.
        policy = np.exp(logits - np.nan_to_num(logits.max(axis=1, keepdims=True), neginf=0))
        policy /= policy.sum(axis=1, keepdims=True).clip(min=1)
        return Evaluation(logits, policy, value, chances, shares)

    def __repr__(self) -> str:
        return f"<Bot {self._name}>"

    def __deepcopy__(self, memo: object) -> Bot:
        return self

    def __getstate__(self) -> dict[str, Any]:
        saved = {"name": self._name, "model": self._model and self._model.encode()}
        optional: dict[str, object] = {"budget": self._own_budget, "settings": self._settings}
        optional |= {"function": tuple(self._function or ())}
        return saved | {key: value for key, value in optional.items() if value}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        with _checks.naming_game_files():
            model = saved["model"] and _core.Model.decode(saved["model"])
        self._become(saved["name"], model, saved.get("budget"), saved.get("settings"))
        if "function" in saved:
            self._function = FunctionAgents(*saved["function"])

    @property
    def _searches(self) -> bool:
        return self._model is not None or self._name != "random"

    def _become(
        self,
        name: str,
        model: _core.Model | None,
        own_budget: Budget | None,
        settings: Settings | None = None,
    ) -> Bot:
        self._name, self._model, self._own_budget = name, model, own_budget
        self._settings, self._agents = settings or {}, {}
        return self

    def _agents_for(self, game: Game, threads: int | None = None) -> _core.Agents | FunctionAgents:
        if self._function:
            return self._function_for(game)
        key = (game, game._build, threads)
        if key not in self._agents:
            settings = self._settings | ({"threads": threads} if threads else {})
            agents = _core.Agents(game._native, os.fsencode(self._name), self._model, settings)
            if agents.warning:
                _checks.warn(os.fsdecode(agents.warning))
            self._agents[key] = agents
        return self._agents[key]

    def _function_for(self, game: Game) -> FunctionAgents:
        """A net can play under other rules, if its inputs and actions are the same."""
        assert self._function is not None
        own = self._function.game
        if game != own:
            inputs = "num_features" if self._function.features else "observation_shape"
            needs = ("name", inputs, "num_actions", "num_players")
            if any(getattr(game, each) != getattr(own, each) for each in needs):
                raise ValueError(f"the bot {self._name} plays {own!r}, not {game!r}")
            _checks.warn(f"the bot {self._name} is for {own!r}, and is playing {game!r}")
        return self._function._replace(game=game)

    def _net_for(self, game: Game) -> _core.Model:
        if self._model is None:
            raise ValueError(f"{self._name} has no net to evaluate with; load a model")
        self._agents_for(game)  # refuses another game, and warns of other rules
        return self._model


def _model_named(game: object) -> Path | None:
    path = SHIPPED_MODELS / f"{game}.safetensors"
    return path if game in game_names() and path.exists() else None


def shipped_model(game: Game) -> Path | None:
    """A library game's is only for its default options, since others may resize the board."""
    native = game._native
    if not game.fingerprint:
        return SHIPPED_MODELS / f"{game.name}.safetensors"
    usual = native.is_standard and native.with_rules({}).rules == game.rules
    return _model_named(game.name) if usual else None


def load_bot(name: str, source: object) -> Bot:
    """`name` is the argument's, for errors."""
    text = _checks.path(name, source)
    if isinstance(source, os.PathLike):
        if not os.path.lexists(text):
            raise ValueError(f"{name}: no such bot or file: {os.fsdecode(text)}")
        return _model_bot(text, None, {})
    try:
        is_model, bare, own_budget, settings, warning = _core.parse_bot_name(text)
    except ValueError as error:
        hint = f"; Bot.shipped({source!r}) gives a trained one" if _model_named(source) else ""
        raise ValueError(f"{name}: {error}{hint}") from None
    if warning:
        _checks.warn(os.fsdecode(warning))
    if is_model:
        return _model_bot(bare, own_budget, settings)
    return Bot.__new__(Bot)._become(os.fsdecode(bare), None, own_budget)


def _model_bot(path: bytes, own_budget: Budget | None, settings: Settings) -> Bot:
    with _checks.naming_game_files("Bot.load(source, game=FILE)"):
        model = _core.Model.load(path)
    return Bot.__new__(Bot)._become(os.fsdecode(path), model, own_budget, settings)
