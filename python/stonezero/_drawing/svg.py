"""A picture as SVG. A game file's words and colours are escaped, so a page may hold it as it is."""

from collections.abc import Iterable
from html import escape

from stonezero._drawing.shapes import Box, Disc, Line, Picture, Polygon, Shape


def _element(shape: Shape) -> str:
    colour = escape(shape.colour or "none")
    if isinstance(shape, Box):
        (x, y), size = shape.corner, f'width="{shape.width:g}" height="{shape.height:g}"'
        return f'<rect x="{x:g}" y="{y:g}" {size} fill="{colour}"/>'
    if isinstance(shape, Line):
        (x1, y1), (x2, y2) = shape.start, shape.end
        place = f'x1="{x1:g}" y1="{y1:g}" x2="{x2:g}" y2="{y2:g}"'
        return f'<line {place} stroke="{colour}" stroke-width="{shape.width:g}"/>'
    if isinstance(shape, Polygon):
        points = " ".join(f"{x:.1f},{y:.1f}" for x, y in shape.corners)
        outline = f'stroke="{shape.outline}" stroke-width="{shape.width:g}"'
        outline += ' stroke-linejoin="round"' if len(shape.corners) not in (4, 6) else ""
        return f'<polygon points="{points}" fill="{colour}" {outline}/>'
    x, y = shape.centre
    if isinstance(shape, Disc):
        return f'<circle cx="{x:g}" cy="{y:g}" r="{shape.radius:g}" fill="{colour}"/>'
    place = f'x="{x:g}" y="{y + 0.35 * shape.size:g}" font-size="{shape.size}"'
    return f'<text {place} fill="{colour}">{escape(shape.text)}</text>'


def elements(shapes: Iterable[Shape]) -> str:
    return "".join(map(_element, shapes))


def document(picture: Picture, background_id: str | None = None) -> str:
    """`background_id` names an element of the same page that already holds the background."""
    width, height = picture.width, picture.height
    back = f'<use href="#{background_id}"/>' if background_id else elements(picture.background)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" font-family="sans-serif" text-anchor="middle">'
        f"<title>{escape(picture.title)}</title>{back}{elements(picture.foreground)}</svg>"
    )
