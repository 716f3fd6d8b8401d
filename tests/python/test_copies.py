"""Every environment can be copied and pickled in mid-game."""

import copy
import pickle
import threading

import gymnasium
import numpy as np
import pytest
import stonezero
from gymnasium.vector import AutoresetMode
from stonezero import BatchEnv, Bot
from stonezero.gymnasium import Env, VectorEnv

STONES = "stonezero/Stones-v0"


def repickled(env):
    return pickle.loads(pickle.dumps(env))


DEEP = [copy.deepcopy, repickled]
CLONES = [copy.copy, *DEEP]


def first_legal(observation, action_mask):
    return action_mask.argmax(axis=1)


def first_move(state):
    return state.legal_moves()[0]


class Wanderer:
    """An opponent with a random stream of its own."""

    def __init__(self):
        self.random = np.random.default_rng(0)

    def __call__(self, observation, action_mask):
        return (self.random.random(action_mask.shape) * action_mask).argmax(axis=1)


def pick(masks, turn):
    """Legal actions that vary, and depend on nothing else."""
    return (np.random.default_rng(turn).uniform(1, 2, np.shape(masks)) * masks).argmax(axis=-1)


# Each of these plays one turn, resets what has ended, and gives all that the caller sees.


def batch_turn(env, turn):
    step = env.step(env.random_actions())
    return vars(step), env.states()


def single_turn(env, turn):
    step = env.step(pick(env.unwrapped.action_masks(), turn))
    step[4].get("episode", {}).pop("t", None)  # by the clock
    return step, env.reset() if step[2] or step[3] else None, env.np_random.random()


def vector_turn(envs, turn):
    step = envs.step(pick(envs.unwrapped.action_masks(), turn))
    step[4]["final_obs"] = list(step[4].get("final_obs", ()))
    ended = step[2] | step[3]
    if envs.metadata["autoreset_mode"] is AutoresetMode.DISABLED and ended.any():
        return step, envs.reset(options={"reset_mask": ended})
    return step, envs.np_random_seed, envs.unwrapped.states()


def sb3_turn(envs, turn):
    return envs.step(pick(envs.env_method("action_masks"), turn)), envs.get_attr("state")


def pettingzoo_turn(env, turn):
    if not env.agents:
        env.reset()
    seen = env.last()
    env.step(None if seen[2] else pick(seen[0]["action_mask"], turn))
    return seen, env.unwrapped.game_state


def assert_copies_go_on_alike(env, play, clones, turns=40):
    """The original plays first, so a copy that shared its games would be out of step."""
    for turn in range(turns):
        if turn % 4 == 0:
            twins = [clone(env) for clone in clones]
        expected = play(env, turn)
        for twin in twins:
            np.testing.assert_equal(play(twin, turn), expected)


@pytest.mark.parametrize("options", [{"seed": 0, "reuse_buffers": True}, {"threads": 2}])
def test_a_batch_environment(game, random_states, options):
    env = BatchEnv(game, 12, **options)
    env.reset(states=random_states(game, 12))
    env.step(env.random_actions())
    twins = [clone(env) for clone in CLONES]
    endings = 0
    while endings < 12:
        expected = batch_turn(env, 0)
        endings += expected[0]["terminated"].sum()
        for twin in twins:
            np.testing.assert_equal(batch_turn(twin, 0), expected)
        twins[-1] = repickled(twins[-1])
    for twin in twins:
        assert (twin.reset().reward is twin.reset().reward) == ("reuse_buffers" in options)


@pytest.mark.parametrize("opponent", ["random", "alphabeta", "model", first_legal, first_move])
def test_a_single_environment(opponent):
    options = {"opponent_nodes": 8} if opponent in ("alphabeta", "model") else {}
    if opponent == "model":
        opponent = Bot.shipped("connect-four")
    env = Env("connect-four", opponent=opponent, seat="random", opening_moves=4, **options)
    env.reset()
    assert_copies_go_on_alike(env, single_turn, CLONES, turns=20)


@pytest.mark.parametrize("render_mode", ["ansi", "rgb_array", "ansi_list", "human"])
def test_a_wrapped_environment_that_renders(render_mode):
    env = gymnasium.make(STONES, opponent=Wanderer(), render_mode=render_mode, max_episode_steps=3)
    env = gymnasium.wrappers.RecordEpisodeStatistics(env)
    env.reset(seed=0)
    assert_copies_go_on_alike(
        env, lambda env, turn: (single_turn(env, turn), env.render()), DEEP, 6
    )


@pytest.mark.parametrize("mode", AutoresetMode)
def test_a_vector_environment(env_id, mode):
    options = {"seat": "random", "opening_moves": 80, "max_episode_steps": 6}
    envs = gymnasium.make_vec(env_id, 8, autoreset_mode=mode, **options)
    envs.reset(seed=0)
    assert_copies_go_on_alike(envs, vector_turn, CLONES, turns=20)


def test_a_wrapped_vector_environment():
    envs = gymnasium.wrappers.vector.NormalizeObservation(VectorEnv("connect-four", 4))
    envs.reset(seed=0)
    assert_copies_go_on_alike(envs, vector_turn, DEEP, turns=20)


def test_a_pettingzoo_environment(game):
    env = stonezero.pettingzoo.env(game)
    env.reset()
    assert_copies_go_on_alike(env, pettingzoo_turn, CLONES)
    assert_copies_go_on_alike(env.unwrapped, pettingzoo_turn, CLONES, turns=4)


def test_a_stable_baselines_environment():
    pytest.importorskip("stable_baselines3")
    envs = stonezero.sb3.VecEnv("connect-four", 4, seat="random")
    envs.reset()
    assert_copies_go_on_alike(envs, sb3_turn, CLONES, turns=20)


def test_a_shallow_copy_shares_an_opponent_that_cannot_be_copied():
    opponent = Wanderer()
    opponent.lock = threading.Lock()
    env = gymnasium.make(STONES, opponent=opponent).unwrapped
    env.reset()
    single_turn(copy.copy(env), 0)
    assert env.state == env.game.initial_state()


def sb3_batch():
    pytest.importorskip("stable_baselines3")
    return stonezero.sb3.VecEnv("stones", 2, opening_moves=10)


def first_draws(env):
    if isinstance(env, BatchEnv):
        return env.random_actions().tobytes()
    return env.reset()[0].tobytes()


@pytest.mark.parametrize("clone", CLONES)
@pytest.mark.parametrize(
    "make",
    [
        lambda: BatchEnv("stones", 32),
        lambda: Env("stones", opening_moves=10),
        lambda: VectorEnv("stones", 2, opening_moves=10),
        sb3_batch,
    ],
)
def test_copies_that_were_never_seeded_differ(make, clone):
    template = make()
    assert len({first_draws(clone(template)) for _ in range(3)} | {first_draws(template)}) == 4


def test_copies_that_were_seeded_repeat():
    by_reset, by_generator = BatchEnv("stones", 32), Env("stones", opening_moves=10)
    by_reset.reset(seed=1)
    by_generator.np_random = np.random.default_rng(1)
    for template in (BatchEnv("stones", 32, seed=1), by_reset, by_generator):
        assert len({first_draws(clone(template)) for clone in CLONES}) == 1


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_forked_workers_of_one_environment_differ():
    env = Env("stones", opening_moves=10)
    envs = gymnasium.vector.AsyncVectorEnv([lambda: env] * 3, context="fork")
    observations, _ = envs.reset()
    envs.close()
    assert len({each.tobytes() for each in observations}) == 3


def positions(env):
    if hasattr(env, "env_method"):
        return [str(state) for state in env.get_attr("state")]
    inner = getattr(env, "unwrapped", env)
    if hasattr(inner, "states"):
        return [str(state) for state in inner.states()]
    return [str(inner.game_state if hasattr(inner, "game_state") else inner.state)]


@pytest.mark.parametrize(
    ("name", "play"),
    [
        ("env-1", single_turn),
        ("vector-env-1", vector_turn),
        ("sb3-1", sb3_turn),
        ("pettingzoo-1", pettingzoo_turn),
        ("batch-env-1", batch_turn),
        ("vector-env-2", vector_turn),
    ],
)
def test_a_stored_pickle_goes_on_as_it_did_when_written(root, name, play):
    if play is sb3_turn:
        pytest.importorskip("stable_baselines3")
    env, expected = pickle.loads((root / f"tests/data/formats/pickles/{name}.pickle").read_bytes())
    if play is vector_turn:
        assert env.np_random_seed == (7, 8, 9)
        assert env.action_masks()[0].all()  # this game has just ended
    if play is sb3_turn:
        assert env.get_attr("label") == ["kept"] * 3
    for turn in range(30):
        play(env, turn)
    assert positions(repickled(env)) == expected
