"""A position as a picture: one list of shapes, written as SVG or painted in pixels."""

from __future__ import annotations

import functools
import html
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from stonezero._game import State

SQUARE = 48  # pixels; video encoders want a picture's sides to be multiples of 16
MARGIN = 32
CAPTION = 64
OVERSAMPLING = 2  # Pillow does not smooth the edges of shapes

PAPER, INK, CROSS = "#faf7f0", "#33302b", "#e02424"
SQUARES = ("#c8a877", "#e3cfa6")
# By a stone's letter in the notation. A small letter is the same stone, crossed out.
STONES = {"W": "#ffffff", "B": "#26262b", "R": "#b82d2d", "X": "#b82d2d", "O": "#ffe04d"}
OTHER_STONE = "#4a78c2"


class Shape(NamedTuple):
    """All but text fill a box. Text is centred on (left, top), and `size` is its height."""

    kind: Literal["box", "disc", "line", "text"]
    colour: str
    left: float
    top: float
    right: float = 0
    bottom: float = 0
    text: str = ""
    size: int = 0


def status(state: State) -> str:
    players = state.game._native.players
    if state.result == "none":
        return f"{players[state.player]} to move"
    return "A draw" if state.result == "draw" else f"{players[state.result == 'p2win']} wins"


def _stone(letter: str, x: float, y: float, radius: float) -> Iterator[Shape]:
    colour = STONES.get(letter.upper(), OTHER_STONE)
    for fill, reach in ((INK, radius), (colour, radius - 1.5)):
        yield Shape("disc", fill, x - reach, y - reach, x + reach, y + reach)
    if letter.islower():
        arm = radius / 2
        yield Shape("line", CROSS, x - arm, y - arm, x + arm, y + arm, size=4)
        yield Shape("line", CROSS, x - arm, y + arm, x + arm, y - arm, size=4)


def _shapes(state: State) -> Iterator[Shape]:
    """Back to front. The first is the background, and gives the picture's size."""
    native = state.game._native
    _, ranks, files = native.shape
    width, floor = 2 * MARGIN + files * SQUARE, MARGIN // 2 + ranks * SQUARE
    yield Shape("box", PAPER, 0, 0, width, floor + MARGIN // 2 + CAPTION)

    for row, letters in enumerate(native.rows(state._raw)):
        top = MARGIN // 2 + row * SQUARE
        if not native.file_labels.isdigit():  # otherwise moves name no rank
            yield Shape("text", INK, MARGIN / 2, top + SQUARE / 2, text=str(ranks - row), size=14)
        for file, letter in enumerate(letters):
            left = MARGIN + file * SQUARE
            shade = SQUARES[(ranks - 1 - row + file) % 2]
            yield Shape("box", shade, left, top, left + SQUARE, top + SQUARE)
            if letter != ".":
                yield from _stone(letter, left + SQUARE / 2, top + SQUARE / 2, 0.4 * SQUARE)
    for file, label in enumerate(native.file_labels):
        yield Shape("text", INK, MARGIN + (file + 0.5) * SQUARE, floor + 12, text=label, size=14)

    caption = status(state)
    yield Shape("text", INK, width / 2, floor + 36, text=caption, size=16)
    if state.result != "draw":
        yield from _stone(caption[0], MARGIN + SQUARE / 2, floor + 36, 8)
    sentences = native.summary(state._raw).replace(". ", ".\n").splitlines()
    for line, start in enumerate(range(0, len(sentences), 2)):
        words = " ".join(sentences[start : start + 2])
        yield Shape("text", INK, width / 2, floor + 55 + 15 * line, text=words, size=11)


def _element(shape: Shape) -> str:
    _, colour, left, top, right, bottom, text, size = shape
    if shape.kind == "text":
        place = f'x="{left:g}" y="{top + 0.35 * size:g}" font-size="{size}"'
        return f'<text {place} fill="{colour}">{html.escape(text)}</text>'
    if shape.kind == "line":
        place = f'x1="{left:g}" y1="{top:g}" x2="{right:g}" y2="{bottom:g}"'
        return f'<line {place} stroke="{colour}" stroke-width="{size}"/>'
    if shape.kind == "disc":
        place = f'cx="{(left + right) / 2:g}" cy="{(top + bottom) / 2:g}"'
        return f'<circle {place} r="{(right - left) / 2:g}" fill="{colour}"/>'
    place = f'x="{left:g}" y="{top:g}" width="{right - left:g}" height="{bottom - top:g}"'
    return f'<rect {place} fill="{colour}"/>'


def svg(state: State) -> str:
    shapes = list(_shapes(state))
    width, height = shapes[0].right, shapes[0].bottom
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" font-family="sans-serif" text-anchor="middle">'
        f"<title>{html.escape(str(state))}</title>{''.join(map(_element, shapes))}</svg>"
    )


@functools.cache
def _font(size: int) -> Any:
    from PIL import ImageFont

    return ImageFont.load_default(size)


def rgb_array(state: State) -> NDArray[np.uint8]:
    from PIL import Image, ImageDraw  # here, since most programs never draw

    shapes = list(_shapes(state))
    scale = OVERSAMPLING
    image = Image.new("RGB", (int(scale * shapes[0].right), int(scale * shapes[0].bottom)))
    draw = ImageDraw.Draw(image)
    for kind, colour, left, top, right, bottom, text, size in shapes:
        box = (scale * left, scale * top, scale * right, scale * bottom)
        if kind == "text":
            draw.text(box[:2], text, colour, _font(scale * size), anchor="mm")
        elif kind == "line":
            draw.line(box, colour, scale * size)
        elif kind == "disc":
            draw.ellipse(box, colour)
        else:
            draw.rectangle((*box[:2], box[2] - 1, box[3] - 1), colour)
    return np.array(image.reduce(scale))
