"""Games with dice and any seats, on the command line."""

import json
import re
import shutil
from pathlib import Path

import pytest

DATA = Path(__file__).resolve().parents[1] / "data"
BIDS = DATA / "games/bids.cpp"
BRIEF = [f"--set={each}" for each in "selfplay.games=16 baseline.games=0 rating.games=0".split()]  # noqa: SIM905

trains = pytest.mark.skipif(not shutil.which("stonezero-train"), reason="built without LibTorch")


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (
            "rand",
            "in place of rand() or other random numbers, list what may happen in `void chances",
        ),
        ("twice", "`chances` lists the outcome 2 twice"),
        ("weight", "the outcome 1 with the weight -1"),
        ("number", "the outcome -1 with the weight 1; an outcome is from 0 to 32767"),
        ("seat", "`player` gave none of the description's players"),
        ("winner", "`result` gave a winner who is none of the description's players"),
        ("skipped", "only 2 players ever move; `play` must hand the turn over by `player_after`"),
        ("forgotten", "does not round-trip"),
        ("text", "two moves have the text '1'"),
        ("nameless", "4 seats need as many names"),
    ],
)
def test_check_finds_the_mistake(cli, fault, words):
    assert words in cli.refusal("check", DATA / "games/loaded.cpp", f"--rule=fault={fault}")


def test_check_gives_each_seats_share(cli):
    assert re.search(r"Ann \d+%, Bob \d+%, Cy \d+%", cli("check", DATA / "games/loaded.cpp"))


def test_solve_gives_each_seats_payoff(cli):
    found = cli.json("solve", "pig", "--rule=goal=2", "--rule=players=3")
    assert found["payoffs"] == pytest.approx([36 / 43, 6 / 43, 1 / 43])
    assert (found["result"], found["best_moves"]) == ("expected", ["roll"])
    assert cli.json("solve", "pig", "--position=1 b 0 99 4,0,0")["result"] == "p2win"


def test_analyze_values_a_position_before_the_dice_and_names_no_move(cli):
    found = cli.json("analyze", "pig", "--position=1 r 99 0 0,1,0", "--nodes=3000")
    assert (found["chance"], found["best_move"]) == (True, None)
    assert found["payoffs"][0] > 0.85


def test_the_engine_takes_outcomes_as_moves_and_never_rolls(cli):
    asked = "query player\nquery chances\ngo nodes 5\n"
    lines = f"position startpos moves roll\n{asked}position startpos moves roll 1 roll 1\n{asked}"
    said = cli("ugi", "pig", "--rule=players=3", input=lines).splitlines()
    assert said[0] == "response chance"
    assert said[1].startswith("response 1 0.1666")
    assert "until an outcome of chance" in said[2]
    assert said[3:5] == ["response p3", "response"]
    assert said[-1] in ("bestmove roll", "bestmove hold")


def test_undo_in_the_terminal_brings_the_same_roll_back(cli):
    def rolls(seed, typed):
        said = cli("play", "pig", "--rule=players=3", "--seat=all", f"--seed={seed}", input=typed)
        return re.findall(r"Red rolls (\d)", said)

    again = [rolls(seed, "roll\nundo\nhold\nhold\nhold\nroll\n") for seed in range(5)]
    assert all(first == second for first, second in again)
    assert len({first for first, _ in again}) > 1


def test_people_and_the_bot_mix_and_the_saved_game_keeps_their_seats(cli):
    flags = ("--rule=players=4", "--nodes=4", "--seed=1")
    said = cli("play", "pig", *flags, "--seat=second,fourth", input="hold\nhold\nsave game\n")
    assert "you are Blue and Yellow, the bot is Red and Green" in said
    assert "you are Blue and Yellow" in cli("play", "pig", *flags, "--record=game")
    assert "one or more of first, second, not 'third'" in cli.refusal("play", "pig", "--seat=third")


def test_arena_gives_a_share_of_the_wins_or_a_mean_payoff(cli):
    match = cli.json("arena", BIDS, "mcts", "random", "--nodes=100", "--games=60")
    assert match["score"] > 0.4
    assert match["elo"] > 0
    assert sum(match["seat_scores"]) == pytest.approx(1)
    alone = cli.json("arena", "2048", "random", "--games=200")
    low, high = alone["mean_payoff_interval"]
    assert 900 < low < alone["mean_payoff"] < high < 1300
    assert alone == cli.json("arena", "2048", "random", "--games=200", "--threads=1")


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (("arena", "pig", "alphabeta", "random"), "alphabeta is for two players and no chance"),
        (("arena", "ludo", "random"), "arena needs from 2"),
        (("gtp", "ludo", "--bot=mcts"), "GTP is for two players and no chance"),
    ],
)
def test_what_is_only_for_duels_says_so(cli, command, words):
    assert words in cli.refusal(*command)


@trains
@pytest.mark.parametrize("players", [1, 2, 3])
def test_a_resumed_run_equals_one_that_never_stopped(cli, stored, players):
    command = ("train", BIDS, f"--rule=players={players}", *BRIEF, "--iterations=4", "--threads=2")
    cli(*command, "--out=whole")
    shutil.copytree(cli.folder / "whole", cli.folder / "stopped")
    max((cli.folder / "stopped/checkpoints").iterdir()).unlink()
    (cli.folder / "stopped/model.safetensors").unlink()
    cli(*command, "--out=stopped", "--resume")
    whole, resumed = (
        stored.read(cli.folder / run / "model.safetensors")[1] for run in ("whole", "stopped")
    )
    assert all((whole[name] == resumed[name]).all() for name in whole)


@trains
@pytest.mark.parametrize("players", [1, 2, 3])
@pytest.mark.parametrize(("device", "net"), [("cpu", "mlp:32-32"), ("libtorch-cpu", "resnet:1x16")])
def test_a_net_learns_each_seats_true_value(cli, players, device, net):
    rules = (BIDS, f"--rule=players={players}")
    small = (f"--set=net={net}", "--set=learner.batch_size=32", "--set=learner.reuse=4")
    cli(
        "train",
        *rules,
        *BRIEF,
        *small,
        "--set=learner.learning_rate=0.004",
        f"--device={device}",
        "--iterations=60",
        "--out=run",
    )
    truth = cli.json("solve", *rules)["payoffs"]
    found = cli.json("analyze", *rules, "--bot=run", "--nodes=1")["payoffs"]
    assert found[0] == pytest.approx(truth[0], abs=8 if players == 1 else 0.15)
    if players == 3:  # at the start, a tie between two moves leaves the others' shares open
        asked = ("analyze", *rules, "--bot=run", "--nodes=1", "--position=1 b 2,1,0")
        ann, bob, cy = cli.json(*asked)["payoffs"]
        assert ann < cy < bob  # truly 0.05, 0.19 and 0.76


@trains
def test_a_solo_run_is_rated_and_logs_its_payoff(cli):
    cli("train", BIDS, "--rule=players=1", "--set=selfplay.games=16", "--iterations=3", "--out=run")
    line = json.loads((cli.folder / "run/metrics.jsonl").read_text().splitlines()[-1])
    assert -12 < line["mean_payoff"] < 70
    anchors = json.loads((cli.folder / "run/ratings.json").read_text())["anchors"]
    assert [each["name"] for each in anchors] == ["mcts", "random"]
    assert anchors[1]["elo"] < 0


@pytest.mark.parametrize("game", ["pig", "2048"])
def test_the_samples_of_a_model_and_a_record_open(cli, game):
    folder = DATA / "formats/dice" / game
    files = (f"--record={folder}/games.jsonl", f"--bot={folder}/model.safetensors")
    found = cli.json("analyze", game, *files, "--nodes=1", "--ply=2")["payoffs"]
    stored = json.loads((folder / "answer.json").read_text())["payoffs"]
    assert found == pytest.approx(stored, rel=0.02)


@trains
def test_the_sample_of_a_run_resumes(cli):
    shutil.copytree(DATA / "formats/dice/pig", cli.folder / "run")
    cli("train", "run", "--resume", "--iterations=4")
    assert len((cli.folder / "run/metrics.jsonl").read_text().splitlines()) == 4
