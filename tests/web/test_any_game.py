"""Game files on the server: what is offered, under which rules, and what becomes of their games."""

import shutil
import sqlite3
import time
from contextlib import closing

import pytest
import stonezero
from stonezero import _commands
from stonezero._server.games import bots, engine
from web_client import ASSORTED, HEX, TINY

BUILT_IN = ["stones", "fal-dachai", "connect-four"]


@pytest.fixture
def edited_tiny(tmp_path):
    """In which three in a row loses."""
    text = TINY.read_text().replace("win_for(stone.owner())", "win_for(other(stone.owner()))")
    (tmp_path / "tiny.cpp").write_text(text)
    return tmp_path / "tiny.cpp"


def stored_rows(tmp_path):
    with closing(sqlite3.connect(tmp_path / "games.db")) as db:
        return db.execute("SELECT * FROM games WHERE fingerprint IS NOT NULL").fetchall()


def test_a_game_file_comes_first_with_its_options_and_mcts_as_its_bot(serve, monkeypatch):
    site = serve(games=[HEX, TINY], rules={"size": "4"})
    lobby = site.call("GET", "lobby")
    others = [name for name in stonezero.game_names() if name != "hex"]
    assert [each["name"] for each in lobby["games"]] == ["hex", "tiny", *others]
    assert (lobby["bots"]["hex"], lobby["games"][0]["variant"]) == (["mcts"], {"size": "4"})
    searched, analyze = [], stonezero.Bot.analyze

    def counting(*arguments, **budget):
        analysis = analyze(*arguments, **budget)
        searched.append(analysis.nodes)
        return analysis

    monkeypatch.setattr(stonezero.Bot, "analyze", counting)
    for level in (1, 3):
        line = site.alone("bot", "hex", level=level, seat="second")
        while not line.state["legal"]:
            line.next("state")
    assert searched == [bots.MCTS_LEVELS[0], bots.MCTS_LEVELS[2]]
    assert len(bots.MCTS_LEVELS) == lobby["levels"]
    assert (line.state["names"][0], len(line.state["legal"])) == ("mcts, level 3", 15)
    line.send("hint")
    assert line.next("hint")["path"] in line.state["legal"]
    line.act("resign")
    line.send("review")
    assert sum(line.next("verdict")["chances"]) == pytest.approx(1, abs=0.01)


def test_a_review_by_mcts_does_not_take_luck_for_a_lead(serve):
    line = serve(games=[HEX]).alone("local", "hex")
    line.act("resign")
    line.send("review")
    assert line.next("verdict")["chances"][0] == pytest.approx(0.5, abs=0.15)


def test_a_run_folder_alone_brings_its_game_and_its_rules(cli, command):
    small = ["selfplay.games=8", "net=mlp:8", "baseline.games=0"]
    settings = [word for each in small for word in ("--set", each)]
    cli("train", HEX, "--rule", "size=4", "--iterations", 2, "--out", "hex-1", *settings)
    _, site = command("--bot", "hex-1")
    lobby = site.call("GET", "lobby")
    assert (lobby["games"][0]["bot"], lobby["bots"]["hex"]) == ("hex-1", ["hex-1"])
    against = site.alone("bot", "hex", level=1, seat="second")
    against.move()
    for line in (against, site.alone("local", "hex"), site.online("hex", plies=2)[0]):
        assert line.state["variant"] == {"size": "4"}


def test_a_position_has_the_view_and_the_keys_that_programs_know(serve):
    site = serve(games=[ASSORTED])
    line = site.alone("local", "assorted")
    line.move("a2a3")
    position = line.state["position"]
    assert position["counters"][0] == {"name": "hand", "values": [3, 3]}
    assert position["marks"] == [{"name": "resting", "squares": ["a3"]}]
    assert (position["rows"][3], position["turns_left"]) == (".. ..", 40)

    stones, fal_dachai = (site.alone("local", game).state["position"] for game in BUILT_IN[:2])
    assert stones["counters"] == [{"name": "score", "values": [0, 0]}]
    assert ("turns_left" in stones, fal_dachai["turns_left"]) == (False, 200)


def test_the_clocks_wait_for_both_sides_however_long_a_turn(serve):
    first, second = serve(games=[ASSORTED]).online("assorted", seconds=60)
    for move in ("a2a3", "b2b3"):
        first.move(move)
    assert not first.state["ticking"]
    second.move()
    assert second.state["ticking"]


def test_stored_games_wait_untouched_while_their_rules_are_away(
    serve, edited_tiny, tmp_path, caplog
):
    line = serve(games=[TINY]).alone("local", "tiny")
    line.move("b2")
    id, token = line.state["id"], line.token
    serve()
    with closing(sqlite3.connect(tmp_path / "games.db")) as db, db:  # longer than it may lie idle
        db.execute("UPDATE games SET updated = ?", (time.time() - 30 * 24 * 3600,))
    before = stored_rows(tmp_path)
    assert before[0][-5] == stonezero.Game(TINY).fingerprint
    for games, cause in (([], "--game FILE"), ([edited_tiny], "have been edited")):
        site = serve(games=games)
        site.alone("local").move()
        assert site.call("GET", "me", token=token)["games"] == []
        assert cause in site.call("GET", f"games/{id}/record", status=404)
        assert stored_rows(tmp_path) == before
    assert "damaged" not in caplog.text
    site = serve(games=[TINY])
    assert [each["id"] for each in site.call("GET", "me", token=token)["games"]] == [id]
    again = site.enter(id, token)
    again.move("a1")
    assert again.state["moves"] == ["b2", "a1"]
    with pytest.raises(ValueError, match="two games are named tiny"):
        serve(games=[TINY, edited_tiny])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("win_for(last)", "win_for(p.mover)", "rules of ladder have been edited"),
        ('"Black", "White"', '"Red", "Blue"', "notation of ladder has been edited"),
    ],
)
def test_a_game_waits_under_an_edit_that_random_games_miss(
    serve, tmp_path, caplog, old, new, cause
):
    ladder = TINY.with_name("ladder.cpp")
    line = serve(games=[ladder]).alone("local", "ladder")
    for move in ["a1", "b1"] * 7 + ["a1"]:
        line.move(move)
    (tmp_path / "ladder.cpp").write_text(ladder.read_text().replace(old, new))
    path = f"games/{line.state['id']}/record"
    assert cause in serve(games=[tmp_path / "ladder.cpp"]).call("GET", path, status=404)
    assert "damaged" not in caplog.text


def test_no_client_can_name_a_game_that_is_not_on_offer(serve, monkeypatch):
    site = serve(games=[HEX], rules={"size": "3"})
    line = site.alone("local", "hex")
    line.move()
    line.act("resign")
    record = site.call("GET", f"games/{line.state['id']}/record")
    other_size = stonezero.Game(HEX, {"size": 4})
    larger = {"rules": other_size.rules, "game_fingerprint": other_size.fingerprint}
    larger["start"] = str(other_size.initial_state())

    site = serve(games=[HEX], variants=1)
    loaded = site.enter(site.call("POST", "records", record, line.token)["id"])
    assert (loaded.state["variant"], loaded.state["moves"]) == ({"size": "3"}, record["moves"])
    assert "1 variants" in site.call("POST", "records", record | larger, line.token, 400)

    tiny = stonezero.Game(TINY)  # it is in the cache, and even loaded in this process
    record |= {"game": "tiny", "rules": tiny.rules, "game_fingerprint": tiny.fingerprint}
    site = serve()
    monkeypatch.delattr(engine, "load_game_file")
    assert "not on offer" in site.call("POST", "records", record, line.token, 400)
    del record["game_fingerprint"]
    for name in ("tiny", str(TINY)):
        new = {"game": name, "mode": "local"}
        assert "There is no game" in site.call("POST", "games", new, line.token, 400)
        seek = site.dial("seek", {"token": line.token, "game": name})
        assert "There is no game" in seek.next("refusal")["error"]
        assert "no built-in" in site.call(
            "POST", "records", record | {"game": name}, line.token, 400
        )


@pytest.mark.parametrize("version", [2, 3])
def test_a_database_of_each_later_version_opens_whole(serve, root, tmp_path, version):
    shutil.copy(root / f"tests/data/formats/database-{version}/games.db", tmp_path)
    site = serve(games=[TINY])
    games = site.call("GET", "me", token="sample")["games"]
    states = [site.enter(each["id"], "sample").state for each in games]
    assert sorted((each["game"], each["moves"], each["result"]) for each in states) == [
        ("connect-four", ["4"], "none"),
        ("tiny", ["a1", "b1", "a2", "b2", "a3"], "p1win"),
        ("tiny", ["b2"], "none"),
    ]
    assert site.call("GET", "lobby")["ratings"]["tiny"][0]["rating"] == 1516


def test_games_and_rules_that_cannot_be_used_are_refused(cli, serve, tmp_path):
    assert "'colour'" in cli.refusal("serve", "--game", HEX, "--rule", "colour=red")
    for rules, cause in ((["size"], "KEY=VALUE"), (["size=5", "size=7"], "twice")):
        with pytest.raises(ValueError, match=cause):
            _commands._rule_options(rules)
    with pytest.raises(ValueError, match="19"):
        serve(games=[HEX], rules={"size": "20"})
    with pytest.raises(ValueError, match=r"missing\.cpp"):
        serve(games=[tmp_path / "missing.cpp"])
