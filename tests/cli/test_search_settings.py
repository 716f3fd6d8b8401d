"""A model's search settings, on the command line and in Python."""

import pickle

import pytest
from stonezero import Bot, Game


@pytest.fixture
def model(root):
    return str(root / "tests/data/formats/v1/stones.safetensors")


def visits(cli, *arguments):
    report = cli.json("analyze", "stones", "--nodes=500", *arguments)
    assert report["nodes"] == 500
    return [move["visits"] for move in report["moves"]]


def test_settings_follow_a_models_name_in_any_order(cli, model):
    narrow = visits(cli, f"--bot={model}@exploration=0.01@FPU_reduction=1")
    assert narrow[0] > visits(cli, f"--bot={model}")[0]
    assert narrow == visits(cli, f"--bot={model}@fpu_reduction=1@nodes=500@exploration=0.01")


def test_threads_share_a_budget_of_nodes(cli, model):
    assert sum(visits(cli, f"--bot={model}", "--threads=3")) == 500
    assert "Threads type spin default 3 " in cli("ugi", "stones", "--threads=3", input="ugi\n")


@pytest.mark.parametrize(
    ("suffix", "cause"),
    [
        ("@threads=0", "threads must be a whole number from 1 to 1024"),
        ("@exploration=wide", "exploration must be a number"),
        ("@cpuct=1", "a model also takes @threads, @exploration"),
    ],
)
def test_a_bad_setting_is_refused(cli, model, suffix, cause):
    assert cause in cli.refusal("analyze", "stones", f"--bot={model}{suffix}")
    with pytest.raises(ValueError, match=cause):
        Bot.load(model + suffix)


@pytest.mark.parametrize("given", [["--bot=mcts@threads=2"], ["--bot=mcts", "--threads=2"]])
def test_other_bots_warn_of_them(cli, given):
    assert "no effect on mcts" in cli.run("analyze", "stones", "--nodes=9", *given).stderr


def test_python_takes_the_same_names_and_pickles_them(cli, model):
    start = Game("stones").initial_state()
    bot = pickle.loads(pickle.dumps(Bot.load(f"{model}@exploration=0.01")))
    found = [move.visits for move in bot.analyze(start, nodes=500).moves]
    assert found == visits(cli, f"--bot={model}@exploration=0.01")
    assert sum(move.visits for move in bot.analyze(start, nodes=500, threads=4).moves) == 500
    with pytest.raises(ValueError, match="threads"):
        bot.choose(start, nodes=5, threads=0)
    with pytest.warns(UserWarning, match="threads"):
        Bot.load("mcts").choose(start, nodes=5, threads=2)


def test_a_stored_pickle_keeps_its_settings(root):
    start = Game(root / "tests/data/games/tiny.cpp").initial_state()
    stored = pickle.loads((root / "tests/data/formats/pickles/bot-settings-1.pickle").read_bytes())
    name = f"{root}/tests/data/formats/patterns@nodes=50"
    assert stored.analyze(start).moves == Bot.load(f"{name}@exploration=20").analyze(start).moves
    assert stored.analyze(start).moves != Bot.load(name).analyze(start).moves
