"""`stonezero.train`, and the lines of `train --json` that it reads."""

import fcntl
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import stonezero

pytestmark = pytest.mark.skipif(not shutil.which("stonezero-train"), reason="no trainer")

SMALL = {"selfplay": {"games": 32}, "net": "mlp:32", "baseline.games": 0, "rating.games": 0}


def train(out, source="connect-four", **options):
    return stonezero.train(source, out=out, **{"set": SMALL, "threads": 1} | options)


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_a_stopped_and_an_interrupted_run_resume_to_the_same_model(tmp_path):
    seen = []
    whole = train(tmp_path / "whole", iterations=6, on_iteration=seen.append)
    assert seen == whole.metrics == lines(tmp_path / "whole/metrics.jsonl")
    assert [row["iteration"] for row in seen] == [1, 2, 3, 4, 5, 6]
    assert (whole.folder, whole.bot.game) == (tmp_path / "whole", stonezero.Game("connect-four"))

    out = tmp_path / "parts"
    stopped = train(out, iterations=6, resume=True, on_iteration=lambda row: row["iteration"] < 2)
    assert len(stopped.metrics) == 2

    def press_ctrl_c(row):
        if row["iteration"] == 4:
            signal.default_int_handler(signal.SIGINT, None)

    with pytest.raises(KeyboardInterrupt):
        train(out, iterations=6, resume=True, on_iteration=press_ctrl_c)
    assert len(lines(out / "metrics.jsonl")) == 4
    assert len(stonezero.train(out, resume=True).metrics) == 6
    model = "model.safetensors"
    assert (out / model).read_bytes() == (whole.folder / model).read_bytes()


def test_a_callback_can_load_its_iterations_net(tmp_path):
    def model(folder):
        return (folder / "model.safetensors").read_bytes()

    seen = []
    train(
        tmp_path / "run", iterations=5, on_iteration=lambda _: seen.append(model(tmp_path / "run"))
    )
    assert len(set(seen)) == 5
    assert seen[-1] == model(tmp_path / "run")


def test_the_metrics_add_up(tmp_path):
    kept = SMALL | {"learner.window": 10**6}
    train(tmp_path, iterations=2, set=kept)
    rows = train(tmp_path, minutes=0.03, set=kept, resume=True).metrics  # ends in mid-iteration
    assert sum(row["games"] for row in rows) == rows[-1]["total_games"]
    assert sum(row["positions"] for row in rows[:2]) == rows[1]["window"]


def test_a_signal_ends_the_closing_match_and_leaves_no_trainer(tmp_path):
    def press_soon(_row):
        threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()

    slow = SMALL | {"baseline.games": 2, "baseline.movetime": 10_000}
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            train(tmp_path, iterations=1, set=slow, on_iteration=press_soon)
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, previous)
    assert len(train(tmp_path, iterations=2, resume=True).metrics) == 2  # a live one holds a lock


def test_a_game_files_game_trains_on_a_worker_thread_with_a_bar(tmp_path, root, capsys):
    game = stonezero.Game(root / "examples/games/hex.cpp", {"size": 3})
    with ThreadPoolExecutor() as pool:
        run = pool.submit(train, tmp_path, game, iterations=2, progress=True).result()
    assert run.bot.game == game
    assert "hex 100%|" in (bar := capsys.readouterr().err)
    assert "iteration 2, policy " in bar


def test_the_trainer_ends_with_a_caller_that_is_killed(tmp_path):
    code = f"""if True:
        import os, stonezero
        stonezero.train("connect-four", out="run", set={SMALL}, threads=1, minutes=600,
                        on_iteration=lambda row: row["iteration"] < 3 or os._exit(9))"""
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path, timeout=60).returncode == 9
    with (tmp_path / "run/lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # waits for it
    assert len(lines(tmp_path / "run/metrics.jsonl")) == 3


def test_errors_and_warnings_speak_of_the_arguments(tmp_path, root):
    with pytest.raises(ValueError, match=r"^set: unknown key 'selfplay\.gmes' \(did you mean"):
        train(tmp_path, set={"selfplay.gmes": 1})
    shutil.copytree(root / "tests/data/formats/v1/run", tmp_path / "run")
    with pytest.raises(ValueError, match="resume=True"):
        train(tmp_path / "run", "stones")
    with pytest.raises(ValueError, match="minutes and iterations"):
        train(tmp_path, minutes=1, iterations=1)
    with pytest.raises(TypeError, match="source"):
        stonezero.train({"game": "stones"})
    with pytest.warns(UserWarning, match=r"^set: cluster\.staleness has no effect") as caught:
        train(tmp_path / "new", iterations=1, set=SMALL | {"cluster.staleness": 2})
    assert Path(caught[0].filename) == Path(__file__)


def test_the_command_prints_one_object_on_each_line(cli, tmp_path):
    flags = ["--set=selfplay.games=32", "--set=net=mlp:32", "--set=baseline.games=2"]
    flags += ["--set=baseline.movetime=1", "--set=rating.games=0", "--iterations=2", "--out=run"]
    events = [json.loads(line) for line in cli("train", "stones", "--json", *flags).splitlines()]
    start, *rows, end = [each for each in events if each["event"] != "progress"]
    assert (start["event"], start["folder"], start["net"]) == ("start", "run", "mlp:32")
    assert rows == [{"event": "iteration"} | row for row in lines(tmp_path / "run/metrics.jsonl")]
    assert (end["event"], end["iterations"], end["interrupted"]) == ("end", 2, False)
    assert sum(end["match"][key] for key in ("wins", "draws", "losses")) == 2
