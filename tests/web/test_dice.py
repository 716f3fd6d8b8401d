"""The server's games of chance, solo games, and games of more than two."""

import json
import shutil
import sqlite3
import time
from contextlib import closing

import pytest
import stonezero
from web_export import SAMPLES


def seed_of(folder, line):
    with closing(sqlite3.connect(folder / "games.db")) as db:
        return db.execute("SELECT seed FROM games WHERE id = ?", (line.state["id"],)).fetchone()[0]


def rolls(state, seat=None):
    plies = zip(state["moves"], state["outcomes"], state["movers"], strict=True)
    return [move for move, faces, mover in plies if faces is not None and seat in (None, mover)]


def roll_on(line, times):
    """In Pig, on one device."""
    for _ in range(times):
        line.move("roll" if {"move": "roll"} in line.state["legal"] else "hold")
    return line.state


def table(site, *seats, **fields):
    """The people's lines at an online game of Pig, with every guest seated."""
    host = site.alone("online", "pig", seats=seats, **fields)
    lines = [host]
    for number in range(seats.count("guest")):
        lines.append(site.enter(host.state["id"], site.player(f"Guest {number}")))
        lines[-1].act("join")
    for line in lines:
        line.sync()
    return lines


def test_an_undo_or_a_restart_brings_the_same_rolls_back(serve):
    line = serve().alone("local", "pig")
    first = roll_on(line, 16)["moves"]
    while "undo" in line.state["actions"]:
        line.act("undo", ply=len(line.state["moves"]))
        assert "chance" not in line.state["position"]
    assert line.state["moves"] == []
    roll_on(line, 4)
    again = serve().enter(line.state["id"], line.token)
    assert roll_on(again, 12)["moves"] == first


def test_playing_otherwise_does_not_roll_again(site):
    line = site.alone("local", "pig")
    before = rolls(roll_on(line, 16), seat=0)
    while "undo" in line.state["actions"]:
        line.act("undo", ply=len(line.state["moves"]))
    while len(rolls(line.state, seat=0)) < len(before):
        line.move("hold" if line.state["position"]["player"] else "roll")
    assert rolls(line.state, seat=0) == before


def test_each_game_and_each_rematch_has_dice_of_its_own(site, tmp_path):
    lines = [site.alone("local", "pig") for _ in range(2)]
    seen = [rolls(roll_on(line, 16)) for line in lines]
    lines[0].act("resign")
    lines.append(site.enter(lines[0].act("rematch")["rematch"], lines[0].token))
    seen.append(rolls(roll_on(lines[2], 16)))
    assert len({tuple(each) for each in seen}) == len({seed_of(tmp_path, x) for x in lines}) == 3


def test_a_client_cannot_send_an_outcome(site):
    line = site.alone("local", "pig")
    line.move("roll")
    moves = line.state["moves"]
    for face in "123456":
        assert "not a legal move" in line.refusal("move", ply=2, move=face)
        assert "another position" in line.refusal("move", ply=1, move=face)  # even the true one
    assert line.sync()["moves"] == moves

    host = site.alone("online", "backgammon")
    assert (host.state["moves"], host.state["legal"]) == ([], [])  # no roll before both sit
    assert "not begun" in host.refusal("move", ply=0, move="6-5")
    site.enter(host.state["id"], site.player()).act("join")
    assert len(host.sync()["outcomes"][0]) == 2


def test_no_message_depends_on_the_seed_but_for_the_rolls_made(serve, tmp_path):
    """Two games whose seeds differ are told alike, until their dice first differ."""
    site = serve()
    token = site.player()
    ids = [site.game(token, "local", "pig") for _ in range(2)]

    def told(id):
        line = site.enter(id, token)
        messages = [line.state]
        for _ in range(2):
            line.move("hold")
            messages.append(line.state)
        messages.append(line.act("resign"))
        line.send("explore", ply=0, line=["roll"])
        messages.append(line.next("variation"))
        assert messages[-1]["position"]["chance"]
        line.send("review")
        messages += [line.next("positions"), *(line.next("verdict") for _ in range(3))]
        messages.append(site.call("GET", f"games/{id}/record"))
        text = json.dumps(messages).replace(id, "ID")
        lists = json.dumps([site.call("GET", "me", token=token), site.call("GET", "lobby")])
        seed = seed_of(tmp_path, line)
        assert not [form for form in (seed, str(int(seed, 16)), '"seed"') if form in text + lists]
        return text

    assert told(ids[0]) == told(ids[1])


def test_a_roll_that_passes_the_turn_is_shown_with_its_player(site):
    states = (site.alone("local", "ludo").state for _ in range(20))
    state = next(each for each in states if len(each["moves"]) > 1)
    assert state["moves"][-1] == "6"
    assert state["movers"][:2] == [0, 1]
    shown = [(each["dice"], each["player"]) for each in state["position"]["rolls"]]
    assert shown == list(zip(state["outcomes"], state["movers"], strict=True))[-6:]
    assert "undo" not in state["actions"]


def test_people_and_bots_share_one_device_and_an_undo_goes_to_a_persons_move(site):
    line = site.alone("bot", "pig", seats=["bot", "you", "bot", "you", "bot", "bot"], level=1)
    assert (line.state["seats"], line.state["bots"]) == ([1, 3], [0, 2, 4, 5])
    assert line.state["names"][:4] == ["mcts, level 1", "Blue", "mcts, level 1", "Yellow"]
    for _ in range(3):
        line.move("hold")
    while not line.state["legal"]:
        line.next("state")
    assert set(line.state["movers"]) == set(range(6))
    assert line.act("undo", ply=len(line.state["moves"]))["position"]["player"] == 1
    state = line.act("resign")
    assert (state["result"], state["reason"]) == ("p1p3p4p5p6win", "Blue resigned.")
    again = site.enter(line.act("rematch")["rematch"], line.token).state
    assert (again["seats"], again["names"][2]) == ([2, 4], "Green")


def test_invited_people_and_a_bot_play_online_through_a_restart(serve):
    site = serve()
    host = site.alone("online", "pig", seats=["guest", "you", "bot", "guest"], level=1, seconds=60)
    id, tokens = host.state["id"], [site.player("Ann"), host.token, site.player("Dee")]
    assert site.enter(id, tokens[0]).act("join")["status"] == "waiting"
    assert site.enter(id, tokens[2]).act("join")["names"] == [
        "Ann",
        "Guest",
        "mcts, level 1",
        "Dee",
    ]
    assert "no free seat" in site.enter(id, site.player()).refusal("join")

    site = serve()
    lines = [site.enter(id, token) for token in tokens]
    for line in lines:
        line.move("hold")
    state = lines[2].state
    assert (state["away"], len(state["clocks"]), state["actions"]) == ([], 4, ["resign"])
    assert state["clocks"][2] == 60_000
    assert [game["names"] for game in site.call("GET", "me", token=tokens[2])["games"]] == [
        state["names"]
    ]
    assert lines[2].act("resign")["result"] == "p1p2p3win"
    assert site.call("GET", "lobby")["ratings"]["pig"] == []
    invitation = site.enter(lines[2].act("rematch")["rematch"], tokens[2]).state
    assert (invitation["status"], invitation["names"]) == (
        "waiting",
        ["Dee", "", "", state["names"][2]],
    )


def test_a_bot_online_is_never_away_and_a_person_who_is_loses(serve):
    lines = table(serve(away_seconds=0.5), "you", "bot", "guest", level=1)
    for line in lines:
        line.move("hold")
    time.sleep(0.7)
    assert lines[0].sync()["status"] == "playing"
    lines[1].socket.close()
    state = lines[0].until(status="over")
    assert (state["result"], state["reason"]) == ("p1p2win", "Green left the game.")


def test_two_people_with_dice_have_draws_and_ratings(site):
    first, second = site.online("pig")
    first.move("hold")
    second.move("hold")
    first.act("draw")
    assert second.act("draw")["result"] == "draw"
    assert [each["draws"] for each in site.call("GET", "lobby")["ratings"]["pig"]] == [1, 1]


def test_a_solo_game_is_played_out_saved_opened_and_reviewed(serve):
    site = serve(review_nodes=25, message_rate=(10_000, 1), address_message_rate=(10_000, 1))
    line = site.alone("local", "2048")
    line.send("hint")
    assert line.next("hint")["path"] in line.state["legal"]
    while line.state["status"] != "over":
        line.move()
    ((score,),) = (each["values"] for each in line.state["position"]["counters"])
    record = site.call("GET", f"games/{line.state['id']}/record")
    assert (record["result"], record["payoff"], record["players"]) == ("over", score, ["Guest"])
    opened = site.enter(site.call("POST", "records", record, line.token)["id"], line.token)
    opened.send("review")
    positions = opened.next("positions")["positions"]
    verdicts = [opened.next("verdict") for _ in positions]
    assert verdicts[-1]["payoffs"] == [score]
    for position, verdict in zip(positions[:-1], verdicts, strict=False):
        assert (verdict["best"] is None) == ("chance" in position)
        assert verdict["payoffs"][0] >= position["counters"][0]["values"][0]


def test_a_review_marks_a_move_by_its_own_seats_share(site):
    """Red and Blue are one point short. Red passes, and so gives Blue the first chance."""
    game = stonezero.Game("pig", {"players": 3, "goal": 10})
    moves = ["roll", "6", "roll", "3", "hold"] * 2 + ["roll", "5", "roll", "4", "roll", "1"]
    moves += ["hold"]
    state = game.initial_state()
    record = {"format": "stonezero-game", "format_version": 2, "game": "pig", "rules": game.rules}
    record |= {"players": ["a", "b", "c"], "start": str(state), "moves": moves, "result": "none"}
    token = site.player()
    line = site.enter(site.call("POST", "records", record, token)["id"], token)
    line.send("review")
    verdicts = [line.next("verdict") for _ in range(len(moves) + 1)]
    assert all(sum(each["payoffs"]) == pytest.approx(1, abs=0.01) for each in verdicts)
    assert verdicts[-1]["mark"] == "blunder"
    assert verdicts[-1]["payoffs"][1] > 0.5
    assert {verdicts[ply + 1]["mark"] for ply, move in enumerate(moves) if move.isdigit()} == {None}


def test_seats_that_cannot_be_are_refused(site):
    token = site.player()
    for game, mode, seats, cause in [
        ("pig", "bot", ["bot", "bot"], "needs you and a bot"),
        ("pig", "local", ["you", "bot"], "every seat"),
        ("pig", "online", ["you", "you", "guest"], "one seat"),
        ("pig", "local", ["you"] * 7, "at most 6"),
        ("pig", "local", ["you", "cat"], "seats.1"),
        ("ludo", "local", ["you"] * 5, "2 or 3 or 4"),
        ("stones", "local", ["you"] * 3, "has 2 of them"),
        ("2048", "online", [], "solo game"),
    ]:
        new = {"game": game, "mode": mode, "seats": seats}
        assert cause in site.call("POST", "games", new, token, 400)
    seek = site.dial("seek", {"token": token, "game": "ludo"})
    assert "two players" in seek.next("refusal")["error"]
    site.call("GET", "puzzles/pig/1", status=404)


@pytest.mark.parametrize(
    "damage",
    [
        *("seed = NULL", "seed = 'soon'", "later_seats = NULL", "later_seats = '[[1]]'"),
        *("online_bots = '[0]'", "moves = 'roll'", "result = 'p5win', ending = 'time'"),
    ],
)
def test_damaged_seats_and_dice_are_set_aside(serve, tmp_path, damage):
    shutil.copy(SAMPLES / "database-4/games.db", tmp_path)
    with closing(sqlite3.connect(tmp_path / "games.db")) as db, db:
        db.execute(f"UPDATE games SET {damage} WHERE id = 'table'")
    assert "damaged" in serve().call("GET", "games/table/record", status=404)


def test_the_version_4_database_opens_with_its_seats_and_its_dice(serve, tmp_path):
    shutil.copy(SAMPLES / "database-4/games.db", tmp_path)
    site = serve(offline_seconds=1e12)
    (listed,) = site.call("GET", "me", token="fourth")["games"]
    assert listed["names"] == ["Zoë", "Second", "mcts, level 1", "Fourth"]
    line = site.enter("table", "sample")
    assert (line.state["bots"], line.state["moves"]) == ([2], [])
    line.move("roll")
    assert line.state["moves"] == ["roll", "1"]
    solo = site.enter("solo", "sample").state
    assert (solo["result"], solo["names"], len(solo["moves"])) == ("over", ["Zoë"], 4)


@pytest.mark.parametrize("sample", ["v1", "database-2", "database-3"])
def test_an_older_database_takes_a_game_of_dice(serve, tmp_path, sample):
    shutil.copy(SAMPLES / sample / "games.db", tmp_path)
    *_, last = table(serve(), "you", "guest", "guest")
    assert serve().call("GET", "me", token=last.token)["games"][0]["id"] == last.state["id"]
