import json
import os
import pty
import re
import shlex
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

SMALL = shlex.split("--set selfplay.games=64 --set net=mlp:32 --set baseline.games=2")
QUICK = [*SMALL, "--set", "baseline.movetime=1", "--iterations", 2]

pytestmark = pytest.mark.skipif(
    not shutil.which("stonezero-train"), reason="built without LibTorch"
)


def metrics(folder):
    return [json.loads(line) for line in (folder / "metrics.jsonl").read_text().splitlines()]


def test_a_run_leaves_a_bot_and_says_how_to_play_it(cli, tmp_path, game):
    text = cli("train", game.upper(), *QUICK)
    folder = tmp_path / "runs" / f"{game}-1"
    assert {path.name for path in folder.iterdir()} >= {
        "checkpoints",
        "config.yaml",
        "metrics.jsonl",
        "model.safetensors",
        "shards",
    }
    assert [line["iteration"] for line in metrics(folder)] == [1, 2]
    assert "\r" not in text
    assert "Against alphabeta at 1 ms a move, 2 games" in text
    assert "Legal moves:" in cli(*shlex.split(text.splitlines()[-1])[1:])

    cli("export", folder, "--out", "bot.safetensors")
    exported = (tmp_path / "bot.safetensors").read_bytes()
    assert exported == (folder / "model.safetensors").read_bytes()

    cli("train", folder / "config.yaml")
    assert (tmp_path / "runs" / f"{game}-2" / "model.safetensors").read_bytes() == exported


def test_metrics_keep_the_fields_of_version_1(cli, tmp_path, root):
    cli("train", "stones", *QUICK, "--out", "run")
    stored = metrics(root / "tests/data/formats/v1/run")
    assert stored[0].keys() <= metrics(tmp_path / "run")[0].keys()


def test_the_printed_command_keeps_odd_names_and_the_rules(cli):
    text = cli("train", "stones", *QUICK, "--out", "it's $HOME; ok", "--rule", "end=at-once")
    done = subprocess.run(
        text.splitlines()[-1], shell=True, cwd=cli.folder, input="", capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")


def test_a_run_never_overwrites_another(cli, tmp_path):
    cli("train", "stones", *QUICK, "--out", "run")
    before = {path: path.read_bytes() for path in (tmp_path / "run").rglob("*.*")}
    assert "already holds" in cli.refusal("train", "connect-four", *QUICK, "--out", "run")
    assert before == {path: path.read_bytes() for path in (tmp_path / "run").rglob("*.*")}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("stone", "did you mean 'stones'"),
        (".", "cannot be read"),
        ("stones --set windw=5", "did you mean 'learner.window'"),
        ("stones --set seed", "KEY=VALUE"),
        ("stones --minutes -1", "--minutes: minutes must be a number"),
        ("stones --rule end=x", "--rule: rule end must be"),
        ("stones --from absent", "absent: cannot be read"),
        ("stones --resume --out new --from absent", "absent: cannot be read"),
        ("stones --positions absent", "absent: cannot be read"),
        ("stones --device cuda", "CUDA"),
        ("stones --set selfplay.simulations=1e4 --threads 1024", "needs about"),
        ("stones --out /dev/null/run", "cannot be used as a run folder"),
    ],
)
def test_a_refused_run_leaves_nothing_behind(cli, tmp_path, line, cause):
    assert cause in cli.refusal("train", *shlex.split(line))
    assert not list(tmp_path.iterdir())


def test_divergence_ends_the_run_and_leaves_a_usable_model(cli):
    wild = ["--set", "learner.learning_rate=1000", "--set", "learner.weight_decay=1000"]
    done = cli.run("train", "stones", *SMALL, *wild, "--iterations", 50, "--out", "run", status=1)
    assert "training diverged" in done.stderr
    assert "Wrote" in cli("export", "run", "--out", "last.safetensors")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_run_with_the_bot_saved(cli, number):
    command = [cli.path, "train", "stones", *SMALL, "--out", "run"]
    with subprocess.Popen(command, cwd=cli.folder, stdout=subprocess.PIPE, text=True) as run:
        next(line for line in run.stdout if "iteration" in line)
        run.send_signal(number)
        assert "Interrupted." in run.communicate(timeout=60)[0]
    assert run.returncode == 0
    assert cli.json("analyze", "stones", "--bot", "run", "--nodes", 5)["nodes"] == 5


def test_a_terminal_gets_a_bar_that_fits_it(cli):
    screen, terminal = pty.openpty()
    command = [cli.path, "train", "connect-four", *SMALL, "--minutes", "0.05"]
    shown = b""
    with subprocess.Popen(
        command, cwd=cli.folder, stdout=terminal, env=os.environ | {"TERM": "xterm"}
    ):
        os.close(terminal)
        with suppress(OSError):  # how Linux reports the other end's closing
            while block := os.read(screen, 4096):
                shown += block
    os.close(screen)
    bars = [bar for bar in shown.decode().replace("\x1b[K", "").split("\r") if bar.startswith("[")]
    assert max(map(len, bars)) < 80
    parts = ["#", " left", "sims/s", "policy", "value", "draws", "%"]
    assert any(all(part in bar for part in parts) for bar in bars)


def test_the_main_executable_works_without_the_trainer(cli, tmp_path):
    assert not re.search(rb"libtorch\w*\.(so|dylib)", Path(cli.path).read_bytes())
    cli.path = shutil.copy(cli.path, tmp_path)
    assert "needs LibTorch" in cli.run("train", "stones", status=1).stderr
