"""Whether a run was still improving when it ended, from the matches of its own ratings."""

from typing import Any, Literal, NamedTuple

from stonezero import _core

LEVEL = 60  # Elo. A gain that is surely less counts as none
MOST_PLAYERS = 1000


class Trend(NamedTuple):
    """The Elo that a run gained in its second half, and half its 95% interval."""

    gain: float
    margin: float

    @property
    def improving(self) -> Literal["yes", "no", "unclear"]:
        if self.gain - self.margin > 0:
            return "yes"
        return "no" if self.gain + self.margin < LEVEL else "unclear"

    def __str__(self) -> str:
        return f"{self.gain:+.0f} ± {self.margin:.0f}"


def trend(ratings: dict[str, Any], last_checkpoint: int) -> Trend | None:
    """Of a ratings.json. None unless checkpoints near its middle and at its end were rated."""
    rated = [each for each in ratings["checkpoints"] if 0 < each["iteration"] <= last_checkpoint]
    if len(rated) < 2:
        return None
    last = rated[-1]
    middle = min(rated[:-1], key=lambda each: abs(each["seconds"] - last["seconds"] / 2))
    if not 0.25 * last["seconds"] <= middle["seconds"] <= 0.75 * last["seconds"]:
        return None
    # With the middle one as the fit's zero, the last one's margin is that of their difference.
    numbers = {middle["name"]: 0, last["name"]: 1}
    matches = []
    for match in ratings["matches"]:
        pair = [numbers.setdefault(match[side], len(numbers)) for side in ("player", "opponent")]
        matches.append((pair[0], pair[1], float(match["score"]), float(match["sample_size"])))
    if len(numbers) > MOST_PLAYERS:
        return None
    return Trend(*_core.fit_elo(len(numbers), matches, False)[1])
