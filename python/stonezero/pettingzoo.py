"""A PettingZoo AEC environment, in which the caller plays both sides."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from stonezero import _checks
from stonezero._game import GameLike, Rules, State, resolve_game
from stonezero._rl import rendering, versus
from stonezero._rl.copying import independent_copy

__all__ = ["Env", "env"]

_Observation = dict[str, Any]
_REWARDS = {"none": (0, 0), "draw": (0, 0), "p1win": (1, -1), "p2win": (-1, 1)}


class Env(AECEnv[str, _Observation, Any]):
    """The agents are "player_0", who moves first, and "player_1". Either may act twice in a row.

    An observation is a dict of "observation", from that agent's side, and an int8 "action_mask",
    which is all zeros for the waiting agent. ``reset(options={"position": ...})`` starts from a
    State or its text. The games have no chance, so a seed changes nothing. It can be copied or
    pickled in mid-game.

    Args:
        game: A Game, its name or a game file, with `rules` as in `Game`.
        illegal_action: "lose" ends the game with -1 for the offender, whose info says so, and 0 for
            the other, as in PettingZoo's own games. "raise" raises ValueError and plays nothing.
        render_mode: "ansi", "rgb_array", or "human", which prints the board at each step.
    """

    def __init__(
        self,
        game: GameLike,
        *,
        rules: Rules | None = None,
        illegal_action: versus.IllegalAction = "lose",
        render_mode: rendering.RenderMode = None,
    ) -> None:
        self.game = resolve_game(game, rules)
        self.render_mode = rendering.checked_mode(render_mode)
        self.metadata = {
            "name": f"{self.game.name.replace('-', '_')}_v{1 if self.game.fingerprint else 0}",
            "is_parallelizable": False,
            "render_modes": list(rendering.MODES),
            "render_fps": rendering.FPS,
        }
        self.possible_agents = ["player_0", "player_1"]
        actions = self.game.num_actions
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=versus.observation_space(self.game),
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
        self._state = self.game._wrap(raw)
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.truncations = dict.fromkeys(self.agents, False)
        self._announce(None)

    def observe(self, agent: str) -> _Observation:
        player = self.possible_agents.index(_checks.choice("agent", agent, self.possible_agents))
        mask = self._state.action_mask().astype(np.int8)
        if self._over or player != self._state.player:
            mask[:] = 0
        return {"observation": self._state.observation(player), "action_mask": mask}

    def step(self, action: int | None) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        number = _checks.integer("action", action, 0, self.game.num_actions - 1)
        playable = self._raises or self._state.action_mask()[number]
        if playable:
            self._state = self._state.play(number)
        self._cumulative_rewards[agent] = 0.0
        self._announce(None if playable else agent)

    def render(self) -> rendering.Frame:
        return rendering.render(self._state, self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved)
        for each in saved["observation_spaces"].values():
            each["observation"] = versus.current_space(each["observation"], self.game)

    def __copy__(self) -> "Env":
        return independent_copy(self)

    def _announce(self, offender: str | None) -> None:
        result = self._state.result
        self._over = offender is not None or result != "none"
        self.rewards = dict(zip(self.agents, map(float, _REWARDS[result]), strict=True))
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
) -> AECEnv[str, _Observation, Any]:
    """An `Env` in PettingZoo's wrapper that checks the order of calls."""
    inner = Env(game, rules=rules, illegal_action=illegal_action, render_mode=render_mode)
    return _OrderEnforcing(inner)
