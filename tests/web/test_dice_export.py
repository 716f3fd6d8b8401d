"""A web export of Pig for three: its module in Node, and its page in Chromium."""

import json
import re
import shutil
import subprocess

import pytest
import stonezero
from playwright.sync_api import expect
from web_export import SAMPLES, export, node, static_host
from web_page import Tab

RULES = {"players": 3, "goal": 20}
GAMES = "localStorage['stonezero-games-at-/']"


@pytest.fixture(scope="module")
def folder(exported, tmp_path_factory):
    if not shutil.which("stonezero-train"):
        pytest.skip("built without LibTorch")
    run = tmp_path_factory.mktemp("pig")
    flags = [f"--rule={key}={value}" for key, value in RULES.items()]
    flags += [f"--set={each}" for each in ("selfplay.games=8", "net=mlp:8", "baseline.games=0")]
    train = [shutil.which("stonezero"), "train", "pig", "--iterations=1", "--out", run / "run"]
    subprocess.run([*train, *flags], check=True, capture_output=True)
    return export(run / "run/model.safetensors", run / "site")


@pytest.fixture
def tab(browser, folder):
    with static_host(folder) as host, browser.new_context() as context:
        tab = Tab(context, host)
        yield tab
    assert tab.faults == []


def kept(tab):
    return json.loads(tab.page.evaluate(GAMES))[0]


def test_the_module_gives_chances_and_payoffs_and_no_bot_chooses_an_outcome(folder):
    script = """
        const game = await Game.create("pig", given);
        const bot = await Bot.load(game, model);
        const start = [game.players, game.chances(), game.payoffs()];
        game.play("roll");
        const due = [game.chances(), await failure(() => bot.choose(game))];
        const { best_move, payoffs } = await bot.analyze(game, { nodes: 50 });
        const moves = ["roll"];
        while (game.result === "none") {
          const outcome = game.chances().at(moves.length % 5)?.move;
          moves.push(outcome ?? (await bot.choose(game, { nodes: 50 })));
          game.play(moves.at(-1));
        }
        const solo = await Game.create("2048");
        for (const move of ["a1=4", "b1=4", "left"]) solo.play(move);
        tell([start, due, best_move, payoffs, moves, game.result, game.payoffs(), solo.payoffs()]);
    """
    start, (chances, refusal), best, expected, moves, *end = node(folder, script, RULES)
    assert start == [3, [], [0, 0, 0]]
    assert chances == [{"move": face, "probability": pytest.approx(1 / 6)} for face in "123456"]
    assert "an outcome is due" in refusal
    assert (best, len(expected), sum(expected)) == (None, 3, pytest.approx(1, abs=1e-3))
    state = stonezero.Game("pig", RULES).initial_state()
    for move in moves:
        state = state.play(move)
    assert end == [state.result, list(state.payoffs()), [8]]


def test_people_and_a_bot_play_and_neither_undo_nor_reload_rolls_again(tab):
    tab.page.get_by_role("group", name="Seat 2").get_by_label("Person here").check()
    expect(tab.page.get_by_role("link", name="Puzzles")).to_have_count(0)
    tab.press("Play")
    expect(tab.page.locator(".seat strong")).to_have_text(["Red", "Blue", "StoneZero, level 2"])

    def two_rolls():
        for ply in (2, 4):
            tab.press("Roll")
            tab.reach(ply)
        return kept(tab)["moves"][:4]

    tab.page.evaluate(f'{GAMES} = {GAMES}.replace(/"seed":"\\w+"/, \'"seed":"5eed"\')')
    tab.page.reload()
    first = two_rolls()
    for ply in (2, 0):
        tab.press("Undo")
        tab.reach(ply)
    tab.page.reload()
    assert two_rolls() == first
    tab.press("Hold")
    tab.page.wait_for_selector("[data-seat='1'].to-move")
    tab.press("Hold")
    expect(tab.page.locator(".turns li[title=Green]")).to_have_count(1)
    expect(tab.status).to_contain_text(re.compile("Red to move|Green wins"))
    if kept(tab)["result"] == "none":
        tab.press("Resign")
        tab.press("Yes, resign")
    tab.press("Review")
    expect(tab.page.locator(".review")).to_contain_text("Blunders: Red")
    tab.press("Rematch")
    expect(tab.page.locator(".seat strong")).to_have_text(["StoneZero, level 2", "Blue", "Green"])
    assert kept(tab)["seed"] != "5eed"


def test_the_sample_of_version_2_opens_with_its_dice(tab):
    text = (SAMPLES / "browser-games/games-2.json").read_text()
    playing, resigned = json.loads(text)
    tab.page.evaluate(f"(text) => {{ {GAMES} = text }}", text)
    tab.page.evaluate("(id) => { location.hash = '#/game/' + id }", resigned["id"])
    expect(tab.status).to_contain_text("Red resigned")
    tab.page.evaluate("(id) => { location.hash = '#/game/' + id }", playing["id"])
    tab.reach(2)
    tab.press("Undo")
    tab.reach(0)
    tab.press("Roll")
    tab.reach(2)
    assert kept(tab) == playing


def test_a_game_of_the_library_outlives_a_change_of_its_code(tab):
    playing, _ = json.loads((SAMPLES / "browser-games/games-2.json").read_text())
    text = json.dumps([playing | {"game_code": "0123456789abcdef"}])
    tab.page.evaluate(f"(text) => {{ {GAMES} = text }}", text)
    tab.page.evaluate("(id) => { location.hash = '#/game/' + id }", playing["id"])
    expect(tab.page.locator(".game")).to_have_attribute("data-ply", "2")
