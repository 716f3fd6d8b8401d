"""Ctrl-C while a game file is compiled or tried ends the command, and all that it started."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

TINY = (Path(__file__).resolve().parents[1] / "data/games/tiny.cpp").read_text()
# Its trial would take hours, and is never taken for a hang.
DAWDLE = """const {
    [[maybe_unused]] static const auto* begun = std::fopen("begun", "w");
    for (const auto end = std::clock() + CLOCKS_PER_SEC; std::clock() < end;) {}
    for (const Square square"""
PYTHON = [sys.executable, "-c"]
COMMANDS = {
    "perft": ["stonezero", "perft", "../slow.cpp", "1"],
    "train": ["stonezero", "train", "../slow.cpp"],
    "Game": [*PYTHON, "import stonezero; stonezero.Game('../slow.cpp')"],
    "train()": [*PYTHON, "import stonezero; stonezero.train('../slow.cpp')"],
}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("interrupts")
    text = TINY.replace("const {\n    for (const Square square", DAWDLE)
    (folder / "slow.cpp").write_text(f"#include <cstdio>\n#include <ctime>\n{text}")
    (folder / "slow compiler").write_text("#!/bin/sh\ntouch begun\nsleep 600\ntrue\n")
    (folder / "slow compiler").chmod(0o755)
    return folder


def working_in(folder):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (process / "cwd").readlink() == folder:
                found.append(int(process.name))
    return found


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def interrupt(home, name, send, **variables):
    if "train" in name and not shutil.which("stonezero-train"):
        pytest.skip("built without LibTorch")
    folder = home / str(time.monotonic_ns())
    folder.mkdir()
    process = subprocess.Popen(
        COMMANDS[name],
        cwd=folder,
        env=os.environ
        | {"STONEZERO_CACHE_DIR": str(home / "cache"), "CXXFLAGS": "-O0"}
        | variables,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        wait_until((folder / "begun").exists)
        send(process.pid, signal.SIGINT)
        wait_until(lambda: not working_in(folder))
    finally:
        for left in working_in(folder):
            os.kill(left, signal.SIGKILL)
        said = process.communicate()[1]
    assert process.returncode == -signal.SIGINT
    assert "error" not in said.lower()


needs_proc = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")


@needs_proc
@pytest.mark.parametrize("send", [os.killpg, os.kill])
@pytest.mark.parametrize("name", COMMANDS)
def test_in_a_trial(home, name, send):
    interrupt(home, name, send)


@needs_proc
@pytest.mark.parametrize("send", [os.killpg, os.kill])
@pytest.mark.parametrize("name", COMMANDS)
def test_in_a_compile(home, name, send):
    interrupt(home, name, send, CXX=str(home / "slow compiler"))


def test_a_trial_that_blocks_is_ended(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("CXXFLAGS", "-O0")
    text = TINY.replace("Move move) const {", "Move move) const { pause();")
    (tmp_path / "tiny.cpp").write_text(f"#include <unistd.h>\n{text}")
    assert "`play` never returns" in cli.refusal("perft", "tiny.cpp", 1)
