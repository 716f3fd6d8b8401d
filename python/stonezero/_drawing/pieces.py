"""What stands on a board: stones, counts, stacks, marks and walls."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator

from stonezero._drawing.grid import Fields, SquareGrid
from stonezero._drawing.shapes import (
    INK,
    PAPER,
    Box,
    Disc,
    Line,
    Point,
    Polygon,
    Shape,
    Text,
    fitted,
)

CROSS_SYMBOL, CROSS = "\N{MULTIPLICATION SIGN}", "#e02424"
MARKS = ("#0072b2", "#009e73", "#cc3fa0", "#d55e00")  # in the order of the game's marks
SEED, WALL = "#f3e3bd", "#5b2f12"
MOST_SEEDS = 24  # that are drawn in a pit, beside their number
GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def _is_dark(colour: str) -> bool:
    red, green, blue = bytes.fromhex(colour[1:])
    return 0.299 * red + 0.587 * green + 0.114 * blue < 140


def ink_on(colour: str) -> str:
    return "#ffffff" if _is_dark(colour) else INK


def disc(colour: str, centre: Point, radius: float) -> list[Shape]:
    return [Disc(INK, centre, radius), Disc(colour, centre, radius - 1.5)]


def _figure(stone: Fields, centre: Point, pitch: float) -> Iterator[Shape]:
    colour, scale = stone["colour"], pitch / 100
    for outline in stone["figure"]:
        corners = [Point(centre.x + scale * x, centre.y + scale * y) for x, y in outline["corners"]]
        if outline["width"]:
            yield Polygon(None, corners, colour, scale * outline["width"])
        else:
            yield Polygon(colour, corners, "#c9c9c9" if _is_dark(colour) else INK, 1)
    is_tile = [outline["width"] for outline in stone["figure"]] == [0]  # one solid shape
    if is_tile and (symbol := stone["symbol"]):
        size = fitted(0.45 * pitch, symbol, 0.7 * pitch)
        yield Text(ink_on(colour), centre, symbol, size, stone["letter"])


def _stone(stone: Fields, centre: Point, radius: float) -> Iterator[Shape]:
    yield from disc(stone["colour"], centre, radius)
    (x, y), symbol = centre, stone["symbol"]
    if symbol == CROSS_SYMBOL:
        arm = radius / 2
        yield Line(CROSS, Point(x - arm, y - arm), Point(x + arm, y + arm), 4)
        yield Line(CROSS, Point(x - arm, y + arm), Point(x + arm, y - arm), 4)
    elif symbol:
        ink = ink_on(stone["colour"])
        yield Text(ink, centre, symbol, fitted(1.2 * radius, symbol, 1.1 * radius), stone["letter"])


def _pile(board: Fields, pile: Fields, centre: Point, pitch: float) -> Iterator[Shape]:
    """A stack is seen from the side, at the cell's left, and a count is at its lower right."""
    (x, y), count = centre, pile["count"]
    colours = {stone["letter"]: stone["colour"] for stone in board["stones"]}
    height = pitch * min(0.16, 0.9 / max(len(pile["under"]), 1))
    for level, letter in enumerate(reversed(pile["under"])):
        left, top = x - 0.47 * pitch, y + 0.45 * pitch - (level + 1) * height
        yield Box(INK, Point(left, top), 0.3 * pitch, height)
        yield Box(colours[letter], Point(left + 1, top + 0.5), 0.3 * pitch - 2, height - 1)
    for seed in range(min(count, MOST_SEEDS) if board.get("look") == "pits" else 0):
        reach = 0.3 * pitch * math.sqrt((seed + 0.5) / max(min(count, MOST_SEEDS), 7))
        angle = seed * GOLDEN_ANGLE
        yield from disc(
            SEED, Point(x + reach * math.cos(angle), y + reach * math.sin(angle)), 0.1 * pitch
        )
    if count:
        badge = Point(x + 0.3 * pitch, y + 0.3 * pitch)
        yield from disc(PAPER, badge, 0.2 * pitch)
        yield Text(INK, badge, str(count), fitted(0.26 * pitch, str(count), 0.3 * pitch))


def _wall(wall: Fields, centre: Point, pitch: float) -> Shape:
    right, up = wall["side"]
    x, y = centre.x + right * pitch / 2, centre.y - up * pitch / 2
    ends = (-0.45 * pitch, (wall["length"] - 0.55) * pitch)
    start, end = (Point(x + abs(up) * along, y - abs(right) * along) for along in ends)
    return Line(WALL, start, end, pitch / 6)


def marks(board: Fields, grid: SquareGrid, view: Fields) -> Iterator[Shape]:
    """Each is a wall or an outline. Outlines that share a cell lie one inside another."""
    drawn = Counter[str]()
    for mark, colour in zip(view["marks"], itertools.cycle(MARKS)):
        for square in mark["squares"]:
            if wall := board.get("walls", {}).get(mark["name"]):
                yield _wall(wall, grid.at(square), grid.pitch)
                continue
            yield Polygon(None, grid.corners(grid.at(square), 1.5 + 3 * drawn[square]), colour, 3)
            drawn[square] += 1


def shapes(board: Fields, grid: SquareGrid, view: Fields) -> Iterator[Shape]:
    by_letter = {stone["letter"]: stone for stone in board["stones"]}
    radius = grid.pitch * (0.47 if board.get("look") == "crossings" else 0.4)
    for rank, letters in enumerate(reversed(view["rows"])):
        for file, letter in enumerate(letters):
            if stone := by_letter.get(letter):
                centre = grid.at(f"{chr(ord('a') + file)}{rank + 1}")
                drawn = "figure" in stone
                yield from (
                    _figure(stone, centre, grid.pitch) if drawn else _stone(stone, centre, radius)
                )
    for square, pile in view.get("piles", {}).items():
        yield from _pile(board, pile, grid.at(square), grid.pitch)
    yield from marks(board, grid, view)
