"""Where a board's cells and their labels lie in a picture. Files and ranks count from 0."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from stonezero._drawing.shapes import INK, Box, Point, Polygon, Shape, Text

Fields: TypeAlias = Mapping[str, Any]  # of a struct in env/rules/view.h

MARGIN = 32  # at each side, and half as much above and below
LEAST_WIDTH = 384  # of a picture, so that a small board has room for its caption
LABEL_SIZE = 14
DARK, LIGHT, SEAM = "#c8a877", "#e3cfa6", "#a9884f"
HOLE = " "


def _padded(length: float) -> int:
    """Video encoders want a picture's sides to be multiples of 16."""
    return 16 * math.ceil(length / 16)


class SquareGrid:
    """Cells are `pitch` apart in a rank. The picture is `width` wide, and they end at `floor`."""

    def __init__(self, board: Fields) -> None:
        self._board = board
        longest = max(board["files"], board["ranks"])
        self.pitch = 64 if longest <= 5 else 48 if longest <= 11 else 32
        across, down = self._extent()
        self.width = max(LEAST_WIDTH, _padded(across + 2 * MARGIN))
        self.floor = _padded(MARGIN / 2 + down)
        self._near_left = Point((self.width - across) / 2, self.floor)

    def centre(self, file: float, rank: float) -> Point:
        x, y = self._near_left
        return Point(x + (file + 0.5) * self.pitch, y - (rank + 0.5) * self.pitch)

    def corners(self, centre: Point, inset: float) -> list[Point]:
        """Those of a cell's outline, drawn so far inside it."""
        reach = self.pitch / 2 - inset
        signs = ((-1, -1), (1, -1), (1, 1), (-1, 1))
        return [Point(centre.x + dx * reach, centre.y + dy * reach) for dx, dy in signs]

    def shapes(self, ranks: Sequence[str]) -> Iterator[Shape]:
        """The empty board. `ranks` has each rank's letters, from the nearest, to show the holes."""
        for rank, letters in enumerate(ranks):
            yield from (self._cell(file, rank) for file, at in enumerate(letters) if at != HOLE)
            if letters.strip(HOLE) and not self._board["drops"]:  # a drop names no rank
                yield Text(INK, self._rank_label(rank, letters), str(rank + 1), LABEL_SIZE)
        for file, label in enumerate(self._board["file_labels"]):
            letters = "".join(each[file] for each in ranks)
            if letters.strip(HOLE):
                yield Text(INK, self._file_label(file, letters), label, LABEL_SIZE)

    def _extent(self) -> tuple[float, float]:
        return self._board["files"] * self.pitch, self._board["ranks"] * self.pitch

    def _cell(self, file: int, rank: int) -> Shape:
        corner = self.corners(self.centre(file, rank), 0)[0]
        return Box(LIGHT if (file + rank) % 2 else DARK, corner, self.pitch, self.pitch)

    def _rank_label(self, rank: int, letters: str) -> Point:
        x, y = self.centre(-0.5, rank)
        return Point(x - MARGIN / 2, y)

    def _file_label(self, file: int, letters: str) -> Point:
        return Point(self.centre(file, 0).x, self.floor + 12)


class HexagonalGrid(SquareGrid):
    """Hexagons stand on a corner, and each rank lies half a cell right of the one below.

    Holes may cut a whole corner away, so a label lies beside its line's cells: a file's before the
    first, and a rank's after the last, where the two cannot meet.
    """

    RISE = math.sqrt(3) / 2  # from one rank to the next, in pitches
    RADIUS = 1 / math.sqrt(3)  # from a cell's centre to a corner

    def centre(self, file: float, rank: float) -> Point:
        x, y = self._near_left
        right, up = file + rank / 2 + 0.5, rank * self.RISE + self.RADIUS
        return Point(x + right * self.pitch, y - up * self.pitch)

    def corners(self, centre: Point, inset: float) -> list[Point]:
        reach = (self.pitch - 2 * inset) * self.RADIUS
        angles = (step * math.pi / 3 for step in range(6))
        return [
            Point(centre.x + reach * math.sin(a), centre.y - reach * math.cos(a)) for a in angles
        ]

    def _extent(self) -> tuple[float, float]:
        steps = self._board["ranks"] - 1
        across, down = self._board["files"] + steps / 2, steps * self.RISE + 2 * self.RADIUS
        return across * self.pitch, down * self.pitch

    def _cell(self, file: int, rank: int) -> Shape:
        return Polygon(LIGHT, self.corners(self.centre(file, rank), 0), SEAM, 1)

    def _rank_label(self, rank: int, letters: str) -> Point:
        cells = len(letters.rstrip(HOLE))
        return self.centre(cells - 0.5 + LABEL_SIZE / self.pitch, rank)

    def _file_label(self, file: int, letters: str) -> Point:
        holes = len(letters) - len(letters.lstrip(HOLE))
        return self.centre(file, holes - 0.5 - LABEL_SIZE / self.pitch)


def grid_of(board: Fields) -> SquareGrid:
    return HexagonalGrid(board) if board["cells"] == "hexagonal" else SquareGrid(board)
