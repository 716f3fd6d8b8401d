"""How a study writes its numbers and lists."""

from collections.abc import Sequence


def share(value: float, interval: Sequence[float]) -> str:
    exact = interval[0] == interval[1]
    return f"{value:.0%}" + ("" if exact else f" ({interval[0]:.0%} to {interval[1]:.0%})")


def score(value: float, interval: Sequence[float] = (0, 0)) -> str:
    """A solo game's payoff, which may be of any size."""
    if interval[0] != interval[1]:
        return f"{score(value)} ({score(interval[0])} to {score(interval[1])})"
    return f"{value:,.0f}" if abs(value) >= 100 else f"{round(value, 3) + 0:.3g}"


def listed(items: Sequence[str], between: str = ", ") -> str:
    return " and ".join(filter(None, [between.join(items[:-1]), items[-1]]))
