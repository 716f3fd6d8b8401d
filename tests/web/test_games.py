"""The games, through the routes."""

import json
import shutil
import time

import pytest
import stonezero
from web_page import FAL_DACHAI


def test_the_server_says_what_is_legal_and_where_each_move_goes(site):
    line = site.alone("local", "fal-dachai")
    state = stonezero.Game("fal-dachai").initial_state()
    lasts = {}
    for move in FAL_DACHAI:
        assert [path["move"] for path in line.state["legal"]] == state.legal_moves()
        line.move(move)
        state = state.play(move)
        assert line.state["position"]["text"] == str(state)
        lasts[move] = line.state["position"]["last"]
    assert lasts["@a6"] == {"move": "@a6", "from": "hand", "to": "a6", "player": 0}
    assert (lasts["f2xg2"]["over"], lasts["f2xg2"]["exit"]) == ("g2", [7, 1])
    assert (lasts["c2xd3"]["over"], lasts["c2xd3"]["to"]) == ("d3", "e4")
    assert (line.state["result"], line.state["reason"]) == ("p1win", "Red has three stones home.")
    assert "over" in line.refusal("move", ply=len(FAL_DACHAI), move="pass")


def test_a_stones_jump_names_the_stone_that_it_pins(site):
    line = site.alone("local")
    for move in ("a1d4", "h8f6"):
        line.move(move)
    paths = {path["move"]: path for path in line.state["legal"]}
    assert paths["d4g7"]["over"] == "f6"
    assert "over" not in paths["d4e5"]


def test_nobody_moves_for_another_or_out_of_turn(site):
    first, second = site.online()
    id = first.state["id"]
    assert "not your turn" in second.refusal("move", ply=0, move="a1b2")
    for outsider in (site.enter(id), site.enter(id, site.player())):
        assert outsider.state["legal"] == outsider.state["actions"] == []
        for action in ("move", "resign", "draw", "rematch", "decline"):
            assert "no seat" in outsider.refusal(action, ply=0, move="a1b2")
        assert "no free seat" in outsider.refusal("join")
    assert "token" in site.dial(f"games/{id}", {"token": "guess"}).next("refusal")["error"]
    assert "not a legal move" in first.refusal("move", ply=0, move="a1a2")
    assert "another position" in first.refusal("move", ply=2, move="a1b2")
    assert "another position" in first.refusal("move", move="a1b2")
    assert first.sync()["moves"] == []


def test_a_repeated_move_is_applied_once_and_acknowledged_again(site):
    line = site.alone("local", "fal-dachai")
    for move in ("b2c4", "f6e4", "c4b2", "e4f6"):
        line.move(move)
    again = site.enter(line.state["id"], line.token)
    again.send("move", ply=0, move="b2c4")  # it is legal once more
    assert again.next("ack") == {"type": "ack", "ply": 0, "move": "b2c4"}
    for each in (line, again):
        each.send("move", ply=4, move="@a1")
    for each in (line, again):
        each.next("ack")
    assert line.sync()["moves"][4:] == ["@a1"]


def test_an_online_game_gives_no_help_until_it_is_over(site):
    first, second = site.online(plies=2)
    record = f"games/{first.state['id']}/record"
    for line in (first, site.enter(first.state["id"])):
        for action in ("hint", "review", "undo"):
            assert "online game in progress" in line.refusal(action, ply=2)
    assert "once it is over" in site.call("GET", record, status=403)
    second.act("resign")
    first.send("review")
    assert len(first.next("positions")["positions"]) == 3
    verdicts = [first.next("verdict") for _ in range(3)]
    assert [sum(each["chances"]) for each in verdicts] == pytest.approx([1, 1, 1], abs=0.01)
    assert site.call("GET", record)["ending"] == "resignation"


def test_undo_takes_back_the_bots_reply_too_and_only_once(site):
    line = site.alone("bot", level=1)
    for _ in range(2):
        line.move()
    while len(line.state["moves"]) < 4:
        line.next("state")
    assert len(line.act("undo", ply=4)["moves"]) == 2
    assert "another position" in line.refusal("undo", ply=4)


def test_a_draw_offer_lapses_with_the_opponents_move(site):
    first, second = site.online(plies=2)
    first.act("draw")
    assert "not possible" in first.refusal("draw")
    first.move()
    assert first.state["offer"] == 0
    second.move()
    assert second.state["offer"] is None
    second.act("draw")
    assert first.act("decline")["offer"] is None
    second.act("draw")
    assert first.act("draw")["result"] == "draw"


def test_ratings_move_once_a_game_and_a_rematch_swaps_the_seats(site):
    first, second = site.online(plies=2, seconds=60)
    second.act("resign")
    first.act("rematch")
    id = second.act("rematch")["rematch"]
    assert "not possible" in first.refusal("rematch")
    rows = site.call("GET", "lobby")["ratings"]["stones"]
    assert [(row["name"], row["rating"], row["wins"], row["losses"]) for row in rows] == [
        ("Guest", 1516, 1, 0),
        ("Second", 1484, 0, 1),
    ]
    again = site.enter(id, second.token)
    assert (again.state["seats"], again.state["clocks"]) == ([0], [60_000, 60_000])
    assert again.act("resign")["result"] == "none"  # before both have moved
    assert site.call("GET", "lobby")["ratings"]["stones"] == rows


def test_a_clock_adds_its_increment_once_a_turn_and_runs_out(site):
    lines = site.online("fal-dachai", seconds=100, increment=60)
    for move in FAL_DACHAI[: FAL_DACHAI.index("stop") + 1]:
        lines[lines[0].sync()["position"]["player"]].move(move)
    assert 100 + 7 * 60 < lines[0].sync()["clocks"][0] / 1000 <= 100 + 8 * 60

    first, _ = site.online(plies=2, seconds=1)
    state = first.until(status="over")
    assert (state["reason"], state["clocks"]) == ("White ran out of time.", [0, 1000])


def test_abandoned_games_end(serve):
    site = serve(away_seconds=1.5, invitation_seconds=1, offline_seconds=0.3)
    first, second = site.online(plies=2)
    second.socket.close()
    assert first.until(away=[1])["status"] == "playing"
    others = [site.alone("online"), site.alone("local")]
    assert first.until(status="over")["reason"] == "Black left the game."
    for line in others:
        assert line.until(status="over")["reason"] == "It was abandoned."
    first, _ = serve(idle_seconds=1).online(plies=3)
    assert first.until(status="over")["result"] == "p1win"


def test_a_player_who_comes_back_in_time_plays_on(serve):
    site = serve(away_seconds=1)
    first, second = site.online(plies=2)
    second.socket.close()
    first.until(away=[1])
    site.enter(first.state["id"], second.token)
    time.sleep(1.2)
    assert first.sync()["status"] == "playing"


def test_the_lobby_pairs_only_different_players_on_the_same_terms(site):
    tokens = [site.player(name) for name in "ABC"]

    def seek(token, **terms):
        return site.dial("seek", {"token": token, "game": "stones", **terms})

    old = seek(tokens[0])
    old.next("waiting")
    new = seek(tokens[0])
    new.next("waiting")
    assert "another window" in old.next("refusal")["error"]
    seek(tokens[1], seconds=60).next("waiting")
    id = seek(tokens[2]).next("paired")["id"]
    assert new.next("paired")["id"] == id
    lobby = site.call("GET", "lobby")
    assert lobby["waiting"] == [{"game": "stones", "name": "B", "seconds": 60, "increment": 0}]
    assert sorted(lobby["playing"][0]["names"]) == ["A", "C"]


def test_an_invitation_is_not_listed_and_not_for_its_maker(site):
    line = site.alone("online")
    assert site.call("GET", "lobby")["playing"] == []
    assert "already have a seat" in line.refusal("join")
    assert "not begun" in line.refusal("move", ply=0, move="a1b2")


def test_a_run_folder_is_offered_and_followed(serve, root, tmp_path):
    run = tmp_path / "my run"
    shutil.copytree(root / "tests/data/formats/v1/run", run)
    game = stonezero.Bot.load(run).game
    shipped = root / f"models/{game.name}.safetensors"
    site = serve(bots=[run])
    assert site.call("GET", "lobby")["bots"][game.name] == ["StoneZero", "my run"]
    line = site.alone("bot", game.name, bot="my run", level=1, seat="second")
    assert line.state["names"][0] == "my run, level 1"
    line.move()
    (run / "model.safetensors").write_bytes(b"half written")
    line.move()
    shutil.copy(shipped, run / "model.safetensors")
    line.move()
    line = serve().enter(line.state["id"], line.token)  # it is no longer on offer
    line.move()
    line.move()
    assert len(line.state["moves"]) >= 10


def test_records_go_both_ways_between_the_server_and_the_commands(site, cli, tmp_path):
    line = site.alone("local")
    line.move()
    line.act("resign")
    record = site.call("GET", f"games/{line.state['id']}/record")
    (tmp_path / "game.json").write_text(json.dumps(record))
    review = cli.json("analyze", "stones", "--record", "game.json", "--nodes", 2)
    assert (review["result"], review["ending"]) == ("p1win", "resignation")
    as_saved = json.dumps(record, indent=2).replace("\n", "\r\n").encode("utf-8-sig")
    loaded = site.enter(site.call("POST", "records", as_saved, line.token)["id"], line.token)
    assert (loaded.state["reason"], loaded.state["actions"]) == ("Black resigned.", ["review"])

    rule = ["--rule", "take=orthogonal"]
    cli("arena", "fal-dachai", "random", "random", "--games", 2, *rule, "--save", "arena.jsonl")
    file = (tmp_path / "arena.jsonl").read_bytes()
    answer = site.call("POST", "records?number=2", file, line.token)
    state = site.enter(answer["id"]).state
    assert (answer["games"], state["variant"]) == (2, {"take": "orthogonal"})
    assert state["moves"] == json.loads(file.splitlines()[1])["moves"]
    assert "no game 3" in site.call("POST", "records?number=3", file, line.token, 400)
    torn = site.call("POST", "records?number=3", file[:30] + b"\n" + file, line.token)
    assert "1 of its 3 entries is damaged, at line 1" in torn["warning"]
    assert "warning" not in answer
    wrong = record | {"moves": ["a1a8"]}
    assert "a1a8" in site.call("POST", "records", wrong, line.token, 400)
