"""A game file works wherever a built-in game does."""

import copy
import os
import pickle
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import stonezero
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, render_test, seed_test
from stonezero import BatchEnv, Bot, Game, Shard, match, search, self_play
from stonezero.gymnasium import Env, VectorEnv

ROOT = Path(__file__).resolve().parents[2]
TINY, ASSORTED = (ROOT / f"tests/data/games/{name}.cpp" for name in ("tiny", "assorted"))
OTHELLO, HEX, FAL = (ROOT / f"examples/games/{n}.cpp" for n in ("othello", "hex", "fal_dachai"))
SAMPLE = ROOT / "tests/data/formats/pickles/game-file-1.pickle"
ANY_GAME = "stonezero/Game-v1"
ONE_SHORT = "3/OO1/XX1 x"  # c1 completes the first player's line

every_file = pytest.mark.parametrize(
    ("file", "rules"),
    [(OTHELLO, None), (HEX, {"size": 5}), (FAL, None), (ASSORTED, None)],
    ids=lambda each: getattr(each, "stem", ""),
)


def uniform(observation, action_mask):
    return np.zeros(action_mask.shape), np.zeros(len(observation))


def repickled(value):
    return pickle.loads(pickle.dumps(value))


@pytest.fixture(scope="module")
def edits(tmp_path_factory):
    """Two Games of one path: tiny.cpp with another layout in memory, and then as misère."""
    file = tmp_path_factory.mktemp("edits") / "edited.cpp"
    text = TINY.read_text()
    wider = text.replace("    Grid<3> stones;", "    long long unused = 0;\n    Grid<3> stones;")
    wider = wider.replace("return {Grid<3>::from", "return {0, Grid<3>::from")
    misere = text.replace("win_for(stone.owner())", "win_for(other(stone.owner()))")
    games = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CXXFLAGS", "-O0")  # which compiles sooner
        for version in (wider, misere):
            file.write_text(version)
            games.append(Game(file))
    return games


def test_a_path_or_its_text_names_a_game(monkeypatch):
    game = Game(HEX, rules={"size": 7})
    assert (game.name, game.rules, game.num_actions) == ("hex", {"size": "7", "swap": "off"}, 49)
    assert game.observation_shape[1:] == (7, 7)
    monkeypatch.setenv("HOME", str(HEX.parent))
    assert {game, Game(str(HEX), {"size": "7"}), Game("~/hex.cpp", {"size": 7})} == {game}
    assert game != Game(HEX) != Game(OTHELLO)
    assert game.fingerprint in repr(game)
    assert Game("stones").fingerprint == ""
    assert Game(FAL).name not in stonezero.game_names()
    assert game == Game("hex", {"size": 7})
    assert BatchEnv(game, rules={"size": 5}).game == Game(HEX, {"size": 5})


def test_mistakes_are_named(tmp_path):
    for call, message in [
        (lambda: Game(tmp_path / "absent.cpp"), "absent.cpp"),
        (lambda: Game(Path("stones")), "must be a game file, ending in .cpp, not stones"),
        (lambda: Game("a\0.cpp"), "name must be a path"),
        (lambda: Game(HEX, {"size": 20}), "size"),
        (lambda: BatchEnv(3), "a Game, a game's name or a game file"),
        (lambda: Bot.shipped(TINY), r"no trained bot comes with .* tiny; use Bot\.load"),
        (lambda: match(TINY, "alphabeta", "random"), "heuristic.*mcts"),
        (lambda: Env(TINY, opponent="alphabeta"), "heuristic.*mcts"),
        (lambda: Bot.load(ROOT / "models/stones.safetensors", game=TINY), "plays stones, not tiny"),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            call()


@pytest.mark.filterwarnings("error")
@every_file
def test_gymnasiums_checker_passes(file, rules):
    check_env(gymnasium.make(ANY_GAME, game=file, rules=rules, seat="random").unwrapped)


@pytest.mark.filterwarnings(
    "error", "ignore:Observation (numpy array is all zeros|space for|is not a)"
)
@every_file
def test_pettingzoos_checks_pass(file, rules):
    def make(render_mode=None):
        return stonezero.pettingzoo.env(file, rules=rules, render_mode=render_mode)

    api_test(make(), num_cycles=100)
    seed_test(make, num_cycles=30)
    render_test(make)


@every_file
def test_a_batch_steps_as_its_states_do(file, rules):
    env = BatchEnv(file, 4, rules=rules, seed=0)
    step, endings = env.reset(), 0
    while endings < 4:
        actions = env.random_actions()
        after = [state.play(action) for state, action in zip(env.states(), actions, strict=True)]
        step = env.step(actions)
        for row, state in enumerate(after):
            assert step.terminated[row] == (state.result != "none")
            shown = env.game.initial_state() if step.terminated[row] else state
            assert (step.observation[row] == shown.observation()).all()
            assert (step.action_mask[row] == shown.action_mask()).all()
        endings += step.terminated.sum()


def test_searches_and_matches_need_no_heuristic():
    state = Game(TINY).state(ONE_SHORT)
    assert state.move(search([state], uniform, root_moves=9, noise=False).action[0]) == "c1"
    assert Bot.load("mcts").choose(state, nodes=200, seed=0) == "c1"
    against_default = match(TINY, "random", games=40, nodes=300, opening_moves=1, seed=0)
    assert against_default == match(
        TINY, "random", "mcts", games=40, nodes=300, opening_moves=1, seed=0
    )
    assert against_default.score < 0.3
    shard = repickled(self_play(TINY, uniform, games=8, opening_moves=0, seed=0))
    assert (shard.game, shard.num_games) == (Game(TINY), 8)


def test_stable_baselines_takes_a_file():
    pytest.importorskip("stable_baselines3")
    envs = stonezero.sb3.VecEnv(HEX, 3, rules={"size": 5}, opponent="mcts")
    envs.reset()
    envs.step(envs.action_masks().argmax(axis=1))
    assert repickled(envs).action_masks().sum(axis=1).tolist() == [23] * 3


def test_workers_in_other_processes_play_as_the_native_batch_does():
    options = {"game": Game(HEX, {"size": 5}), "opponent": "mcts", "num_envs": 1}
    spawned = {"vectorization_mode": "async", "vector_kwargs": {"context": "spawn"}}
    seen = []
    for how in ({}, spawned):
        envs = gymnasium.make_vec(ANY_GAME, **options, **how)
        envs.reset(seed=0)
        envs.step(np.array([12]))
        seen.append(envs.get_attr("state"))
        envs.close()
    assert seen[0] == seen[1]
    assert len(seen[0][0].legal_moves()) == 23


def test_an_edited_rule_makes_a_new_game_and_leaves_the_old(edits):
    old, new = edits
    assert old != new
    assert self_play(old, uniform, games=1).game == old
    assert old.state(ONE_SHORT) != new.state(ONE_SHORT)
    for game, result, reward in [(old, "p1win", 1), (new, "p2win", -1)]:
        state, single = game.state(ONE_SHORT), Env(game, rules={})
        batch = BatchEnv(game, rules={})
        batch.reset(states=ONE_SHORT)
        single.reset(options={"position": ONE_SHORT})
        for clone in (copy.copy, copy.deepcopy, repickled):
            assert clone(state).play("c1").result == result
            assert clone(batch).step([state.action("c1")]).reward == [reward]
            assert clone(single).step(state.action("c1"))[1] == reward
    bot = Bot.load("mcts")
    assert bot.choose(old.state(ONE_SHORT), nodes=500, seed=0) == "c1"
    assert bot.choose(new.state(ONE_SHORT), nodes=500, seed=0) != "c1"
    with pytest.raises(ValueError, match=f"{new.fingerprint}.*not of.*{old.fingerprint}"):
        BatchEnv(new).reset(states=old.initial_state())


def test_a_game_is_its_code_whatever_random_games_show(edits, tmp_path):
    old, wider = Game(TINY), edits[0]
    assert (old.fingerprint, old != wider) == (wider.fingerprint, True)
    assert repickled(wider) == wider
    (tmp_path / "copy.cpp").write_text(f"// A copy.\n{TINY.read_text()}")
    same = Game(tmp_path / "copy.cpp")
    states = [game.state(ONE_SHORT) for game in (old, same)]
    assert (len({old, same}), len(set(states))) == (1, 1)
    envs = VectorEnv(same, 2)
    envs.reset(options={"position": states})
    assert [str(state) for state in envs.states()] == [ONE_SHORT] * 2
    shards = [self_play(game, uniform, games=2, seed=0) for game in (old, same)]
    assert Shard.join(shards).states() == shards[0].states() + shards[1].states()


def test_an_observation_shows_the_side_to_move_where_the_colours_seem_alike():
    game = Game(TINY)
    first, second = (game.state(text).observation() for text in ("3/3/XO1 x", "3/3/OX1 o"))
    assert (first[:-1] == second[:-1]).all()
    assert (first[-1].max(), second[-1].min()) == (0, 1)


@pytest.fixture
def model(tmp_path):
    """A model file of tiny.cpp."""
    Game(TINY)
    file = tmp_path / "tiny.safetensors"
    file.write_bytes(pickle.loads(SAMPLE.read_bytes())[1]._model.encode())
    return file


@pytest.mark.filterwarnings("error")
def test_a_stored_pickle_opens_with_the_same_rules(capfd):
    game = Game(TINY)
    state, bot, env = pickle.loads(SAMPLE.read_bytes())
    assert "edited" not in capfd.readouterr().err
    assert state == game.state(ONE_SHORT)
    assert bot.game == env.game == game
    assert bot.choose(state) == "c1"
    assert env.observation_space.contains(env.state.observation())
    assert len(env.state.legal_moves()) == env.action_masks().sum() == 7
    assert b"tiny.cpp" not in pickle.dumps((state, bot, env))
    assert b"stonezero._" not in pickle.dumps((state, bot))


def test_a_model_plays_wherever_a_bot_does(model):
    bot = Bot.load(model, game=TINY)
    state = bot.game.state(ONE_SHORT)
    assert bot.evaluate([state]).policy[0].nonzero()[0].size == len(state.legal_moves())
    assert search([state], bot, noise=False).action[0] == state.action("c1")
    assert self_play(TINY, bot, games=4).num_games == 4
    terms = {"games": 40, "nodes": 1, "opening_moves": 2, "seed": 0}  # so the net alone decides
    assert match(TINY, model, "random", **terms) == match(TINY, bot, "random", **terms)
    assert match(TINY, model, bot, **terms).score == 0.5
    with pytest.raises(ValueError, match="plays tiny, not hex"):
        Env(HEX, opponent=bot)


def test_a_model_warns_of_an_edited_rule_and_plays_on(model, edits):
    bot, edited = Bot.load(model), edits[1]
    with pytest.warns(UserWarning, match="edit"):
        assert bot.choose(edited.state(ONE_SHORT), nodes=200) != "c1"
    with pytest.warns(UserWarning, match="edit"):
        assert Bot.load(model, game=edited).game == bot.game == Game(TINY)


# It waits for the main thread, which could not answer if a compile held the GIL.
WAITING_COMPILER = """#!/bin/sh
touch started
for _ in $(seq 3000); do [ -e answered ] && exec c++ "$@" -O0; sleep 0.01; done
exit 1
"""
ON_ANOTHER_MACHINE = """
import pathlib, pickle, sys, time
from concurrent.futures import ThreadPoolExecutor
from stonezero import Bot

sample, model, file = map(pathlib.Path, sys.argv[1:])
started = pathlib.Path("started")
for call in (lambda: pickle.loads(sample.read_bytes()), lambda: Bot.load(model)):
    try:
        call()
    except ValueError as error:
        print(error)
assert not started.exists()
with ThreadPoolExecutor() as pool:
    bot = pool.submit(Bot.load, model, game=file)
    while not (started.exists() or bot.done()):
        time.sleep(0.01)
    pathlib.Path("answered").touch()
print(bot.result().game == pickle.loads(sample.read_bytes())[0].game)
"""


def test_without_its_build_a_stored_file_asks_for_the_game_file(model, tmp_path):
    compiler = tmp_path / "compiler"
    compiler.write_text(WAITING_COMPILER)
    compiler.chmod(0o755)
    done = subprocess.run(
        [sys.executable, "-c", ON_ANOTHER_MACHINE, SAMPLE, model, TINY],
        env=os.environ | {"STONEZERO_CACHE_DIR": str(tmp_path / "cache"), "CXX": str(compiler)},
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stderr
    of_pickle, of_model, same_game = done.stdout.splitlines()
    assert "name the file with stonezero.Game(FILE)" in of_pickle
    assert of_model.endswith("name the file with Bot.load(source, game=FILE)")
    assert same_game == "True"


def test_a_model_with_scaled_counters_answers_as_it_did():
    samples = SAMPLE.parents[1] / "scaled-counters"
    bot = Bot.load(samples / "heap.safetensors", game=TINY.with_name("heap.cpp"))
    states = [bot.game.state(f"3 b {left},0,0") for left in range(3, 61)]
    expected = np.loadtxt(samples / "logits.txt")
    for each in (bot, repickled(bot)):
        np.testing.assert_allclose(each.evaluate(states).logits[:, :3], expected, atol=1e-5)


def test_self_play_starts_from_the_positions_of_another_build_of_its_game(tmp_path, monkeypatch):
    last = "    Player mover = Player::kFirst;\n"
    spare = "#ifdef __OPTIMIZE__\n    long long spare = 0;\n#endif\n"
    (file := tmp_path / "padded.cpp").write_text(TINY.read_text().replace(last, last + spare))
    wide = Game(file)
    monkeypatch.setenv("CXXFLAGS", "-O0")
    narrow = Game(file)
    assert wide == narrow
    shard = self_play(narrow, uniform, games=8, positions=[wide.state(ONE_SHORT)], seed=0)
    assert {str(state) for state in shard.states(range(len(shard)))} == {ONE_SHORT}
