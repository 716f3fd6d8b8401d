"""What a variant's evidence supports. docs/commands.md states these rules."""

from collections.abc import Mapping, Sequence
from typing import Any

Figures = Mapping[str, Any]  # of one level of skill

PROVEN = {"p1win": "first", "p2win": "second", "draw": "drawn"}
LEAST_DISTINCT_GAMES = 20
MARGIN = 0.05  # a score within this of a half is even
UNSETTLED_LEAD = 0.15  # a bot that is still learning may yet reverse a smaller one
MOSTLY = 0.85  # of games drawn


def is_weak(training: Mapping[str, Any]) -> bool:
    elo, margin = training["elo"], training["elo_margin"]
    return elo is not None and bool(elo + margin < 0)


def _leads(figures: Figures, side: str) -> tuple[float, float]:
    """The interval of that side's score, less a half."""
    low, high = figures["first_player_interval"]
    return (low - 0.5, high - 0.5) if side == "first" else (0.5 - high, 0.5 - low)


def verdict(
    skills: Sequence[Figures], training: Mapping[str, Any], estimate: float
) -> tuple[str, str]:
    """Of a variant that is not proven. The second text says why it is undecided, if it is.

    `estimate` is the first player's score by a long search of the start.
    """
    lowest, *_, lower, top = skills
    if is_weak(training):
        return "undecided", "the bot is weaker than the game's baseline search"
    if top["distinct_games"] < LEAST_DISTINCT_GAMES:
        return "undecided", f"only {top['distinct_games']} of the bot's games differ"
    settled = training["improving"] == "no"
    for side, lead in (("first", estimate - 0.5), ("second", 0.5 - estimate)):
        least, most = _leads(top, side)
        if least <= (0 if settled else UNSETTLED_LEAD):
            continue
        if lead <= 0:
            return "undecided", "the bot's games and its long search favour different sides"
        least_below, most_below = _leads(lower, side)
        if least_below > most or most_below < 0:
            return "undecided", f"the {side} player's lead does not hold steady as skill grows"
        return side, ""
    if top["draw_interval"][0] >= MOSTLY and abs(estimate - 0.5) <= 2 * MARGIN:
        if lowest["draw_interval"][0] >= MOSTLY:
            return "undecided", "careless play draws too, so the bot may not have found how to win"
        if training["improving"] != "yes":
            return "drawn", ""
    if not settled:
        known = training["improving"] == "yes"
        return "undecided", f"the bot {'was' if known else 'may have been'} still improving"
    if max(map(abs, _leads(top, "first"))) > MARGIN:
        return "undecided", "there were too few games to tell"
    if abs(estimate - 0.5) > 2 * MARGIN:
        return "undecided", "the bot's long search sees a lead that its games do not show"
    return "even", ""
