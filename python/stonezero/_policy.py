"""Turns whatever can play, a bot or a user's function, into what the native code calls."""

import math
import os
import reprlib
from collections.abc import Callable, Collection
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from stonezero import _checks, _core
from stonezero._bot import OWN_BUDGET, Bot, Budget, load_bot
from stonezero._game import Game, State
from stonezero._players import signature

Player: TypeAlias = Bot | str | os.PathLike[str] | Callable[..., Any]
Resolved: TypeAlias = Bot | Callable[..., Any]
# The States that a function was given, if it takes those, and what it returned for them all.
_Answers: TypeAlias = tuple[list[State], Any]
_Histories: TypeAlias = list[tuple[str, ...]] | None  # for a function that takes them


def resolve_player(name: str, player: Player) -> Resolved:
    if isinstance(player, str | os.PathLike):
        return load_bot(name, player)
    if isinstance(player, Bot) or callable(player):
        return player
    raise _checks.wrong_type(name, "a bot's name, a path, a Bot or a function", player)


def warn_of_unused(players: Collection[Resolved], threads: int, **limits: object) -> None:
    """Warns of the arguments, all meant for bots, that none of these players can use."""
    bots = [each for each in players if isinstance(each, Bot)]
    searching = [bot for bot in bots if bot._searches]
    if not searching:
        _checks.no_effect("neither a function nor random has a search to limit", **limits)
    elif all(bot._own_budget for bot in searching):
        _checks.no_effect(OWN_BUDGET, **limits)
    if all(bot._function for bot in bots):
        _checks.no_effect("a function is called on this thread alone", threads=threads > 1)


def native_policy(
    name: str, player: Resolved, game: Game, budget: Budget, threads: int
) -> "_core.Policy":
    """Its actions are in range, but may be illegal. The budget and threads are a bot's."""
    if isinstance(player, Bot):
        agents, limits = player._agents_for(game), player._own_budget or budget
        return lambda raw, seeds: agents.choose(raw, seeds, limits, threads)
    if signature.takes_history(player):
        raise ValueError(
            f"{name}: an environment keeps no history, so only a player in a match can take one; "
            "give the parameter `history` a default"
        )
    ask, label = _asker(name, player, game), f"the {name}'s actions"

    def policy(raw: bytes, seeds: NDArray[np.uint64]) -> NDArray[np.uint16]:
        states, answers = ask(raw, None)
        if states:
            try:
                pairs = zip(states, answers, strict=True)
                answers = [at.action(move) if isinstance(move, str) else move for at, move in pairs]
            except ValueError as error:
                raise ValueError(f"the {name}'s move: {error}") from None
        actions = np.atleast_1d(_checks.array(label, answers))
        return _checks.indices(label, actions, len(seeds), game.num_actions).astype(np.uint16)

    return policy


def match_policy(
    name: str, player: Resolved, game: Game, budget: Budget, threads: int
) -> "_core.MatchPolicy":
    """The same for a match, where what is no action comes as words for it, and forfeits."""
    if isinstance(player, Bot):
        choose = native_policy(name, player, game, budget, threads)
        return lambda raw, seeds: choose(raw, seeds).tolist()
    ask, label = _asker(name, player, game), f"the {name}'s actions"

    def in_range(action: int) -> int | str:
        return action if 0 <= action < game.num_actions else f"action {action}"

    def read(state: State, move: object) -> int | str:
        try:
            if isinstance(move, str):
                return state.action(move)
            return in_range(_checks.integer(label, move, -math.inf, math.inf))
        except (TypeError, ValueError):
            return f"move {reprlib.repr(move)}"

    def policy(
        raw: bytes, seeds: NDArray[np.uint64], histories: _Histories = None
    ) -> list[int | str]:
        states, answers = ask(raw, histories)
        if states:
            return list(map(read, states, answers))
        actions = np.atleast_1d(_checks.array(label, answers))
        return list(map(in_range, _checks.integers(label, actions, len(seeds)).tolist()))

    return policy


def _add_note(error: Exception, note: str) -> None:
    vars(error).setdefault("__notes__", []).append(note)  # add_note needs Python 3.11


def _asker(
    name: str, player: Callable[..., Any], game: Game
) -> Callable[[bytes, _Histories], _Answers]:
    if signature.takes_history(player):
        player = signature.history_by_keyword(player)
    with_features = signature.with_features(player)
    with_arrays = with_features or signature.with_mask(player)

    def ask_with_states(raw: bytes, histories: _Histories) -> _Answers:
        states = game._unpack(raw)
        try:
            if histories is None:
                return states, [player(state) for state in states]
            pairs = zip(states, histories, strict=True)
            return states, [player(state, history=history) for state, history in pairs]
        except Exception as error:
            _add_note(
                error,
                f"The {name} was called with one State. To be given arrays, a function takes "
                "(observation, action_mask).",
            )
            raise

    def ask_with_arrays(raw: bytes, histories: _Histories) -> _Answers:
        more = {} if histories is None else {"history": histories}
        try:
            return [], with_arrays(*game._inputs(raw, with_features is not None), **more)
        except Exception as error:
            if signature.names_features(player) and not with_features:
                _add_note(
                    error,
                    f"The {name} was given observations. To be given features, a function takes "
                    "(*, features, action_mask).",
                )
            raise

    ask = ask_with_states if signature.takes_a_state(player) else ask_with_arrays

    def ask_either_way(raw: bytes, histories: _Histories) -> _Answers:
        """A State comes first, and the way that works is kept."""
        nonlocal ask
        try:
            answers, ask = ask_with_states(raw, histories), ask_with_states
        except Exception:
            answers, ask = ask_with_arrays(raw, histories), ask_with_arrays
        return answers

    if signature.is_ambiguous(player):
        ask = ask_either_way
    return lambda raw, histories: ask(raw, histories)  # the first call may rebind `ask`
