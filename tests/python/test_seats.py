"""States, bots, searches and matches in games with chance, or with other than two players."""

import pickle
from pathlib import Path

import numpy as np
import pytest
import stonezero
from stonezero import Bot, Game

BIDS = Path(__file__).resolve().parents[1] / "data/games/bids.cpp"


def played(game, moves):
    state = game.initial_state()
    for move in moves.split():
        state = state.play(move)
    return state


def exact(state):
    """Each seat's payoff by brute force, where a mover picks at random among equal moves."""
    if state.result != "none":
        return np.array(state.payoffs())
    if chances := state.chances():
        return sum(chance * exact(state.play(outcome)) for outcome, chance in chances)
    after = np.array([exact(state.play(move)) for move in state.legal_moves()])
    return after[np.isclose(after[:, state.player], after[:, state.player].max())].mean(axis=0)


def flat(observation, action_mask):
    return np.zeros(action_mask.shape), np.zeros(len(action_mask))


def test_an_outcome_is_played_like_a_move():
    game = Game("pig", rules={"players": 3, "goal": 4})
    rolling = game.initial_state().play("roll")
    assert (game.num_players, game.initial_state().chances()) == (3, [])
    assert rolling.chances() == [(face, pytest.approx(1 / 6)) for face in "123456"]
    assert (rolling.legal_moves(), rolling.action_mask().any()) == (list("123456"), False)
    assert pickle.loads(pickle.dumps(rolling)) == rolling == game.state(str(rolling))
    won = played(game, "roll 1 hold roll 4 hold")
    assert (won.result, won.payoffs(), won.chances()) == ("p3win", [0, 0, 1], [])
    assert won.ansi().endswith("Green wins\n")
    assert won.observation(2).shape == game.observation_shape
    with pytest.raises(ValueError, match="no payoffs yet"):
        rolling.payoffs()


def test_a_win_may_be_shared_and_a_solo_game_pays_its_score():
    shared = played(Game(BIDS), "two two two")
    assert (shared.result, shared.payoffs()) == ("p1p2win", [0.5, 0.5, 0])
    assert shared.ansi().endswith("Ann and Bob share the win\n")
    solo = played(Game(BIDS, {"players": 1}), "two two one")
    assert (solo.result, solo.payoffs()) == ("over", [50])
    assert played(Game("connect-four"), "1 2 1 2 1 2 1").payoffs() == [1, 0]
    assert played(Game(BIDS), "gamble").chances() == [("0", 0.25), ("3", 0.75)]


def test_nobody_chooses_an_outcome():
    rolling, bot = played(Game("pig"), "roll"), Bot.load("mcts")
    for call, argument in ((rolling.play, 4), (rolling.move, 0), (rolling.action, "4")):
        with pytest.raises(ValueError, match="play it as text, such as '1'"):
            call(argument)
    with pytest.raises(ValueError, match=r"^state: nobody has a move to choose"):
        bot.choose(rolling, nodes=10)
    with pytest.raises(ValueError, match=r"^states: nobody has a move to choose"):
        stonezero.search([rolling], flat)


@pytest.mark.parametrize("players", [1, 2, 3])
@pytest.mark.parametrize("moves", ["one", "one gamble"])
def test_a_functions_bot_finds_each_seats_exact_payoff(players, moves):
    state = played(Game(BIDS, {"players": players, "goal": 4}), moves)
    found = Bot.from_evaluator(state.game, flat).analyze(state, nodes=3000)
    assert found.payoffs == pytest.approx(exact(state), abs=1e-4)
    assert bool(found.best_move) != bool(state.chances())


def test_an_evaluators_shares_go_round_the_table_from_the_mover():
    def net(observation, action_mask):
        return np.zeros(action_mask.shape), np.tile([0.5, 0.3, 0.2], (len(action_mask), 1))

    state = played(
        Game("pig", {"players": 3}), "hold roll"
    )  # most rolls leave it the second's turn
    bot = Bot.from_evaluator(state.game, net)
    assert bot.analyze(state, nodes=1).payoffs == pytest.approx([0.2, 0.5, 0.3], abs=0.06)
    answers = bot.evaluate([state, state.play("2")])
    assert answers.policy.tolist() == [[0, 0], [0.5, 0.5]]
    assert (answers.shares[0], answers.chances) == (pytest.approx([0.5, 0.3, 0.2]), None)
    assert Bot.from_evaluator(state.game, flat).evaluate([state]).shares.tolist() == [
        [0.5, 0.25, 0.25]
    ]


@pytest.mark.parametrize(
    ("players", "row", "cause"),
    [
        (4, [0.2, 0.3, 0.5], r"or \(1, 4\)"),
        (3, [1, 1, 1], "shares that add"),
        (1, [np.nan], "finite"),
    ],
)
def test_bad_values_are_refused(players, row, cause):
    start = Game(BIDS, {"players": players}).initial_state()
    with pytest.raises(ValueError, match=cause):
        stonezero.search([start], lambda _, mask: (mask * 0.0, [row] * len(mask)))


def test_a_solo_searchs_value_is_the_payoff_still_to_come():
    state = played(Game(BIDS, {"players": 1, "dice": "off"}), "two two")
    found = stonezero.search([state], flat, noise=False)
    assert (state.payoffs(), state.move(found.action[0])) == ([-4], "one")
    assert found.value[0] == pytest.approx(50 + 4, rel=0.01)


@pytest.mark.parametrize("players", [1, 2, 4])
def test_samples_credit_the_end_to_the_right_seats(players):
    game = Game(BIDS, {"players": players})
    shard = stonezero.self_play(game, flat, games=60, simulations=2, value_lambda=1, seed=0)
    shard = pickle.loads(pickle.dumps(shard))
    samples, states = shard.arrays(), shard.states()
    due = np.array([bool(state.chances()) for state in states])
    assert 0 < due.sum() < len(due)
    assert ((samples.action == -1) == due).all()
    assert samples.policy.sum(axis=1) == pytest.approx(1.0 * ~due, abs=1e-5)
    assert (samples.action_mask.any(axis=1) == ~due).all()
    assert samples.value == pytest.approx(samples.outcome, abs=1e-3)
    assert samples.shares.shape == (len(shard), players if players > 2 else 0)
    for number in range(shard.num_games):
        rows = np.flatnonzero(samples.game_index == number)
        if due[rows[-1]]:
            continue
        end = states[rows[-1]].play(samples.action[rows[-1]]).payoffs()
        for row in rows:
            own = np.roll(end, -states[row].player)
            outcome = own[0] - states[row].payoffs()[0] if players == 1 else 2 * own[0] - 1
            assert samples.outcome[row] == pytest.approx(outcome)
            assert players < 3 or samples.shares[row] == pytest.approx(own, abs=1e-3)


@pytest.mark.parametrize(
    ("name", "value_range", "value_lambda"),
    [("pig", 0.1, 0.9), ("2048", 0.01, 0.98), ("connect-four", 1e-8, None)],
)
def test_the_defaults_suit_the_game(name, value_range, value_lambda):
    def net(observation, action_mask):
        noise = np.sin(observation.reshape(len(observation), -1).cumsum(axis=1).sum(axis=1))
        return np.zeros(action_mask.shape), noise / 100

    def targets(**settings):
        shard = stonezero.self_play(name, net, games=2, simulations=4, seed=0, **settings)
        return shard.arrays().value.tolist()

    value_lambda = value_lambda or stonezero._settings.default("value_lambda")
    assert targets() == targets(value_range=value_range, value_lambda=value_lambda)
    assert targets() != targets(value_range=2)


def test_a_match_takes_its_player_round_the_seats():
    def careful(state):
        assert not state.chances()
        seats.add(state.player)
        at_stake = state.game._native.view(state._raw)["counters"][1]["values"][0]
        return "roll" if at_stake < 15 and "roll" in state.legal_moves() else "hold"

    seats, game = set(), Game("pig", {"players": 3, "goal": 30})
    result = stonezero.match(game, careful, "random", games=150, seed=0)
    assert result == stonezero.match(game, careful, "random", games=150, seed=0)
    assert (seats, result.num_players, result.score > 0.5) == ({0, 1, 2}, 3, True)
    assert result.elo_interval[0] < result.elo < result.elo_interval[1]
    level = stonezero.match(game, careful, careful, games=30, seed=0)  # the dice are shared
    assert (level.score, level.elo) == (pytest.approx(1 / 3), pytest.approx(0, abs=1e-6))


def test_a_solo_match_gives_mean_payoffs():
    game = Game(BIDS, {"players": 1, "goal": 3})
    alone = stonezero.match(game, lambda state: "one", games=10, seed=0)
    assert (alone.mean_payoff, alone.payoff_interval, alone.elo) == (50, (50, 50), None)
    assert str(alone) == "mean payoff 50 (95% interval 50 to 50)"
    both = stonezero.match(game, lambda state: "one", lambda state: "two", games=10, seed=0)
    assert (both.mean_payoff, both.opponent_mean_payoff, both.wins) == (50, -4, 10)
