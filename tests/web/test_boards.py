"""Boards that the page draws from a game's view alone, in Chromium."""

import pytest
from playwright.sync_api import expect
from web_client import ASSORTED, HEX
from web_page import PHONE, sit


@pytest.fixture
def site(serve, request):
    return serve(**getattr(request, "param", {"games": [ASSORTED, HEX], "rules": {"size": "19"}}))


def test_one_click_plays_the_users_game_and_its_text_stays_text(visitor):
    tab = visitor()
    expect(tab.button("Play")).to_be_in_viewport()
    tab.press("Play")
    tab.reach(0)
    expect(tab.page.locator("[data-seat='1']")).to_contain_text("mcts, level 2")
    expect(tab.page.locator(".rules")).to_have_text("Take three stones. <script>alert(1)</script>")
    tab.page.get_by_role("navigation").get_by_role("link", name="Assorted <b>&</b>").click()
    expect(tab.page.locator("h1")).to_have_text("How to play Assorted <b>&</b>")
    expect(tab.page.locator(".key")).to_contain_text("Gold king")
    expect(tab.page.locator("main :is(b, script)")).to_have_count(0)


def test_kinds_counters_marks_holes_and_turns_of_two_actions(visitor, site):
    tab = sit(visitor, site, "assorted", ["a2a3", "pass", "pass", "a3a4", "pass", "pass"])
    expect(tab.square("c4")).to_be_hidden()
    tab.square("b1").click()
    tab.press("place wall on b1")
    tab.reach(7)
    expect(tab.square("b1")).to_have_attribute("aria-label", "b1, wall, resting, last move")
    expect(tab.page.locator(".legend li")).to_have_text(["Acted 1", "Resting"])
    expect(tab.page.locator("[data-seat='0'] .counter")).to_have_text(["Hand 2", "Taken 0"])
    expect(tab.status).to_contain_text("Blue to moveThe turn goes on.")

    tab.square("a4").click()
    tab.square("c1").click()  # a stone is held, so this places none
    expect(tab.page.get_by_role("dialog")).to_have_count(0)
    steps = ("a4a5", "pass", "a5a6", "pass", "pass")
    for ply, move in enumerate(steps, 8):
        tab.move(move)
        tab.reach(ply)
    tab.square("b4").focus()
    tab.page.keyboard.press("ArrowRight")
    expect(tab.square("d4")).to_be_focused()
    tab.square("a6").drag_to(tab.square("a7"))
    tab.page.keyboard.press("Escape")
    expect(tab.page.get_by_role("dialog")).to_have_count(0)
    tab.square("a7").click()
    tab.press("a6 to a7 (king)")
    tab.reach(13)
    expect(tab.square("a7")).to_have_attribute("aria-label", "a7, blue king, resting, last move")
    expect(tab.page.locator(".board .symbol")).to_have_count(2)  # and the wall's


def test_a_click_anywhere_in_a_column_drops_a_stone(visitor, site):
    tab = sit(visitor, site, "connect-four")
    for ply, square in enumerate(("d6", "a3", "d1", "a6", "d2", "a1", "d5"), 1):
        tab.click(f"[data-square={square}]")
        tab.reach(ply)
    assert tab.moves() == list("4141414")
    expect(tab.status).to_contain_text("X wins")
    label = "column 4, row 4, x stone, last move"
    expect(tab.square("d4")).to_have_attribute("aria-label", label)


def test_a_large_hexagonal_board_on_a_phone_zooms_in_before_it_plays(visitor, site):
    tab = sit(visitor, site, "hex", **PHONE)
    expect(tab.page.locator(".board .edge")).to_have_count(4)
    a1, a2, b1 = (tab.square(name).bounding_box() for name in ("a1", "a2", "b1"))
    assert a2["x"] == pytest.approx((a1["x"] + b1["x"]) / 2, abs=0.5)
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= 375
    for ply, square in enumerate(("s19", "j10"), 1):
        tab.square(square).tap()
        assert tab.square(square).bounding_box()["width"] >= 38
        tab.square(square).tap()
        tab.reach(ply)
    tab.square("a1").tap()
    tab.page.get_by_role("button", name="Zoom out").tap()
    assert tab.square("a1").bounding_box() == a1
    tab.square("j10").focus()
    for key in ("ArrowUp", "ArrowRight", "Enter"):
        tab.page.keyboard.press(key)
    tab.reach(3)
    assert tab.moves() == ["s19", "j10", "k11"]


@pytest.mark.parametrize("site", [{}], indirect=True)
def test_the_lobby_is_a_gallery_with_the_flagships_first(visitor, site):
    tab = visitor(site.url)
    titles = tab.page.locator(".choice-game strong")
    expect(titles).to_have_count(17)
    assert titles.all_inner_texts()[:4] == ["Stones!", "Fal Dachai", "Connect Four", "Go"]


def test_chess_has_chessmen_and_a_capture_leaves_its_piece_in_sight(visitor, site):
    tab = sit(visitor, site, "chess", ["e2e4", "d7d5"])
    expect(tab.page.locator(".board .figure")).to_have_count(32)
    expect(tab.page.locator(".legend li, .board .marked")).to_have_count(0)
    tab.square("e4").click()
    expect(tab.page.locator(".target:not(.capture)")).to_have_count(1)
    expect(tab.page.locator(".capture")).to_have_css("fill", "none")
    tab.square("d5").click()
    tab.reach(3)


def test_kalah_shows_its_seeds_and_each_sides_moves_keep_their_column(visitor, site):
    tab = sit(visitor, site, "kalah", ["d1", "g1"])  # the first ends in the store
    expect(tab.page.locator(".board .seed")).to_have_count(48)
    expect(tab.square("h1")).to_have_attribute("aria-label", "h1, 2 seeds")
    tab.square("b2").click()
    tab.reach(3)
    first, again, reply = (each.bounding_box()["x"] for each in tab.page.locator(".moves li").all())
    assert first == again < reply


@pytest.mark.parametrize("site", [{"games": [ASSORTED.with_name("towers.cpp")]}], indirect=True)
def test_stacks_and_walls_are_drawn(visitor, site):
    tab = sit(visitor, site, "towers", ["a1a2"])
    label = "a2, black stone on black stone, last move"
    expect(tab.square("a2")).to_have_attribute("aria-label", label)
    for part in (".layer", ".wall", ".count"):
        expect(tab.page.locator(f".board {part}")).to_have_count(1)


@pytest.mark.parametrize("name", ["stones", "fal-dachai", "go", "chess", "connect-four"])
def test_hint_and_undo_are_in_sight_on_a_phone(visitor, site, name):
    tab = sit(visitor, site, name, **PHONE)
    for label in ("Hint", "Undo"):
        expect(tab.button(label)).to_be_in_viewport(ratio=1)


def test_a_click_on_an_empty_cell_picks_the_hand_and_says_so(visitor, site):
    tab = sit(visitor, site, "fal-dachai")
    tab.square("d4").click()
    expect(tab.page.get_by_text("Your hand is picked.")).to_be_visible()
    tab.square("d4").click()
    tab.reach(1)
    assert tab.moves() == ["@d4"]


def test_a_list_of_moves_opens_as_a_record_of_the_chosen_game(visitor):
    tab = visitor()
    tab.page.get_by_role("radio", name="Chess").check()
    file = {"name": "game.txt", "mimeType": "text/plain", "buffer": b"1. f2f3 e7e5 2. g2g4 d8h4#"}
    tab.page.locator("input[type=file]").set_input_files(file)
    expect(tab.status).to_contain_text("Black winsCheckmate.")
