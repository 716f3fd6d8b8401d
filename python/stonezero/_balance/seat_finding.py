"""The finding on variants that are no duels, in plain words."""

from collections.abc import Mapping, Sequence
from typing import Any

from stonezero._balance.outcome import SeatOutcome
from stonezero._balance.seat_verdict import SEATS
from stonezero._balance.words import listed, score, share

LEAST_FOR_A_SPREAD = 20  # games
VERDICTS = {seat: f"the {seat} player has an edge" for seat in SEATS} | {
    "even": "no seat has an edge",
    "uneven": "the seats' chances are unequal",
}


def payoffs(figures: Mapping[str, Any]) -> list[str]:
    """Each seat's, with its interval."""
    write = score if len(figures["payoffs"]) == 1 else share
    return list(map(write, figures["payoffs"], figures["payoff_intervals"]))


def payoff_title(variants: Sequence[Mapping[str, Any]]) -> str:
    kinds = {len(each["players"]) == 1 for each in variants}
    return ", or ".join(
        ["share of the wins", "mean score"][solo] for solo in sorted(kinds)
    ).capitalize()


def proven_payoffs(variant: Mapping[str, Any]) -> list[str]:
    exact = variant["proven_payoffs"] or []
    return [score(each) if len(exact) == 1 else f"{each:.1%}" for each in exact]


def spread(figures: Mapping[str, Any]) -> str:
    """Where eight in ten of a solo game's payoffs lie."""
    known = figures["spread"] and figures["games"] >= LEAST_FOR_A_SPREAD
    return " to ".join(map(score, figures["spread"])) if known else ""


def _by_seat(outcome: SeatOutcome, texts: Sequence[str]) -> str:
    return listed([f"{text} for {name}" for name, text in zip(outcome.players, texts, strict=True)])


def _balance(outcome: SeatOutcome, alone: bool) -> list[str]:
    name, figures = outcome.name, vars(outcome)
    fair = f"A fair share is {1 / len(outcome.players):.0%}."
    if outcome.verdict in SEATS and outcome.proven not in (None, "expected"):
        return [f"It is proven that with perfect play the {outcome.verdict} player wins in {name}."]
    if outcome.proven:
        shares = _by_seat(outcome, proven_payoffs(figures))
        proof = (
            f"It is proven that with perfect play the shares of the wins in {name} are {shares}."
        )
        return [proof, fair] if alone else [proof]
    if outcome.verdict in VERDICTS:
        verdict = f"In {name}, {VERDICTS[outcome.verdict]} at this bot's skill."
    else:
        verdict = f"The balance of {name} is undecided, since {outcome.doubt}."
    shares = _by_seat(outcome, payoffs(figures))
    details = [f"In the bot's best play, the shares of the wins are {shares}.", fair]
    return [verdict, *details] if alone else [verdict]


def _skill(outcome: SeatOutcome, alone: bool) -> list[str]:
    careless, *_, casual = outcome.matches
    fair = 1 / len(outcome.players)
    taken = (share(each["score"], each["interval"]) for each in (careless, casual))
    text = "the bot takes {} of the wins against random play, and {} against casual play"
    text = f"{text.format(*taken)} ({casual['opponent']})"
    if not alone:
        return [f"In {outcome.name}, {text}, where equal skill would take {fair:.0%}."]
    (least, most), halfway = casual["interval"], (fair + 1) / 2
    if careless["interval"][0] <= fair:
        meaning = "These games do not show that skill helps."
    elif least <= fair:
        meaning = "So skill counts, but these games do not show that more than casual skill helps."
    elif outcome.chance and most < halfway:
        meaning = "So skill counts, but between this bot and casual players luck counts for more."
    elif outcome.chance and least > halfway:
        meaning = "So skill counts for more than luck, even against casual players."
    else:
        meaning = "So skill counts, even against casual players."
    return [f"Playing each seat in turn, {text}.", meaning]


def _solo(outcome: SeatOutcome, alone: bool) -> list[str]:
    careless, *_, best = outcome.skills
    sentences = [
        f"It is proven that with perfect play the mean score in {outcome.name} is {exact}."
        for exact in proven_payoffs(vars(outcome))
    ]
    sentences.append(
        f"In {outcome.name}, the bot's mean score is {payoffs(best)[0]}, "
        f"and that of random play is {payoffs(careless)[0]}."
    )
    if not alone:
        return sentences
    if spread(best):
        sentences.append(f"Eight in ten of the bot's games score from {spread(best)}.")
    if best["payoff_intervals"][0][0] <= careless["payoff_intervals"][0][1]:
        sentences.append("These games do not show that skill helps.")
    elif spread(best) and spread(careless) and outcome.chance:
        sentences.append(
            "Skill outweighs luck: the bot's unlucky games beat random play's lucky ones."
            if best["spread"][0] > careless["spread"][1]
            else "Skill counts, but random play's lucky games match the bot's unlucky ones."
        )
    return sentences


def sentences(outcomes: Sequence[SeatOutcome], alone: bool) -> list[str]:
    """With the proofs first. A variant that is `alone` in its study gets more detail."""
    found = []
    for each in sorted(outcomes, key=lambda each: not each.proven):
        solo = len(each.players) == 1
        found += _solo(each, alone) if solo else _balance(each, alone) + _skill(each, alone)
        if alone:
            found.append(f"A game lasts {each.mean_length:.0f} moves on average.")
    return found
