"""What an outside engine sees of arena."""

import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

# It answers the handshake, and on `go` runs its first argument.
ENGINE = """while read -r word _; do
  case $word in ugi) echo ugiok;; isready) echo readyok;; go) eval "$1";; esac
done"""


def engine(folder, on_go):
    (folder / "engine.sh").write_text(ENGINE)
    return f"ugi:sh engine.sh {shlex.quote(on_go)}"


def wait_for(condition):
    limit = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < limit
        time.sleep(0.01)


def number_in(path):
    wait_for(lambda: path.exists() and path.read_text().endswith("\n"))
    return int(path.read_text())


def alive(process_id):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(process_id)], capture_output=True)
    return state.stdout.strip()[:1] not in (b"", b"Z")


def test_the_engine_hears_what_the_protocol_promises_over_a_pipe(cli, tmp_path):
    ours = f"{shlex.quote(cli.path)} ugi connect-four --bot random"
    tapped = f"ugi:test -p /dev/stdin && test -p /dev/stdout && tee heard </dev/stdin | {ours}"
    done = cli.run("arena", "connect-four", "random", tapped, "--games=1", "--verbose")
    heard = " ".join(line.split()[0] for line in (tmp_path / "heard").read_text().splitlines())
    moves = heard.count("go")
    assert moves > 0
    assert heard == "ugi isready uginewgame isready " + "position isready go " * moves + "quit"
    assert done.stderr.count("'bestmove ") == moves


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_engine_outlives_a_stopped_match(cli, tmp_path, number):
    stubborn = engine(tmp_path, "trap '' HUP INT TERM; sleep 100 & echo $! >child; wait")
    command = [cli.path, "arena", "stones", "random", stubborn, "--threads=1"]

    def heed_interrupts():  # a shell's background job, as these tests may be, ignores them
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(command, cwd=tmp_path, preexec_fn=heed_interrupts) as arena:
        try:
            child = number_in(tmp_path / "child")
            arena.send_signal(number)
            assert arena.wait(timeout=60) == -number
        finally:
            arena.kill()
    try:
        wait_for(lambda: not alive(child))
    finally:
        if alive(child):
            os.kill(child, signal.SIGKILL)


@pytest.mark.parametrize("wrapper", ["", "setsid"])
def test_no_engine_outlives_a_finished_match(cli, tmp_path, wrapper):
    if wrapper and sys.platform != "linux":
        pytest.skip("only Linux shows a process that has left its group")
    on_go = f"{wrapper} sleep 100 >/dev/null 2>&1 & echo $! >child; echo bestmove z9"
    careless = engine(tmp_path, on_go)
    cli("arena", "stones", "random", careless, "--games=1")
    child = number_in(tmp_path / "child")
    wait_for(lambda: not alive(child))


def test_a_suspended_referee_forfeits_no_engine(tmp_path):
    # As when a laptop sleeps, the engine answers only once the referee is awake again.
    on_go = "echo $$ >thinking; until [ -e awake ]; do sleep 0.05; done; echo bestmove 4"
    code = f"""import stonezero
state = stonezero.Game("connect-four").initial_state()
print(stonezero.Bot.load({engine(tmp_path, on_go)!r}).choose(state, nodes=1))"""
    command = [sys.executable, "-c", code]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as referee:
        number_in(tmp_path / "thinking")
        referee.send_signal(signal.SIGSTOP)
        time.sleep(5.2)  # all its patience
        referee.send_signal(signal.SIGCONT)
        time.sleep(0.1)
        Path(tmp_path, "awake").touch()
        assert referee.communicate(timeout=60)[0] == "4\n"
