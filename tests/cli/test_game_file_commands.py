"""The commands on game files, and the records of their games."""

import json
import os
import pty
import shlex
import subprocess
from pathlib import Path

import pytest

DATA = Path(__file__).resolve().parents[1] / "data"
TINY, UNRULY = DATA / "games/tiny.cpp", DATA / "games/unruly.cpp"
RECORD = DATA / "formats/game-file/games.jsonl"
HEX = DATA.parents[1] / "examples/games/hex.cpp"
MODEL = DATA / "formats/game-file/hex-3.safetensors"


def test_the_default_bot_is_mcts_and_says_so(cli):
    done = cli.run("analyze", TINY, "--position", "XX1/OO1/3 x", "--nodes=300", "--json")
    assert "tiny has no shipped model, so the bot is mcts" in done.stderr
    assert json.loads(done.stdout)["best_move"] == "c3"
    assert "use mcts" in cli.refusal("arena", TINY, "alphabeta", "random")


def test_our_engine_plays_a_game_file_as_an_outside_one(cli):
    engine = "ugi:" + shlex.join([cli.path, "ugi", str(TINY)])
    report = cli.json(
        "arena", TINY, engine, "random", "--nodes=2000", "--opening-moves=0", "--games=8"
    )
    assert report["wins"] >= 5
    assert report["losses"] == report["forfeits"] == 0


def test_bench_needs_no_model(cli):
    assert cli.json("bench", "env", TINY, "--seconds=0.01")["steps_per_second"] > 0
    done = cli.run("bench", "selfplay", TINY, "--games=2", "--seconds=0.01", "--json")
    assert "random weights" in done.stderr
    assert json.loads(done.stdout)["evaluations_per_second"] > 0


def test_a_stored_model_plays_only_the_board_that_it_fits(cli):
    done = cli.run("arena", HEX, MODEL, MODEL, "--rule=size=3", "--games=2", "--nodes=5", "--json")
    assert "the default rules are not played" in done.stderr
    assert "default_rules" not in json.loads(done.stdout)
    assert "does not fit" in cli.refusal("analyze", HEX, "--bot", MODEL)


def test_export_asks_for_a_game_file_that_is_not_built(cli, stored, root, tmp_path):
    metadata, tensors = stored.read(MODEL)
    stored.write(tmp_path / "old", metadata | {"game_fingerprint": "0123456789abcdef"}, tensors)
    out = "--out=new.safetensors"
    assert "--game FILE" in cli.refusal("export", "old", out)
    assert "were edited" in cli.run("export", "old", out, "--game", HEX).stderr
    assert stored.read(tmp_path / "new.safetensors")[0] == stored.read(tmp_path / "old")[0]
    idle = cli.run("export", root / "models/stones.safetensors", out, "--game", HEX)
    assert "--game has no effect" in idle.stderr


def test_a_stored_record_opens_and_a_new_one_has_its_fingerprint(cli, tmp_path):
    stored = json.loads(RECORD.read_text())
    done = cli.run("analyze", TINY, "--record", RECORD, "--bot=random", "--json")
    assert done.stderr == ""
    assert [each["played"] for each in json.loads(done.stdout)["positions"]] == stored["moves"]
    cli("arena", TINY, "random", "random", "--games=1", "--save=new")
    assert (
        json.loads((tmp_path / "new").read_text())["game_fingerprint"] == stored["game_fingerprint"]
    )


def test_an_edited_rule_is_said(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("STONEZERO_CACHE_DIR", str(tmp_path / "cache"))  # with no other tiny in it
    monkeypatch.setenv("CXXFLAGS", "-O0")
    review = ["analyze", "--bot=random", "--record"]
    unbuilt = json.loads(RECORD.read_text()) | {"game_fingerprint": "0123456789abcdef"}
    (tmp_path / "unbuilt").write_text(json.dumps(unbuilt))
    assert "rules of tiny were edited" in cli.run(*review, "unbuilt", TINY).stderr

    # Now a line loses. The build that played the game is still in the cache.
    edited = TINY.read_text().replace("win_for(stone.owner())", "win_for(other(stone.owner()))")
    (tmp_path / "tiny.cpp").write_text(edited)
    done = cli.run(*review, RECORD, "tiny.cpp")
    assert "rules of tiny were edited" in done.stderr
    assert "Result: X wins" in done.stdout


@pytest.mark.parametrize("fingerprint", [{}, {"game_fingerprint": "0123456789abcdef"}])
def test_a_record_cannot_have_a_file_compiled(cli, tmp_path, fingerprint):
    record = json.loads(RECORD.read_text())
    del record["game_fingerprint"]
    (tmp_path / "record").write_text(json.dumps(record | {"game": str(TINY)} | fingerprint))
    cache = {"env": os.environ | {"STONEZERO_CACHE_DIR": str(tmp_path / "cache")}}
    done = cli.run("analyze", "stones", "--record=record", status=2, **cache)
    assert ("--game FILE" if fingerprint else "unknown game") in done.stderr
    assert [path for path in (tmp_path / "cache").rglob("*") if path.is_file()] == []


def test_a_game_that_never_ends_is_an_error_with_advice(cli):
    done = cli.run("arena", UNRULY, "--rule=endless=yes", "random", "random", status=1)
    assert "after 20000 actions" in done.stderr
    assert "turn limit" in done.stderr
    alone = cli.run("play", UNRULY, "--rule=endless=yes", "--bot=random", "--seat=second", status=1)
    assert "turn limit" in alone.stderr


def test_columns_fit_long_moves_and_names(cli):
    lines = cli("analyze", UNRULY, "--rule=endless=yes", "--nodes=2").splitlines()[-3:]
    assert "a-pass-with-a-long-name" in "".join(lines)
    assert len({len(line) for line in lines}) == 1

    cli("arena", UNRULY, "random", "random", "--games=1", "--save=game")
    lines = cli("analyze", UNRULY, "--record=game", "--nodes=1").splitlines()
    column = next(line for line in lines if "ply" in line).index("outlook")
    assert {line.rindex("erners wins") for line in lines if "draws" in line} == {column + 5}


def test_play_shortens_a_long_list_and_prefers_a_move_to_a_command(cli):
    text = cli("play", UNRULY, "--bot=random", input="undo\nmoves\n")
    assert "and 1671 more; type moves for them all." in text
    assert "Acted: 1." in text
    assert len(text.split("> ")[2].split()) > 1681


@pytest.mark.parametrize(
    ("arguments", "painted"),
    [
        ([UNRULY], ["[1;32mN", "[1;36mS"]),
        (["fal-dachai", "--position=7/7/4W2/3W3/3R3/7/7 r 0,7,0 0,6,0 - 0"], ["[1;31mR", "[1mW"]),
        (["stones", "--position=7B/8/8/3b4/2W5/8/8/8 w"], ["[1;36mB", "[2mb", "[1mW"]),
    ],
)
def test_a_terminal_gets_the_games_own_colours(cli, arguments, painted):
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""}
    command = [cli.path, "analyze", *arguments, "--bot=random"]
    with (
        subprocess.Popen(command, stdout=theirs, env=environment),
        os.fdopen(ours, "rb", 0) as terminal,
    ):
        os.close(theirs)
        shown = b""
        while b"Position" not in shown:
            shown += terminal.read(1 << 16)
    assert [code for code in painted if code not in shown.decode()] == []
