"""What is drawn of a game that has no board: a row for each seat, and for each shared counter."""

from collections.abc import Iterator

from stonezero._drawing.grid import LEAST_WIDTH, LIGHT, MARGIN, Fields
from stonezero._drawing.pieces import disc
from stonezero._drawing.shapes import INK, Box, Point, Shape, Text, fitted

ROW, SIZE = 32, 16


class Scoreboard:
    """Like a grid, it is `width` wide and ends at `floor`."""

    def __init__(self, board: Fields, view: Fields) -> None:
        seats = len(board["players"])
        own = [each for each in view["counters"] if len(each["values"]) == seats]
        self._colours = board["colours"]
        self._rows = [
            (name, ", ".join(f"{each['name']} {each['values'][seat]}" for each in own))
            for seat, name in enumerate(board["players"])
        ]
        shared = (each for each in view["counters"] if each not in own)
        self._rows += [(each["name"].capitalize(), str(each["values"][0])) for each in shared]
        self.width, self.floor = LEAST_WIDTH, MARGIN // 2 + ROW * len(self._rows)

    def shapes(self) -> Iterator[Shape]:
        for number in range(len(self._rows)):
            corner = Point(MARGIN, MARGIN / 2 + ROW * number)
            yield Box(LIGHT, corner, self.width - 2 * MARGIN, ROW - 2)
        for seat, colour in enumerate(self._colours):
            yield from disc(colour, Point(MARGIN + 18, self._middle(seat)), 10)

    def contents(self) -> Iterator[Shape]:
        for number, texts in enumerate(self._rows):
            for text, x, room in zip(texts, (116, 260), (100, 176), strict=True):
                if text:
                    yield Text(INK, Point(x, self._middle(number)), text, fitted(SIZE, text, room))

    def _middle(self, row: int) -> float:
        return MARGIN / 2 + ROW * (row + 0.5) - 1
