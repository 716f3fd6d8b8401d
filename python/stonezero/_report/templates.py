"""Fills in the pages' templates, which escape all that is not marked safe."""

from pathlib import Path

import jinja2

from stonezero._core import __version__


def render(template: Path, **values: object) -> str:
    """The template may include the files of this folder, such as its style sheet."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader([template.parent, Path(__file__).parent]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return templates.get_template(template.name).render(version=__version__, **values)
