"""The look "backgammon". Its files are six points, the bar, six points and the tray."""

from collections.abc import Iterator, Sequence

from stonezero._drawing.grid import LABEL_SIZE, Fields, SquareGrid
from stonezero._drawing.pieces import disc, ink_on
from stonezero._drawing.shapes import INK, Box, Point, Polygon, Shape, Text

BAR, TRAY = 6, 13
TALLEST = 5  # a taller pile shows its number
FULL_TRAY = 15
FRAME, FELT, WELL, POINTS = "#6b4526", "#2f6b4f", "#a07c50", ("#c9a56b", "#a8402f")
RIM, LABEL_ROOM = 6, 16


class BackgammonGrid(SquareGrid):
    def __init__(self, board: Fields) -> None:
        super().__init__(board)
        x, y = self._near_left
        self._near_left = Point(x, y + LABEL_ROOM)
        self.floor += LABEL_ROOM + 16

    def shapes(self, ranks: Sequence[str]) -> Iterator[Shape]:
        pitch, felt = self.pitch, self._board.get("ground", FELT)
        (left, top), bottom = self._spot(0, 1, -0.5), self._spot(0, 0, -0.5).y
        left, height = left - pitch / 2, bottom - top
        corner = Point(left - RIM, top - RIM)
        yield Box(FRAME, corner, (TRAY + 1) * pitch + 2 * RIM, height + 2 * RIM)
        for first in (0, BAR + 1):
            yield Box(felt, Point(left + first * pitch, top), BAR * pitch, height)
        yield Box(WELL, Point(left + TRAY * pitch + 3, top), pitch - 3, height)
        for rank in (0, 1):
            for number, file in enumerate(each for each in range(TRAY) if each != BAR):
                (x, y), colour = self._spot(file, rank, -0.5), POINTS[(number + rank) % 2]
                tip = self._spot(file, rank, TALLEST - 0.7)
                yield Polygon(
                    colour, [Point(x - pitch / 2, y), tip, Point(x + pitch / 2, y)], felt, 0.5
                )

    def contents(self, view: Fields, mover: int) -> Iterator[Shape]:
        """The chequers, and the points' numbers as the mover counts them."""
        colours = {stone["letter"]: stone["colour"] for stone in self._board["stones"]}
        for rank, letters in enumerate(reversed(view["rows"])):
            for file, letter in enumerate(letters):
                if file not in (BAR, TRAY):
                    near = TRAY - file - (file < BAR)
                    label = str(near if rank == mover else 25 - near)
                    yield Text(INK, self._spot(file, rank, -1), label, LABEL_SIZE - 2)
                if letter in colours:
                    pile = view.get("piles", {}).get(f"{chr(ord('a') + file)}{rank + 1}", {})
                    yield from self._pile(file, rank, colours[letter], pile.get("count") or 1)

    def _spot(self, file: int, rank: int, level: float) -> Point:
        """The centre of a chequer with so many between it and its edge of the board."""
        x, y = self.at(f"{chr(ord('a') + file)}{rank + 1}")
        return Point(x, y + (1 - 2 * rank) * (TALLEST // 2 - level) * self.pitch)

    def _pile(self, file: int, rank: int, colour: str, count: int) -> Iterator[Shape]:
        if file == TRAY:  # they lie on their sides
            thickness = TALLEST / max(count, FULL_TRAY)
            for level in range(count):
                x, y = self._spot(file, rank, (level + 0.5) * thickness - 0.5)
                height = max(1, thickness * self.pitch - 2)
                yield Box(colour, Point(x - 0.35 * self.pitch, y - height / 2), 25, height)
            return
        shown = range(min(count, TALLEST))
        for level in shown:
            centre = self._spot(file, rank, TALLEST - 1 - level if file == BAR else level)
            yield from disc(colour, centre, 0.48 * self.pitch)
        if count > TALLEST:
            yield Text(ink_on(colour), centre, str(count), LABEL_SIZE + 2)
