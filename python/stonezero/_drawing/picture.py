"""Lays a position out as shapes."""

import itertools
from collections import Counter
from collections.abc import Iterator

from stonezero import _core
from stonezero._drawing import caption
from stonezero._drawing.grid import MARGIN, Fields, SquareGrid, grid_of
from stonezero._drawing.shapes import (
    INK,
    PAPER,
    Box,
    Disc,
    Line,
    Picture,
    Point,
    Polygon,
    Shape,
    Text,
)

CROSS_SYMBOL, CROSS = "\N{MULTIPLICATION SIGN}", "#e02424"
MARKS = ("#0072b2", "#009e73", "#cc3fa0", "#d55e00")  # in the order of the game's marks
LETTER_WIDTH = 0.58  # a usual letter's, as a share of the font's size
STATUS_SIZE, SUMMARY_SIZE = 16, 11
STATUS_REACH = 168  # the furthest that the token of its player lies from its middle


def _fitted(size: float, text: str, room: float) -> int:
    """The font's size, lowered if need be for the text to fit in so many pixels."""
    return max(1, int(min(size, room / (LETTER_WIDTH * len(text)))))


def _is_dark(colour: str) -> bool:
    red, green, blue = bytes.fromhex(colour[1:])
    return 0.299 * red + 0.587 * green + 0.114 * blue < 140


def _disc(colour: str, centre: Point, radius: float) -> list[Shape]:
    return [Disc(INK, centre, radius), Disc(colour, centre, radius - 1.5)]


def _stone(stone: Fields, centre: Point, radius: float) -> Iterator[Shape]:
    yield from _disc(stone["colour"], centre, radius)
    (x, y), symbol = centre, stone["symbol"]
    if symbol == CROSS_SYMBOL:
        arm = radius / 2
        yield Line(CROSS, Point(x - arm, y - arm), Point(x + arm, y + arm), 4)
        yield Line(CROSS, Point(x - arm, y + arm), Point(x + arm, y - arm), 4)
    elif symbol:
        ink = "#ffffff" if _is_dark(stone["colour"]) else INK
        yield Text(
            ink, centre, symbol, _fitted(1.2 * radius, symbol, 1.1 * radius), stone["letter"]
        )


def _stones(board: Fields, grid: SquareGrid, ranks: list[str]) -> Iterator[Shape]:
    by_letter = {stone["letter"]: stone for stone in board["stones"]}
    for rank, letters in enumerate(ranks):
        for file, letter in enumerate(letters):
            if letter in by_letter:
                yield from _stone(by_letter[letter], grid.centre(file, rank), 0.4 * grid.pitch)


def _marks(board: Fields, grid: SquareGrid, view: Fields) -> Iterator[Shape]:
    """Each is an outline. Those that share a cell lie one inside another."""
    drawn = Counter[str]()
    for mark, colour in zip(view["marks"], itertools.cycle(MARKS)):
        for square in mark["squares"]:
            centre = grid.centre(ord(square[0]) - ord("a"), int(square[1:]) - 1)
            yield Polygon(None, grid.corners(centre, 1.5 + 3 * drawn[square]), colour, 3)
            drawn[square] += 1


def _status(game: _core.Game, raw: bytes, grid: SquareGrid) -> Iterator[Shape]:
    words, player = caption.status(game, raw), caption.subject(game, raw)
    token = Point(max(MARGIN + 24, grid.width / 2 - STATUS_REACH), grid.floor + 36)
    size = _fitted(STATUS_SIZE, words, grid.width - 2 * (token.x + 16))
    yield Text(INK, Point(grid.width / 2, token.y), words, size)
    if player is not None:
        yield from _disc(game.board["colours"][player], token, 8)


def picture(game: _core.Game, raw: bytes) -> Picture:
    """Its size depends on the game alone, and its sides are multiples of 16."""
    board, view = game.board, game.view(raw)
    grid, ranks = grid_of(board), view["rows"][::-1]
    columns = int((grid.width - 16) / (LETTER_WIDTH * SUMMARY_SIZE))
    line_count = caption.line_count(game, columns)
    height = grid.floor + 48 + 16 * line_count
    background = [Box(PAPER, Point(0, 0), grid.width, height), *grid.shapes(ranks)]
    foreground = [*_stones(board, grid, ranks), *_marks(board, grid, view)]
    foreground += _status(game, raw, grid)
    sentences = [*view["summary"], view["ending"]]
    for number, line in enumerate(caption.lines(sentences, columns, line_count)):
        centre = Point(grid.width / 2, grid.floor + 55 + 15 * number)
        foreground.append(Text(INK, centre, line, SUMMARY_SIZE))
    return Picture(grid.width, height, game.text(raw), background, foreground)
