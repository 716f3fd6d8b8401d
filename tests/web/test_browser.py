"""Whole games and the page's other parts, in Chromium."""

import json
import random

import pytest
import stonezero
from playwright.sync_api import expect
from stonezero._server.storage import store
from web_page import FAL_DACHAI, TITLES, play_out, replay

COLOURS = {"stones": ("White", "Black"), "fal-dachai": ("Red", "White")}


def whole_game(game):
    if game == "fal-dachai":
        return FAL_DACHAI
    generator, moves = random.Random(4), []
    while legal := replay(game, moves).legal_moves():  # long slides make a short game
        moves.append(max(legal, key=lambda m: abs(int(m[1]) - int(m[3])) + 2 * generator.random()))
    return moves


def verdict(game, state):
    return {"p1win": f"{COLOURS[game][0]} wins", "p2win": f"{COLOURS[game][1]} wins"}.get(
        state.result, "A draw"
    )


def test_two_people_play_a_whole_game_on_one_device(visitor, game):
    tab = visitor()
    tab.start(game, "A friend here")
    end = play_out([tab, tab], game, whole_game(game))
    assert end.result != "none"
    expect(tab.status).to_contain_text(verdict(game, end))
    expect(tab.status).to_contain_text("has no move left" if game == "stones" else "three stones")
    rows = str(end).split()[0].split("/")
    if game == "stones":
        scores = [str(rows[0].count("W")), str(rows[-1].count("B"))]
        expect(tab.page.locator(".score b")).to_have_text(scores[::-1])
        pinned = sum(letter in "wb" for letter in "".join(rows))
        assert pinned > 0
        expect(tab.page.locator(".board .cross")).to_have_count(pinned)
    else:
        expect(tab.page.locator("[data-seat='0'] .home b")).to_have_text("3/3")


def test_a_whole_game_against_the_bot_from_the_second_seat(visitor, game):
    tab = visitor()
    tab.start(game, "The bot", "1", "Second")
    helper = stonezero.Bot.load("alphabeta")
    ready = ".board .live, .hand:enabled, [data-key=pass]:enabled, [data-key=review]:enabled"
    ply = 0
    while True:
        tab.page.wait_for_selector(f".moves li:nth-child({ply + 1})")
        tab.page.wait_for_selector(ready)
        moves = tab.moves()
        state, ply = replay(game, moves), len(moves)
        if state.result != "none":
            break
        tab.move(helper.choose(state, nodes=3000, seed=0))
    expect(tab.status).to_contain_text(verdict(game, state))
    tab.press("Rematch")
    expect(tab.status).to_contain_text("Your move")
    assert tab.moves() == []


def test_a_whole_game_online_with_a_reload_and_a_dropped_connection(visitor, site, game):
    name = "<img src=x>'&"
    host = visitor()
    host.set_up(game, "Online", "5 min + 3 s", name=name)
    host.press("Invite a friend")
    link = host.page.get_by_label("Invitation link").input_value()
    guest = visitor(link)
    expect(guest.page.locator(".prompt")).to_contain_text(f"{name} invites you")
    guest.page.get_by_label("Your nickname").fill("Guest two")
    guest.press("Join the game")
    expect(host.status).to_contain_text("Your move")
    expect(guest.page.locator("[data-seat='1']")).to_contain_text("you")
    expect(host.button("Hint")).to_have_count(0)

    moves = whole_game(game)
    play_out([host, guest], game, moves[:3])
    guest.page.reload()
    guest.reach(3)
    play_out([host, guest], game, moves[3:4])

    # The move is made with no connection, and arrives once there is one.
    host.page.context.set_offline(True)
    expect(host.status).to_contain_text("Connection lost")
    host.move(moves[4])
    host.page.context.set_offline(False)
    host.reach(5)
    end = play_out([host, guest], game, moves[5:])

    for tab in (host, guest):
        expect(tab.status).to_contain_text(verdict(game, end))
    host.press("Rematch")
    guest.press("Accept")
    expect(guest.status).to_contain_text("Your move")
    host.page.get_by_role("link", name="StoneZero").click()
    expect(host.page.locator(".ratings")).to_contain_text(name)
    assert host.page.locator("main img").count() == 0


def test_the_lobby_pairs_two_who_agree_a_draw_before_a_spectator(visitor):
    tabs = [visitor(), visitor()]
    tabs[0].set_up("stones", "Online", name="One")
    tabs[0].press("Find an opponent")
    expect(tabs[0].page.get_by_role("status")).to_contain_text("Waiting for an opponent")
    tabs[1].page.reload()
    tabs[1].press("Accept")
    for tab in tabs:
        tab.reach(0)
    tabs.sort(key=lambda tab: "Your move" not in tab.status.inner_text())
    watcher = visitor()
    watcher.page.locator(".lists a[href^='#/game']").click()
    expect(watcher.status).to_contain_text("You are watching")
    play_out(tabs, "stones", ["a1c3", "h8f6"])
    expect(watcher.square("f6")).to_have_attribute("aria-label", "f6, black stone, last move")
    tabs[0].press("Offer a draw")
    tabs[1].press("Accept")
    expect(watcher.status).to_contain_text("The players agreed")


def test_hint_undo_and_resigning(visitor):
    tab = visitor()
    tab.start("stones", "The bot", "1", "First")
    tab.press("Hint")
    expect(tab.status).to_contain_text("Hint: ")
    expect(tab.page.locator(".board .arrow")).to_have_count(1)
    tab.move("a1b2")
    tab.reach(2)
    tab.press("Undo")
    tab.reach(0)
    tab.press("Resign")
    tab.press("Yes, resign")
    expect(tab.status).to_contain_text("White resigned. You lost.")


def test_dragging_and_the_keyboard_with_animation(visitor):
    tab = visitor(reduced_motion="no-preference")
    tab.start("fal-dachai", "A friend here")
    tab.square("b2").click()
    expect(tab.page.locator(".target")).to_have_count(4)
    expect(tab.square("c4")).to_have_attribute("aria-label", "c4, empty, valid move: b2 to c4")
    tab.square("b2").drag_to(tab.square("b3"))  # not a move, so nothing happens
    tab.square("b2").drag_to(tab.square("c4"))
    tab.reach(1)
    tab.page.locator(".hand:enabled").drag_to(tab.square("g4"))
    tab.reach(2)
    tab.square("f2").focus()
    for key in ("Enter", "ArrowUp", "ArrowUp", "ArrowLeft", "Space"):
        tab.page.keyboard.press(key)
    tab.reach(3)
    tab.press("Flip board")
    tab.move("b6a4")
    tab.reach(4)
    assert tab.moves() == ["b2c4", "@g4", "f2e4", "b6a4"]
    assert tab.square("a1").bounding_box()["y"] < tab.square("a7").bounding_box()["y"]


def test_touch_on_a_phone(visitor, game):
    tab = visitor(viewport={"width": 360, "height": 720}, has_touch=True, is_mobile=True)
    tab.start(game, "A friend here")
    move = {"stones": "a1c3", "fal-dachai": "b2c4"}[game]
    tab.square(move[:2]).tap()
    tab.square(move[2:]).tap()
    tab.reach(1)
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= 360
    assert tab.square("a1").bounding_box()["width"] >= 38


def test_a_review_steps_marks_blunders_and_its_record_loads_again(visitor, tmp_path):
    tab = visitor()
    tab.start("fal-dachai", "A friend here")
    play_out([tab, tab], "fal-dachai", FAL_DACHAI)
    with tab.page.expect_download() as download:
        tab.page.get_by_role("link", name="Download").click()
    download.value.save_as(tmp_path / "game.json")
    assert json.loads((tmp_path / "game.json").read_text())["moves"] == FAL_DACHAI

    other = visitor()
    other.page.locator("[type=file]").set_input_files(tmp_path / "game.json")
    review = other.page.get_by_role("region", name="Review")
    expect(review).to_contain_text("Blunders: ")
    assert other.page.locator(".graph .mark").count() > 0
    other.press("Next move")
    expect(other.square("a6")).to_have_attribute("aria-label", "a6, red stone, last move")
    other.page.keyboard.press("End")
    expect(review).to_contain_text("Red 100%")
    other.page.keyboard.press("ArrowLeft")
    expect(review).to_contain_text("Best for Red: ")


def test_the_turn_limit_is_warned_of(visitor, site):
    tab = visitor()
    tab.start("fal-dachai", "A friend here")
    token = tab.page.evaluate("localStorage['stonezero-token']")
    line = site.enter(tab.page.url.rpartition("/")[2], token)
    link = tab.page.url
    tab.page.goto(site.url)  # or it would draw each of these moves
    for move in ["b2c4", "f6e4", "c4b2", "e4f6"] * 45:
        line.move(move)
    tab.page.goto(link)
    expect(tab.status).to_contain_text("A draw in 20 turns")


@pytest.mark.parametrize("game", TITLES)
def test_each_game_has_an_illustrated_guide(visitor, game):
    tab = visitor()
    tab.page.get_by_role("navigation").get_by_role("link", name=TITLES[game]).click()
    expect(tab.page.get_by_role("heading", level=1)).to_have_text(f"How to play {TITLES[game]}")
    assert tab.page.locator(".guide .board").count() >= 4


def test_a_wrong_link_and_a_bad_file_are_explained(visitor, site):
    tab = visitor(f"{site.url}#/game/nothing")
    expect(tab.page.locator("main")).to_contain_text("There is no such game")
    tab.page.get_by_role("link", name="Play").click()
    file = {"name": "notes.txt", "mimeType": "text/plain", "buffer": b"hello"}
    tab.page.locator("[type=file]").set_input_files(file)
    expect(tab.page.get_by_role("alert")).to_contain_text("'hello' is not a legal move")


def double_click(tab, name, settled):
    """As a hand does it: the page has changed by the second click."""
    tab.button(name).hover()
    for count in (1, 2):
        tab.page.mouse.down(click_count=count)
        tab.page.mouse.up(click_count=count)
        settled()


def test_a_double_click_does_one_thing_and_a_phone_shows_stop_and_pass(visitor, site):
    line = site.alone("local", "fal-dachai")
    tab = visitor(viewport={"width": 375, "height": 667})
    tab.page.evaluate("token => localStorage['stonezero-token'] = token", line.token)
    tab.page.goto(f"{site.url}#/game/{line.state['id']}")
    for ply, move in enumerate(FAL_DACHAI):
        if name := {"pass": "Pass", "stop": "Stop here"}.get(move):
            tab.reach(ply)
            expect(tab.button(name)).to_be_in_viewport(ratio=1)
            double_click(tab, name, lambda ply=ply: tab.reach(ply + 1))  # White too may pass
            assert line.sync()["moves"] == FAL_DACHAI[: ply + 1]
        else:
            line.move(move)
    tab.page.set_viewport_size({"width": 1100, "height": 760})
    review = tab.page.get_by_role("region", name="Review")
    double_click(tab, "Review", review.wait_for)
    expect(review).to_contain_text("Blunders: ")
    assert line.sync()["moves"] == FAL_DACHAI
    tab.button("Next move").dblclick()
    expect(review).to_contain_text("2. White")


def test_the_page_sends_again_a_move_that_could_not_be_stored(visitor, monkeypatch):
    tab = visitor()
    tab.page.clock.install()
    tab.start("stones", "A friend here")
    with monkeypatch.context() as patch:
        patch.setattr(store, "save", lambda *_: 1 / 0)
        tab.move("a1b2")
        expect(tab.page.get_by_role("alert")).to_contain_text("nothing has changed")
    tab.page.clock.fast_forward(2000)
    tab.reach(1)
