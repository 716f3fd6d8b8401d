"""Dice, solo games and more than two seats on the server's page, in Chromium."""

import random
import re

import pytest
import stonezero
from playwright.sync_api import expect
from web_client import BIDS
from web_page import PHONE, Tab, sit


def choose(tab, **groups):
    """Each keyword's words begin a legend."""
    for legend, option in groups.items():
        group = tab.page.get_by_role("group", name=legend.replace("_", " "))
        group.get_by_role("radio", name=option, exact=True).check()


def opened(visitor, site, game, start, moves=(), result="none"):
    """A tab at the review of a record."""
    record = {"format": "stonezero-game", "format_version": 2, "game": game, "rules": {}}
    record |= {"players": ["a", "b"], "start": start, "moves": moves}
    id = site.call("POST", "records", record | {"result": result}, site.player())["id"]
    tab = visitor(f"{site.url}#/game/{id}")
    tab.line = site.enter(id)
    expect(tab.page.get_by_role("region", name="Review")).to_contain_text("Blunders")
    return tab


def test_six_seats_fit_a_phone_and_the_die_shows_what_was_rolled(visitor, site):
    tab = visitor(**PHONE)
    tab.page.get_by_role("radio", name="Pig").check()
    choose(tab, Players="6 players", Seat_1="Bot")
    tab.press("Play")
    expect(tab.page.locator("#notice")).to_have_text("Give a seat to a person here.")
    choose(tab, Seat_1="Person here", Seat_2="Person here", Level="1")
    tab.page.wait_for_timeout(400)  # or it is the second tap of a double tap
    tab.press("Play")
    tab.reach(0)
    for control in (*tab.page.locator(".seat").all(), tab.button("Roll"), tab.button("Hint")):
        expect(control).to_be_in_viewport(ratio=1)
    expect(tab.page.locator(".seat")).to_have_count(6)
    expect(tab.page.locator(".board")).to_have_count(0)
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= 375

    tab.button("Roll").tap()
    tab.reach(2)
    face = site.enter(tab.page.url.rpartition("/")[2]).state["moves"][1]
    expect(tab.page.locator(".rolls .die circle")).to_have_count(int(face))
    tab.press("Undo")
    tab.reach(0)
    tab.page.reload()
    tab.press("Roll")
    expect(tab.page.locator(".rolls").get_by_role("img")).to_have_accessible_name(face)


def test_friends_join_by_one_link_and_play_beside_a_bot(visitor):
    host = visitor()
    host.page.get_by_role("radio", name="Pig").check()
    choose(host, Players="4 players", Seat_2="Invited", Seat_3="Invited", Level="1")
    host.page.get_by_label("Your nickname").fill("<b>Ann</b>")
    expect(host.button("Find an opponent")).to_have_count(0)
    host.press("Invite friends")
    expect(host.status).to_contain_text("Waiting for 2 more players")
    tabs = [host]
    for words in ("<b>Ann</b> invites you", "<b>Ann</b> and Guest invite you"):
        tabs.append(visitor(host.page.url))
        expect(tabs[-1].page.locator(".prompt")).to_contain_text(words)
        tabs[-1].press("Join the game")
        expect(tabs[-1].page.locator(".seats")).to_contain_text("· you")
    for tab in tabs:
        tab.press("Hold")
    expect(host.page.locator(".turns li")).to_have_count(4)
    expect(host.button("Offer a draw")).to_have_count(0)
    tabs[1].press("Resign")
    tabs[1].press("Yes, resign")
    expect(host.status).to_contain_text("Red, Green and Yellow share the win")
    expect(host.status).to_contain_text("You won!")
    tabs[1].press("Rematch")
    expect(tabs[1].status).to_contain_text("Waiting for 2 more players")
    host.page.get_by_role("link", name="Go to the rematch").click()
    expect(host.button("Join the game")).to_be_visible()


def test_a_game_for_four_can_be_set_up_for_two(visitor):
    tab = visitor()
    tab.page.get_by_role("radio", name="Ludo").check()
    expect(tab.page.get_by_role("link", name="puzzles")).to_have_count(0)
    choose(tab, Players="2 players", Opponent="The bot", Your_seat="Second")
    tab.press("Play")
    expect(tab.page.locator(".seat strong")).to_have_text(["mcts, level 2", "Guest"])


@pytest.mark.parametrize("options", [{}, PHONE], ids=["desktop", "phone"])
def test_backgammon_is_played_on_its_points_with_its_dice(visitor, site, options):
    tab = sit(visitor, site, "backgammon", **options)
    state = tab.line.state
    board = tab.page.locator(".board")
    for shape, count in {".point-0": 12, ".point-1": 12, ".tray": 2, ".stone": 30}.items():
        expect(board.locator(shape)).to_have_count(count)
    expect(board.locator(".die circle")).to_have_count(sum(state["outcomes"][0]))
    one, other = board.locator(".labels text").get_by_text("1", exact=True), tab.square("m1")
    box, column = one.bounding_box(), other.bounding_box()
    assert column["x"] < box["x"] < column["x"] + column["width"]

    path = state["legal"][0]
    for end in ("from", "to"):
        tab.square(path[end]).tap() if options else tab.square(path[end]).click()
    tab.reach(2)
    expect(tab.page.locator(".turns li")).to_have_text([path["move"]])


def test_a_chequer_is_dragged_to_any_part_of_a_point(visitor, site):
    tab = sit(visitor, site, "backgammon")
    path = tab.line.state["legal"][0]
    near_tip = {"x": 10, "y": 20 if path["to"][1] == "1" else 180}
    tab.square(path["from"]).drag_to(tab.square(path["to"]), target_position=near_tip)
    tab.reach(2)


def test_a_tall_column_shows_its_count_and_a_tray_its_chequers(visitor, site):
    state, dice = stonezero.Game("backgammon").initial_state(), random.Random(1)
    while state.result == "none":  # by then, the loser has a heap on one point
        state = state.play(dice.choice(state.legal_moves()))
    tab = opened(visitor, site, "backgammon", str(state), result=state.result)
    piles = tab.line.state["position"]["piles"]
    off = sum(pile["count"] for square, pile in piles.items() if square[0] == "n")
    tall = [
        pile["count"] for square, pile in piles.items() if square[0] != "n" and pile["count"] > 5
    ]
    expect(tab.page.locator(".board .slab")).to_have_count(off)
    expect(tab.page.locator(".board .symbol")).to_have_text([str(count) for count in tall])
    assert tall


def test_tiles_slide_by_keys_and_by_swipes(visitor, site):
    tab = sit(visitor, site, "2048")
    line = tab.line
    expect(tab.page.locator(".board .tile text")).to_have_text([re.compile("[24]")] * 2)
    tab.square("b2").click()  # which gives the board the focus
    swipes = {"left": (-60, 9), "right": (60, 9), "up": (9, -60), "down": (9, 60)}
    for turn in range(12):
        legal = [path["move"] for path in line.state["legal"]]
        move = legal[turn // 2 % len(legal)]
        if turn % 2:
            tab.page.keyboard.press(f"Arrow{move.capitalize()}")
        else:
            box = tab.square("b2").bounding_box()
            tab.page.mouse.move(box["x"], box["y"])
            tab.page.mouse.down()
            tab.page.mouse.move(box["x"] + swipes[move][0], box["y"] + swipes[move][1])
            tab.page.mouse.up()
        tab.reach(2 * turn + 4)
        assert line.sync()["moves"][-2] == move
    ((score,),) = (each["values"] for each in line.state["position"]["counters"])
    expect(tab.page.locator(".seat .score b")).to_have_text(str(score))
    expect(tab.page.locator(".rolls")).to_have_text(line.state["moves"][-1])
    tab.press("Resign")
    tab.press("Yes, resign")
    expect(tab.status).to_contain_text(f"The score is {score}.")
    tab.press("Review")
    expect(tab.page.locator(".verdict")).to_contain_text("Expected score")


def test_ludo_has_its_colours_and_a_token_moves_by_two_taps(visitor, site):
    tab = sit(visitor, site, "ludo", **PHONE)
    state = tab.line.state
    expect(tab.square("c8").locator(".ground")).to_have_css("fill", "rgb(234, 169, 162)")
    expect(tab.page.locator(".rolls .die")).to_have_count(min(6, len(state["moves"])))
    (path,) = state["legal"]
    for end in ("from", "to")[tab.page.locator(".selection").count() :]:
        tab.square(path[end]).tap()
    tab.reach(len(state["moves"]) + 2)


def test_a_line_that_is_tried_in_a_review_goes_on_through_its_rolls(visitor, site):
    tab = opened(visitor, site, "pig", str(stonezero.Game("pig").initial_state()), ["hold"])
    review = tab.page.get_by_role("region", name="Review")
    expect(review).to_contain_text(re.compile(r"Red \d+% · Blue \d+%"))
    review.get_by_role("button", name="Roll").click()
    expect(review).to_contain_text(re.compile("Then [1-6]"))


@pytest.mark.parametrize("players", ["1", "3"])
def test_a_users_file_with_no_dice_is_played_to_its_end(serve, browser, players):
    site = serve(games=[BIDS], rules={"players": players, "dice": "off"})
    with browser.new_context() as context:
        tab = sit(lambda url: Tab(context, site.url, url), site, "bids")
        for ply, move in enumerate(["Two", "Two", "One"], 1):
            tab.press(move)
            tab.reach(ply)
        expect(tab.status).to_contain_text("Cy wins" if players == "3" else "The score is")
        assert tab.faults == []
