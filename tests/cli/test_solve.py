"""The solver, through `solve` and `analyze`."""

from pathlib import Path

import pytest

GAMES = Path(__file__).resolve().parents[1] / "data/games"
TINY, HEAP = GAMES / "tiny.cpp", GAMES / "heap.cpp"


def test_it_gives_the_result_and_every_move_that_keeps_it(cli):
    report = cli.json("solve", TINY, "--position", "3/1X1/3 o")
    assert (report["result"], report["best_moves"]) == ("draw", ["a1", "a3", "c1", "c3"])
    assert (report["unproven_moves"], report["gave_up"], len(report["line"])) == ([], None, 8)
    assert report["positions"] > 0
    assert "Black wins.\nBest moves: a1\n" in cli("solve", HEAP, "--rule=heap=21")


def test_a_finished_game_has_its_result_and_no_move(cli):
    command = ["solve", TINY, "--position", "XXX/OO1/3 o"]
    assert [cli.json(*command)[key] for key in ("result", "best_moves")] == ["p1win", []]
    assert "The game is over" in cli(*command)


@pytest.mark.parametrize(
    ("limit", "cause"), [("--seconds=1", "--seconds"), ("--megabytes=8", "8 MB are used up")]
)
def test_it_says_when_it_gives_up(cli, limit, cause):
    report = cli.json("solve", "connect-four", limit)
    assert (report["result"], report["best_moves"]) == (None, [])
    assert cause in report["gave_up"]


def test_a_quick_win_in_a_large_game_leaves_the_other_moves_open(cli):
    text = cli("solve", "connect-four", "--position", "7/7/7/7/2OO3/2XX3 x", "--megabytes=8")
    assert "Best moves: 2 5\n" in text
    assert "Perhaps as good:" in text
    assert "It gave up" in text


def test_analyze_adds_a_proof_that_its_bot_has_not_found(cli):
    report = cli.json("analyze", HEAP, "--rule=heap=42", "--bot=mcts", "--nodes=300")
    assert report["proof"] == {"result": "p1win", "moves": len(report["line"])}
    assert (report["best_move"], report["value"]["win"]) == ("b1", 1)
    assert cli.json("analyze", HEAP, "--bot=random")["proof"] is None
