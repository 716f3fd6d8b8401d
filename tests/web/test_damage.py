"""Moves in other spellings, and databases with rows or pages that are damaged."""

import shutil
import sqlite3
from contextlib import closing

import pytest

PAGE_BYTES = 512  # of the version 1 sample

GAME_DAMAGE = [
    *("moves = 'a1b2 a1a8'", "moves = 'a1b2 a8'", "moves = x'00'", "moves = CAST(x'ff' AS TEXT)"),
    *("rules = '{'", "rules = '[]'", """rules = '{"end": "never"}'""", "start = 'nowhere'"),
    *("game = 'chess'", "mode = 'postal'", "mode = 'bot'", "level = 99", "offer = 2"),
    *("first = 77", "second = NULL", "first_name = CAST(x'c3' AS TEXT)", "first_left = 'soon'"),
    *("clock_seconds = NULL", "result = 'p1win'", "result = 'won'", "updated = 'today'"),
    *("updated = 9e999", "ending = 'rules'", "ending = ''", "ending = x'01'"),
]


@pytest.fixture
def database(root, tmp_path):
    """The version 1 sample, in which Zoë has beaten Second."""
    shutil.copy(root / "tests/data/formats/v1/games.db", tmp_path)
    with closing(sqlite3.connect(tmp_path / "games.db", isolation_level=None)) as db:
        db.text_factory = bytes
        yield db


def add_open_game(db, id):
    """Between Zoë and Second."""
    db.execute("CREATE TEMP TABLE copy AS SELECT * FROM games WHERE rowid = 1")
    db.execute("UPDATE copy SET id = ?, result = 'none', ending = NULL", (id,))
    db.executescript("INSERT INTO games SELECT * FROM copy; DROP TABLE copy")


def test_a_move_in_any_spelling_is_stored_and_sent_in_one(serve, tmp_path):
    line = serve().alone("local", "fal-dachai")
    spellings = {"@A6": "@a6", " @ g2\n": "@g2", "F2 X G2": "f2xg2", "Pa\tss": "pass"}
    for ply, (spelling, move) in enumerate(spellings.items()):
        for sent in (spelling, move, spelling):  # the repeats change nothing
            line.send("move", ply=ply, move=sent)
            assert line.next("ack") == {"type": "ack", "ply": ply, "move": move}
        assert line.state["position"]["last"]["move"] == move
    assert line.state["moves"] == list(spellings.values())
    with closing(sqlite3.connect(tmp_path / "games.db")) as db:
        assert db.execute("SELECT moves FROM games").fetchall() == [("@a6 @g2 f2xg2 pass",)]


def test_a_loaded_record_is_stored_and_sent_in_one_form(site):
    line = site.alone("local")
    line.move("a1b2")
    line.act("resign")
    record = site.call("GET", f"games/{line.state['id']}/record")
    loose = {"moves": ["A1 b2"], "start": f" {record['start']} ", "rules": {}}
    loose["players"] = [" Zoe\u0308\n\u202eB\0", "\u3164"]
    id = site.call("POST", "records", record | loose, line.token)["id"]
    assert site.call("GET", f"games/{id}/record") == record | {"players": ["Zoë B", "Black"]}


def test_moves_that_version_0_1_0_stored_raw_open_whole(serve, root, tmp_path, caplog):
    shutil.copy(root / "tests/data/formats/raw-moves/games.db", tmp_path)
    site = serve()
    games = site.call("GET", "me", token="first")["games"]
    assert sorted(site.enter(each["id"], "first").state["moves"] for each in games) == [
        ["@a6", "@g2", "f2xg2", "pass", "d2b1"],
        ["a1b2"],
        ["a1b2", "a8b7", "b1d3"],
        ["b2c4", "f6e4", "@a1"],
    ]
    blank = site.call("GET", "me", token="second")
    assert blank["name"] == "\u3164"
    site.enter(blank["games"][0]["id"], "second").move()
    assert caplog.text == ""


def test_damaged_games_are_reported_once_and_kept_and_the_rest_go_on(serve, database, caplog):
    ids = [f"bad{number}" for number in range(len(GAME_DAMAGE))]
    for id, damage in zip(ids, GAME_DAMAGE, strict=True):
        add_open_game(database, id)
        database.execute(f"UPDATE games SET {damage} WHERE id = ?", (id,))
    query = "SELECT * FROM games WHERE id LIKE 'bad%'"
    before = [(*row, *[None] * 5) for row in database.execute(query)]  # the upgrades add columns

    site = serve()
    for id, damage in zip(ids, GAME_DAMAGE, strict=True):
        assert "damaged" in site.call("GET", f"games/{id}/record", status=404), damage
    assert "damaged" in site.dial("games/bad0", {}).next("refusal")["error"]
    games = {each["mode"]: each["id"] for each in site.call("GET", "me", token="sample")["games"]}
    assert len(games) == 3
    assert not set(games.values()) & set(ids)
    site.enter(games["local"], "sample").move()
    assert [caplog.text.count(f"'{id}'") for id in ids] == [1] * len(ids)
    assert database.execute(query).fetchall() == before


def test_damaged_players_and_ratings_stop_no_game(serve, database, caplog):
    add_open_game(database, "open")
    database.executescript(
        "UPDATE players SET name = CAST(x'ff' AS TEXT) WHERE id = 1;"
        "UPDATE ratings SET rating = 'high' WHERE player = 2;"
        "INSERT INTO ratings VALUES (9, 'stones', 2000, 0, 0, 0), (1, 'fal-dachai', 1, x'00', 0, 0)"
    )
    site = serve()
    assert (caplog.text.count("table players"), caplog.text.count("table ratings")) == (1, 3)

    def ratings():
        lists = site.call("GET", "lobby")["ratings"].values()
        return [(row["name"], row["rating"]) for rows in lists for row in rows]

    assert ratings() == [("Player 1", 1516)]
    assert site.enter("open", "sample").act("resign")["result"] == "p2win"
    assert ratings() == [("Second", 1517), ("Player 1", 1499)]
    kept = database.execute("SELECT * FROM damaged_ratings").fetchall()
    assert kept == [(2, b"stones", b"high", 0, 0, 1)]


def test_a_corrupt_index_hides_no_open_game(serve, database, tmp_path, caplog):
    (page,) = database.execute("SELECT rootpage FROM sqlite_master WHERE name = 'open_games'")
    database.close()
    with (tmp_path / "games.db").open("r+b") as file:
        file.seek(PAGE_BYTES * (page[0] - 1))
        file.write(bytes(PAGE_BYTES))
    site = serve(open_games=2)
    assert "open_games is damaged" in caplog.text
    new = {"game": "stones", "mode": "local"}
    assert "2 open games" in site.call("POST", "games", new, "sample", 503)


def test_a_corrupt_page_costs_only_the_games_on_it(serve, database, tmp_path, caplog):
    for number in range(80):
        add_open_game(database, f"game{number}")
    database.execute("UPDATE games SET first_name = 'HERE!' WHERE id = 'game40'")
    database.execute("VACUUM")
    database.close()
    file = tmp_path / "games.db"
    data = file.read_bytes()
    page = data.index(b"HERE!") // PAGE_BYTES * PAGE_BYTES
    file.write_bytes(data[:page] + bytes(PAGE_BYTES) + data[page + PAGE_BYTES :])
    site = serve()
    assert "a page of the table games is damaged" in caplog.text
    site.call("GET", "games/game40/record", status=404)
    for id in ("game0", "game79"):
        site.enter(id, "sample").move()
