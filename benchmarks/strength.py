"""Plays the matches of docs/performance.md, against the first release and between threads.

Run it with scripts/python, on an idle machine. It exits with 1 if a target is not met.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import release
import stonezero
from measure import Report, launch, verdict
from runs import train

Options = argparse.Namespace


def model(options: Options, game: str) -> str:
    return str(options.bot or release.ROOT / f"models/{game}.safetensors")


def match(game: str, ours: str, theirs: str, movetime: int, *flags: object) -> Report:
    """`movetime` is for each side that has no budget in its name."""
    result = launch(
        "stonezero", "arena", game, ours, theirs, "--movetime", movetime, *flags, "--json"
    )
    low, high = result["score_interval"]
    print(
        f"  {result['wins']} wins, {result['draws']} draws, {result['losses']} losses: "
        f"{result['score']:.1%} ({low:.1%} to {high:.1%})"
    )
    if result["forfeits"]:
        sys.exit("error: the release forfeited a game, so the score means nothing")
    return result


def against_release(options: Options, game: str, ours: str, movetime: int, *flags: str) -> Report:
    theirs = release.engine(options.release, game, *flags)
    return match(game, ours, theirs, movetime, "--games", options.games, "--seed", options.seed)


def stones(options: Options) -> bool:
    """The shipped Stones! bot at 5 ms, against the release's at 40 ms"""
    result = against_release(options, "stones", model(options, "stones") + "@movetime=5", 40)
    return verdict("50%", result["score"] >= 0.5)


def default_run(options: Options) -> bool:
    """The default Stones! run against the release's shipped bot, at 10 ms each"""
    with tempfile.TemporaryDirectory() as folder:
        if options.bot is None:
            train(Path(folder), "stones", "--device=cpu", f"--seed={options.seed}", quiet=True)
        result = against_release(options, "stones", str(options.bot or folder), 10)
    return verdict("50%", result["score"] >= 0.5)


def fal_dachai(options: Options) -> bool:
    """The shipped Fal Dachai bot against the release's alphabeta, at 20 ms each"""
    ours = model(options, "fal-dachai")
    result = against_release(options, "fal-dachai", ours, 20, "--bot", "alphabeta")
    met = result["score"] >= 0.72 and result["losses"] <= 0.03 * options.games
    return verdict("72%, with at most 3% lost,", met)


def threads(options: Options) -> bool:
    """Two search threads against one, at 100 ms, by SPRT"""
    ours = model(options, options.game)
    # From the usual short openings, nine games of Stones! in ten are drawn, and tell nothing.
    flags = ("--sprt", "0,30", "--opening-moves", 8, "--seed", options.seed)
    result = match(options.game, ours + "@threads=2", ours, 100, *flags)
    return verdict("A win", result["sprt"]["result"] == "elo1")


def move_times(game: str, bot: str, movetime: int) -> list[float]:
    """In milliseconds, from `go` to `bestmove`, over games of the engine against itself."""
    command = ["stonezero", "ugi", game, "--bot", bot]
    times: list[float] = []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as ugi:

        def ask(lines: str, answer: str) -> str:
            print(lines, file=ugi.stdin, flush=True)
            return next(line for line in ugi.stdout or () if line.startswith(answer)).split()[-1]

        while len(times) < 200:
            state = stonezero.Game(game).initial_state()
            ask("uginewgame\nisready", "readyok")
            while state.result == "none":
                start = time.perf_counter()
                move = ask(f"position fen {state}\ngo movetime {movetime}", "bestmove")
                times.append(1000 * (time.perf_counter() - start))
                state = state.play(move)
    return times


def clock(options: Options) -> bool:
    """The shipped bots' mean time for a move"""
    met = True
    for game, movetime in (("stones", 5), ("stones", 10), ("fal-dachai", 20), ("connect-four", 10)):
        mean = statistics.mean(move_times(game, model(options, game), movetime))
        print(f"  {game} at {movetime} ms: {mean:.2f} ms")
        met = met and mean <= 1.1 * movetime + 1
    return verdict("1.1 times movetime and 1 ms", met)


ROWS: dict[str, Callable[[Options], bool]] = {
    row.__name__.replace("_", "-"): row for row in (stones, default_run, fal_dachai, threads, clock)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="+", choices=ROWS, metavar="ROW", help=", ".join(ROWS))
    parser.add_argument("--bot", type=Path, help="a model or run folder, in place of the row's own")
    parser.add_argument("--game", default="stones", help="for threads; a game file needs --bot")
    parser.add_argument("--games", type=int, default=400)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--release", type=Path, default=release.DEFAULT_FOLDER, help="where to build the release"
    )
    options = parser.parse_args()
    met = []
    for name in options.rows:
        print(ROWS[name].__doc__, flush=True)
        met.append(ROWS[name](options))
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
