import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}


def field(line, name):
    return int(re.search(rf" {name} (\d+)", line)[1])


@pytest.mark.parametrize("bot", [[], ["--bot=alphabeta"]])
def test_it_tells_how_it_stands_while_it_thinks(cli, bot):
    with subprocess.Popen([cli.path, "ugi", "stones", *bot], **PIPES) as engine:
        print("go infinite", file=engine.stdin, flush=True)
        first, second = engine.stdout.readline(), engine.stdout.readline()
        assert engine.communicate("stop\n", timeout=60)[0].splitlines()[-1].startswith("bestmove")
    assert " pv " in first
    assert 0 < field(first, "nodes") < field(second, "nodes")


def test_a_suspension_takes_none_of_a_bots_time():
    code = """import time, stonezero
bot, state = stonezero.Bot.shipped("stones"), stonezero.Game("stones").initial_state()
start = time.monotonic()
print(flush=True)
bot.choose(state, movetime=1000)
print(time.monotonic() - start)"""
    with subprocess.Popen([sys.executable, "-c", code], **PIPES) as program:
        program.stdout.readline()
        time.sleep(0.3)
        program.send_signal(signal.SIGSTOP)
        time.sleep(1)
        program.send_signal(signal.SIGCONT)
        assert float(program.communicate(timeout=60)[0]) > 1.8


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_stays_under_the_cap_through_a_game_of_full_trees(cli):
    def megabytes(name):
        status = Path(f"/proc/{engine.pid}/status").read_text()
        return int(re.search(rf"{name}:\s*(\d+)", status)[1]) / 1024

    def ask(lines, word):
        print(lines, file=engine.stdin, flush=True)
        replies = []
        while not replies or not replies[-1].startswith(word):
            replies.append(engine.stdout.readline())
            assert replies[-1]
        return replies

    with subprocess.Popen([cli.path, "ugi", "fal-dachai"], **PIPES) as engine:
        ask("setoption name Hash value 24\nisready", "readyok")
        idle, moves = megabytes("VmRSS"), ""
        for _ in range(8):
            *_, info, best = ask(
                f"position startpos moves {moves}\ngo nodes 1000000000", "bestmove"
            )
            assert field(info, "hashfull") >= 990
            moves += " " + best.split()[1]
        ask("go infinite\nisready", "readyok")
        ask("stop", "bestmove")
        assert 12 < megabytes("VmHWM") - idle < 25  # the search's code is paged in too
