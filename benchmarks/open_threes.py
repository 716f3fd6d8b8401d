"""Counts the open threes that a Gomoku bot blocks, in made-up positions with no other threat."""

import argparse
import itertools
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import stonezero
from measure import verdict

GAME_FILE = Path(__file__).resolve().parents[1] / "examples/games/gomoku.cpp"
SIZE = 15
POSITIONS = 100
MOVETIME = 20
WAYS = [(1, 0), (0, 1), (1, 1), (1, -1)]
THREES = [".XXX..", "..XXX.", ".XX.X.", ".X.XX."]  # one more X makes an open four

Point = tuple[int, int]  # file and rank
Board = dict[Point, str]  # O is to move, and X has the three


def runs(length: int) -> Iterator[list[Point]]:
    for file, rank, (right, up) in itertools.product(range(SIZE), range(SIZE), WAYS):
        points = [(file + i * right, rank + i * up) for i in range(length)]
        if all(0 <= each < SIZE for each in points[-1]):
            yield points


FIVES, SIXES = list(runs(5)), list(runs(6))


def text(board: Board, points: list[Point]) -> str:
    return "".join(board.get(point, ".") for point in points)


def has_open_three(board: Board) -> bool:
    return any(text(board, points) in THREES for points in SIXES)


def made_up(dice: random.Random) -> Board:
    """Apart from the three, neither side has three stones that could be part of one five."""
    while True:
        line = dice.choice(SIXES)
        three = {p for p, each in zip(line, dice.choice(THREES), strict=True) if each == "X"}
        near = [
            (file, rank)
            for file, rank in itertools.product(range(SIZE), repeat=2)
            if max(abs(file - line[2][0]), abs(rank - line[2][1])) <= 5 and (file, rank) not in line
        ]
        others = dice.randint(0, 5)
        stones = "X" * others + "O" * (others + dice.choice([2, 3]))
        board = dict(zip(dice.sample(near, len(stones)), stones, strict=True))
        board |= dict.fromkeys(three, "X")
        threats = [
            {point for point in points if point in board}
            for points in FIVES
            if re.fullmatch("X{3,}|O{3,}", text(board, points).replace(".", ""))
        ]
        if all(threat == three for threat in threats):
            return board


def state_of(game: stonezero.Game, board: Board) -> stonezero.State:
    first_moves = len(board) % 2 == 0
    letters = str.maketrans("OX", "BW" if first_moves else "WB")
    ranks = [text(board, [(file, rank) for file in range(SIZE)]) for rank in range(SIZE)]
    stones = re.sub(r"\.+", lambda run: str(len(run[0])), "/".join(reversed(ranks)))
    return game.state(f"{stones.translate(letters)} {'b' if first_moves else 'w'}")


def check(source: Path) -> bool:
    game = stonezero.Game(GAME_FILE, rules={"size": SIZE})
    bot = stonezero.Bot.load(source, game=game)
    dice = random.Random(1)
    blocked = 0
    for _ in range(POSITIONS):
        board = made_up(dice)
        move = bot.choose(state_of(game, board), movetime=MOVETIME)
        blocked += not has_open_three(board | {(ord(move[0]) - ord("a"), int(move[1:]) - 1): "O"})
    print(f"It blocks {blocked} of {POSITIONS} open threes at {MOVETIME} ms")
    return verdict("98", blocked >= 98)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bot", type=Path, help="a model or run folder")
    sys.exit(0 if check(parser.parse_args().bot) else 1)
