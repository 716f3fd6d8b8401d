"""The library's games, move for move against OpenSpiel, and wherever a game goes by name."""

import pickle
import random
import warnings
from collections import Counter

import gymnasium
import numpy as np
import pytest
import stonezero
from stonezero import BatchEnv, Bot, Game

pyspiel = pytest.importorskip("pyspiel")

LIBRARY = stonezero.game_names()[3:]
MORRIS = "a7 d7 g7 b6 d6 f6 c5 d5 e5 a4 b4 c4 e4 f4 g4 c3 d3 e3 b2 d2 f2 a1 d1 g1".split()  # noqa: SIM905


def as_written(peer, action):
    return peer.action_to_string(action)


def by_row_and_column(peer, action):
    row, column = map(int, peer.action_to_string(action)[2:-1].split(","))
    return f"{chr(ord('a') + column)}{row + 1}"


def go_move(peer, action):
    vertex = peer.action_to_string(action)[2:].lower()
    return vertex if vertex == "pass" or vertex < "j" else chr(ord(vertex[0]) - 1) + vertex[1:]


def breakthrough_move(peer, action):
    """Its first player starts at the far side."""
    text = peer.action_to_string(action)
    return f"{text[0]}{9 - int(text[1])}{text[2]}{9 - int(text[3])}"


def chess_move(peer, action):
    return pyspiel.chess.action_to_move(action, peer.board()).to_lan()


def kalah_move(peer, action):
    return f"{chr(ord('a') + action)}1" if action < 7 else f"{chr(ord('a') + 14 - action)}2"


def morris_move(peer, action):
    points = [MORRIS[int(word)] for word in peer.action_to_string(action).split() if word.isdigit()]
    return ("x" if "Capture" in str(peer) else "") + "".join(points)


def repeats_a_board(state, move, boards):
    """By playing it from the same position with no history."""
    bare = state.game.state(str(state))
    return move != "pass" and str(bare.play(move)).split()[0] in boards


def is_our_own_draw(name, state, peer):
    """The draws that docs/library.md lists among the differences."""
    ending = state.game._native.view(state._raw)["ending"]
    if name == "checkers" and peer.is_terminal() and not peer.returns()[0]:
        return True  # it allows fewer moves without a capture
    return name in ("checkers", "nine-mens-morris") and "three times" in ending


@pytest.mark.parametrize(
    ("name", "rules", "theirs", "translate", "games"),
    [
        ("go", {}, "go(board_size=9)", go_move, 30),
        ("go", {"size": 4, "komi": 0.5}, "go(board_size=4,komi=0.5)", go_move, 300),
        ("hex", {}, "hex", as_written, 30),
        ("hex", {"size": 3, "swap": True}, "hex(board_size=3,swap=true)", as_written, 200),
        ("othello", {}, "othello", as_written, 60),
        ("gomoku", {}, "mnk", by_row_and_column, 10),
        ("breakthrough", {}, "breakthrough", breakthrough_move, 40),
        ("chess", {}, "chess", chess_move, 30),
        ("checkers", {}, "checkers", as_written, 150),
        ("kalah", {}, "mancala", kalah_move, 200),
        ("nine-mens-morris", {}, "nine_mens_morris", morris_move, 100),
        ("tic-tac-toe", {}, "tic_tac_toe", by_row_and_column, 200),
    ],
)
def test_random_games_go_as_in_open_spiel(name, rules, theirs, translate, games):
    game, referee, dice = Game(name, rules), pyspiel.load_game(theirs), random.Random(1)
    first = referee.new_initial_state().current_player()
    results = Counter()
    for _ in range(games):
        state, peer, boards = game.initial_state(), referee.new_initial_state(), set()
        while state.result == "none" and not peer.is_terminal():
            boards.add(str(state).split()[0])
            actions = {translate(peer, action): action for action in peer.legal_actions()}
            legal = state.legal_moves()
            if name == "go":  # it allows a repetition, and calls the game drawn
                banned = actions.keys() - set(legal)
                assert all(repeats_a_board(state, move, boards) for move in banned), state
                actions = {move: actions[move] for move in actions.keys() - banned}
            assert legal == sorted(actions), state
            assert state.player == (peer.current_player() != first), state
            move = dice.choice(legal)
            state = state.play(move)
            peer.apply_action(actions[move])
        if is_our_own_draw(name, state, peer):
            continue
        assert peer.is_terminal(), state
        assert state.result == ["draw", "p1win", "p2win"][round(peer.returns()[first])], state
        results[state.result] += 1
    assert results.total() > 0.8 * games
    assert len(results) > 1


@pytest.mark.parametrize("name", LIBRARY)
def test_each_has_a_gymnasium_id_and_a_pettingzoo_environment(name):
    env = gymnasium.make(f"stonezero/{name.title().replace('-', '')}-v0", render_mode="rgb_array")
    observation, info = env.reset(seed=0)
    env.step(env.action_space.sample(info["action_mask"]))
    assert env.observation_space.contains(observation)
    assert env.render().std() > 0
    table = stonezero.pettingzoo.env(name)
    table.reset()
    start, legal = Game(name).initial_state(), table.last()[0]["action_mask"].sum()
    assert legal > 0 if start.chances() else legal == len(start.legal_moves())


@pytest.mark.parametrize(
    ("name", "rules"),
    [*((name, {}) for name in LIBRARY), ("go", {"size": 3}), ("go", {"size": 19})],
)
def test_a_batch_shows_what_its_states_do_and_keeps_their_histories(name, rules):
    batch = BatchEnv(Game(name, rules), num_envs=16, seed=0)
    batch.reset()
    for _ in range(150):
        step = batch.step(batch.random_actions())
        states = batch.states()
        assert np.array_equal(step.action_mask, [state.action_mask() for state in states])
    assert np.array_equal(step.observation, [state.observation() for state in states])
    assert pickle.loads(pickle.dumps(batch)).states() == states
    assert pickle.loads(pickle.dumps(states)) == states


@pytest.mark.parametrize("bot", ["alphabeta", "mcts"])
def test_a_search_takes_the_repetition_that_saves_a_lost_game(bot):
    state = Game("chess").state("1q5k/rr6/8/8/8/8/7P/6NK b - - 0 1")
    for move in ["h8g8", "g1h3", "g8h8", "h3g1", "h8g8", "g1h3", "g8h8"]:
        state = state.play(move)
    assert Bot.load(bot).analyze(state, nodes=2000).best_move == "h3g1"


@pytest.mark.parametrize("name", ["go", "hex", "othello"])
def test_a_shipped_bot_loads_with_no_warning_and_beats_mcts(name):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        bot = Bot.shipped(name)
        assert stonezero.match(name, bot, "mcts", games=4, nodes=50, seed=0).wins == 4
    assert bot.game == Game(name)


def test_the_shipped_backgammon_bot_loads_with_no_warning_and_makes_its_five_point():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        bot = Bot.shipped("backgammon")
    state = bot.game.initial_state().play("3-1")
    first = bot.choose(state, nodes=200)
    assert {first, bot.choose(state.play(first), nodes=200)} == {"8/5", "6/5"}


def test_a_game_with_no_shipped_bot_says_so():
    with pytest.raises(ValueError, match="no trained bot comes with chess; use"):
        Bot.shipped("chess")
    with pytest.raises(ValueError, match="comes with hex under these rules"):
        Bot.shipped(Game("hex", {"size": 5}))
