import re
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_stays_under_the_cap_through_a_game_of_full_trees(cli):
    def megabytes(field):
        status = Path(f"/proc/{engine.pid}/status").read_text()
        return int(re.search(rf"{field}:\s*(\d+)", status)[1]) / 1024

    def ask(lines, word):
        print(lines, file=engine.stdin, flush=True)
        replies = []
        while not replies or not replies[-1].startswith(word):
            replies.append(engine.stdout.readline())
            assert replies[-1]
        return replies

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([cli.path, "ugi", "fal-dachai"], **pipes) as engine:
        ask("setoption name Hash value 24\nisready", "readyok")
        idle, moves = megabytes("VmRSS"), ""  # with the cache, which is 3 of the 24
        for _ in range(8):
            *_, info, best = ask(
                f"position startpos moves {moves}\ngo nodes 1000000000", "bestmove"
            )
            assert int(re.search(r"hashfull (\d+)", info)[1]) >= 990
            moves += " " + best.split()[1]
        ask("go infinite\nisready", "readyok")
        ask("stop", "bestmove")
        assert 12 < megabytes("VmHWM") - idle < 23
