"""Bots of one's own net, budgets for each side, and pools of opponents."""

import copy
import pickle
import threading
from collections import Counter

import gymnasium
import numpy as np
import pytest
import stonezero
from stonezero import Bot

GAME = stonezero.Game("connect-four")


def uniform(observation, mask):
    return np.zeros(mask.shape), np.zeros(len(mask))


def likes_the_edge(observation, mask):
    return np.tile([30.0, 0, 0, 0, 0, 0, 0], (len(mask), 1)), np.full((len(mask), 3), 1 / 3)


def column(number):
    return lambda observation, mask: np.where(mask[:, number], number, mask.argmax(axis=1))


def test_a_bot_of_a_function_follows_its_net_and_its_search():
    bot, start = Bot.from_evaluator("connect-four", likes_the_edge), GAME.initial_state()
    assert bot.game == GAME
    assert bot.choose(start, nodes=10) == bot.choose(start, movetime=2) == "1"
    assert bot.evaluate([start]).chances[0] == pytest.approx([1 / 3] * 3)
    assert stonezero.search([start], bot, noise=False).action[0] == 0
    threat = GAME.state("7/7/7/7/4OOO/4XXX x")
    assert pickle.loads(pickle.dumps(bot)).analyze(threat, nodes=50).proof.result == "p1win"


def test_a_match_batches_its_games_on_the_callers_thread_and_plays_as_one_search_does():
    calls = []

    def net(observation, mask):
        calls.append((len(mask), threading.current_thread()))
        weights = np.random.default_rng(0).normal(size=(observation[0].size, 8)).round(1)
        sums = observation.reshape(len(mask), -1) @ weights
        return sums[:, :7].round(3), np.tanh(sums[:, 7].round(3))

    bot, options = Bot.from_evaluator(GAME, net), {"games": 20, "seed": 1}
    together = stonezero.match(GAME, bot, "alphabeta@nodes=20", nodes=12, **options)
    assert max(rows for rows, _ in calls) >= 10
    assert {thread for _, thread in calls} == {threading.current_thread()}
    alone = stonezero.match(
        GAME, lambda s: bot.choose(s, nodes=12), "alphabeta@nodes=20", **options
    )
    assert together == alone


def test_a_net_that_fails_in_a_batch_raises_its_own_error(interrupted):
    def broken(observation, mask):
        calls.append(len(mask))
        return 1 / (len(calls) < 3) and uniform(observation, mask)

    calls = []
    with pytest.raises(ZeroDivisionError):
        stonezero.match(GAME, Bot.from_evaluator(GAME, broken), "random", nodes=50)
    with interrupted():
        stonezero.match("stones", Bot.from_evaluator("stones", uniform), "random", nodes=10**4)
    with pytest.raises(ValueError, match=r"plays Game\('connect-four'\), not"):
        stonezero.match("stones", Bot.from_evaluator(GAME, uniform))
    with pytest.raises(TypeError, match="evaluator must be a function"):
        Bot.from_evaluator(GAME, "random")


def test_each_side_of_a_match_has_its_own_budget():
    bot, options = Bot.load("mcts"), {"games": 20, "seed": 0}
    result = stonezero.match(GAME, bot, bot, nodes=2, opponent_nodes=300, **options)
    assert result == stonezero.match(GAME, "mcts@nodes=2", "mcts@nodes=300", **options)
    assert result.score < 0.2
    with pytest.raises(ValueError, match="opponent_nodes and opponent_movetime"):
        stonezero.match(GAME, bot, opponent_nodes=1, opponent_movetime=1)
    with pytest.warns(UserWarning, match="opponent_nodes has no effect"):
        stonezero.match(GAME, bot, "random", nodes=1, opponent_nodes=1, **options)


def pooled(pool, games):
    options = {"opponent": pool, "seat": "second", "autoreset_mode": "SameStep"}
    return gymnasium.make_vec("stonezero/ConnectFour-v0", games, **options)


def test_each_episode_keeps_the_opponent_that_it_drew():
    envs = pooled([column(0), column(1), column(2)], 90)
    _, info = envs.reset(seed=0)
    drawn = info["opponent"]
    assert min(Counter(drawn.tolist())[i] for i in range(3)) > 15
    twin = copy.copy(envs)
    for env in (envs, twin):
        for move in (6, 5):
            *_, info = env.step(np.full(90, move))
        assert (info["opponent"] == drawn).all()
        heights = [str(state).split("/")[3] for state in env.states()]
        assert heights == [["X6", "1X5", "2X4"][each] for each in drawn]
    *_, ended, _, info = envs.step(np.full(90, 4))
    assert ended.all()
    assert (info["final_info"]["opponent"] == drawn).all()
    assert (info["opponent"] != drawn).any()


def test_a_pool_takes_any_bot_and_one_opponent_adds_no_info():
    pool = ["random", "alphabeta@nodes=10", Bot.shipped(GAME), Bot.from_evaluator(GAME, uniform)]
    env = stonezero.gymnasium.Env(GAME, opponent=pool, seat="second")
    assert {env.reset(seed=seed)[1]["opponent"] for seed in range(20)} == {0, 1, 2, 3}
    assert "opponent" not in stonezero.gymnasium.Env(GAME).reset()[1]
    with pytest.raises(ValueError, match="pool of 1 to"):
        pooled([], 1)
    with pytest.raises(TypeError, match=r"opponent\[1\]"):
        pooled(["random", 3], 1)


def test_the_sample_of_a_pool_and_of_a_functions_bot_opens(root):
    sample = root / "tests/data/formats/pickles/opponents-1.pickle"
    envs, drawn, bot = pickle.loads(sample.read_bytes())
    assert envs.step(np.full(4, 3))[-1]["opponent"].tolist() == drawn
    assert (bot.game, bot._function.evaluator) == (GAME, divmod)
