"""A study's finding, and what limits it, in plain words."""

import statistics
from collections.abc import Callable, Sequence

from stonezero._balance.outcome import Outcome

WIDE = 0.2  # of an interval for a share
MOST_NAMED = 4


def share(value: float, interval: Sequence[float]) -> str:
    return f"{value:.0%} ({interval[0]:.0%} to {interval[1]:.0%})"


def _draws(outcome: Outcome) -> str:
    return share(outcome.draw_rate, outcome.draw_interval)


def _favoured(outcome: Outcome) -> str | None:
    low, high = outcome.first_player_interval
    if low <= 0.5 <= high:
        return None
    return "first" if low > 0.5 else "second"


def _names(outcomes: Sequence[Outcome]) -> str:
    names = [each.name for each in outcomes]
    if len(names) > MOST_NAMED:
        names[MOST_NAMED - 1 :] = [f"{len(names) - MOST_NAMED + 1} others"]
    return " and ".join(filter(None, ["; ".join(names[:-1]), names[-1]]))


def _of_one(outcome: Outcome) -> list[str]:
    score = share(outcome.first_player_score, outcome.first_player_interval)
    side = _favoured(outcome)
    edge = f"The {side} player has an edge" if side else "Neither side has a measurable edge"
    return [
        f"In {outcome.name}, {_draws(outcome)} of games are drawn.",
        f"{edge}: {outcome.players[0]}, who moves first, scores {score}.",
        f"A game lasts {outcome.mean_length:.0f} moves on average.",
        f"The bot's best first move is {outcome.openings[0]['move']}.",
    ]


def _by_option(outcomes: Sequence[Outcome]) -> list[str]:
    """Where several options vary, each one's effect over all the values of the others."""
    options: dict[str, dict[str, list[float]]] = {}
    for outcome in outcomes:
        for key, value in outcome.rules.items():
            options.setdefault(key, {}).setdefault(value, []).append(outcome.draw_rate)
    varied = {key: values for key, values in options.items() if len(values) > 1}
    if len(varied) < 2 or len({outcome.game for outcome in outcomes}) > 1:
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
            f"The least drawn variant is {fewest.name}, where {_draws(fewest)} of games are "
            f"drawn, against {_draws(most)} with {most.name}. That gap is beyond chance."
        )
    elif most.draw_rate == 0:
        draws = "No variant had a drawn game."
    elif fewest.draw_rate == 1:
        draws = "Every game of every variant was drawn."
    else:
        draws = (
            f"These games do not separate the variants' draw rates, which run from "
            f"{_draws(fewest)} with {fewest.name} to {_draws(most)} with {most.name}."
        )
    edges = []
    for side, extreme in (("first", max), ("second", min)):
        if favoured := [each for each in outcomes if _favoured(each) == side]:
            worst = extreme(favoured, key=lambda each: each.first_player_score)
            score = share(worst.first_player_score, worst.first_player_interval)
            edges.append(
                f"The {side} player has an edge with {_names(favoured)}; "
                f"with {worst.name} the first player scores {score}."
            )
    shortest, *_, longest = sorted(outcomes, key=lambda each: each.mean_length)
    lengths = (
        f"Games last from {shortest.mean_length:.0f} moves with {shortest.name} "
        f"to {longest.mean_length:.0f} with {longest.name}."
    )
    edges = edges or ["Neither side has a measurable edge in any variant."]
    return [draws, *_by_option(outcomes), *edges, lengths]


def finding(outcomes: Sequence[Outcome]) -> str:
    return " ".join(_of_one(outcomes[0]) if len(outcomes) == 1 else _of_several(outcomes))


def _is_weak(outcome: Outcome) -> bool:
    elo, margin = outcome.training["elo"], outcome.training["elo_margin"]
    return elo is not None and bool(elo + margin < 0)


def _is_vague(outcome: Outcome) -> bool:
    intervals = (outcome.draw_interval, outcome.first_player_interval)
    return not outcome.openings_ran_out and any(high - low > WIDE for low, high in intervals)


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
    (_is_weak, "With {}, the bot is weaker in quick games than the game's baseline search."),
    (_is_vague, "With {}, there was time for few games, so the intervals are wide."),
    (
        lambda each: each.openings_ran_out,
        "With {}, every opening was played, and further games would only repeat these.",
    ),
    (
        lambda each: 3 * each.distinct_games < 2 * each.games,
        "With {}, over a third of the games repeat another's second half, "
        "so the intervals are too narrow.",
    ),
)


def _lost_early(outcome: Outcome) -> str:
    early, others = outcome.decided_by_opening, outcome.games - outcome.decided_by_opening
    text = (
        f"With {outcome.name}, one side had a proven win straight after the random opening in "
        f"{early / outcome.games:.0%} of games, which also sways the first player's score."
    )
    drawn = min(1, outcome.draw_rate * outcome.games / max(others, 1))
    return f"{text} Of the other games, {drawn:.0%} are drawn." if others else text


def limits(outcomes: Sequence[Outcome]) -> list[str]:
    found = []
    for applies, text in LIMITS:
        if those := [each for each in outcomes if applies(each)]:
            everywhere = len(those) == len(outcomes) > 1
            found.append(text.format("every variant" if everywhere else _names(those)))
    found += [_lost_early(each) for each in outcomes if 10 * each.decided_by_opening > each.games]
    seconds = [each.training["seconds"] for each in outcomes]
    if max(seconds) > 1.5 * min(seconds):
        found.append(
            f"The bots trained for unequal times, from {min(seconds):.0f} to {max(seconds):.0f} s."
        )
    plan = outcomes[0].plan
    return [
        *found,
        f"Each figure is of one bot, at {plan['nodes']:,} simulations a move, after "
        f"{plan['opening_moves']} random moves. Those decide some "
        "games that careful play would draw, and pull the first player's score toward a half. "
        "People may play otherwise.",
    ]
