import copy

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from stonezero import Bot

FOUR = "stonezero/ConnectFour-v0"
FAL = "stonezero/FalDachai-v0"
FULL_COLUMN = "O6/X6/O6/X6/O6/X6 x"


def first_legal(observation, action_mask):
    return action_mask.argmax(axis=1)


def masked_choice(random, masks):
    return (random.random(masks.shape) * masks).argmax(axis=-1)


def episode(env, seed):
    random = np.random.default_rng(0)
    env.reset(seed=seed)
    terminated = False
    while not terminated:
        _, reward, terminated, _, _ = env.step(masked_choice(random, env.unwrapped.action_masks()))
    return reward, env.unwrapped.state


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("opponent", "seat"),
    [("random", "first"), ("alphabeta", "second"), ("model", "random"), (first_legal, 1)],
)
def test_the_real_checker_passes(game, env_id, opponent, seat):
    opponent = Bot.shipped(game) if opponent == "model" else opponent
    check_env(gymnasium.make(env_id, opponent=opponent, seat=seat).unwrapped)


@pytest.mark.parametrize("seat", [0, 1])
def test_rewards_and_observations_are_the_learners(env_id, seat):
    env = gymnasium.make(env_id, seat=seat).unwrapped
    random, rewards = np.random.default_rng(0), set()
    observation, info = env.reset(seed=0)
    while not {1, -1} <= rewards:
        assert env.state.player == info["seat"] == seat
        assert (info["action_mask"] == env.state.action_mask()).all()
        action = masked_choice(random, env.action_masks())
        observation, reward, terminated, truncated, info = env.step(action)
        assert observation in env.observation_space
        assert (observation == env.state.observation(seat)).all()
        assert reward == {"p1win": 1, "p2win": -1}.get(env.state.result, 0) * (1 - 2 * seat)
        assert (terminated, truncated) == (env.state.result != "none", False)
        if terminated:
            rewards.add(reward)
            observation, info = env.reset()


@pytest.mark.parametrize("opponent", ["alphabeta", "file"])
def test_a_real_opponent_beats_random_play(root, opponent):
    opponent = root / "models/stones.safetensors" if opponent == "file" else opponent
    env = gymnasium.make("stonezero/Stones-v0", opponent=opponent, seat="random")
    assert [episode(env, seed)[0] for seed in range(6)] == [-1] * 6


def test_either_side_acts_again_in_a_chain():
    asked = []

    def taker(state):
        asked.append(state)
        return next(move for move in state.legal_moves() if "x" in move)

    chain = {"position": "W6/7/7/3W3/7/1W5/R5R r 0,6,0 0,5,0 - 0"}
    env = gymnasium.make(FAL, opponent=taker).unwrapped
    env.reset(options=chain)
    env.step(env.state.action("a1xb2"))
    assert (env.state.legal_moves(), asked) == (["c3xd4", "stop"], [])
    assert env.action_masks().sum() == 2

    env = gymnasium.make(FAL, opponent=taker, seat="second").unwrapped
    env.reset(options=chain)
    assert (len(asked), str(env.state)) == (2, "W6/7/4R2/7/7/7/6R w 0,6,0 0,7,0 - 1")


def test_the_mask_equals_what_step_accepts(env_id):
    env = gymnasium.make(env_id, opening_moves=20, seat="random").unwrapped
    for seed in range(3):
        mask = env.reset(seed=seed)[1]["action_mask"]
        for action in range(env.action_space.n):
            env.reset(seed=seed)
            assert env.step(action)[4]["illegal_action"] == (not mask[action])


def test_an_illegal_action_loses_or_raises():
    env = gymnasium.make(FOUR)
    before, _ = env.reset(options={"position": FULL_COLUMN})
    after, reward, terminated, _, info = env.step(0)
    assert (reward, terminated, info["illegal_action"]) == (-1, True, True)
    assert (after == before).all()
    assert not info["action_mask"].any()
    with pytest.raises(ResetNeeded):
        env.step(1)

    env = gymnasium.make(FOUR, illegal_action="raise")
    env.reset(options={"position": FULL_COLUMN})
    for action, message in [(0, "action: 0 is illegal"), (7, "action must be from 0 to 6")]:
        with pytest.raises(ValueError, match=message):
            env.step(action)
    assert str(env.unwrapped.state) == FULL_COLUMN


@pytest.mark.parametrize(
    ("options", "flags"),
    [({"rules": {"turn_limit": 2}}, [True, False]), ({"max_episode_steps": 1}, [False, True])],
)
def test_a_rules_draw_terminates_and_only_a_cap_truncates(options, flags):
    env, envs = gymnasium.make(FAL, **options), gymnasium.make_vec(FAL, 1, **options)
    env.reset(seed=0)
    envs.reset(seed=0)
    assert list(env.step(0)[1:4]) == [each[0] for each in envs.step([0])[1:4]] == [0, *flags]


def assert_same_info(info, expected):
    for key in (key for key in expected if not key.startswith("_")):
        rows = expected[f"_{key}"]
        assert (info[f"_{key}"] == rows).all()
        if key == "final_info":
            assert_same_info(info[key], expected[key])
        else:
            assert info[key].dtype == expected[key].dtype
            np.testing.assert_equal(list(info[key][rows]), list(expected[key][rows]))


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("opponent", ["random", "alphabeta"])
def test_a_vector_equals_single_environments(env_id, mode, opponent):
    options = {"opponent": opponent, "seat": "random", "opening_moves": 6, "max_episode_steps": 12}
    options["opponent_nodes"] = 30 if opponent == "alphabeta" else None
    native = gymnasium.make_vec(env_id, 8, autoreset_mode=mode, threads=2, **options)
    looped = gymnasium.make_vec(env_id, 8, "sync", {"autoreset_mode": mode}, **options)
    assert native.metadata["autoreset_mode"] is mode
    assert type(native).__module__ == "stonezero.gymnasium"
    assert native.observation_space == looped.observation_space
    assert native.action_space == looped.action_space

    def both(call):
        (*arrays, info), (*expected, expected_info) = call(native), call(looped)
        for array, wanted in zip(arrays, expected, strict=True):
            np.testing.assert_array_equal(array, wanted, strict=True)
        assert info.keys() == expected_info.keys()
        masks = np.array(looped.call("action_masks"))
        if mode is AutoresetMode.NEXT_STEP and len(arrays) > 1:  # the one difference
            masks[arrays[2]] = expected_info["action_mask"][arrays[2]] = True
        assert_same_info(info, expected_info)
        np.testing.assert_array_equal(native.call("action_masks"), masks, strict=True)
        assert native.get_attr("state") == looped.get_attr("state")
        assert native.np_random_seed == looped.np_random_seed
        return arrays

    both(lambda envs: envs.reset(seed=5))
    random, flags = np.random.default_rng(0), np.zeros(2)
    for _ in range(80):
        actions = masked_choice(random, native.action_masks() | (random.random((8, 1)) < 0.05))
        *_, terminated, truncated = both(lambda envs, actions=actions: envs.step(actions))
        flags += terminated.sum(), truncated.sum()
        if mode is AutoresetMode.DISABLED and (ended := terminated | truncated).any():
            both(lambda envs, ended=ended: envs.reset(options={"reset_mask": ended}))
    assert flags[0] > 0
    assert flags[1] > 0 or env_id == FOUR


def test_a_vector_has_the_attributes_and_calls_of_single_environments():
    options = {"opening_moves": 4, "render_mode": "ansi", "max_episode_steps": -1}

    def session(envs):
        envs.reset(seed=3)
        yield envs.np_random_seed, envs.call("render"), envs.render()
        yield [each.random() for each in envs.get_attr("np_random")]
        yield [envs.get_attr(name) for name in ("render_mode", "game", "action_space")]
        envs.reset(seed=[None, 2**70, 0])
        yield envs.np_random_seed, [each.random() for each in envs.get_attr("np_random")]
        envs.reset(seed=20, options={"reset_mask": np.array([False, False, True])})
        yield envs.np_random_seed, envs.get_attr("state")
        envs.set_attr("np_random", [np.random.default_rng(seed) for seed in range(3)])
        envs.reset()
        yield envs.np_random_seed, envs.get_attr("state")
        envs.set_attr("label", ["a", "b", "c"])
        envs.set_attr("rounded", round)
        yield envs.get_attr("label"), envs.call("rounded", 1.26, ndigits=1)
        for error, call in [
            (AttributeError, lambda: envs.get_attr("absent")),
            (ValueError, lambda: envs.set_attr("label", ["a"])),
            (TypeError, lambda: envs.call("action_masks", 1)),
        ]:
            with pytest.raises(error):
                call()
        envs.close()
        yield envs.closed

    native = list(session(gymnasium.make_vec(FOUR, 3, **options)))
    assert native == list(session(gymnasium.make_vec(FOUR, 3, "sync", **options)))
    assert native[0][0] == (3, 4, 5)


@pytest.mark.parametrize(
    "read",
    [
        lambda envs, info: envs.action_masks(),
        lambda envs, info: envs.call("action_masks"),
        lambda envs, info: info["action_mask"],
    ],
)
def test_a_masked_policy_always_has_an_action_to_sample(env_id, read):
    envs = gymnasium.make_vec(env_id, 8, opening_moves=60, illegal_action="raise")
    envs.action_space.seed(0)
    _, info = envs.reset(seed=0)
    endings = 0
    while endings < 16:
        masks = np.array(read(envs, info), np.int8)
        assert masks.any(axis=1).all()
        _, _, terminated, _, info = envs.step(envs.action_space.sample(tuple(masks)))
        endings += terminated.sum()


def test_an_ended_game_keeps_its_full_mask_while_others_are_reset():
    envs = gymnasium.make_vec(FOUR, 2)
    envs.reset(options={"position": FULL_COLUMN})
    envs.step([0, 1])
    _, info = envs.reset(options={"reset_mask": np.array([False, True])})
    assert info["action_mask"].all()


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_assigning_a_generator_seeds_the_games(make):
    def opening(seed):
        env = make("stonezero/Stones-v0", opening_moves=6, seat="second")
        env.np_random = np.random.default_rng(seed)
        return env.reset()[0].tobytes()

    assert opening(1) == opening(1) != opening(2)


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_the_seed_that_was_drawn_repeats_the_games(make):
    env, other = (make("stonezero/Stones-v0", opening_moves=6) for _ in range(2))
    observation, _ = env.reset()
    assert (other.reset(seed=env.np_random_seed)[0] == observation).all()


def test_seeds_reach_each_slot(env_id):
    def states(seed, **options):
        envs = gymnasium.make_vec(env_id, 16, opening_moves=6, **options)
        envs.reset(seed=seed)
        envs.reset()
        return envs.states()

    assert states(1) == states(list(range(1, 17))) == states(1, threads=2)
    assert states(2)[:-1] == states(1)[1:]
    assert len(set(states(2**80))) == 16
    assert states(None) != states(None)


def test_arrays_are_fresh_and_wrappers_work():
    envs = gymnasium.make_vec(FOUR, 32)
    wrappers = gymnasium.wrappers.vector
    wrapped = wrappers.RecordEpisodeStatistics(wrappers.NormalizeObservation(envs))
    wrapped.reset(seed=0)
    steps = [envs.step(envs.action_masks().argmax(axis=1)) for _ in range(3)]
    kept = copy.deepcopy(steps)
    for _ in range(30):
        wrapped.step(envs.action_masks().argmax(axis=1))
    np.testing.assert_equal(steps, kept)
    assert set(wrapped.return_queue) == {1, -1}


def test_next_step_ignores_the_action_of_an_ended_game():
    envs = gymnasium.make_vec(FOUR, 2)
    envs.reset(options={"position": [FULL_COLUMN, None]})
    assert envs.step([0, 0])[2].tolist() == [True, False]
    assert envs.step([-1, 0])[0].sum(axis=(1, 2, 3)).tolist() == [0, 4]


@pytest.mark.parametrize(
    ("call", "opponent", "message"),
    [
        (lambda envs: envs.step([1, 0]), "random", "action: 0 is illegal in game 1"),
        (lambda envs: envs.step([1, 7]), "random", "actions must be from 0 to 6"),
        (lambda envs: envs.step([1]), "random", "actions must have shape"),
        (lambda envs: envs.step([1.0, 1.0]), "random", "actions must have an integer dtype"),
        (lambda envs: envs.step([1, 1]), lambda *_: [1, 0], "the opponent's action: 0 is illegal"),
        (lambda envs: envs.step([1, 1]), lambda *_: 1, "the opponent's actions must have shape"),
        (lambda envs: envs.step([1, 1]), lambda *_: int("x"), "invalid literal"),
        (lambda envs: envs.reset(seed=[1]), "random", "seed must be one value or a list of 2"),
        (lambda envs: envs.reset(seed=1, options={"position": "7"}), "random", "position: bad"),
        (lambda envs: envs.reset(options={"reset_mask": [1, 0]}), "random", "reset_mask must have"),
    ],
)
def test_a_failed_call_names_the_cause_and_changes_nothing(call, opponent, message):
    envs = gymnasium.make_vec(FOUR, 2, opponent=opponent, illegal_action="raise")
    envs.reset(seed=0, options={"position": FULL_COLUMN})
    before = envs._batch._games.save()
    with pytest.raises((TypeError, ValueError), match=f"^{message}"):
        call(envs)
    assert envs._batch._games.save() == before


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("seat", "third"),
        ("seat", 2),
        ("opponent", "alphabta"),
        ("opponent", None),
        ("opponent_nodes", 0),
        ("illegal_action", True),
        ("autoreset_mode", "never"),
        ("max_episode_steps", -2),
        ("render_mode", "svg"),
    ],
)
def test_bad_settings_are_named(name, value):
    with pytest.raises((TypeError, ValueError), match=f"^{name}"):
        gymnasium.make_vec(FOUR, 2, **{name: value})


def test_a_game_that_never_reaches_the_learner_is_refused():
    env = gymnasium.make(FAL, seat="second", rules={"turn_limit": 1})
    with pytest.raises(ValueError, match="before your first action"):
        env.reset()


def test_ctrl_c_leaves_the_games_as_they_were(interrupted):
    envs = gymnasium.make_vec(FAL, 4, opponent="alphabeta", opponent_nodes=10**12, threads=2)
    envs.reset()
    with interrupted():
        envs.step([0] * 4)
    assert set(envs.states()) == {envs.game.initial_state()}


def test_worker_processes_work():
    options = {"opponent": Bot.shipped("connect-four"), "seat": "second", "opening_moves": 4}
    envs = gymnasium.make_vec(FOUR, 2, "async", {"context": "spawn"}, **options)
    observation, _ = envs.reset(seed=0)
    envs.close()
    assert (observation == gymnasium.make_vec(FOUR, 2, **options).reset(seed=0)[0]).all()


def test_render_modes(capsys):
    frames = {}
    for mode in ("ansi", "rgb_array", "human"):
        env = gymnasium.make(FOUR, render_mode=mode)
        env.reset(options={"position": FULL_COLUMN})
        frames[mode] = env.render()
    assert frames["human"] is None
    assert capsys.readouterr().out.count(frames["ansi"]) == 2  # at the reset too
    assert (frames["rgb_array"] == env.unwrapped.state.rgb_array()).all()

    envs = gymnasium.make_vec(FOUR, 2, render_mode="ansi")
    envs.reset(options={"position": FULL_COLUMN})
    assert envs.render() == (frames["ansi"],) * 2
