"""Shows how time and memory grow with the number of games, and how soon a new bot moves.

Run it with scripts/python, on an idle Linux machine.
"""

import argparse
import statistics
import subprocess
import time

import stonezero
from measure import bench, median, short

SIZES = (1024, 4096, 16_384, 100_000)


def environment(game: str, rounds: int) -> None:
    """Memory is the growth of the peak over that of a single game, output arrays included."""
    least = bench("env", game, games=1, seconds=0.1)["peak_mb"]
    for games in SIZES:
        reports = [bench("env", game, games=games, seconds=0.5) for _ in range(rounds)]
        memory = (median(reports, "peak_mb") - least) * 2**20 / games
        print(
            f"  {games:>7,} games: {1e9 / median(reports):.1f} ns a step, {memory:.0f} bytes a game"
        )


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
    parser.add_argument("games", nargs="*", default=stonezero.game_names())
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    for game in options.games:
        print(game)
        environment(game, options.rounds)
        report = bench("selfplay", game, games=10_000, threads=2, seconds=1)
        print(f"  10,000 games in flight: {report['peak_mb']:.0f} MB, {short(report['rate'])}/s")
        waits = [1000 * first_move(game) for _ in range(4 * options.rounds)]
        print(f"  first move: {statistics.median(waits):.0f} ms, at most {max(waits):.0f}")


if __name__ == "__main__":
    main()
