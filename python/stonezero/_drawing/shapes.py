"""What a picture is made of. Lengths are in pixels, from its top left corner."""

from typing import NamedTuple, TypeAlias

PAPER, INK = "#faf7f0", "#33302b"
LETTER_WIDTH = 0.58  # a usual letter's, as a share of the font's size


def fitted(size: float, text: str, room: float) -> int:
    """The font's size, lowered if need be for the text to fit in so many pixels."""
    return max(1, int(min(size, room / (LETTER_WIDTH * len(text)))))


class Point(NamedTuple):
    x: float
    y: float


class Box(NamedTuple):
    colour: str
    corner: Point
    width: float
    height: float


class Disc(NamedTuple):
    colour: str
    centre: Point
    radius: float


class Line(NamedTuple):
    colour: str
    start: Point
    end: Point
    width: float


class Polygon(NamedTuple):
    colour: str | None  # None leaves the inside as it is
    corners: list[Point]
    outline: str
    width: float


class Text(NamedTuple):
    colour: str
    centre: Point
    text: str
    size: int
    substitute: str = ""  # painted instead when no font has the text's characters


Shape: TypeAlias = Box | Disc | Line | Polygon | Text


class Picture(NamedTuple):
    """Shapes go from back to front. The `background` seldom changes during a game."""

    width: int
    height: int
    title: str
    background: list[Shape]
    foreground: list[Shape]
