"""An argument that can have no effect draws a warning, and one that has an effect draws none."""

import gymnasium
import numpy as np
import pytest
import stonezero
from stonezero import Bot, Game, match, search, self_play
from stonezero.gymnasium import Env, VectorEnv

FOUR = "connect-four"
START = Game(FOUR).initial_state()

pytestmark = pytest.mark.filterwarnings("error")


def first_legal(observation, action_mask):
    return action_mask.argmax(axis=1)


def uniform(observation, action_mask):
    return np.zeros(action_mask.shape), np.zeros(len(observation))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Env(FOUR, opponent_nodes=9), "opponent_nodes has no effect"),
        (lambda: Env(FOUR, opponent=first_legal, opponent_nodes=9), "opponent_nodes has no effect"),
        (lambda: VectorEnv(FOUR, 2, opponent=first_legal, threads=2), "threads has no effect"),
        (lambda: match(FOUR, first_legal, "random", games=2, nodes=9), "nodes has no effect"),
        (lambda: match(FOUR, "random", "random", games=2, movetime=9), "movetime has no effect"),
        (lambda: match(FOUR, first_legal, first_legal, games=2, threads=2), "threads has no"),
        (lambda: Bot.load("random").choose(START, level=6), "level has no effect"),
        (lambda: Bot.load("mcts@nodes=5").choose(START, nodes=9), "nodes has no effect"),
        (lambda: Env(FOUR, opponent="mcts@nodes=5", opponent_nodes=9), "opponent_nodes has no"),
        (lambda: Bot.load("random@nodes=5"), "@nodes=5 has no effect"),
        (lambda: Bot.load("mcts", game=FOUR), "game has no effect"),
        (lambda: search([START], Bot.shipped(FOUR), pad=True), "pad has no effect"),
        (lambda: self_play(FOUR, uniform, games=1, draw_margin=0.5), "draw_margin has no effect"),
        (lambda: Env(FOUR).reset(options={"postion": START}), "ignores the option 'postion'"),
        (lambda: Env(FOUR).reset(options={"reset_mask": [True]}), "ignores the option"),
        (lambda: VectorEnv(FOUR).reset(options={"seat": 1}), "ignores the option 'seat'"),
        (lambda: stonezero.pettingzoo.Env(FOUR).reset(options={"fen": ""}), "ignores the option"),
        (lambda: Env(FOUR).set_wrapper_attr("opponent", "alphabeta"), "opponent has no effect"),
    ],
)
def test_it_is_named_at_the_callers_line(call, message):
    with pytest.warns(UserWarning, match=message) as caught:
        call()
    assert [each.filename for each in caught] == [__file__]


def test_a_vectors_settings_cannot_be_set():
    with pytest.raises(AttributeError, match="opponent is fixed"):
        VectorEnv(FOUR, 2).set_attr("opponent", "alphabeta")
    looped = gymnasium.make_vec("stonezero/ConnectFour-v0", 1, "sync")
    with pytest.warns(UserWarning, match="seat has no effect"):
        looped.set_attr("seat", "second")


def test_arguments_that_count_draw_no_warning():
    assert match(FOUR, first_legal, "alphabeta", games=2, nodes=9, threads=2).forfeits == ()
    assert VectorEnv(FOUR, 2, opponent="alphabeta", opponent_nodes=9, threads=2).num_envs == 2
    assert Bot.load("alphabeta").choose(START, level=1) in START.legal_moves()
    assert len(self_play("fal-dachai", uniform, games=1, simulations=1, draw_margin=0.5)) > 0
