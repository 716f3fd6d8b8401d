"""A study's finding, and what limits it, in plain words."""

import statistics
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from stonezero._balance import seat_finding
from stonezero._balance.outcome import Outcome, SeatOutcome
from stonezero._balance.seat_verdict import SEATS
from stonezero._balance.verdict import is_weak
from stonezero._balance.words import listed, share

WIDE = 0.2  # of an interval for a share
MOST_NAMED = 4


PROOFS = {
    "p1win": "the first player wins",
    "p2win": "the second player wins",
    "draw": "it is a draw",
}
VERDICTS = {
    "first": "the first player has an edge",
    "second": "the second player has an edge",
    "drawn": "careful play draws",
    "even": "neither side has an edge",
}


def label(variant: Mapping[str, Any]) -> str:
    """For a table."""
    verdict = str(variant["verdict"])
    if verdict in SEATS:
        verdict += " player's edge" if variant["proven"] in (None, "expected") else " player wins"
    return f"proven: {verdict}" if variant["proven"] else verdict


def drawn(figures: Mapping[str, Any]) -> str:
    return share(figures["draw_rate"], figures["draw_interval"])


def scored(figures: Mapping[str, Any]) -> str:
    return share(figures["first_player_score"], figures["first_player_interval"])


def _names(outcomes: Sequence[Outcome]) -> str:
    names = [each.name for each in outcomes]
    if len(names) > MOST_NAMED:
        names[MOST_NAMED - 1 :] = [f"{len(names) - MOST_NAMED + 1} others"]
    return listed(names, "; ")


def _verdicts(outcomes: Sequence[Outcome]) -> list[str]:
    """A sentence for each kind, with the proofs first."""
    alike: dict[str, list[Outcome]] = {}
    for each in sorted(outcomes, key=lambda each: (not each.proven, each.verdict == "undecided")):
        if each.proven:
            text = f"It is proven that with perfect play {PROOFS[each.proven]} in {{}}."
        elif each.verdict in VERDICTS:
            text = f"In {{}}, {VERDICTS[each.verdict]} at this bot's skill."
        else:
            text = f"The balance of {{}} is undecided, since {each.doubt}."
        alike.setdefault(text, []).append(each)
    return [text.format(_names(those)) for text, those in alike.items()]


def _of_one(outcome: Outcome) -> list[str]:
    sentences = []
    if bots := [each for each in outcome.skills if each["skill"] != "perfect"]:
        casual, careful = bots[0], bots[-1]
        sentences = [
            f"{when}, {outcome.players[0]}, who moves first, scores {scored(figures)}, and "
            f"{drawn(figures)} of games are drawn."
            for when, figures in (
                ("In the bot's best play", careful),
                ("Between beginners", casual),
            )
        ]
    opening = outcome.openings[0]
    best = (
        "A best"
        if outcome.proven and opening["estimate"] == outcome.first_player_score
        else "The bot's best"
    )
    return [
        *sentences,
        f"A game lasts {outcome.mean_length:.0f} moves on average.",
        f"{best} first move is {opening['move']}.",
    ]


def _by_option(outcomes: Sequence[Outcome]) -> list[str]:
    """Where several options vary, each one's effect over all the values of the others."""
    options: dict[str, dict[str, list[float]]] = {}
    for outcome in outcomes:
        for key, value in outcome.rules.items():
            options.setdefault(key, {}).setdefault(value, []).append(outcome.draw_rate)
    varied = {key: values for key, values in options.items() if len(values) > 1}
    alike = len({outcome.draw_rate for outcome in outcomes}) == 1
    if len(varied) < 2 or alike or len({outcome.game for outcome in outcomes}) > 1:
        return []
    means = (
        ", ".join(f"{statistics.mean(rates):.0%} with {key}={value}" for value, rates in by.items())
        for key, by in varied.items()
    )
    return [f"Averaged over the other options, the share of draws is {'; '.join(means)}."]


def _of_several(outcomes: Sequence[Outcome]) -> list[str]:
    fewest, *_, most = sorted(outcomes, key=lambda each: each.draw_rate)
    if fewest.draw_interval[1] < most.draw_interval[0]:
        draws = (
            f"The least drawn variant is {fewest.name}, where {drawn(vars(fewest))} of games are "
            f"drawn, against {drawn(vars(most))} with {most.name}. That gap is beyond chance."
        )
    elif most.draw_rate == 0:
        draws = "No variant had a drawn game."
    elif fewest.draw_rate == 1:
        draws = "Every game of every variant was drawn."
    else:
        draws = (
            f"These games do not separate the variants' draw rates, which run from "
            f"{drawn(vars(fewest))} with {fewest.name} to {drawn(vars(most))} with {most.name}."
        )
    shortest, *_, longest = sorted(outcomes, key=lambda each: each.mean_length)
    lengths = (
        f"Games last from {shortest.mean_length:.0f} moves with {shortest.name} "
        f"to {longest.mean_length:.0f} with {longest.name}."
    )
    if round(shortest.mean_length) == round(longest.mean_length):
        lengths = f"Games last {longest.mean_length:.0f} moves in every variant."
    return [draws, *_by_option(outcomes), lengths]


def finding(outcomes: Sequence[Outcome]) -> str:
    duels = [each for each in outcomes if not isinstance(each, SeatOutcome)]
    others = [each for each in outcomes if isinstance(each, SeatOutcome)]
    sentences = _verdicts(duels)
    if duels:
        sentences += _of_one(duels[0]) if len(duels) == 1 else _of_several(duels)
    return " ".join(sentences + seat_finding.sentences(others, alone=len(outcomes) == 1))


def _is_vague(outcome: Outcome) -> bool:
    if isinstance(outcome, SeatOutcome):  # whose limit is another
        return False
    intervals = (outcome.draw_interval, outcome.first_player_interval)
    return any(high - low > WIDE for low, high in intervals)


def _has_few_games(outcome: Outcome) -> bool:
    if not isinstance(outcome, SeatOutcome):
        return False
    scale = abs(outcome.payoffs[0]) if len(outcome.players) == 1 else 1
    return any(high - low > WIDE * scale for low, high in outcome.payoff_intervals)


LIMITS: tuple[tuple[Callable[[Outcome], bool], str], ...] = (
    (
        lambda each: each.training["improving"] == "yes",
        "With {}, the bot was still improving, so stronger play may give other figures. "
        "A larger --minutes trains it further.",
    ),
    (
        lambda each: each.training["improving"] in ("unclear", "unknown"),
        "With {}, the ratings cannot tell whether the bot was still improving.",
    ),
    (
        lambda each: is_weak(each.training),
        "With {}, the bot is weaker in quick games than the game's baseline search.",
    ),
    (_is_vague, "With {}, few games differ, so the intervals are wide."),
    (_has_few_games, "With {}, there are too few games, or too alike, for narrow intervals."),
)


def limits(outcomes: Sequence[Outcome]) -> list[str]:
    found = []
    for applies, text in LIMITS:
        if those := [each for each in outcomes if not each.proven and applies(each)]:
            everywhere = len(those) == len(outcomes) > 1
            found.append(text.format("every variant" if everywhere else _names(those)))
    if those := [each for each in outcomes if each.proven and len(each.players) > 2]:
        found.append(
            f"With {_names(those)}, perfect players pick at random among moves that are equal for "
            "them. People who favour one rival may shift the shares."
        )
    seconds = [each.training["seconds"] for each in outcomes]
    if max(seconds) > 1.5 * min(seconds):
        found.append(
            f"The bots trained for unequal times, from {min(seconds):.0f} to {max(seconds):.0f} s."
        )
    return [
        *found,
        "A figure that is not proven is of one bot. Stronger play may differ, and so may people's.",
    ]
