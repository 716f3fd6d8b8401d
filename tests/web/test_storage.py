"""The database and the command: crashes, restarts, versions and failures."""

import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing, suppress

from stonezero._server.common import uptime
from stonezero._server.storage import store
from websockets.exceptions import ConnectionClosed


def test_kill_9_in_mid_game_loses_no_acknowledged_move(command, tmp_path):
    process, site = command()
    games = [(site.online("fal-dachai", seconds=600), []) for _ in range(8)]
    busy = threading.Event()

    def play(lines, acknowledged):
        with suppress(ConnectionClosed):
            for ply, move in enumerate(["b2c4", "f6e4", "c4b2", "e4f6"] * 45):
                acknowledged.append(lines[ply % 2].move(move))
                if ply == 20:
                    busy.set()

    threads = [threading.Thread(target=play, args=each) for each in games]
    for thread in threads:
        thread.start()
    assert busy.wait(20)
    process.send_signal(signal.SIGKILL)
    process.wait()
    for thread in threads:
        thread.join()

    process, site = command()
    for lines, acknowledged in games:
        again = [site.enter(line.state["id"], line.token) for line in lines]
        moves = again[0].state["moves"]
        assert moves[: len(acknowledged)] == acknowledged
        assert len(moves) <= len(acknowledged) + 1
        again[len(moves) % 2].move()
    process.terminate()
    assert process.communicate(timeout=20)[1] == ""
    assert process.returncode == 0
    assert not (tmp_path / "games.db-wal").exists()  # so the one file holds everything


def test_time_spent_suspended_is_charged_to_no_clock(command):
    process, site = command()
    began = time.monotonic()
    first, _ = site.online(plies=2, seconds=600)
    process.send_signal(signal.SIGSTOP)
    time.sleep(1)
    process.send_signal(signal.SIGCONT)
    first.move()
    awake = time.monotonic() - began - 1
    assert 600 - first.state["clocks"][0] / 1000 <= awake + uptime.STALL_SECONDS


def test_tokens_are_stored_hashed(serve, tmp_path):
    line = serve().alone("local")
    stored = b"".join(file.read_bytes() for file in tmp_path.glob("games.db*"))
    assert line.state["id"].encode() in stored
    assert line.token.encode() not in stored


def test_a_move_that_cannot_be_stored_is_not_made(site, monkeypatch):
    line = site.alone("local")
    save = store.save

    def fail(db, table):
        save(db, table)
        raise sqlite3.OperationalError("database or disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(store, "save", fail)
        assert "nothing has changed" in line.refusal("move", ply=0, move="a1b2")
    assert site.enter(line.state["id"]).state["moves"] == []
    line.move("a1c3")


def test_a_game_that_nobody_returns_to_after_a_restart_has_no_loser(serve):
    first, _ = serve().online(plies=2)
    state = serve(away_seconds=0.3).enter(first.state["id"]).until(status="over")
    assert state["result"] == "none"


def test_the_version_1_database_opens_whole(serve, root, tmp_path):
    shutil.copy(root / "tests/data/formats/v1/games.db", tmp_path)
    site = serve(offline_seconds=1e12)
    me = site.call("GET", "me", token="sample")
    states = {each["mode"]: site.enter(each["id"], "sample").state for each in me["games"]}
    assert me["name"] == "Zoë"
    assert (states["online"]["reason"], states["online"]["names"]) == (
        "Black resigned.",
        ["Zoë", "Second"],
    )
    assert states["online"]["clocks"] is not None
    assert states["local"]["moves"] == ["@a6", "@g2", "f2xg2"]
    assert states["local"]["legal"][-1] == {"move": "pass"}
    assert states["bot"]["names"][1] == "StoneZero, level 1"
    assert site.call("GET", "lobby")["ratings"]["stones"][0]["rating"] == 1516


def test_the_command_refuses_what_it_cannot_use_and_leaves_it_alone(cli, root, tmp_path):
    (tmp_path / "notes.db").write_text("These are my notes. " * 20)
    shutil.copy(root / "tests/data/formats/v1/games.db", tmp_path / "newer.db")
    for name, sql in {
        "newer.db": "PRAGMA user_version = 99",
        "other.db": "CREATE TABLE t (x)",
    }.items():
        with closing(sqlite3.connect(tmp_path / name)) as db:
            db.execute(sql)
    for name, cause in {
        "notes": "not a database",
        "newer": "version 99",
        "other": "another",
    }.items():
        before = (tmp_path / f"{name}.db").read_bytes()
        assert cause in cli.refusal("serve", "--port", 0, "--db", f"{name}.db")
        assert (tmp_path / f"{name}.db").read_bytes() == before
    assert "like https://" in cli.refusal("serve", "--origin", "example.org")


def test_a_second_server_cannot_share_the_port_or_the_database(site, cli):
    assert "in use" in cli.run("serve", "--port", site.port, status=1).stderr
    assert "another server" in cli.run("serve", "--port", 0, "--db", "games.db", status=1).stderr


def test_the_load_script_runs(root):
    arguments = [root / "benchmarks/web_load.py", "--games", "4", "--seconds", "2", "--bots", "1"]
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True)
    assert "8 moves in 4 games" in done.stdout
