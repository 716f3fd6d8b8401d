"""A report's plots, as SVG. They hold no text of the user's: the page has the legend."""

import functools
import io
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from stonezero._report.run import Floats, Run

# Told apart with any colour vision, and by their dashes without it.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333")
DASHES = ((1, 0), (4, 1.5), (1, 1.2), (5, 1.2, 1, 1.2))
MAX_POINTS = 400
GUIDE: dict[str, Any] = {"color": "#777777", "linewidth": 0.8, "zorder": 1}
SETTINGS: dict[Any, Any] = {
    "svg.fonttype": "none",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": "#e8e6e1",
}


class Plot(NamedTuple):
    title: str
    caption: str  # a pattern for `caption`
    draw: Callable[[Axes, Sequence[Run]], None]
    solo: bool | None = None  # whether it is only for solo games, or only for the others
    needs_net: bool = False


def line_style(run: Run) -> dict[str, Any]:
    return {"color": COLOURS[run.style[0]], "dashes": DASHES[run.style[1]]}


def _thinned(seconds: Floats, values: Floats) -> tuple[Floats, Floats]:
    """Minutes and values, as the means of at most MAX_POINTS stretches."""
    points = np.stack([seconds / 60, values], axis=1)[np.isfinite(values)]
    if len(points) > MAX_POINTS:
        points = np.array([part.mean(axis=0) for part in np.array_split(points, MAX_POINTS)])
    return points[:, 0], points[:, 1]


def _series(axes: Axes, runs: Sequence[Run], values: Callable[[Run], Floats], unit: str) -> None:
    for run in runs:
        minutes, thinned = _thinned(run.column("seconds"), values(run))
        marker = "." if len(minutes) < 20 else ""
        axes.plot(minutes, thinned, linewidth=1.3, marker=marker, **line_style(run))
    axes.set_xlabel("minutes")
    axes.set_xlim(left=0)
    if unit == "score":
        for players in {run.players for run in runs}:
            axes.axhline(1 / players, **GUIDE)
    elif unit != "payoff":
        axes.set_ylim(0, 1.05 * axes.get_ylim()[1])
    if unit in ("share", "score"):
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    elif unit == "count":
        axes.yaxis.set_major_formatter(EngFormatter(sep=""))


def _metric(key: str, unit: str, whole_only: bool = True) -> Callable[[Axes, Sequence[Run]], None]:
    return functools.partial(_series, values=lambda run: run.column(key, whole_only), unit=unit)


def _first_player_score(run: Run) -> Floats:
    return run.column("first_player_win_rate", True) + run.column("draw_rate", True) / run.players


def _elo(axes: Axes, runs: Sequence[Run], skipped_share: float = 0) -> None:
    for run in runs:
        times = run.ratings[:, 0]
        seconds, elo, margin = run.ratings[times >= skipped_share * times.max(initial=0)].T
        style = line_style(run)
        axes.plot(seconds / 60, elo, marker="o", markersize=3, linewidth=1.5, **style)
        axes.fill_between(
            seconds / 60, elo - margin, elo + margin, color=style["color"], alpha=0.15
        )
    names = {run.baseline.name for run in runs if run.baseline}
    anchors = {names.pop() if len(names) == 1 else "baseline": 0.0}
    if len(runs) == 1 and runs[0].random_elo is not None:
        anchors["random"] = runs[0].random_elo
    low, high = axes.get_ylim()
    for name, level in anchors.items():
        if skipped_share > 0 and not low <= level <= high:
            continue
        axes.axhline(level, **GUIDE)
        axes.text(1.005, level, name, transform=axes.get_yaxis_transform(), va="center")
    axes.set_xlabel("minutes")
    axes.set_ylabel("Elo")
    axes.set_xlim(left=0)


def _calibration(axes: Axes, runs: Sequence[Run]) -> None:
    values = [run.calibration.ravel() if run.players == 1 else [-1, 1] for run in runs]
    ends = np.sort(np.concatenate(values))
    axes.plot(*[[*ends[:1], *ends[-1:]]] * 2, **GUIDE)
    for run in runs:
        axes.plot(*run.calibration.T, marker="o", markersize=3, linewidth=1.3, **line_style(run))
    axes.set_xlabel("the net's value")
    axes.set_ylabel("mean result")


PLOTS = (
    Plot(
        "Elo",
        "Checkpoints at 32 simulations a move, rated against one another and the anchors, with 95% "
        "intervals.",
        _elo,
    ),
    Plot(
        "Later Elo",
        "The same, after a run's first tenth. Zero is {baseline}, so runs of one game share a "
        "scale.",
        functools.partial(_elo, skipped_share=0.1),
    ),
    Plot("Mean score", "In self-play.", _metric("mean_payoff", "payoff"), solo=True),
    Plot(
        "Policy loss",
        "Nats from the search's policy. The target moves as the net learns, so it need not fall.",
        _metric("policy_loss", "plain", whole_only=False),
    ),
    Plot(
        "Value loss",
        "{value_loss}.",
        _metric("value_loss", "plain", whole_only=False),
    ),
    Plot(
        "Value calibration",
        "The newest net on new self-play games, by the real rules. On the diagonal it is exact.",
        _calibration,
        needs_net=True,
    ),
    Plot("Speed", "Simulations a second.", _metric("simulations_per_second", "count")),
    Plot(
        "Game length",
        "{moves} in a self-play game, after its random opening.",
        _metric("game_length", "plain"),
    ),
    Plot("Draw rate", "In self-play.", _metric("draw_rate", "share"), solo=False),
    Plot(
        "First-player advantage",
        "The first player's score in self-play, with a draw as {draw}.",
        functools.partial(_series, values=_first_player_score, unit="score"),
        solo=False,
    ),
    Plot("Memory", "The peak so far, in MB.", _metric("peak_memory_mb", "plain", whole_only=False)),
)


def suited(runs: Sequence[Run]) -> list[tuple[Plot, list[Run]]]:
    """The plots that any of these runs has, each with those runs."""

    def has(run: Run, plot: Plot) -> bool:
        return plot.solo in (None, run.players == 1) and not (plot.needs_net and run.has_module)

    pairs = ((plot, [run for run in runs if has(run, plot)]) for plot in PLOTS)
    return [(plot, those) for plot, those in pairs if those]


def caption(plot: Plot, runs: Sequence[Run]) -> str:
    baselines = sorted({run.baseline for run in runs if run.baseline})
    words = " or ".join(f"{name} at {nodes:,} nodes" for name, nodes in baselines)
    players = {run.players for run in runs}
    chance = any(run.game and run.game._native.chance for run in runs)
    return plot.caption.format(
        baseline=words or "the game's baseline bot",
        value_loss="The error of the score to come, on a logarithmic scale"
        if players == {1}
        else "Nats from the value target",
        moves="Moves and outcomes of chance" if chance else "Moves",
        draw="half" if players == {2} else "an equal share",
    )


def svg(plot: Plot, runs: Sequence[Run]) -> str:
    text = io.StringIO()
    with matplotlib.rc_context():
        matplotlib.rcdefaults()  # the user's own settings could ask for LaTeX
        matplotlib.rcParams.update(SETTINGS)
        figure = Figure(figsize=(4.6, 2.8), layout="constrained")
        plot.draw(figure.subplots(), runs)
        figure.savefig(
            text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
        )
    # Ids must differ between the pictures of one page.
    prefix = plot.title.lower().replace(" ", "-")
    body = re.sub(r'( id="|url\(#|href="#)', rf"\1{prefix}-", text.getvalue())
    return body[body.index("<svg") :].replace(
        "<svg", f'<svg role="img" aria-label="{plot.title}"', 1
    )
