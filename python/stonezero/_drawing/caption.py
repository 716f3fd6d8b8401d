"""The words under a board."""

import re
import textwrap
from collections.abc import Sequence

from stonezero import _core

GLUE = "\N{NO-BREAK SPACE}"
LEAST_LINES = 2
SPARE = "x" * 40  # room for a sentence that the first position lacks, such as an ending


def winners(result: str) -> list[int]:
    """The seats that a result such as "p1p3win" names."""
    return [int(digit) - 1 for digit in re.findall("[1-6]", result)]


def status(game: _core.Game, raw: bytes) -> str:
    players, result = game.players, game.result(raw)
    if result == "none":
        mover = players[game.player(raw)]
        return f"{mover}'s turn: chance decides" if game.is_due(raw) else f"{mover} to move"
    if not (names := [players[seat] for seat in winners(result)]):
        return "A draw" if result == "draw" else "The game is over"
    *others, last = names
    return f"{', '.join(others)} and {last} share the win" if others else f"{last} wins"


def subject(game: _core.Game, raw: bytes) -> int | None:
    """The player whom the status names."""
    result = game.result(raw)
    seats = [game.player(raw)] if result == "none" else winners(result)
    return seats[0] if len(seats) == 1 else None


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
