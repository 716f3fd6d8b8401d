import copy
import dataclasses
import json
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import stonezero
from stonezero import Bot, Game, match


def first_legal(observation, action_mask):
    return action_mask.argmax(axis=1)


@pytest.mark.parametrize("name", ["shipped", "alphabeta"])
def test_a_bot_finds_a_win(name):
    bot = Bot.shipped("connect-four") if name == "shipped" else Bot.load(name)
    state = Game("connect-four").state("7/7/7/7/2OO3/2XX3 x")
    assert bot.choose(state, nodes=5000) in ("2", "5")
    assert bot.analyze(state, movetime=2000).proof == stonezero.Proof("p1win", 3)


def test_a_shipped_bot_keeps_its_level():
    def opponents_games(bot):
        envs = stonezero.gymnasium.VectorEnv("stones", 30, opponent=bot, seat="second")
        envs.reset(seed=0)
        return envs.states()

    plain, bot = Bot.shipped("stones"), pickle.loads(pickle.dumps(Bot.shipped("stones", level=2)))
    named, state = Bot.load(f"{plain._name}@level=2"), plain.game.initial_state()
    moves = [bot.choose(state, seed=seed) for seed in range(20)]
    assert moves == [plain.choose(state, level=2, seed=seed) for seed in range(20)]
    assert opponents_games(bot) == opponents_games(named) != opponents_games(plain)
    results = [match("stones", each, named, games=10, seed=0) for each in (bot, named)]
    assert str(results[0]) == str(results[1])
    with pytest.warns(UserWarning, match="^nodes has no effect: a bot keeps to its own level"):
        assert bot.choose(state, nodes=1000, seed=0) == moves[0]
    with pytest.raises(ValueError, match=r"^level must be from 1 to 6, not 7"):
        Bot.shipped("stones", level=7)


def test_analyze_agrees_with_the_command(cli, game, random_states):
    (state,) = random_states(game, 1)
    expected = cli.json("analyze", game, "--position", state, "--nodes", 200)
    analysis = dataclasses.asdict(Bot.shipped(game).analyze(state, nodes=200))
    assert json.loads(json.dumps(analysis)).items() <= (expected | {"payoffs": None}).items()


def test_batch_evaluation_is_the_net_that_searches(game, random_states):
    bot, states = Bot.shipped(game), random_states(game, 300)
    answers = bot.evaluate(states)
    masks = np.array([state.action_mask() for state in states])
    assert (np.isfinite(answers.logits) == masks).all()
    assert not answers.policy[~masks].any()
    assert np.allclose([answers.policy.sum(axis=1), answers.chances.sum(axis=1)], 1, atol=1e-5)
    assert (bot.evaluate(states[-1:]).logits == answers.logits[-1]).all()
    for state, policy in zip(states[:20], answers.policy, strict=False):
        analysis = bot.analyze(state, nodes=1)
        # The search runs the net in integers, which may settle a near tie the other way.
        assert policy[state.action(analysis.moves[0].move)] > 0.9 * policy.max()


def test_values_are_the_movers():
    four = Game("connect-four")
    winning, losing = four.state("7/7/7/7/2OO3/2XXX1O x"), four.state("7/7/7/7/2OO3/2XXX2 o")
    assert np.sign(Bot.shipped(four).evaluate([winning, losing]).value).tolist() == [1, -1]


def test_a_run_folder_loads_and_a_pickle_needs_no_file(root, tmp_path):
    bot = Bot.load(shutil.copytree(root / "tests/data/formats/v1/run", tmp_path / "a run é"))
    saved = pickle.dumps(bot)
    shutil.rmtree(tmp_path / "a run é")
    states = [bot.game.initial_state()]
    assert (pickle.loads(saved).evaluate(states).logits == bot.evaluate(states).logits).all()
    assert copy.deepcopy(bot) is bot
    assert pickle.loads(pickle.dumps(Bot.load("Random"))).game is None


def test_a_name_may_end_in_a_budget_that_holds_everywhere(root):
    state = Game("stones").initial_state()
    bot = pickle.loads(pickle.dumps(Bot.load("MCTS@nodes=30")))
    assert bot.analyze(state, seed=0) == Bot.load("mcts").analyze(state, nodes=30, seed=0)
    assert Bot.load(f"{root}/models/stones.safetensors@nodes=9").analyze(state).nodes == 9
    named = match("stones", "alphabeta@nodes=1", "alphabeta", games=10, nodes=3000, seed=0)
    assert named.score < 0.2


def test_seeds_decide_random_moves():
    bot, state = Bot.load("random"), Game("stones").initial_state()
    assert len({bot.choose(state, seed=1) for _ in range(20)}) == 1
    assert len({bot.choose(state) for _ in range(20)}) > 1


def test_threads_share_a_bot(random_states):
    bot, states = Bot.shipped("stones"), random_states("stones", 40)
    with ThreadPoolExecutor(4) as pool:
        moves = list(pool.map(lambda state: bot.choose(state, nodes=2500), states))
    assert moves == [bot.choose(state, nodes=2500) for state in states]


def test_other_rules_warn():
    state = Game("stones", {"end": "at-once"}).initial_state()
    with pytest.warns(UserWarning, match="trained with the rules end=on-turn"):
        Bot.shipped("stones").choose(state, nodes=1)


def test_bad_input(tmp_path):
    bot, four = Bot.shipped("connect-four"), Game("connect-four")
    start, over = four.initial_state(), four.state("7/7/X6/XO5/XO5/XO5 o")
    (tmp_path / "notes.txt").write_text("hello")
    for call, message in [
        (lambda: Bot.load("alphabta"), "source: no such bot or file: alphabta.*mcts"),
        (lambda: Bot.load("stones"), r"Bot.shipped\('stones'\) gives a trained one"),
        (lambda: Bot.load(Path("random")), "source: no such bot or file: random"),
        (lambda: Bot.load("mcts@nodes=0"), "source: a bot's own budget is"),
        (lambda: Bot.load(tmp_path / "notes.txt"), "notes.txt: not a safetensors file"),
        (lambda: Bot.load(3), "source must be a path"),
        (lambda: Bot("random"), "Bot.load"),
        (lambda: bot.choose(Game("stones").initial_state()), "plays connect-four, not stones"),
        (lambda: bot.choose(over), "state: the game is over"),
        (lambda: bot.choose(str(start)), "state must be a State"),
        (lambda: bot.choose(start, nodes=0), "nodes must be from 1"),
        (lambda: bot.choose(start, movetime=0.5), "movetime must be an integer"),
        (lambda: bot.choose(start, nodes=1, movetime=1), "nodes and movetime"),
        (lambda: bot.evaluate([start, over]), "states: the game is over"),
        (lambda: bot.evaluate(start), "states must be a list"),
        (lambda: Bot.load("random").evaluate([start]), "random has no net"),
        (lambda: match(four, 3), "player must be a bot's name"),
        (lambda: match(four, "random", games=0), "games must be from 1"),
        (lambda: match(four, lambda planes, mask: [0]), "the player's actions must have shape"),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            call()


def test_ctrl_c_stops_a_search_and_the_bot_plays_on(interrupted):
    bot, state = Bot.load("alphabeta"), Game("fal-dachai").initial_state()
    with interrupted():
        bot.choose(state, movetime=10**7)
    assert bot.choose(state, nodes=100) in state.legal_moves()


@pytest.mark.parametrize("budget", [{"movetime": 10**7}, {"nodes": 1, "games": 10**6}])
def test_ctrl_c_stops_a_match(interrupted, budget):
    with interrupted():
        match("fal-dachai", "alphabeta", "alphabeta", threads=2, opening_moves=0, **budget)


def test_a_match_is_from_the_players_side(game):
    result = match(game, first_legal, Bot.shipped(game), games=41, nodes=64, seed=1)
    assert result.wins + result.draws + result.losses == 41
    assert result.score_interval[0] <= result.score < 0.2 < 1 - result.score_interval[1]
    assert (result.distinct_games, result.forfeits) == (41, ())
    assert str(result).startswith(f"+{result.wins} ={result.draws} -{result.losses}: ")


def test_a_matchs_elo_comes_with_its_interval():
    result = match("connect-four", first_legal, "random", games=40, seed=0)
    low, high = result.elo_interval
    assert low < result.elo < high
    assert 1 / (1 + 10 ** (-low / 400)) == pytest.approx(result.score_interval[0])
    assert f"({low:+.0f} to {high:+.0f})" in str(result)


def test_both_kinds_of_function_play_the_same_match(game):
    def by_state(state, unused=None):
        return state.move(state.action_mask().argmax())

    results = [
        match(game, player, "alphabeta", games=20, nodes=50, seed=3, threads=threads)
        for player, threads in ((first_legal, 1), (by_state, 2))
    ]
    assert results[0] == results[1]


def annotated(state: np.ndarray, mask=None):
    return first_legal(state, mask)


@pytest.mark.parametrize(
    "player",
    [
        lambda observation, action_mask=None: first_legal(observation, action_mask),
        lambda x, masks=None, /: first_legal(x, masks),
        lambda obs, hidden=None: obs.action_mask().argmax() if hidden is None else -1,
        lambda obs=None, hidden=None, mask=None: first_legal(obs, mask),
        lambda obs, *, action_mask: first_legal(obs, action_mask),
        lambda obs, state=None, action_masks=None: first_legal(obs, action_masks),
        annotated,
        lambda state, mask=None: first_legal(state, mask),
        lambda st, mask=None: st.action_mask().argmax(),
        lambda s, depth=None, use_mask=True: s.action_mask().argmax(),
    ],
)
def test_optional_parameters_do_not_hide_the_kind_of_function(player):
    def result(function):
        return match("connect-four", function, "random", games=10, seed=0)

    assert result(player) == result(first_legal)


def test_a_function_that_was_taken_for_one_of_a_state_is_told_so():
    with pytest.raises(AttributeError) as caught:
        match("connect-four", lambda x, m=None: m.argmax(axis=1), "random")
    assert "player was called with one State" in caught.value.__notes__[0]


@pytest.mark.filterwarnings("error")
def test_repeated_games_are_counted_and_warned_of():
    def result(games, opening_moves):
        return match("stones", first_legal, first_legal, games=games, opening_moves=opening_moves)

    with pytest.warns(UserWarning, match="only 1 of 4 games differ.*raise opening_moves"):
        assert str(result(4, 0)).endswith(", 1 distinct")
    assert result(3, 0).distinct_games == 1
    assert result(40, None).distinct_games == 20


def test_a_policy_is_asked_about_many_games_at_once_and_plays_both_colours():
    sizes = []

    def player(observation, action_mask):
        sizes.append(len(observation))
        return first_legal(observation, action_mask)

    result = match("connect-four", player, first_legal, games=200, seed=0)
    assert max(sizes) == 200
    assert (result.score, result.elo) == (0.5, 0)


def test_an_illegal_action_forfeits():
    result = match("stones", lambda planes, mask: mask.argmin(axis=1), "random", games=6)
    assert (result.losses, len(result.forfeits)) == (6, 6)
    assert "the player chose the illegal action" in result.forfeits[0]


@pytest.mark.parametrize("answer", ["9", "I resign", "", "\ud800", -1, 7, 2**70, 2.5, None, True])
def test_an_illegal_move_forfeits_one_game_in_any_form(answer):
    calls = []

    def player(state):
        calls.append(state)
        return answer if len(calls) == 3 else state.action_mask().argmax()

    result = match("connect-four", "random", player, games=6, seed=0)
    assert result.wins + result.draws + result.losses == 6
    (cause,) = result.forfeits
    assert cause.startswith("the opponent chose the illegal ")
    assert cause.endswith(f" {answer!r} at position {calls[2]}")


@pytest.mark.parametrize("action", [-1, 7, 65_536])
def test_a_policys_action_out_of_range_forfeits(action):
    result = match("connect-four", lambda planes, mask: [action] * len(mask), "random", games=4)
    assert result.losses == 4
    assert all(f"illegal action {action} at" in cause for cause in result.forfeits)


def test_an_outside_engine_plays(cli):
    engine = f"ugi:'{cli.path}' ugi connect-four"
    assert match("connect-four", engine, "random", games=4, nodes=200, seed=0).wins == 4


def test_a_level_varies_the_move_by_seed():
    bot = Bot.shipped("stones")
    state = bot.game.initial_state()
    moves = [bot.choose(state, level=1, seed=seed % 20) for seed in range(40)]
    assert moves[:20] == moves[20:]
    assert len(set(moves)) > 3
    with pytest.raises(ValueError, match="level must be from 1 to 6"):
        bot.choose(state, level=7)
    with pytest.raises(ValueError, match="level cannot be given with"):
        bot.choose(state, level=1, nodes=1)
