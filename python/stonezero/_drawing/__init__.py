"""A position as a picture, from its game's view alone: shapes, as SVG or painted in pixels."""
