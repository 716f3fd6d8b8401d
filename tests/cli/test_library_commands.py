"""The library's games on the command line, and chess programs at the other end."""

import json
import os
import shlex
import shutil
from pathlib import Path

import pytest
from stonezero import Game

ROOT = Path(__file__).resolve().parents[2]
NO_COMPILER = os.environ | {"CXX": "/nowhere/c++", "STONEZERO_CACHE_DIR": "empty-cache"}


def test_games_lists_them_all(cli):
    listed = {each["name"]: each for each in json.loads(cli("games", "--json"))}
    assert len(listed) == 17
    seats = {name: each["players"] for name, each in listed.items() if each["chance"]}
    assert seats == {"pig": 2, "backgammon": 2, "2048": 1, "ludo": 4}
    assert listed["go"]["rules"] == {"komi": "7.5", "size": "9"}
    assert [listed[name]["shipped_bot"] for name in ("go", "chess")] == [True, False]
    assert "nine-mens-morris  7x7     2\n" in cli("games")


@pytest.mark.parametrize("source", ["go", "tic-tac-toe", "2048"])
def test_new_starts_a_variant_from_one(cli, source):
    cli("new", "my-variant", "--from", source)
    copy = Game(cli.folder / "my-variant.cpp")
    assert (copy.name, copy._native.board["title"]) == ("my-variant", "My variant")
    assert copy.initial_state().legal_moves() == Game(source).initial_state().legal_moves()


def test_one_trains_resumes_and_plays_with_no_compiler(cli):
    pytest.importorskip("torch")
    brief = ("--set=selfplay.games=8", "--set=baseline.games=0", "--set=rating.games=0")
    cli("train", "checkers", "--device=cpu", "--iterations=2", "--out=run", *brief, env=NO_COMPILER)
    cli("train", "run", "--resume", "--iterations=3", env=NO_COMPILER)
    done = cli.run("arena", "checkers", "run", "random", "--nodes=8", "--games=2", env=NO_COMPILER)
    assert "warning" not in done.stderr


def test_a_released_model_of_an_example_file_opens_under_the_librarys_name(cli):
    model = ROOT / "tests/data/formats/game-file/hex-3.safetensors"
    done = cli.run("analyze", "hex", "--rule=size=3", "--bot", model, "--nodes=8", env=NO_COMPILER)
    assert ("Best move" in done.stdout, done.stderr) == (True, "")
    assert "hex" in cli("export", model, "--out=copy.safetensors", env=NO_COMPILER)


def test_a_record_keeps_the_history_of_its_start(cli):
    record = ROOT / "tests/data/formats/repetition/games.jsonl"
    said = cli.json("analyze", "chess", "--record", record, "--ply=4", "--bot=random")
    assert said["result"] == "draw"


def test_our_engine_is_a_uci_bot(cli):
    engine = "uci:" + shlex.join([str(cli.path), "ugi", "chess", "--bot=alphabeta"])
    said = cli(
        "arena", "chess", engine, "random", "--nodes=300", "--games=2", "--save=games", "--json"
    )
    assert json.loads(said)["matches"][0]["score"] > 0.5
    assert "forfeit" not in (cli.folder / "games").read_text()


@pytest.mark.parametrize(
    ("game", "program"), [("chess", "stockfish"), ("breakthrough", "fairy-stockfish")]
)
def test_debians_engines_play_by_our_rules(cli, game, program):
    if not (path := shutil.which(program) or shutil.which(program, path="/usr/games")):
        pytest.skip(f"{program} is not installed")
    said = cli("arena", game, f"uci:{path}", "random", "--nodes=200", "--games=4", "--json")
    assert json.loads(said)["matches"][0]["score"] == 1
