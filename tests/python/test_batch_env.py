import copy
import sys
import threading

import numpy as np
import pytest
import stonezero
from stonezero import BatchEnv

FIELDS = ("observation", "action_mask", "player", "reward", "terminated", "final_observation")


def test_shapes_and_dtypes(game):
    env = BatchEnv(game, num_envs=5, seed=0)
    planes, actions = (5, *env.game.observation_shape), (5, env.game.num_actions)
    for step in (env.reset(), env.step(env.random_actions())):
        assert [(getattr(step, name).shape, getattr(step, name).dtype) for name in FIELDS] == [
            (planes, np.uint8),
            (actions, np.bool_),
            ((5,), np.int8),
            ((5,), np.float32),
            ((5,), np.bool_),
            (planes, np.uint8),
        ]


def test_a_batch_equals_single_games_and_keeps_endings_apart(game, random_states):
    starts = random_states(game, 12)
    env = BatchEnv(game, 12, seed=1)
    env.reset(states=starts)
    singles, endings = list(starts), 0
    for _ in range(220):
        actions = env.random_actions()
        step = env.step(actions)
        for row, before in enumerate(singles):
            after = before.play(actions[row])
            over = after.result != "none"
            first_players = {"p1win": 1, "p2win": -1}.get(after.result, 0)
            assert step.reward[row] == first_players * (1 - 2 * before.player)
            assert step.terminated[row] == over
            assert (step.final_observation[row] == after.observation() * over).all()
            singles[row] = starts[row] if over else after
            assert (step.observation[row] == singles[row].observation()).all()
            assert (step.action_mask[row] == singles[row].action_mask()).all()
            assert step.player[row] == singles[row].player
            endings += over
    assert env.states() == singles
    assert endings >= 12
    env.reset()
    assert set(env.states()) == {env.game.initial_state()}


def test_one_position_serves_every_game():
    env = BatchEnv("connect-four", 2)
    env.reset(states="7/7/7/XO5/XO5/XO5 x")
    step = env.step([0, 2])
    assert (step.reward.tolist(), step.terminated.tolist()) == ([1, 0], [True, False])
    assert str(env.states()[0]) == "7/7/7/XO5/XO5/XO5 x"


def test_returned_arrays_never_change():
    env = BatchEnv("connect-four", 64, seed=0)
    steps = [env.reset(), *(env.step(env.random_actions()) for _ in range(30))]
    copies = copy.deepcopy(steps)
    for _ in range(30):
        env.step(env.random_actions())
    env.reset()
    assert any(step.terminated.any() for step in steps)
    for step, kept in zip(steps, copies, strict=True):
        assert all((getattr(step, name) == getattr(kept, name)).all() for name in FIELDS)


def test_reused_buffers_hold_the_same_values():
    fresh, reused = (BatchEnv("stones", 32, seed=0, reuse_buffers=each) for each in (False, True))
    first = reused.reset()
    for _ in range(60):
        expected, step = (env.step(env.random_actions()) for env in (fresh, reused))
        assert step.observation is first.observation
        assert all((getattr(step, name) == getattr(expected, name)).all() for name in FIELDS)


def test_the_seed_reaches_the_games_and_threads_do_not(game):
    def states(env, **options):
        env.reset(**options)
        for _ in range(6):
            env.step(env.random_actions())
        return env.states()

    expected = states(BatchEnv(game, 1000, seed=1))
    assert states(BatchEnv(game, 1000, seed=1, threads=2)) == expected
    assert states(BatchEnv(game, 1000), seed=1) == expected
    assert states(BatchEnv(game, 1000, seed=2)) != expected
    assert states(BatchEnv(game, 1000)) != states(BatchEnv(game, 1000))
    assert len(set(expected)) > 800


def test_the_turn_limit_terminates_with_no_reward():
    env = BatchEnv("fal-dachai", 4, rules={"turn_limit": 1})
    step = env.step(env.random_actions())
    assert step.terminated.all()
    assert not step.reward.any()


@pytest.mark.parametrize("dtype", [np.int8, np.uint16, np.int32, ">i4", np.uint64])
def test_actions_of_any_integer_type_and_layout(dtype):
    env = BatchEnv("connect-four", 3)
    step = env.step(np.arange(6, dtype=dtype)[::-2])
    assert step.observation[:, 1, 0].argmax(axis=1).tolist() == [5, 3, 1]


FULL_COLUMN = "O6/X6/O6/X6/O6/X6 x"


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda env: env.step([1, 1]), ValueError, r"actions must have shape \(3,\), not \(2,\)"),
        (lambda env: env.step([[1], [1], [1]]), ValueError, "actions must have shape"),
        (lambda env: env.step(None), ValueError, "actions must have shape"),
        (lambda env: env.step([1, [2], 3]), TypeError, "actions must be an array"),
        (lambda env: env.step([1.0, 1, 1]), TypeError, "actions must have an integer dtype"),
        (lambda env: env.step([True] * 3), TypeError, "actions must have an integer dtype"),
        (lambda env: env.step([1, 1, 65537]), ValueError, "actions must be from 0 to 6, not 65537"),
        (lambda env: env.step([1, -1, 1]), ValueError, r"actions .* not -1 \(at index 1\)"),
        (lambda env: env.step([1, 1, 0]), ValueError, "actions: 0 is illegal in game 2"),
        (lambda env: env.reset(states=[FULL_COLUMN]), ValueError, "states must be one position or"),
        (lambda env: env.reset(states=[FULL_COLUMN, "7", 1]), ValueError, r"states\[1\]: bad pos"),
        (lambda env: env.reset(states=7), TypeError, "states must be a State"),
        (lambda env: env.reset(seed=-1), ValueError, "seed must be"),
        (
            lambda env: env.reset(seed=9, states="7/7/X6/XO5/XO5/XO5 o"),
            ValueError,
            "states: the game is over",
        ),
        (
            lambda env: env.reset(states=stonezero.Game("stones").initial_state()),
            ValueError,
            r"states must be of Game\('connect-four'\)",
        ),
    ],
)
def test_a_refused_call_names_the_argument_and_changes_nothing(call, error, message):
    env, twin = (BatchEnv("connect-four", 3, seed=0) for _ in range(2))
    for each in (env, twin):
        each.reset(states=FULL_COLUMN)
        each.step([1, 2, 3])
    with pytest.raises(error, match=f"^{message}"):
        call(env)
    for _ in range(40):
        assert env.states() == twin.states()
        for each in (env, twin):
            each.step(each.random_actions())


@pytest.mark.parametrize(
    ("name", "value"),
    [("num_envs", 0), ("num_envs", 10**12), ("num_envs", 2.0), ("threads", 0), ("seed", "1")],
)
def test_bad_settings_are_named(name, value):
    with pytest.raises((TypeError, ValueError), match=f"^{name} must be"):
        BatchEnv("stones", **{name: value})


def test_a_view_keeps_its_contents_after_its_step_and_its_environment_are_gone():
    env = BatchEnv("stones", 100, seed=1)
    view = env.step(env.random_actions()).observation[10:, 0]
    before = view.copy()
    for _ in range(10):
        env.step(env.random_actions())
    del env
    assert (view == before).all()
    assert view.flags.writeable


def resumes_during(call, *arguments):
    # With no forced switches, the main thread can resume only where the other gives up the GIL.
    finished = []
    thread = threading.Thread(target=lambda: finished.append(call(*arguments)))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(100)
    try:
        thread.start()
        overlapped = not finished
    finally:
        sys.setswitchinterval(interval)
        thread.join()
    assert finished
    return overlapped


def test_other_threads_run_during_a_native_call():
    env = BatchEnv("stones", 50_000)._native
    arrays = env.new_arrays()
    # A busy machine may not wake this thread within one step. A held GIL would fail all of them.
    assert any(resumes_during(env.step, env.random_actions(), arrays) for _ in range(500))
