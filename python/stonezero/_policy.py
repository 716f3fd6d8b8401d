"""Turns whatever can play, a bot or a user's function, into what the native code calls."""

import inspect
import os
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from stonezero import _checks, _core
from stonezero._bot import Bot, Budget, load_bot
from stonezero._game import Game, State

ArrayPolicy: TypeAlias = Callable[[NDArray[np.uint8], NDArray[np.bool_]], Any]
StatePolicy: TypeAlias = Callable[[State], str | int]
Player: TypeAlias = Bot | str | os.PathLike[str] | ArrayPolicy | StatePolicy


def resolve_player(name: str, player: Player) -> Bot | Callable[..., Any]:
    if isinstance(player, str | os.PathLike):
        return load_bot(name, player)
    if isinstance(player, Bot) or callable(player):
        return player
    raise _checks.wrong_type(name, "a bot's name, a path, a Bot or a function", player)


def _takes_a_state(function: Callable[..., Any]) -> bool:
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # some native functions have no signature
        return False
    by_place = [each for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    return sum(each.default is each.empty for each in by_place) == 1


def native_policy(
    name: str, player: Bot | Callable[..., Any], game: Game, budget: Budget, threads: int
) -> "_core.Policy":
    """Its actions are in range, but may be illegal. The budget and threads are a bot's."""
    if isinstance(player, Bot):
        agents = player._agents_for(game)
        return lambda raw, seeds: agents.choose(raw, seeds, budget, threads)

    def ask_with_states(raw: bytes) -> object:
        states = game._unpack(raw)
        moves = [player(state) for state in states]
        try:
            pairs = zip(states, moves, strict=True)
            return [state.action(move) if isinstance(move, str) else move for state, move in pairs]
        except ValueError as error:
            raise ValueError(f"the {name}'s move: {error}") from None

    def ask_with_arrays(raw: bytes) -> object:
        return player(game._native.observe(raw), game._native.legal_masks(raw))

    ask = ask_with_states if _takes_a_state(player) else ask_with_arrays
    label = f"the {name}'s actions"

    def policy(raw: bytes, seeds: NDArray[np.uint64]) -> NDArray[np.uint16]:
        actions = np.atleast_1d(_checks.array(label, ask(raw)))
        return _checks.indices(label, actions, len(seeds), game.num_actions).astype(np.uint16)

    return policy
