"""Scores a Connect Four model on a folder of solved positions.

Each .txt file has a line for each position: the columns played so far, then seven letters for what
the mover gets by playing each column (W, D, L, or - if it is full). An error is a choice whose
letter is worse than the best.
"""

import argparse
import os
import re
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import stonezero
from runs import train

WORTH = "-LDW"
MAX_BYTES = 64 << 20
LINE = re.compile(r"([1-7]*)\s*([WDL-]{7})")
Case = TypeVar("Case")


def read_lines(path: Path, parse: Callable[[str], Case]) -> list[Case]:
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path}: is over {MAX_BYTES >> 20} MB")
    cases = []
    for number, line in enumerate(path.read_text("utf-8-sig", "replace").splitlines(), 1):
        try:
            if line.strip():
                cases.append(parse(line.strip().upper()))
        except ValueError as error:
            raise ValueError(f"{path}, line {number}: {error}") from None
    if not cases:
        raise ValueError(f"{path}: has no positions")
    return cases


def read(path: Path) -> list[tuple[stonezero.State, str]]:
    start = stonezero.Game("connect-four").initial_state()

    def parse(line: str) -> tuple[stonezero.State, str]:
        if not (found := LINE.fullmatch(line)):
            raise ValueError("expected the columns played, then seven of W, D, L and -")
        state = start
        for column in found[1]:
            state = state.play(column)
        if [letter != "-" for letter in found[2]] != list(state.action_mask()):
            raise ValueError("its letters do not match the columns that can be played")
        return state, found[2]

    return read_lines(path, parse)


def error_rate(bot: stonezero.Bot, path: Path, nodes: int) -> float:
    cases = read(path)

    def errs(case: tuple[stonezero.State, str]) -> bool:
        state, letters = case
        chosen = state.action(bot.choose(state, nodes=nodes))
        return letters[chosen] != max(letters, key=WORTH.index)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return sum(pool.map(errs, cases)) / len(cases)


def chosen_bot(options: argparse.Namespace) -> stonezero.Bot:
    if options.minutes is None:
        return (
            stonezero.Bot.load(options.bot)
            if options.bot
            else stonezero.Bot.shipped("connect-four")
        )
    with tempfile.TemporaryDirectory() as folder:
        flags = (f"--minutes={options.minutes}", f"--seed={options.seed}", "--device=cpu")
        train(Path(folder), "connect-four", *flags, quiet=True)
        return stonezero.Bot.load(Path(folder))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of such files, or one of them")
    which = parser.add_mutually_exclusive_group()
    which.add_argument(
        "--bot", type=Path, help="a model or a run folder (default: the shipped one)"
    )
    which.add_argument("--minutes", type=float, help="score a new default run of this length")
    parser.add_argument("--seed", type=int, default=1, help="of that run")
    parser.add_argument("--nodes", type=int, default=600, help="simulations for each position")
    options = parser.parse_args()
    try:
        folder = options.folder
        if not (paths := sorted(folder.glob("*.txt")) if folder.is_dir() else [folder]):
            raise ValueError(f"{folder}: has no .txt files")
        for path in paths:
            read(path)  # so that a bad file is refused before a run
        bot = chosen_bot(options)
        for path in paths:
            print(f"{path.stem}: {error_rate(bot, path, options.nodes):.1%}", flush=True)
    except (ValueError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
