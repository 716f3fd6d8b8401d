"""The library's games of chance: against OpenSpiel where it has them, and Ludo by its rules."""

import random
import re
from collections import Counter

import numpy as np
import pytest
from stonezero import Game

pyspiel = pytest.importorskip("pyspiel")


def pig_move(text):
    return {"stop": "hold"}.get(text, text.removeprefix("Roll "))


def tile_move(text):
    if added := re.fullmatch(r"(\d) added to row (\d), column (\d)", text):
        return f"{' abcd'[int(added[3])]}{5 - int(added[2])}={added[1]}"
    return text.lower()


@pytest.mark.parametrize(
    ("name", "rules", "theirs", "translate"),
    [
        ("pig", {}, "pig", pig_move),
        ("pig", {"players": 6, "goal": 25}, "pig(players=6,winscore=25)", pig_move),
        ("2048", {}, "2048", tile_move),
    ],
)
def test_random_games_go_as_in_open_spiel(name, rules, theirs, translate):
    game, referee, dice = Game(name, rules), pyspiel.load_game(theirs), random.Random(1)
    for _ in range(30):
        state, peer = game.initial_state(), referee.new_initial_state()
        while not peer.is_terminal():
            actions = {
                translate(peer.action_to_string(each)): each for each in peer.legal_actions()
            }
            missed = set(state.legal_moves()) - actions.keys()  # it will not join a tile just made
            assert all(
                name == "2048" and state.play(move).payoffs() > state.payoffs() for move in missed
            ), state
            assert actions.keys() <= set(state.legal_moves()), state
            odds = dict(peer.chance_outcomes()) if peer.is_chance_node() else {}
            assert {actions[move]: chance for move, chance in state.chances()} == pytest.approx(
                odds
            )
            assert odds or state.player == peer.current_player()
            move = dice.choice(sorted(actions))
            state = state.play(move)
            peer.apply_action(actions[move])
        wanted = peer.returns() if name == "2048" else [each > 0 for each in peer.returns()]
        assert list(state.payoffs()) == wanted


def slid(line):
    """A line of powers of 2 after a slide toward its start, and the points."""
    tiles, done, points = [each for each in line if each], [], 0
    while tiles:
        done.append(tiles.pop(0))
        if tiles[:1] == done[-1:]:
            done[-1] = tiles.pop(0) + 1
            points += 2 ** done[-1]
    return done + [0] * (4 - len(done)), points


def tiles_text(board):
    rows = ("".join(".abcdefghijklmnopq"[each] for each in row) for row in board)
    return re.sub(r"\.+", lambda gap: str(len(gap[0])), "/".join(rows))


def test_2048_slides_any_tiles_as_one_line_at_a_time_would():
    game, dice = Game("2048"), np.random.default_rng(1)
    for _ in range(300):
        board = dice.choice([0, *dice.integers(1, 14, size=3)], size=(4, 4))
        state = game.state(f"{tiles_text(board)} p 0,0")
        for turns, way in enumerate(["left", "up", "right", "down"]):
            lines, points = zip(*map(slid, np.rot90(board, turns).tolist()), strict=True)
            after = np.rot90(lines, -turns)
            assert (way in state.legal_moves()) == (after != board).any()
            if way in state.legal_moves():
                assert str(state.play(way)) == f"{tiles_text(after)} p {sum(points)},1"


def test_2048_takes_the_largest_board_that_play_can_reach_and_no_larger():
    game = Game("2048")
    assert str(game.state("pp2/4/4/4 p 0,0").play("left")) == "q3/4/4/4 p 131072,1"
    assert game.state("qpon/jklm/ihgf/bcde p 0,0").legal_moves() == []
    with pytest.raises(ValueError, match="add up to more"):
        game.state("qpp1/4/4/4 p 0,0")


def our_points(state):
    """Each side's chequers, from White's 24 point to its 1 point."""
    far, near = (
        [
            cell
            for text, empty in re.findall(r"\((\w+)\)|(\d+)", row)
            for cell in ([text] if text else [""] * int(empty))
        ]
        for row in str(state).split()[0].split("/")
    )
    cells = far[12:6:-1] + far[5::-1] + near[:6] + near[7:13]
    return tuple(int(cell[1:]) if cell[:1] == side else 0 for side in "WB" for cell in cells)


def their_points(peer):
    return tuple(peer.board(side, point) for side in (0, 1) for point in range(24))


def our_turns(state):
    ends, reached = {}, {state}
    while reached:
        ends |= {
            our_points(each): each for each in reached if each.chances() or each.result != "none"
        }
        going = [each for each in reached if not each.chances()]
        reached = {each.play(move) for each in going for move in each.legal_moves()}
    return ends


def their_turns(peer):
    if peer.is_chance_node() or peer.is_terminal():
        return {their_points(peer): peer}
    return {
        key: end
        for each in peer.legal_actions()
        for key, end in their_turns(peer.child(each)).items()
    }


def test_each_roll_of_backgammon_allows_the_turns_that_open_spiel_does():
    game, referee, dice = Game("backgammon"), pyspiel.load_game("backgammon"), random.Random(1)
    for _ in range(6):
        state, peer = game.initial_state(), referee.new_initial_state()
        while not peer.is_terminal():
            rolls, odds = {}, Counter()
            for action, chance in peer.chance_outcomes():
                text = peer.action_to_string(action)
                roll = "-".join(sorted(text[-3:-1], reverse="O starts" not in text))
                rolls[roll] = action
                odds[roll] += chance
            assert dict(state.chances()) == pytest.approx(odds)
            roll = dice.choice(sorted(rolls))
            ours, theirs = our_turns(state.play(roll)), their_turns(peer.child(rolls[roll]))
            assert ours.keys() == theirs.keys(), (state, roll)
            chosen = dice.choice(sorted(ours))
            state, peer = ours[chosen], theirs[chosen]
        assert list(state.payoffs()) == [each > 0 for each in peer.returns()]


def played(state, line):
    for move in line.split():
        state = state.play(move)
    return state


def test_ludo_enters_on_a_six_rolls_again_and_sends_a_lone_token_back():
    start = Game("ludo").initial_state()
    assert played(start, "5").player == 1
    out = played(start, "6 d12b9")
    assert (out.player, len(out.chances())) == (0, 6)
    beside = played(out, "6 b9g11 6 g11i15 2 i15i13 6 l12i14")
    assert played(beside, "1").legal_moves() == ["i14i13"]
    assert "(R4)" in str(played(beside, "1 i14i13"))


def test_ludo_lets_nobody_land_on_two_and_needs_an_exact_roll_to_win():
    game = Game("ludo", {"players": 2})
    rows = ["15"] * 15
    rows[3], rows[6], rows[11] = "3(R3)11", "1(R1)1(G2)11", "11(G2)3"
    blocked = game.state("/".join(rows) + " r 0")
    assert played(blocked, "2").player == 1
    assert played(blocked, "3").legal_moves() == ["b9e9"]
    rows[3], rows[6], rows[7], rows[11] = "15", "15", "4(R1)1(R3)8", "11(G4)3"
    nearly = game.state("/".join(rows) + " r 0")
    assert played(nearly, "3").player == 1
    assert played(nearly, "2 e8g8").result == "p1win"
