"""The words under a board."""

import textwrap
from collections.abc import Sequence

from stonezero import _core

GLUE = "\N{NO-BREAK SPACE}"
LEAST_LINES = 2
SPARE = "x" * 40  # room for a sentence that the first position lacks, such as an ending


def status(game: _core.Game, raw: bytes) -> str:
    players, result = game.players, game.result(raw)
    if result == "none":
        return f"{players[game.player(raw)]} to move"
    return "A draw" if result == "draw" else f"{players[result == 'p2win']} wins"


def subject(game: _core.Game, raw: bytes) -> int | None:
    """The player whom the status names."""
    return {"none": game.player(raw), "p1win": 0, "p2win": 1}.get(game.result(raw))


def lines(sentences: Sequence[str], columns: int, most: int | None = None) -> list[str]:
    """A sentence is broken only if no line could hold it. What does not fit ends in dots."""
    whole = (each.replace(" ", GLUE) if len(each) <= columns else each for each in sentences)
    wrapped = textwrap.wrap(
        " ".join(whole), columns, max_lines=most, placeholder=" ...", break_on_hyphens=False
    )
    return [line.replace(GLUE, " ") for line in wrapped]


def line_count(game: _core.Game, columns: int) -> int:
    """The same for every position, since the frames of a video have one size."""
    first = game.view(game.initial_state())["summary"]
    return max(LEAST_LINES, len(lines([*first, SPARE], columns)))
