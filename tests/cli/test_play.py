import re


def play(cli, game, *arguments, typed):
    return cli("play", game, *arguments, input="".join(line + "\n" for line in typed))


def positions(text):
    return re.findall(r"^\S+/\S+ .*$", text, flags=re.MULTILINE)


def test_the_board_and_the_legal_moves_are_shown(cli):
    text = play(cli, "stones", typed=[])
    assert "  8  B B B B B B B B\n  7  . . . . . . . .\n" in text
    assert "     a b c d e f g h\n" in text
    assert len(re.findall(r"\b[a-h]1[a-h][2-7]\b", text)) == 54


def test_two_people_play_to_the_end_and_take_it_back(cli):
    typed = [*"1212121", "3", "hint", "undo", "position", "new", "position"]
    text = play(cli, "connect-four", "--two-players", typed=typed)
    assert "Game over: X wins" in text
    assert "illegal move '3': the game is over" in text
    assert "no hint: the game is over" in text
    assert positions(text) == ["7/7/7/XO5/XO5/XO5 x", "7/7/7/7/7/7 x"]


def test_the_bot_replies_and_undo_takes_back_both_moves(cli):
    typed = ["undo", "a1a8", " B1D3 ", "hint", "undo", "position", "quit", "hint"]
    text = play(cli, "stones", "--nodes", 50, typed=typed)
    assert "nothing to undo" in text
    assert "illegal move 'a1a8'" in text
    assert len(re.findall(r"Black plays \w{4}\.", text)) == 1
    assert len(re.findall(r"Hint: \w{4} \(White wins \d+%", text)) == 1
    assert positions(text) == ["BBBBBBBB/8/8/8/8/8/8/WWWWWWWW w"]


def test_the_bot_moves_first_for_the_second_seat(cli, game):
    text = play(cli, game, "--seat", "second", "--level", 1, typed=["undo"])
    assert text.count(" plays ") == 1
    assert "nothing to undo" in text


def test_the_bot_plays_out_a_whole_chain(cli):
    chain = "7/7/4W2/3W3/3R3/7/7 r 0,7,0 0,6,0 - 0"
    text = play(cli, "fal-dachai", "--seat", "second", "--position", chain, typed=[])
    assert "Red plays d3xd4.\nRed plays d5xe5.\n" in text
    assert "Game over: Red wins" in text


def test_the_last_turn_is_in_brackets_and_a_picked_stone_shows_its_moves(cli):
    text = play(cli, "stones", "--two-players", typed=["b1d3", "A8"])
    assert "  3  . . .[W]. . . .\n  2  . . . . . . . .\n  1  W[.]W W W W W W\n" in text
    assert "  8 [B]B B B B B B B\n  7  . * . . . . . .\n" in text
    assert "Moves from a8: a8b7 a8c6 a8d5 a8e4 a8f3 a8g2\n" in text
    chain = "7/7/4W2/3W3/3R3/7/7 r 0,7,0 0,6,0 - 0"
    text = play(cli, "fal-dachai", "--two-players", "--position", chain, typed=["d3xd4", "d5xe5"])
    assert "  5  . . .[. . R].\n  4  . . .[.]. . .\n  3  . . .[.]. . .\n" in text


def test_an_illegal_move_gets_its_reason(cli):
    def reasons(game, position, *typed):
        text = play(cli, game, "--two-players", "--position", position, typed=typed)
        return re.findall(r"illegal move '.*?': (.*)", text)

    assert reasons("stones", "B7/8/8/8/8/8/8/w2W3W w", "a8b7", "a1b2", "c3d4", "d1z9", "d1d2") == [
        "the stone on a8 is Black's",
        "the stone on a1 (pinned) has no move",
        "there is no stone on c3",
        "z9 is not on the board",
        "it cannot reach d2; the stone on d1 can play d1a4 or d1b3 or d1c2 or d1e2 or d1f3 or d1g4 "
        "or d1h5",
    ]
    chain = "7/7/4W2/3W3/3R3/7/R6 r 1,5,0 0,6,0 - 0"
    assert reasons("fal-dachai", chain, "d3d5", "@e5", "g7", "d3xd4", "a1b3", "jump") == [
        "that move is written d3xd4",
        "e5 is occupied",
        "to play on g7, type @g7",
        "only the stone on d5 can move now (chain)",
        "it is neither a command nor a move that can be played now",
    ]
    assert reasons("connect-four", "O6/X6/O6/X6/O6/X6 x", "1", "8") == [
        "column 1 is full",
        "the columns are 1 to 7",
    ]


def test_a_saved_game_opens_with_its_rules_seats_and_history(cli, tmp_path):
    flags = ["--rule=take=orthogonal", "--level=1", "--seat=second"]
    typed = ["save My game.jsonl", "@a1", "save 'My game.jsonl'", "position"]
    (saved,) = positions(play(cli, "fal-dachai", *flags, typed=typed))
    assert len((tmp_path / "My game.jsonl").read_text().splitlines()) == 2

    typed = ["open absent", "open My game.jsonl", "position", "undo", "position"]
    text = play(cli, "fal-dachai", "--level=1", typed=typed)
    assert "absent" in text
    assert "take=orthogonal" in text
    assert "you are White, the bot is Red" in text
    opened, undone = positions(text)
    first = play(cli, "fal-dachai", "--record=My game.jsonl", "--number=1", typed=["position"])
    assert [opened, undone] == [saved, *positions(first)]
    assert "not stones" in cli.refusal("play", "stones", "--record=My game.jsonl")


def test_saving_never_replaces_another_file(cli, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    text = play(cli, "stones", typed=["save notes.txt", "save", "save /dev/full", "position"])
    assert "it holds something else" in text
    assert "name a file" in text
    assert (tmp_path / "notes.txt").read_text() == "mine"
    assert "/dev/full" in text
    assert positions(text)[-1] == "BBBBBBBB/8/8/8/8/8/8/WWWWWWWW w"
