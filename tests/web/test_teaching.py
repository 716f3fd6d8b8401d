"""Puzzles, and trying other moves in a review."""

import pytest
import stonezero
from playwright.sync_api import expect
from web_client import TINY
from web_page import FAL_DACHAI, play_out, replay


def wins(state, winner, turns):
    """By brute force. The winner's turn in hand is one of the turns."""
    if state.result != "none":
        return state.result == f"p{winner + 1}win"
    after = (state.play(move) for move in state.legal_moves())
    if state.player != winner:
        return all(wins(each, winner, turns) for each in after)
    return turns > 0 and any(wins(each, winner, turns - (each.player != winner)) for each in after)


def check_problem(state, problem):
    winner, turns = state.player, problem["turns"]
    after = {move: state.play(move) for move in state.legal_moves()}
    right = [move for move, s in after.items() if wins(s, winner, turns - (s.player != winner))]
    assert sorted(each["path"]["move"] for each in problem["solutions"]) == right != []
    for solution in problem["solutions"]:
        end = state
        for position in solution["positions"]:
            end = end.play(position["last"]["move"])
        if solution["rest"]:
            check_problem(end, solution["rest"])
        else:
            assert end.result == f"p{winner + 1}win"


@pytest.mark.parametrize("name", ["stones", "fal-dachai", "connect-four", "tiny"])
def test_a_puzzle_has_one_solution_which_brute_force_confirms(serve, name):
    site, game = serve(games=[TINY]), stonezero.Game(TINY if name == "tiny" else name)
    puzzles = [site.call("GET", f"puzzles/{name}/{number}") for number in (1, 2, 3)]
    assert len({puzzle["position"]["text"] for puzzle in puzzles}) > 1
    for puzzle in puzzles:
        state = game.state(puzzle["position"]["text"])
        assert len(puzzle["solutions"]) == 1
        assert not wins(state, state.player, puzzle["turns"] - 1)
        check_problem(state, puzzle)


def test_a_puzzle_that_cannot_be_is_refused(site):
    assert "from 1" in site.call("GET", "puzzles/stones/0", status=404)
    assert "whole number" in site.call("GET", "puzzles/stones/first", status=400)
    assert "shogi" in site.call("GET", "puzzles/shogi/1", status=400)


def test_other_moves_can_be_tried_only_once_a_game_is_over(site):
    first, second = site.online(plies=2)
    assert "online game in progress" in first.refusal("explore", ply=0, line=["b1d3"])
    second.act("resign")
    first.send("explore", ply=0, line=["b1d3"])
    answer, state = first.next("variation"), replay("stones", ["b1d3"])
    assert answer["position"]["text"] == str(state)
    assert answer["best"]["move"] in state.legal_moves()
    assert [path["move"] for path in answer["legal"]] == state.legal_moves()
    assert "a1a8" in first.refusal("explore", ply=0, line=["a1a8"])
    assert "from 0 to 2" in first.refusal("explore", ply=3)
    assert len(first.sync()["moves"]) == 2


def test_a_puzzle_is_solved_on_the_page(visitor, site):
    problem = site.call("GET", "puzzles/stones/1")
    tab = visitor(site.url + "#/puzzle/stones/1")
    expect(tab.status).to_contain_text(f"wins in {problem['turns']} turns")
    right = problem["solutions"][0]["path"]
    tab.move(next(path for path in problem["legal"] if path != right)["move"])
    expect(tab.status).to_contain_text("Try again")
    while problem:
        tab.move(problem["solutions"][0]["path"]["move"])
        problem = problem["solutions"][0]["rest"]
        expect(tab.status).to_contain_text("Go on" if problem else "Solved")


def test_a_review_offers_the_losing_move_as_a_puzzle(visitor):
    tab = visitor()
    tab.start("fal-dachai", "A friend here")
    play_out([tab, tab], "fal-dachai", FAL_DACHAI)
    tab.press("Review")
    review = tab.page.get_by_role("region", name="Review")
    tab.press("Puzzle: where it was lost")
    expect(review).to_contain_text("White played")
    expect(tab.page.locator(".board .arrow")).to_have_count(0)
    tab.press("Show the answer")
    expect(review).to_contain_text("Best for White")
    expect(tab.page.locator(".board .arrow")).to_have_count(1)
    tab.press("First position")
    tab.move("b2c4")
    expect(review).to_contain_text("Trying Red: b2 to c4")
    expect(review).to_contain_text("Then ")
    tab.press("Back to the game")
    expect(tab.square("c4")).to_have_attribute("aria-label", "c4, empty")
