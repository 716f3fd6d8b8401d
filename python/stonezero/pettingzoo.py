"""A PettingZoo AEC environment, in which the caller plays every seat."""

import functools
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from stonezero import _checks
from stonezero._game import GameLike, Rules, State, resolve_game
from stonezero._rl import rendering, versus
from stonezero._rl.copying import independent_copy

__all__ = ["Env", "env"]

_Observation = dict[str, Any]
_MOST_DEALS = 1000


class Env(AECEnv[str, _Observation, Any]):
    """The agents are "player_0", "player_1" and so on, by seat. Any may act twice in a row.

    An observation is a dict of "observation", from that agent's side, and an int8 "action_mask",
    which is all zeros for a waiting agent. ``reset(options={"position": ...})`` starts from a
    State or its text. It can be copied or pickled in mid-game.

    Outcomes of chance are played inside `reset` and `step`, from the seed. Among n agents, a win is
    worth 1 and a loss -1 / (n - 1). A solo game's reward is each step's gain in score.

    Args:
        game: A Game, its name or a game file, with `rules` as in `Game`.
        illegal_action: "lose" ends the game with -1 for the offender, whose info says so, and 0 for
            the others, as in PettingZoo's own games. "raise" raises ValueError and plays nothing.
        render_mode: "ansi", "rgb_array", or "human", which prints the board at each step.
        features: The mover's "observation" is `State.features()`, as uint8. Only a mover has
            features, so they are all zeros where the mask is.
    """

    _features = False  # older pickles lack it
    _dice: np.random.Generator | None = None  # until a game with chance is first reset

    def __init__(
        self,
        game: GameLike,
        *,
        rules: Rules | None = None,
        illegal_action: versus.IllegalAction = "lose",
        render_mode: rendering.RenderMode = None,
        features: bool = False,
    ) -> None:
        self.game = resolve_game(game, rules)
        self._features = _checks.flag("features", features)
        self.render_mode = rendering.checked_mode(render_mode)
        self.metadata = {
            "name": f"{self.game.name.replace('-', '_')}_v{1 if self.game.fingerprint else 0}",
            "is_parallelizable": False,
            "render_modes": list(rendering.MODES),
            "render_fps": rendering.FPS,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(self.game.num_players)]
        actions = self.game.num_actions
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=versus.observation_space(self.game, features),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._raises = not versus.illegal_loses(illegal_action)
        self._state = self.game.initial_state()
        self._over = False

    @property
    def game_state(self) -> State:
        """The current position."""
        return self._state

    @functools.cached_property
    def state_space(self) -> "spaces.Box[np.uint8]":
        """The space of `state()`."""
        planes = versus.observation_space(self.game).high
        seat = np.full_like(planes[:1], max(1, self.game.num_players - 1))
        return spaces.Box(0, np.concatenate([planes, seat]), dtype=np.uint8)

    def state(self) -> NDArray[np.uint8]:
        """The position's planes from player_0's side, and one more with the seat that is to move.

        It is the same with `features`.
        """
        planes = self._state.observation(0)
        return np.concatenate([planes, np.full_like(planes[:1], self._state.player)])

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        # PettingZoo's api_test passes the option "options", which is no mistake to warn of.
        position = versus.position_option(options, "options")
        raw = self.game._pack_one(
            "position", self.game.initial_state() if position is None else position
        )
        self.game._native.check_unfinished(raw, "position")
        if self.game._native.chance and (seed is not None or self._dice is None):
            self._dice = np.random.default_rng(_checks.seed(seed))
        self._state = self._dealt(self.game._wrap(raw))
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.truncations = dict.fromkeys(self.agents, False)
        self._announce(None, self._state)

    def observe(self, agent: str) -> _Observation:
        player = self.possible_agents.index(_checks.choice("agent", agent, self.possible_agents))
        mask = self._state.action_mask().astype(np.int8)
        waiting = self._over or player != self._state.player
        if waiting:
            mask[:] = 0
        if not self._features:
            seen = self._state.observation(player)
        elif waiting:
            seen = np.zeros(self.game.num_features, np.uint8)
        else:
            seen = self.game._native.feature_rows(self._state._raw, mask.view(np.bool_))[0]
        return {"observation": seen, "action_mask": mask}

    def step(self, action: int | None) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        number = _checks.integer("action", action, 0, self.game.num_actions - 1)
        playable = self._raises or self._state.action_mask()[number]
        before = self._state
        if playable:
            self._state = self._rolled(before.play(number))
        self._cumulative_rewards[agent] = 0.0
        self._announce(None if playable else agent, before)

    def render(self) -> rendering.Frame:
        return rendering.render(self._state, self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved)
        for each in saved["observation_spaces"].values():
            each["observation"] = versus.current_space(
                each["observation"], self.game, self._features
            )

    def __copy__(self) -> "Env":
        return independent_copy(self)

    def _rolled(self, state: State) -> State:
        if self._dice is None:
            return state
        seed = int(self._dice.integers(_checks.SEEDS, dtype=np.uint64))
        return self.game._wrap(self.game._native.resolved(state._raw, seed))

    def _dealt(self, start: State) -> State:
        """A game that chance ends before anyone has moved is begun again."""
        for _ in range(_MOST_DEALS):
            if (state := self._rolled(start)).result == "none":
                return state
        raise ValueError(f"position: chance ends the game before anyone can move, from {start}")

    def _rewards(self, before: State) -> list[float]:
        players = self.game.num_players
        if players == 1:
            return [self._state.payoffs()[0] - before.payoffs()[0]]
        if self._state.result == "none":
            return [0.0] * players
        return [(players * share - 1) / (players - 1) for share in self._state.payoffs()]

    def _announce(self, offender: str | None, before: State) -> None:
        self._over = offender is not None or self._state.result != "none"
        self.rewards = dict(zip(self.agents, self._rewards(before), strict=True))
        if offender is not None:
            self.rewards[offender] = -1.0
        self.terminations = dict.fromkeys(self.agents, self._over)
        self.infos = {agent: {"illegal_action": agent == offender} for agent in self.agents}
        self.agent_selection = self.possible_agents[self._state.player]
        self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()


class _OrderEnforcing(OrderEnforcingWrapper[str, _Observation, Any]):
    """PettingZoo's wrapper, but ``copy.copy`` gives a game of its own."""

    def __copy__(self) -> "_OrderEnforcing":
        return independent_copy(self)

    def __str__(self) -> str:
        return str(self.env)


def env(
    game: GameLike,
    *,
    rules: Rules | None = None,
    illegal_action: versus.IllegalAction = "lose",
    render_mode: rendering.RenderMode = None,
    features: bool = False,
) -> AECEnv[str, _Observation, Any]:
    """An `Env` in PettingZoo's wrapper that checks the order of calls."""
    inner = Env(
        game, rules=rules, illegal_action=illegal_action, render_mode=render_mode, features=features
    )
    return _OrderEnforcing(inner)
