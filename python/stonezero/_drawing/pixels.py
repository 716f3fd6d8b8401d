"""A picture as an array. Only this module imports Pillow, which most programs never need."""

import functools
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from stonezero._drawing.shapes import Box, Disc, Line, Picture, Point, Polygon, Shape, Text

SCALE = 2  # Pillow does not smooth the edges of shapes, so they are painted larger and reduced


@functools.cache
def _wide_font() -> tuple[Path, frozenset[int]]:
    """Matplotlib's DejaVu Sans and its characters. Pillow's own font has little beyond ASCII."""
    from matplotlib import ft2font, get_data_path

    path = Path(get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
    return path, frozenset(ft2font.FT2Font(str(path)).get_charmap())


@functools.cache
def _font(size: int, ascii_only: bool) -> Any:
    return ImageFont.load_default(size) if ascii_only else ImageFont.truetype(_wide_font()[0], size)


def _paintable(shape: Text) -> str:
    known = shape.text.isascii() or _wide_font()[1].issuperset(map(ord, shape.text))
    return shape.text if known else shape.substitute or shape.text


def _at(point: Point, right: float = 0, down: float = 0) -> tuple[float, float]:
    return SCALE * (point.x + right), SCALE * (point.y + down)


def _paint(draw: ImageDraw.ImageDraw, shape: Shape) -> None:
    if isinstance(shape, Box):
        right, bottom = _at(shape.corner, shape.width, shape.height)
        draw.rectangle([_at(shape.corner), (right - 1, bottom - 1)], shape.colour)
    elif isinstance(shape, Disc):
        bounds = [_at(shape.centre, reach, reach) for reach in (-shape.radius, shape.radius)]
        draw.ellipse(bounds, shape.colour)
    elif isinstance(shape, Line):
        draw.line([_at(shape.start), _at(shape.end)], shape.colour, round(SCALE * shape.width))
    elif isinstance(shape, Polygon):
        corners = [_at(corner) for corner in shape.corners]
        if shape.colour:
            draw.polygon(corners, shape.colour)
        # A polygon's own outline would lie inside its edge, and SVG's lies astride it.
        draw.line(corners + corners[:2], shape.outline, round(SCALE * shape.width), joint="curve")
    else:
        text = _paintable(shape)
        font = _font(SCALE * shape.size, text.isascii())
        draw.text(_at(shape.centre), text, shape.colour, font, anchor="mm")


def rgb_array(picture: Picture) -> NDArray[np.uint8]:
    image = Image.new("RGB", (SCALE * picture.width, SCALE * picture.height))
    draw = ImageDraw.Draw(image)
    for shape in (*picture.background, *picture.foreground):
        _paint(draw, shape)
    return np.array(image.reduce(SCALE))
