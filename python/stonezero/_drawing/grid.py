"""Where a board's cells and their labels lie in a picture. Files and ranks count from 0."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from stonezero._drawing.shapes import INK, Box, Disc, Line, Point, Polygon, Shape, Text

Fields: TypeAlias = Mapping[str, Any]  # of a struct in env/rules/view.h

MARGIN = 32  # at each side, and half as much above and below
LEAST_WIDTH = 384  # of a picture, so that a small board has room for its caption
LABEL_SIZE = 14
DARK, LIGHT, SEAM = "#c8a877", "#e3cfa6", "#a9884f"
WOOD, PIT = "#dcb468", "#8a6234"
HOLE = " "


def place_of(square: str) -> tuple[int, int]:
    return ord(square[0]) - ord("a"), int(square[1:]) - 1


def _mixed(colour: str, other: str, share: float) -> str:
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(own + share * (more - own)) for own, more in pairs).hex()


def _padded(length: float) -> int:
    """Video encoders want a picture's sides to be multiples of 16."""
    return 16 * math.ceil(length / 16)


class SquareGrid:
    """Cells are `pitch` apart in a rank. The picture is `width` wide, and they end at `floor`."""

    def __init__(self, board: Fields) -> None:
        self._board = board
        longest = max(board["files"], board["ranks"])
        self.pitch = 64 if longest <= 5 else 48 if longest <= 11 else 32
        self._look = board.get("look", "chequered")
        self._places = {place_of(name): at for name, at in board.get("places", {}).items()}
        across, down = self._extent()
        # Places may lie beyond the usual cells.
        left, right, low, high = (self.pitch * each for each in self._overhang())
        across, down = across + left + right, down + low + high
        self.width = max(LEAST_WIDTH, _padded(across + 2 * MARGIN))
        self.floor = _padded(MARGIN / 2 + down)
        self._near_left = Point((self.width - across) / 2 + left, self.floor - low)

    def centre(self, file: float, rank: float) -> Point:
        x, y = self._near_left
        return Point(x + (file + 0.5) * self.pitch, y - (rank + 0.5) * self.pitch)

    def at(self, square: str) -> Point:
        """Where it is drawn."""
        if (place := self._places.get(place_of(square))) is None:
            return self.centre(*place_of(square))
        x, y = self.centre(0, 0)
        return Point(x + place["right"] * self.pitch, y - place["up"] * self.pitch)

    def corners(self, centre: Point, inset: float) -> list[Point]:
        """Those of a cell's outline, drawn so far inside it."""
        reach = self.pitch / 2 - inset
        signs = ((-1, -1), (1, -1), (1, 1), (-1, 1))
        return [Point(centre.x + dx * reach, centre.y + dy * reach) for dx, dy in signs]

    def shapes(self, ranks: Sequence[str]) -> Iterator[Shape]:
        """The empty board. `ranks` has each rank's letters, from the nearest, to show the holes."""
        cells = [
            f"{chr(ord('a') + file)}{rank + 1}"
            for rank, letters in enumerate(ranks)
            for file, letter in enumerate(letters)
            if letter != HOLE
        ]
        yield from self._ground(cells)
        for start, end in self._board.get("links", []):
            yield Line(INK, self.at(start), self.at(end), 1 if self._look == "crossings" else 3)
        dot = self.pitch / (12 if self._look == "crossings" else 8)
        yield from (Disc(INK, self.at(square), dot) for square in self._board.get("dots", []))
        unmoved = {place_of(square) for square in cells} - self._places.keys()
        for rank, letters in enumerate(ranks):
            if (
                any(rank == at[1] for at in unmoved) and not self._board["drops"]
            ):  # no rank is named
                yield Text(INK, self._rank_label(rank, letters), str(rank + 1), LABEL_SIZE)
        for file, label in enumerate(self._board["file_labels"]):
            if any(file == at[0] for at in unmoved):
                letters = "".join(each[file] for each in ranks)
                yield Text(INK, self._file_label(file, letters), label, LABEL_SIZE)

    def _overhang(self) -> tuple[float, float, float, float]:
        """In cells: to the left, to the right, below and above."""
        across, down = (each / self.pitch - 1 for each in self._extent())
        places = self._places.values()
        rights = [0, across, *(at["right"] for at in places)]
        ups = [
            0,
            down,
            *(at["up"] + way * (at["height"] - 1) / 2 for at in places for way in (-1, 1)),
        ]
        return -min(rights), max(rights) - across, -min(ups), max(ups) - down

    def _ground(self, cells: Sequence[str]) -> Iterator[Shape]:
        ground = self._board.get("ground")
        if self._look in ("chequered", "lined"):
            yield from (self._cell(square, ground) for square in cells)
        else:
            yield from self._slab(ground)
        for square, colour in self._board.get("tints", {}).items():
            yield Polygon(colour, self.corners(self.at(square), 1), colour, 0.5)
        for square in cells if self._look == "pits" else ():
            (x, y), radius = self.at(square), 0.45 * self.pitch
            reach = self.pitch * (self._places.get(place_of(square), {}).get("height", 1) - 1) / 2
            yield from (Disc(PIT, Point(x, y + way * reach), radius) for way in (-1, 1))
            if reach:
                yield Box(PIT, Point(x - radius, y - reach), 2 * radius, 2 * reach)

    def _slab(self, ground: str | None) -> Iterator[Shape]:
        margin = (self.width - self._extent()[0] - self.pitch * sum(self._overhang()[:2])) / 2
        top = self.floor - self._extent()[1] - self.pitch * sum(self._overhang()[2:])
        yield Box(ground or WOOD, Point(margin, top), self.width - 2 * margin, self.floor - top)

    def _extent(self) -> tuple[float, float]:
        return self._board["files"] * self.pitch, self._board["ranks"] * self.pitch

    def _cell(self, square: str, ground: str | None) -> Shape:
        corners = self.corners(self.at(square), 0)
        if self._look == "lined":
            return Polygon(ground or LIGHT, corners, _mixed(ground or LIGHT, "#000000", 0.6), 1.5)
        light, dark = (_mixed(ground, "#fff6e0", 0.75), ground) if ground else (LIGHT, DARK)
        return Box(light if sum(place_of(square)) % 2 else dark, corners[0], self.pitch, self.pitch)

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

    def _cell(self, square: str, ground: str | None) -> Shape:
        return Polygon(ground or LIGHT, self.corners(self.at(square), 0), SEAM, 1)

    def _rank_label(self, rank: int, letters: str) -> Point:
        cells = len(letters.rstrip(HOLE))
        return self.centre(cells - 0.5 + LABEL_SIZE / self.pitch, rank)

    def _file_label(self, file: int, letters: str) -> Point:
        holes = len(letters) - len(letters.lstrip(HOLE))
        return self.centre(file, holes - 0.5 - LABEL_SIZE / self.pitch)


def grid_of(board: Fields) -> SquareGrid:
    return HexagonalGrid(board) if board["cells"] == "hexagonal" else SquareGrid(board)
