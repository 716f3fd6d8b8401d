"""The environments in games with chance, or with other than two players."""

import copy
import pickle
from pathlib import Path

import gymnasium
import pytest
import stonezero
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test
from stonezero import BatchEnv, Game

BIDS = Path(__file__).resolve().parents[1] / "data/games/bids.cpp"
IDS = {"pig": "Pig", "backgammon": "Backgammon", "2048": "2048", "ludo": "Ludo"}


def first_legal_run(env, step, steps=30):
    """The actions have no luck of their own, so only the dice can vary it."""
    seen = [step.observation.tobytes()]
    for _ in range(steps):
        step = env.step(step.action_mask.argmax(axis=1))
        assert step.action_mask.any(axis=1).all()
        seen.append(step.observation.tobytes())
    return seen


@pytest.mark.parametrize("name", IDS)
def test_a_batchs_dice_come_from_its_seed(name):
    env, other = BatchEnv(name, 8, seed=1), BatchEnv(name, 8)
    run = first_legal_run(env, env.reset())
    assert run == first_legal_run(other, other.reset(seed=1))
    assert run == first_legal_run(env, env.reset(seed=1))
    assert run != first_legal_run(env, env.reset())
    assert run != first_legal_run(env, env.reset(seed=2))
    step, twin = env.reset(), pickle.loads(pickle.dumps(env))
    assert first_legal_run(env, step) == first_legal_run(twin, step)


def test_copies_of_an_unseeded_batch_roll_differently():
    env = BatchEnv("backgammon", 16)
    assert (copy.copy(env).reset().observation != env.reset().observation).any()


@pytest.mark.parametrize(
    ("name", "players"), [("connect-four", 2), *((BIDS, number) for number in (1, 2, 3, 6))]
)
def test_a_batch_gives_each_ended_games_payoffs_by_seat(name, players):
    game = Game(name, {"players": players, "dice": "off"} if name == BIDS else {})
    env, ended = BatchEnv(game, 16, seed=0), 0
    for number in range(40):
        if number % 3 == 1:
            env = pickle.loads(pickle.dumps(env))
        before, actions = env.states(), env.random_actions()
        step = env.step(actions)
        for row, (state, action) in enumerate(zip(before, actions, strict=True)):
            after = state.play(action)
            paid = after.payoffs() if after.result != "none" else [0] * players
            assert step.payoffs[row] == pytest.approx(paid)
            if step.terminated[row]:
                ended += 1
                assert (step.final_observation[row] == after.observation()).all()
            if players == 1:
                assert step.reward[row] == after.payoffs()[0] - state.payoffs()[0]
    assert ended > 10


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", IDS.values())
def test_gymnasiums_checks_pass(name):
    check_env(gymnasium.make(f"stonezero/{name}-v0", seat="random").unwrapped)


def test_a_vector_is_its_single_environments_in_any_seat():
    def run(mode):
        options = {"seat": "random", "rules": {"players": 4, "goal": 8}}
        envs = gymnasium.make_vec("stonezero/Pig-v0", 6, vectorization_mode=mode, **options)
        (observation, info), seen = envs.reset(seed=3), []
        for _ in range(60):
            observation, reward, _, _, info = envs.step(info["action_mask"].argmax(axis=1))
            seen.append((observation.tobytes(), reward.tolist(), info["seat"].tolist()))
        return seen

    native = run("vector_entry_point")
    assert native == run("sync")
    assert {seat for *_, seats in native for seat in seats} == {0, 1, 2, 3}
    assert {round(each, 2) for _, rewards, _ in native for each in rewards} == {1, 0, -0.33}


def test_a_solo_episodes_rewards_add_up_to_its_score():
    env = gymnasium.make("stonezero/2048-v0")
    (_, info), total, over = env.reset(seed=0), 0, False
    while not over:
        env = pickle.loads(pickle.dumps(env)) if total < 20 else env
        _, reward, over, _, info = env.step(info["action_mask"].argmax())
        total += reward
    assert [total] == env.unwrapped.state.payoffs() > [100]


def test_a_seat_or_an_opponent_that_the_game_lacks_is_named():
    assert stonezero.gymnasium.Env("ludo", seat=3).reset(seed=0)[1]["seat"] == 3
    for name, seat in (("ludo", 4), ("2048", 1), ("2048", "second")):
        with pytest.raises(ValueError, match=r"^seat must be"):
            stonezero.gymnasium.Env(name, seat=seat)
    with pytest.raises(ValueError, match="or a number below 4, not 'third'"):
        stonezero.gymnasium.Env("ludo", seat="third")
    with pytest.warns(UserWarning, match="opponent has no effect: 2048 is a solo game"):
        stonezero.gymnasium.Env("2048", opponent="mcts")


@pytest.mark.filterwarnings(
    "error", "ignore:Observation (numpy array is all zeros|space for|is not a)"
)
@pytest.mark.parametrize("name", IDS)
def test_pettingzoos_checks_pass(name):
    api_test(stonezero.pettingzoo.env(name), num_cycles=300)
    seed_test(lambda: stonezero.pettingzoo.env(name), num_cycles=50)


def finish(env):
    totals = dict.fromkeys(env.agents, 0)
    for agent in env.agent_iter():
        seen, reward, over, *_ = env.last()
        totals[agent] += reward
        env.step(None if over else seen["action_mask"].argmax())
    return list(totals.values()), env.unwrapped.game_state


def test_pettingzoos_seed_decides_the_dice():
    env = stonezero.pettingzoo.env("2048")

    def game(seed):
        env.reset(seed=seed)
        twin = copy.copy(env)
        rewards, end = finish(env)
        assert (rewards, end) == finish(twin) == (end.payoffs(), end)
        return end

    first, second, other, again, after = map(game, (1, None, 2, 1, None))
    assert (first, second) == (again, after)
    assert len({first, second, other}) == 3


def test_pettingzoo_pays_every_seat():
    env = stonezero.pettingzoo.env(BIDS, rules={"players": 4})
    env.reset(seed=0)
    for _ in range(3):  # the third passes the goal, so the others share the win
        env.step(env.unwrapped.game_state.action("two"))
    assert finish(env)[0] == pytest.approx([1 / 9, 1 / 9, -1 / 3, 1 / 9])
