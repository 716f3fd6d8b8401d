"""Whatever takes ``features=True`` gives `State.features()` in place of the observation."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
import stonezero
from gymnasium.utils.env_checker import check_env
from stonezero import BatchEnv, Bot, Game, search, self_play

# A built-in duel, one with a history, three players with dice, and a solo game.
SOME = {"stones": {}, "go": {"size": 5}, "pig": {"players": 3}, "2048": {}}


@pytest.fixture(params=SOME)
def some(request):
    return Game(request.param, SOME[request.param])


def assert_features(rows, states):
    assert rows.dtype == np.uint8
    np.testing.assert_array_equal(rows, [state.features() for state in states])


def uniform(inputs, action_mask):
    return np.zeros(action_mask.shape), np.zeros(len(inputs))


@pytest.mark.parametrize("name", stonezero.game_names())
def test_a_batch_environment_differs_only_in_what_it_shows(name):
    env, plain = BatchEnv(name, 9, seed=1, features=True), BatchEnv(name, 9, seed=1)
    step, expected = env.reset(), plain.reset()
    for _ in range(80):
        assert step.observation.shape == step.final_observation.shape == (9, env.game.num_features)
        assert_features(step.observation, plain.states())
        assert not step.final_observation.any()
        for field in ("action_mask", "player", "reward", "terminated", "payoffs"):
            np.testing.assert_array_equal(getattr(step, field), getattr(expected, field))
        step, expected = env.step(env.random_actions()), plain.step(plain.random_actions())


@pytest.mark.parametrize("name", ["connect-four", "othello"])
def test_threads_reused_buffers_and_pickles(name):
    env = BatchEnv(name, 1100, seed=1, threads=2, reuse_buffers=True, features=True)
    env.reset()
    for each in (env, pickle.loads(pickle.dumps(env))):
        for _ in range(12):
            step = each.step(each.random_actions())
        assert_features(step.observation, each.states())


def test_a_vector_environment_ends_on_zeros_unless_it_is_truncated():
    options = {"autoreset_mode": "SameStep", "max_episode_steps": 5, "seat": "random"}
    envs = gymnasium.make_vec("stonezero/ConnectFour-v0", 64, features=True, **options)
    going_on = gymnasium.make_vec("stonezero/ConnectFour-v0", 64, seat="random")
    assert envs.single_observation_space == gymnasium.spaces.Box(0, 1, (210,), np.uint8)
    envs.reset(seed=0)
    going_on.reset(seed=0)
    ended = np.zeros(64, bool)
    for _ in range(5):
        envs = pickle.loads(pickle.dumps(envs))
        actions = envs.action_masks().argmax(axis=1)
        rows, _, terminated, truncated, info = envs.step(actions)
        going_on.step(actions)
        assert rows in envs.observation_space
        assert_features(rows, envs.states())
        for row in np.flatnonzero(terminated):
            np.testing.assert_array_equal(info["final_obs"][row], np.zeros(210))
        ended |= terminated
    cut = np.flatnonzero(truncated & ~ended)
    assert len(cut) > 0
    assert ended.any()
    assert_features(np.stack(info["final_obs"][cut]), [going_on.states()[row] for row in cut])


def test_rows_beside_a_terminated_one_keep_their_features(some):
    envs = stonezero.gymnasium.VectorEnv(some, 8, features=True)
    envs.reset(seed=0)
    random = np.random.default_rng(0)
    for _ in range(60):  # illegal actions end many
        rows, _, terminated, _, _ = envs.step(random.integers(some.num_actions, size=8))
        for row, over, state in zip(rows, terminated, envs.states(), strict=True):
            np.testing.assert_array_equal(row, 0 if over else state.features())


def test_a_single_environment(some):
    env = gymnasium.make("stonezero/Game-v1", game=some, features=True).unwrapped
    check_env(env, skip_render_check=True)
    env.reset(seed=0)
    env = copy.copy(env)
    assert env.observation_space.shape == (some.num_features,)
    row, *_ = env.step(env.action_masks().argmax())
    assert_features(row[None], [env.state])


def test_in_pettingzoo_only_the_mover_has_them(some):
    env = stonezero.pettingzoo.env(some, features=True)
    env.reset(seed=0)
    env = pickle.loads(pickle.dumps(env))
    for mover in env.agent_iter(200):
        over = env.terminations[mover]
        for agent in env.agents:
            seen = env.observe(agent)
            assert seen in env.observation_space(agent)
            expected = env.unwrapped.game_state.features() if agent == mover and not over else 0
            np.testing.assert_array_equal(seen["observation"], expected)
        env.step(None if over else env.observe(mover)["action_mask"].argmax())
        if over:
            break


def test_searches_give_an_evaluator_the_features_of_their_leaves(some):
    seen = []

    def spy(features, action_mask):
        seen.extend(row.tobytes() for row in features)
        return uniform(features, action_mask)

    def asked_about(states):
        found = {state.features().astype(np.uint8).tobytes() for state in states} <= set(seen)
        seen.clear()
        return found

    shard = self_play(some, spy, games=2, simulations=2, seed=0, features=True)
    states = [state for state in shard.states() if not state.chances()][:6]
    assert asked_about(states)
    search(states, spy, simulations=4, features=True, pad=True)
    assert asked_about(states)

    bot = Bot.from_evaluator(some, spy, features=True)
    bot.evaluate(states)
    assert asked_about(states)
    search(states, bot, simulations=4)
    assert asked_about(states)
    bot.choose(states[0], nodes=4)
    assert asked_about(states[:1])


def first_features(features, action_mask):
    return features[:, : action_mask.shape[1]], np.zeros(len(features))


def test_a_bot_keeps_its_kind_of_input():
    state = Game("connect-four").initial_state().play("3").play("4")
    bot = pickle.loads(pickle.dumps(Bot.from_evaluator(state.game, first_features, features=True)))
    assert bot.evaluate([state]).logits.tolist() == [[0, 0, 1, 0, 0, 0, 0]]
    with pytest.warns(UserWarning, match="^features has no effect: this Bot takes observations"):
        search([state], Bot.from_evaluator(state.game, uniform), simulations=2, features=True)


def test_a_shard_has_them_where_an_outcome_is_due_too(some):
    shard = self_play(some, uniform, games=2, simulations=2, seed=0)
    samples, plain = shard.arrays(features=True), shard.arrays()
    assert_features(samples.observation, shard.states())
    np.testing.assert_equal(vars(samples) | {"observation": 0}, vars(plain) | {"observation": 0})
    assert shard.arrays([], features=True).observation.shape == (0, some.num_features)


def test_symmetries_turn_the_planes_with_the_moves_that_a_history_forbids():
    shard = self_play("go", uniform, rules={"size": 3}, games=200, simulations=2, seed=0)
    plain, states = shard.arrays(features=True), shard.states()
    assert any(
        state.legal_moves() != shard.game.state(str(state)).legal_moves() for state in states
    )
    planes = plain.observation[:, :45].reshape(-1, 5, 3, 3)
    images = {
        np.rot90(each, turns, (2, 3)).tobytes()
        for each in (planes, planes[..., ::-1])
        for turns in range(4)
    }
    turned = [shard.arrays(symmetries=each, features=True).observation for each in range(8)]
    assert {each[:, :45].tobytes() for each in turned} == images
    assert all((each[:, 45:] == plain.observation[:, 45:]).all() for each in turned)


@pytest.mark.parametrize(
    "make",
    [
        BatchEnv,
        stonezero.gymnasium.Env,
        stonezero.gymnasium.VectorEnv,
        stonezero.pettingzoo.env,
        lambda game, **options: self_play(game, uniform, **options),
        lambda game, **options: Bot.from_evaluator(game, uniform, **options),
    ],
)
def test_it_must_be_a_flag(make):
    with pytest.raises(TypeError, match=r"^features must be True or False"):
        make("connect-four", features="no")
