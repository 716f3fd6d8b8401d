"""An export's page in Chromium, from a plain static host and under a subpath."""

import json
import shutil

import pytest
from playwright.sync_api import expect
from web_export import SAMPLES, export, static_host
from web_page import FAL_DACHAI, Tab, play_out

PHONE = {"viewport": {"width": 360, "height": 720}, "has_touch": True, "is_mobile": True}


@pytest.fixture
def folder(exported, tmp_path):
    return shutil.copytree(exported("fal-dachai"), tmp_path / "my games/fal")


@pytest.fixture
def visit(browser, folder, tmp_path):
    """Opens the export, and at the end checks that it met no error and stayed in its folder."""
    tabs = []
    with static_host(tmp_path) as host:

        def open_tab(page="", **options):
            home = f"{host}my%20games/fal/"
            context = browser.new_context(reduced_motion="reduce", **options)
            tabs.append(Tab(context, home, home + page))
            return tabs[-1]

        yield open_tab
        for tab in tabs:
            tab.page.context.close()
    assert [fault for tab in tabs for fault in tab.faults] == []


def start(tab, *choices):
    for choice in choices:
        tab.page.get_by_role("radio", name=choice, exact=True).check()
    tab.press("Play")
    tab.page.wait_for_selector(".game[data-ply]")


def wait_until_kept(tab):
    tab.page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    tab.page.wait_for_function("navigator.serviceWorker.controller")


def test_on_a_phone_a_game_outlasts_a_reload_and_goes_on_offline(visit):
    tab = visit(**PHONE)
    start(tab, "The bot", "1", "First")
    tab.square("b2").tap()
    tab.square("c4").tap()
    tab.reach(2)
    moves = tab.moves()
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= 360
    wait_until_kept(tab)
    tab.page.context.new_cdp_session(tab.page).send("Network.clearBrowserCache")
    tab.page.context.set_offline(True)
    tab.page.reload()
    tab.reach(2)
    assert tab.moves() == moves
    tab.press("Undo")
    tab.reach(0)
    tab.press("Hint")
    expect(tab.status).to_contain_text("Hint: ")
    tab.move("f2e4")
    tab.reach(2)


def test_two_people_play_a_whole_game_and_review_it(visit, tmp_path):
    tab = visit()
    start(tab, "A friend here")
    play_out([tab, tab], "fal-dachai", FAL_DACHAI)
    expect(tab.status).to_contain_text("Red wins")
    with tab.page.expect_download() as download:
        tab.page.get_by_role("link", name="Download").click()
    download.value.save_as(tmp_path / "game.json")
    assert json.loads((tmp_path / "game.json").read_text())["moves"] == FAL_DACHAI
    tab.press("Review")
    review = tab.page.get_by_role("region", name="Review")
    expect(review).to_contain_text("Best for Red: ")
    tab.move("b2c4")
    expect(review).to_contain_text("Trying Red: b2 to c4")
    expect(review).to_contain_text("Then ")


def test_a_new_export_replaces_what_was_kept_and_plays_its_models_rules(visit, folder, stored):
    tab = visit()
    wait_until_kept(tab)
    metadata, tensors = stored.read(SAMPLES / "v1/fal-dachai.safetensors")
    rules = {"rules": metadata["rules"].replace("take=any", "take=orthogonal")}
    stored.write(folder.parent / "new.safetensors", metadata | rules, tensors)
    export(folder.parent / "new.safetensors", folder)
    (folder / "index.html").touch()
    tab.page.reload()
    expect(tab.page.locator(".introduction")).to_contain_text("orthogonal")
    (app,) = folder.glob("app-*")
    names = "caches.keys().then((names) => names.map((name) => name.slice(-12)))"
    while tab.page.evaluate(names) != [app.name[-12:]]:
        tab.page.wait_for_timeout(20)
    tab.page.context.set_offline(True)
    tab.page.reload()
    expect(tab.page.locator(".introduction")).to_contain_text("orthogonal")


def test_it_plays_in_a_frame_and_finds_its_game_when_that_is_loaded_again(visit, folder):
    (folder / "blog.html").write_text('<iframe src="./" width="900" height="700"></iframe>')
    page = visit("blog.html").page
    frame = page.frame_locator("iframe")
    frame.get_by_role("radio", name="Second").check()
    frame.get_by_role("button", name="Play", exact=True).click()
    first = frame.locator(".moves li").first.inner_text()
    page.goto(page.url + "?again")
    expect(frame.locator(".moves li")).to_have_text([first])


def test_the_sample_of_stored_games_opens(visit):
    text = (SAMPLES / "browser-games/games-1.json").read_text()
    tab = visit()
    tab.page.evaluate(
        "(text) => { localStorage['stonezero-games-at-/my%20games/fal/'] = text }", text
    )
    for game in json.loads(text):
        tab.page.evaluate("(id) => { location.hash = '#/game/' + id }", game["id"])
        tab.reach(len(game["moves"]))
        assert tab.moves() == game["moves"]
    expect(tab.status).to_contain_text("Red resigned")


def test_a_stored_game_of_other_code_is_not_passed_off(visit):
    games = json.loads((SAMPLES / "browser-games/games-1.json").read_text())
    tab = visit()
    tab.page.evaluate(
        "(text) => { localStorage['stonezero-games-at-/my%20games/fal/'] = text }",
        json.dumps([games[0] | {"game_code": "0123456789abcdef"}]),
    )
    tab.page.evaluate("(id) => { location.hash = '#/game/' + id }", games[0]["id"])
    expect(tab.page.locator("body")).to_contain_text("played under other rules")


def test_a_new_game_starts_when_the_storage_is_full(visit):
    tab = visit()
    start(tab, "A friend here")
    tab.move("b2c4")
    tab.reach(1)
    fill = """() => {
      for (let size = 1 << 23, key = 0; size > 0; key += 1) {
        try { localStorage[key] = "x".repeat(size); } catch { size >>= 1; }
      }
      location.hash = "#/";
    }"""
    tab.page.evaluate(fill)
    start(tab, "A friend here")
    tab.reach(0)
    tab.move("f2e4")
    tab.reach(1)


def test_a_game_follows_the_export_to_a_new_address(visit):
    tab = visit()
    start(tab, "A friend here")
    tab.move("b2c4")
    tab.reach(1)
    old, own = "'stonezero-games-at-/upload-1/'", "'stonezero-games-at-/my%20games/fal/'"
    tab.page.evaluate(f"localStorage[{old}] = localStorage[{own}]; delete localStorage[{own}]")
    tab.page.goto(tab.page.url.partition("#")[0] + "?again")
    tab.reach(1)
    tab.move("b6a4")
    tab.reach(2)
    lists = tab.page.evaluate(f"[{old}, {own}].map((key) => JSON.parse(localStorage[key]))")
    assert [[game["moves"] for game in each] for each in lists] == [[], [["b2c4", "b6a4"]]]


def test_the_page_needs_no_file_whose_name_an_older_export_had(visit, folder):
    (folder / "model.safetensors").write_bytes(b"what a CDN kept")
    tab = visit()
    start(tab, "The bot", "1", "Second")
    tab.reach(1)


def test_a_damaged_model_is_named(visit, folder):
    (model,) = folder.glob("app-*/model.safetensors")
    model.write_bytes(model.read_bytes()[:-1] + b"?")
    expect(visit().page.locator("main")).to_contain_text("checksum")


def test_from_a_folder_it_says_how_to_serve_it(browser, folder):
    with browser.new_page() as page:
        page.goto((folder / "index.html").as_uri())
        expect(page.locator("main")).to_contain_text("python3 -m http.server")
