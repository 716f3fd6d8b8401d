"""Nobody pays for a database that fails, a bot that throws, a stall or a restart."""

import sqlite3
import time
from contextlib import closing

import pytest
from stonezero import Bot
from stonezero._server.common import uptime
from stonezero._server.games import stored_game
from stonezero._server.live import lobby
from stonezero._server.storage import database, store

DAY = 24 * 3600


def clocks(site, line):
    return site.enter(line.state["id"]).state["clocks"]


def fail(*_, **__):
    raise RuntimeError("planted")


@pytest.fixture
def sql(tmp_path):
    """Runs a statement as another program would."""
    with closing(sqlite3.connect(tmp_path / "games.db", isolation_level=None)) as db:
        yield db.execute


@pytest.mark.parametrize(
    ("fault", "mend"),
    [
        ("BEGIN IMMEDIATE", "ROLLBACK"),
        (
            "CREATE TRIGGER full AFTER UPDATE ON games BEGIN SELECT raise(ABORT, 'full'); END",
            "DROP TRIGGER full",
        ),
    ],
    ids=["locked", "full"],
)
def test_the_clock_stands_while_a_move_cannot_be_stored(serve, sql, monkeypatch, fault, mend):
    monkeypatch.setattr(database, "BUSY_MILLISECONDS", 200)
    site = serve()
    began = time.monotonic()
    first, second = site.online(plies=2, seconds=600)
    sql(fault)
    assert "nothing has changed" in first.refusal("move", ply=2, move="b1a2")
    stood = second.until(paused=True, ticking=False)["clocks"]
    waited = 0.2 if mend == "ROLLBACK" else 0
    assert 600 - stood[0] / 1000 <= time.monotonic() - began - waited
    time.sleep(0.2)
    assert clocks(site, first) == stood
    sql(mend)
    second.until(paused=False, ticking=True)
    time.sleep(0.01)
    assert clocks(site, first)[0] < stood[0]
    first.move("b1a2")


def test_a_result_and_its_ratings_are_stored_together_or_not_at_all(site, monkeypatch):
    first, second = site.online(plies=2)
    rate = store.rate
    with monkeypatch.context() as patch:
        patch.setattr(store, "rate", lambda *arguments: fail(rate(*arguments)))
        assert "nothing has changed" in second.refusal("resign")
    assert first.sync()["status"] == "playing"
    assert site.call("GET", "lobby")["ratings"]["stones"] == []
    second.act("resign")
    assert [row["rating"] for row in site.call("GET", "lobby")["ratings"]["stones"]] == [1516, 1484]


def test_one_who_leaves_or_cannot_return_during_a_failure_does_not_lose(serve, monkeypatch):
    site = serve(away_seconds=0.3, resume_seconds=60)
    first, second = site.online(plies=2, seconds=600)
    with monkeypatch.context() as patch:
        patch.setattr(store, "find_player", fail)
        again = site.dial(f"games/{first.state['id']}", {"token": second.token})
        assert again.next("refusal")["status"] == 503
    second.until(paused=True)
    second.sync()
    second.socket.close()
    first.until(away=[1])
    first.move()  # which ends the pause
    assert first.until(status="over")["result"] == "none"


def test_a_fault_in_the_server_is_refused_and_stops_the_clock(serve, monkeypatch, caplog):
    site = serve(resume_seconds=60)
    first, _ = site.online(plies=2, seconds=600)
    with monkeypatch.context() as patch:
        patch.setattr(stored_game.StoredGame, "played", fail)
        assert "server failed" in first.refusal("move", ply=2, move="b1a2")
    assert first.state["paused"]
    assert "planted" in caplog.text
    first.move()
    assert first.state["ticking"]


def test_a_bot_that_throws_says_so_and_tries_again(site, monkeypatch, caplog):
    line = site.alone("bot", level=1)
    with monkeypatch.context() as patch:
        patch.setattr(Bot, "analyze", fail)
        assert "bot failed" in line.refusal("hint")
        line.move()
        assert "try again" in line.next("refusal")["error"]
    line.move()
    assert caplog.text.count("a bot failed") == 1


def test_a_stall_is_charged_to_no_clock_and_excuses_a_lost_connection(serve, monkeypatch):
    site = serve(outage_seconds=0.3, away_seconds=0.3)
    began = time.monotonic()
    first, second = site.online(plies=2, seconds=600)
    monkeypatch.setattr(lobby.Lobby, "waiting", lambda _: time.sleep(0.8) or [])
    site.call("GET", "lobby")
    second.until(paused=True)
    state = second.until(paused=False)
    assert 600 - state["clocks"][0] / 1000 <= time.monotonic() - began - 0.8 + uptime.STALL_SECONDS
    first.socket.close()
    assert second.until(status="over")["result"] == "none"


def test_after_a_restart_a_clock_waits_for_its_player(serve):
    first, second = serve().online(plies=2, seconds=600)
    id = first.state["id"]
    site = serve()
    other = site.enter(id, second.token)
    time.sleep(0.01)
    assert (other.state["paused"], clocks(site, other)) == (True, [600_000, 600_000])
    assert site.enter(id, first.token).state["ticking"]
    site = serve(away_seconds=0.3)
    assert site.enter(id, second.token).until(status="over")["result"] == "none"


def test_days_that_the_server_was_down_are_not_days_that_a_game_lay_idle(serve, sql):
    site = serve()
    kept, stale = (site.alone("local").state["id"] for _ in range(2))
    for id, days in ((kept, 30), (stale, 38)):
        sql("UPDATE games SET updated = ? WHERE id = ?", (time.time() - days * DAY, id))
    site = serve()
    assert site.enter(stale).until(status="over")["reason"] == "It was abandoned."
    site.alone("local")  # so the next start sees that the server ran today
    assert serve().enter(kept).sync()["status"] == "playing"


def test_every_sync_reaches_the_drive(tmp_path):
    with closing(database.Database(tmp_path / "games.db")) as opened:
        for pragma, value in {"synchronous": 2, "fullfsync": 1, "checkpoint_fullfsync": 1}.items():
            query = f"PRAGMA {pragma}"
            assert opened.read_at_start(lambda db, q=query: db.execute(q).fetchone()[0]) == value
