import gymnasium
import numpy as np
import pytest
import stonezero

vec_env = pytest.importorskip("stable_baselines3.common.vec_env")
maskable = pytest.importorskip("sb3_contrib.common.maskable.utils")


def test_it_equals_a_dummy_vec_env_of_single_games(game, env_id):
    options = {"seat": "random", "max_episode_steps": 10, "render_mode": "rgb_array"}
    native = stonezero.sb3.VecEnv(game, 6, **options)
    looped = vec_env.DummyVecEnv([lambda: gymnasium.make(env_id, **options)] * 6)
    assert maskable.is_masking_supported(native)
    for envs in (native, looped):
        envs.seed(7)
    assert (native.reset() == looped.reset()).all()

    random, causes = np.random.default_rng(0), set()
    for _ in range(60):
        masks = maskable.get_action_masks(native)
        assert (masks == maskable.get_action_masks(looped)).all()
        actions = (random.random(masks.shape) * (masks | (random.random((6, 1)) < 0.05))).argmax(1)
        (*arrays, infos), (*expected, expected_infos) = native.step(actions), looped.step(actions)
        for array, wanted in zip(arrays, expected, strict=True):
            np.testing.assert_array_equal(array, wanted, strict=True)
        for info, wanted in zip(infos, expected_infos, strict=True):
            del wanted["action_mask"]
            np.testing.assert_equal(info, wanted)
            if "terminal_observation" in info:
                causes.add(info["TimeLimit.truncated"])
    assert causes == {True, False}
    assert (native.render() == looped.render()).all()


def test_attributes_methods_and_options():
    envs = stonezero.sb3.VecEnv("connect-four", 3)
    envs.set_options([{}, {"position": "O6/X6/O6/X6/O6/X6 x"}, {}])
    envs.reset()
    assert [str(state) for state in envs.get_attr("state", [1])] == ["O6/X6/O6/X6/O6/X6 x"]
    assert [method().sum() for method in envs.get_attr("action_masks")] == [7, 6, 7]
    assert envs.env_method("action_masks", indices=1)[0].sum() == 6
    envs.set_attr("label", "a")
    envs.set_attr("label", "b", indices=2)
    assert envs.get_attr("label") == ["a", "a", "b"]
    envs.set_attr("label", "c", indices=-1)
    assert envs.get_attr("label", 2) == ["c"]
    assert not envs.has_attr("absent")
    with pytest.warns(UserWarning, match="render takes no arguments"):
        envs.env_method("render", mode="rgb_array")
    with pytest.raises(TypeError, match="always resets in the same step"):
        stonezero.sb3.VecEnv("connect-four", autoreset_mode="NextStep")
    with pytest.raises(AttributeError, match="opponent is fixed"):
        envs.set_attr("opponent", "alphabeta")


@pytest.mark.parametrize("name", ["2048", "ludo"])
def test_dice_and_seats_are_those_of_single_games(name):
    native = stonezero.sb3.VecEnv(name, 4, seat="random")
    looped = vec_env.DummyVecEnv([lambda: stonezero.gymnasium.Env(name, seat="random")] * 4)
    for envs in (native, looped):
        envs.seed(7)
    assert (native.reset() == looped.reset()).all()
    ended = 0
    for _ in range(250):
        actions = native.action_masks().argmax(axis=1)
        *arrays, _ = native.step(actions)
        np.testing.assert_equal(arrays, list(looped.step(actions)[:3]))
        ended += arrays[2].sum()
    assert ended > 0


def test_features_come_in_place_of_observations():
    envs = stonezero.sb3.VecEnv("connect-four", 8, features=True)
    assert envs.observation_space.shape == (210,)
    envs.seed(0)
    envs.reset()
    last = []
    for _ in range(10):
        rows, _, dones, infos = envs.step(envs.action_masks().argmax(axis=1))
        np.testing.assert_array_equal(rows, [at.features() for at in envs.get_attr("state")])
        last += [infos[row]["terminal_observation"] for row in np.flatnonzero(dones)]
    np.testing.assert_array_equal(np.unique(last, axis=0), np.zeros((1, 210)))
