import pickle

import numpy as np
import pytest
import stonezero
from pettingzoo.test import api_test, render_test, seed_test
from pettingzoo.test.state_test import test_state as check_state
from pettingzoo.test.state_test import test_state_space as check_state_space


# An empty board is all zeros, and older versions warn of the dict that their own games use.
@pytest.mark.filterwarnings(
    "error", "ignore:Observation (numpy array is all zeros|space for|is not a)"
)
def test_the_real_checks_pass(game):
    api_test(stonezero.pettingzoo.env(game), num_cycles=500)
    seed_test(lambda: stonezero.pettingzoo.env(game), num_cycles=200)
    render_test(lambda render_mode: stonezero.pettingzoo.env(game, render_mode=render_mode))


@pytest.mark.filterwarnings("error", "ignore:State numpy array is all zeros")
@pytest.mark.parametrize("name", ["stones", "fal-dachai", "ludo", "2048"])
def test_the_real_checks_of_the_state_pass(name):
    env = stonezero.pettingzoo.env(name)
    check_state_space(env)
    check_state(env, num_cycles=20)


@pytest.mark.parametrize("features", [False, True])
def test_the_state_is_from_the_first_players_side(features):
    env = stonezero.pettingzoo.env("connect-four", features=features)
    env.reset()
    env.step(3)
    expected = np.zeros((3, 6, 7), np.uint8)
    expected[0, 0, 3] = expected[2] = 1
    np.testing.assert_array_equal(env.state(), expected, strict=True)


def test_the_state_has_the_seat_that_is_to_move():
    env = stonezero.pettingzoo.env("pig", rules={"players": 3})
    env.reset(seed=0)
    seats = set()
    for agent in env.agent_iter(30):
        assert env.state() in env.state_space
        seats.add((agent, env.state()[-1].max()))
        env.step(env.observe(agent)["action_mask"].nonzero()[0][-1])
    assert seats == {("player_0", 0), ("player_1", 1), ("player_2", 2)}


def finish(env):
    rewards = {}
    for agent in env.agent_iter():
        observation, rewards[agent], terminated, truncated, _ = env.last()
        assert (terminated, truncated) == (True, False)
        assert not observation["action_mask"].any()
        env.step(None)
    return rewards


def test_an_agent_acts_again_in_a_chain_and_wins():
    env = stonezero.pettingzoo.env("fal-dachai")
    env.reset(options={"position": "7/7/7/3R3/7/1R5/W6 w 0,6,0 0,7,0 - 0"})
    for move in ("a1xb2", "c3xd4"):
        state = env.unwrapped.game_state
        assert env.agent_selection == "player_1"
        assert (env.observe("player_1")["action_mask"] == state.action_mask()).all()
        assert not env.observe("player_0")["action_mask"].any()
        assert (env.observe("player_0")["observation"] == state.observation(0)).all()
        env.step(np.int32(state.action(move)))
        env = pickle.loads(pickle.dumps(env))
    assert finish(env) == {"player_0": -1, "player_1": 1}


def test_the_turn_limit_terminates_with_no_reward():
    env = stonezero.pettingzoo.env("fal-dachai", rules={"turn_limit": 1})
    env.reset()
    env.step(0)
    assert finish(env) == {"player_0": 0, "player_1": 0}


def test_an_illegal_action_loses_or_raises():
    options = {"position": "O6/X6/O6/X6/O6/X6 x"}
    env = stonezero.pettingzoo.env("connect-four")
    env.reset(options=options)
    env.step(0)
    assert [info["illegal_action"] for info in env.infos.values()] == [True, False]
    assert finish(env) == {"player_0": -1, "player_1": 0}

    env = stonezero.pettingzoo.env("connect-four", illegal_action="raise")
    env.reset(options=options)
    for action in (0, 7, None):
        with pytest.raises((TypeError, ValueError), match=r"^action"):
            env.step(action)
    assert str(env.unwrapped.game_state) == options["position"]
