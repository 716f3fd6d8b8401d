"""Shows how time and memory grow with the number of games, and how soon a new bot moves.

Run it with scripts/python, on an idle Linux machine.
"""

import argparse
import re
import statistics
import subprocess
import time
from pathlib import Path

import stonezero
from measure import median, python_steps

SIZES = (1024, 4096, 16_384, 100_000)


def peak_bytes(*arguments: str) -> int:
    """Of a bench command. getrusage would count this script's memory, from before the exec."""
    peak = 0
    with subprocess.Popen(["stonezero", "bench", *arguments], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text()
            peak = max([peak, *map(int, re.findall(r"VmHWM:\s*(\d+) kB", status))])
            time.sleep(0.005)
    return 1024 * peak


def environment(game: str, rounds: int) -> None:
    """Time is through Python. Memory is the native peak less a single game's, with its arrays."""

    def peak(games: int) -> int:
        return peak_bytes("env", game, f"--games={games}", "--seconds=0.2")

    for games in SIZES:
        rate = median([python_steps(game, games, 1) for _ in range(rounds)])
        memory = statistics.median(peak(games) - peak(1) for _ in range(rounds)) / games
        print(f"  {games:>7,} games: {1e9 / rate:.1f} ns a step, {memory:.0f} bytes a game")


def first_move(game: str) -> float:
    """Seconds from starting the engine to its move, after 800 simulations."""
    start = time.perf_counter()
    pipe = subprocess.PIPE
    with subprocess.Popen(["stonezero", "ugi", game], stdin=pipe, stdout=pipe, text=True) as engine:
        assert engine.stdin is not None
        assert engine.stdout is not None
        print("ugi\nisready\nposition startpos\ngo nodes 800", file=engine.stdin, flush=True)
        next(line for line in engine.stdout if line.startswith("bestmove"))
        return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=stonezero.game_names()[:3])
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    for game in options.games:
        print(game)
        environment(game, options.rounds)
        memory = peak_bytes("selfplay", game, "--games=10000", "--threads=2", "--seconds=1")
        print(f"  10,000 self-play games in flight: {memory / 2**20:.0f} MB")
        waits = [1000 * first_move(game) for _ in range(4 * options.rounds)]
        print(f"  first move: {statistics.median(waits):.0f} ms, at most {max(waits):.0f}")


if __name__ == "__main__":
    main()
