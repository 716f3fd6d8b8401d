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
