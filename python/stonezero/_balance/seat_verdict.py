"""What the evidence supports of a variant that is no duel. docs/commands.md states these rules."""

from collections.abc import Mapping, Sequence
from statistics import NormalDist
from typing import Any

from stonezero._balance.verdict import (
    LEAST_DISTINCT_GAMES,
    MARGIN,
    UNSETTLED_LEAD,
    Figures,
    is_weak,
)

SEATS = ("first", "second", "third", "fourth", "fifth", "sixth")
PROVEN_MARGIN = 0.005  # exact shares that are nearer than this are called equal
RELATIVE_MARGIN = 0.2  # of a fair share. Among many players it is less than MARGIN


def proven_verdict(payoffs: Sequence[float]) -> str:
    if len(payoffs) == 1:
        return "solo"
    if max(abs(each - 1 / len(payoffs)) for each in payoffs) < PROVEN_MARGIN:
        return "even"
    best, second = sorted(payoffs, reverse=True)[:2]
    return SEATS[payoffs.index(best)] if best - second >= PROVEN_MARGIN else "uneven"


def _leads(figures: Figures) -> list[tuple[float, float]]:
    """Each seat's interval, less a fair share, and widened so that all of them hold at once."""
    seats, z = len(figures["payoffs"]), NormalDist().inv_cdf
    stretch = z(1 - 0.025 / seats) / z(0.975) if seats > 2 else 1
    return [
        (mean + stretch * (low - mean) - 1 / seats, mean + stretch * (high - mean) - 1 / seats)
        for mean, (low, high) in zip(figures["payoffs"], figures["payoff_intervals"], strict=True)
    ]


def verdict(
    skills: Sequence[Figures], training: Mapping[str, Any], estimate: Sequence[float], chance: bool
) -> tuple[str, str]:
    """Of a variant that is not proven. The second text says why it is undecided, if it is.

    `estimate` is each seat's share by a long search of the start.
    """
    *_, lower, top = skills
    seats = len(estimate)
    if seats == 1:
        return "solo", ""
    if is_weak(training):
        return "undecided", "the bot is weaker than the game's baseline search"
    if top["distinct_games"] < LEAST_DISTINCT_GAMES and not chance:
        return "undecided", f"only {top['distinct_games']} of the bot's games differ"
    settled, leads, below = training["improving"] == "no", _leads(top), _leads(lower)
    shown = []  # each seat that is surely off its share, with 1 if it is above and -1 if below
    for seat in range(seats):
        for way in (1, -1):
            least, most = sorted(way * each for each in leads[seat])
            least_below, most_below = sorted(way * each for each in below[seat])
            trusted = settled or (chance and least_below > 0)
            if least <= (0 if trusted else UNSETTLED_LEAD * 2 / seats):
                continue
            if way * (estimate[seat] - 1 / seats) <= 0:
                return "undecided", "the bot's games and its long search favour different seats"
            if least_below > most or most_below < 0:
                return "undecided", "the seats' shares do not hold steady as skill grows"
            shown.append((seat, way))
    if shown:
        ahead = [seat for seat, way in shown if way > 0]
        return (SEATS[ahead[0]] if len(ahead) == 1 else "uneven"), ""
    if not settled:
        known = training["improving"] == "yes"
        return "undecided", f"the bot {'was' if known else 'may have been'} still improving"
    margin = min(MARGIN, RELATIVE_MARGIN / seats)
    if max(abs(end) for lead in leads for end in lead) > margin:
        return "undecided", "there were too few games to tell"
    if max(abs(each - 1 / seats) for each in estimate) > 2 * margin:
        return "undecided", "the bot's long search sees a lead that its games do not show"
    return "even", ""
