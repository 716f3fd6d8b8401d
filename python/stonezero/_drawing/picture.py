"""Lays a position out as shapes."""

from collections.abc import Iterable, Iterator

from stonezero import _core
from stonezero._drawing import caption, pieces
from stonezero._drawing.backgammon import BackgammonGrid
from stonezero._drawing.grid import MARGIN, Fields, SquareGrid, grid_of
from stonezero._drawing.scoreboard import Scoreboard
from stonezero._drawing.shapes import (
    INK,
    LETTER_WIDTH,
    PAPER,
    Box,
    Picture,
    Point,
    Shape,
    Text,
    fitted,
)

STATUS_SIZE, SUMMARY_SIZE = 16, 11
STATUS_REACH = 168  # the furthest that the token of its player lies from its middle


def _board(
    board: Fields, view: Fields, mover: int
) -> tuple[SquareGrid | Scoreboard, Iterable[Shape], Iterable[Shape]]:
    """Its layout, what lies in the background, and what stands on that."""
    ranks = view["rows"][::-1]
    if board.get("look") == "none":
        table = Scoreboard(board, view)
        return table, table.shapes(), table.contents()
    if board.get("look") == "backgammon":
        points = BackgammonGrid(board)
        contents = [*points.contents(view, mover), *pieces.marks(board, points, view)]
        return points, points.shapes(ranks), contents
    grid = grid_of(board)
    return grid, grid.shapes(ranks), pieces.shapes(board, grid, view)


def _status(game: _core.Game, raw: bytes, grid: SquareGrid | Scoreboard) -> Iterator[Shape]:
    words, player = caption.status(game, raw), caption.subject(game, raw)
    token = Point(max(MARGIN + 24, grid.width / 2 - STATUS_REACH), grid.floor + 36)
    size = fitted(STATUS_SIZE, words, grid.width - 2 * (token.x + 16))
    yield Text(INK, Point(grid.width / 2, token.y), words, size)
    if player is not None:
        yield from pieces.disc(game.board["colours"][player], token, 8)


def picture(game: _core.Game, raw: bytes) -> Picture:
    """Its size depends on the game alone, and its sides are multiples of 16."""
    view = game.view(raw)
    grid, ground, contents = _board(game.board, view, game.player(raw))
    columns = int((grid.width - 16) / (LETTER_WIDTH * SUMMARY_SIZE))
    line_count = caption.line_count(game, columns)
    height = grid.floor + 48 + 16 * line_count
    background = [Box(PAPER, Point(0, 0), grid.width, height), *ground]
    foreground = [*contents, *_status(game, raw, grid)]
    sentences = [*view["summary"], view["ending"]]
    for number, line in enumerate(caption.lines(sentences, columns, line_count)):
        centre = Point(grid.width / 2, grid.floor + 55 + 15 * number)
        foreground.append(Text(INK, centre, line, SUMMARY_SIZE))
    return Picture(grid.width, height, game.text(raw), background, foreground)
