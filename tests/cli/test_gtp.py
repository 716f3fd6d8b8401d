"""Both ends of the Go Text Protocol, and Go's rules against GNU Go where that is installed."""

import json
import random
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from stonezero import Game

GAMES = Path(__file__).resolve().parents[2] / "examples/games"
GO, HEX = GAMES / "go.cpp", GAMES / "hex.cpp"
GNUGO = shutil.which("gnugo") or shutil.which("gnugo", path="/usr/games")
KO = "5/5/1BW2/BW1W1/1BW2 b - 0,8"  # Black takes b2 by playing c2


def answers(cli, game, *lines, flags=()):
    said = cli("gtp", game, "--bot=mcts", "--nodes=20", *flags, input="\r\n".join(lines))
    assert said.endswith("\n\n")
    return [each.strip() for each in said[:-2].split("\n\n")]


def engine(*words):
    return "gtp:" + shlex.join(map(str, words))


def scripted(cli, reply):
    """An engine that takes anything, keeps what it hears, and has one move."""
    script = f"""import sys
for line in sys.stdin:
    print(line, end="", file=open("heard", "a"))
    print("=", {reply!r} if line.startswith("genmove") else "", end="\\n\\n", flush=True)"""
    return engine(sys.executable, "-c", script)


def test_the_engine_keeps_to_the_protocol(cli):
    talk = {
        "7 protocol_version # a comment": "=7 2",
        "boardsize 19": "? unacceptable size",
        "boardsize 9": "=",
        "komi 7.50": "=",
        "komi 6.5": "? this engine was started with --rule komi=7.5",
        "undo": "? cannot undo",
        "play\tB j9": "=",
        "play w I9": "? illegal move",
        "play white J9": "? illegal move",
        "play black A1": "=",
        "play red A2": "? syntax error",
        "8 dance": "?8 unknown command",
        "known_command genmove": "= true",
        "time_left w 60 0": "=",
        "play w pass": "=",
        "play b pass": "=",
        "genmove w": "= pass",
        "quit": "=",
    }
    assert answers(cli, GO, "", *talk, "name") == list(talk.values())


def test_a_move_is_played_shown_and_taken_back(cli):
    _, move, board, _, undone = answers(
        cli, HEX, "play b i1", "genmove w", "showboard", "undo", "showboard"
    )
    assert move[2:].lower() in Game(HEX).initial_state().play("i1").legal_moves()
    assert (board.count("B"), board.count("W"), undone.count("W")) == (1, 1, 0)


@pytest.mark.parametrize(("game", "size"), [(GO, 5), (HEX, 9), (GAMES / "othello.cpp", None)])
def test_our_engine_plays_whole_games_through_our_referee(cli, game, size):
    rule = [f"--rule=size={size}"] if size else []
    other = engine("stonezero", "gtp", game, *rule, "--bot=random")
    cli("arena", game, *rule, "random", other, "--games=6", "--opening-moves=5", "--save=games")
    records = [json.loads(line) for line in (cli.folder / "games").read_text().splitlines()]
    assert [record.get("forfeit") for record in records] == [None] * 6


def test_a_ko_is_set_up_by_its_capture(cli):
    position = Game(GO, {"size": 5}).state(KO).play("c2")
    cli("analyze", GO, "--rule=size=5", "--position", position, "--bot", scripted(cli, "E5"))
    heard = (cli.folder / "heard").read_text().splitlines()
    assert heard[:3] == ["boardsize 5", "komi 7.5", "clear_board"]
    assert "play white B2" in heard
    assert heard[heard.index("genmove white") - 1] == "play black C2"


@pytest.mark.parametrize(("reply", "cause"), [("resign", "resigned"), ("Z99", "illegal move")])
def test_an_engine_forfeits_one_game_at_a_time(cli, reply, cause):
    done = cli.run("arena", GO, "random", scripted(cli, reply), "--games=2", "--threads=1")
    assert "+2 =0 -0" in done.stdout
    assert cause in done.stderr


def test_what_cannot_work_is_refused(cli):
    assert "use UGI" in cli.refusal("gtp", "stones")
    assert "ended without answering" in cli.refusal("arena", GO, "random", "gtp:true")
    other = engine("stonezero", "gtp", GO, "--bot=random")
    assert "unacceptable size" in cli.refusal("arena", GO, "--rule=size=5", "random", other)


def test_go_has_ko_no_suicide_and_area_scoring():
    game = Game(GO, {"size": 5})
    taken = game.state(KO).play("c2")
    assert {"b2", "a1"}.isdisjoint(taken.legal_moves())
    assert "b2" in taken.play("e5").play("e4").legal_moves()
    for board, result in (("3BW", "p1win"), ("2BW1", "p2win")):  # by 15 and by 5, before the komi
        assert game.state("/".join([board] * 5) + " b - 1,20").play("pass").result == result


@pytest.mark.skipif(GNUGO is None, reason="needs gnugo")
def test_gos_legal_moves_are_gnu_gos():
    choice, commands, expected = random.Random(1).choice, ["boardsize 7"], []
    for _ in range(10):
        state = Game(GO, {"size": 7}).initial_state()
        commands.append("clear_board")
        while state.result == "none":
            colour, move = "bw"[state.player], choice(state.legal_moves())
            commands += [f"1 all_legal {colour}", f"play {colour} {move}"]
            expected.append(set(state.legal_moves()) - {"pass"})
            state = state.play(move)
    said = subprocess.check_output(
        [GNUGO, "--mode=gtp", "--positional-superko"], input="\n".join(commands), text=True
    )
    found = [set(each.lower().split()[1:]) for each in said.split("\n\n") if each.startswith("=1")]
    assert found == expected


def test_gomoku_is_won_by_five_in_any_line():
    for line in ("a1 b1 c1 e1 d1", "o15 o14 o13 o12 o11", "a5 b4 c3 d2 e1", "c3 a1 e5 b2 d4"):
        state = Game(GAMES / "gomoku.cpp").initial_state()
        for move, reply in zip(line.split()[:4], ("h8", "h10", "j8", "j10"), strict=True):
            state = state.play(move).play(reply)
        assert state.play(line.split()[4]).result == "p1win"
