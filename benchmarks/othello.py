"""Trains Othello from its plain example file, and measures the bot against others' work.

The solved positions are .obf files: 64 squares from a1, the mover, then MOVE:SCORE pairs. An error
turns a win into a draw or a loss, or a draw into a loss. The match is against GRhino, from Debian's
package grhino. Run it with scripts/python, on an idle machine. It exits with 1 if a target is not
met.
"""

import argparse
import os
import re
import shlex
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import stonezero
from measure import verdict
from runs import play, train
from solved_positions import read_lines

GAME_FILE = Path(__file__).resolve().parents[1] / "examples/games/othello.cpp"
LINE = re.compile(r"([XO-]{64})\s+([XO])\s*;(.*)")
SCORE = re.compile(r"([A-H][1-8]):([+-]?\d+)")
LETTERS = str.maketrans("XO", "BW")
NODES = 10_000
MOST_ERRORS = 48 / 876
MOVETIME = 20
OPENING_MOVES = 6

Case = tuple[stonezero.State, dict[str, int]]  # with each move's result: 1, 0 or -1


def parse_case(game: stonezero.Game, line: str) -> Case:
    if not (found := LINE.fullmatch(line)):
        raise ValueError("expected 64 of X, O and -, the mover, a semicolon, and MOVE:SCORE pairs")
    ranks = [found[1][first : first + 8] for first in range(56, -8, -8)]
    board = re.sub("-+", lambda run: str(len(run[0])), "/".join(ranks)).translate(LETTERS)
    state = game.state(f"{board} {found[2].translate(LETTERS).lower()}")
    results = {move.lower(): max(-1, min(1, int(lead))) for move, lead in SCORE.findall(found[3])}
    if sorted(results) != state.legal_moves():
        raise ValueError("its scores are not those of the legal moves")
    return state, results


def check_positions(bot: stonezero.Bot, sets: dict[str, list[Case]]) -> bool:
    def errs(case: Case) -> bool:
        state, results = case
        return results[bot.choose(state, nodes=NODES)] < max(results.values())

    print(f"Errors at {NODES:,} nodes")
    total = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for name, cases in sets.items():
            total += (errors := sum(pool.map(errs, cases)))
            print(f"  {name}: {errors} of {len(cases)}", flush=True)
    count = sum(map(len, sets.values()))
    print(f"  All: {total} of {count}")
    return verdict(f"At most {MOST_ERRORS * count:.0f}", total <= round(MOST_ERRORS * count))


def check_match(bot: Path, rhino: Path, games: int) -> bool:
    print(f"At {MOVETIME} ms against gtp-rhino --level 4, from {OPENING_MOVES} random moves")
    flags = [f"--movetime={MOVETIME}", f"--opening-moves={OPENING_MOVES}", f"--games={games}"]
    score = play([str(GAME_FILE)], str(bot), f"gtp:{shlex.quote(str(rhino))} --level 4", *flags)
    return verdict("90%", score >= 0.9)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of .obf files")
    parser.add_argument("--bot", type=Path, help="a model or run folder, in place of a new run")
    parser.add_argument("--rhino", type=Path, default=Path("/usr/games/gtp-rhino"))
    parser.add_argument("--games", type=int, default=100, help="against it; 0 skips the match")
    options = parser.parse_args()
    game = stonezero.Game(GAME_FILE)
    try:
        paths = sorted(options.folder.glob("*.obf"))
        sets = {path.stem: read_lines(path, lambda line: parse_case(game, line)) for path in paths}
        if not sets:
            raise ValueError(f"{options.folder}: has no .obf files")
        if options.games > 0 and not options.rhino.exists():
            raise ValueError(f"{options.rhino} is not there; install grhino, or give --games 0")
        with tempfile.TemporaryDirectory() as folder:
            bot = options.bot or Path(folder)
            if options.bot is None:
                train(bot, str(GAME_FILE), "--device=cpu", "--minutes=5", quiet=True)
            met = check_positions(stonezero.Bot.load(bot, game=game), sets)
            if options.games > 0:
                met = check_match(bot, options.rhino, options.games) and met
    except (ValueError, OSError) as error:
        parser.error(str(error))
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()
