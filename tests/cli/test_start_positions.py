import json

import pytest

POSITIONS = ["7/7/7/7/7/3X3 o", "7/7/7/7/7/X6 o", "7/7/7/7/3O3/3X3 x"]
ARENA = ["arena", "connect-four", "alphabeta", "mcts", "--nodes=30", "--positions=starts.txt"]


@pytest.fixture
def match(cli, tmp_path):
    def play(*arguments, encoding="utf-8"):
        text = "# Openings\r\n\r\n" + "".join(f"{each}  # one\r\n" for each in POSITIONS)
        (tmp_path / "starts.txt").write_bytes(text.encode(encoding))
        done = cli.run(*ARENA, "--save=games", *arguments)
        games = [json.loads(line) for line in (tmp_path / "games").read_text().splitlines()]
        return [(game["start"], game["players"][0]) for game in games], done.stderr

    return play


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_each_position_is_played_from_both_sides(match, encoding):
    wanted = [(start, bot) for start in POSITIONS for bot in ("alphabeta", "mcts")]
    assert match(encoding=encoding) == (wanted, "")


@pytest.mark.parametrize(
    ("games", "used", "warning"),
    [(2, [0], "only the first 1 of the 3"), (8, [0, 1, 2, 0], "plays positions again")],
)
def test_another_number_of_games_draws_a_warning(match, games, used, warning):
    played, said = match(f"--games={games}")
    assert [start for start, _ in played[::2]] == [POSITIONS[i] for i in used]
    assert warning in said


def test_opening_moves_follow_each_position(match):
    played, said = match("--games=12", "--opening-moves=2")
    starts = [start for start, _ in played[::2]]
    assert [start.count("X") + start.count("O") for start in starts] == [3, 3, 4] * 2
    assert (len(set(starts)), said) == (6, "")


def test_a_fault_names_the_file_and_the_line(cli, tmp_path):
    assert "starts.txt: cannot be read" in cli.refusal(*ARENA)
    (tmp_path / "starts.txt").write_text("startpos\n\n7/7/7/7/OOO4/XXXX3 o\n")
    assert "starts.txt: line 3: the game is over" in cli.refusal(*ARENA)
