"""``stonezero report``: one HTML page that needs no other file and runs no script."""

import logging
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from stonezero._report import plots
from stonezero._report.run import Run, check_is_run, read_run
from stonezero._report.sweep import Group, compare, notes
from stonezero._report.templates import render

MAX_RUNS = 28  # so many lines can differ in colour or dashes


def _row(run: Run) -> dict[str, object]:
    style = plots.line_style(run)
    minutes, seconds = divmod(round(run.metrics[-1]["seconds"]) if run.metrics else 0, 60)
    games = run.column("total_games")[-1] if run.metrics else 0
    return {
        "colour": style["color"],
        "dashes": [2 * length for length in style["dashes"]],
        "name": run.name,
        "game": run.game.name if run.game else "",
        "time": f"{minutes}:{seconds:02}",
        "iterations": f"{run.iterations:,}",
        "games": "" if np.isnan(games) else f"{games:,.0f}",
        "rating": run.closing_rating,
        "trend": run.trend,
    }


def _set_styles(runs: Sequence[Run], groups: Sequence[Group]) -> None:
    """A group shares a colour, if there are enough colours, and enough dashes for its seeds."""
    for number, run in enumerate(runs):
        run.style = (number % len(plots.COLOURS), number % len(plots.DASHES))
    largest = max(len(group.runs) for group in groups)
    if 1 < len(groups) <= len(plots.COLOURS) and 1 < largest <= len(plots.DASHES):
        for colour, group in enumerate(groups):
            for dashes, run in enumerate(group.runs):
                run.style = (colour, dashes)


def _page(runs: Sequence[Run]) -> str:
    sweep = compare(runs)
    _set_styles(runs, sweep.groups)
    return render(
        Path(__file__).with_name("report.html.jinja"),
        runs=runs,
        rows=[_row(run) for run in runs],
        sweep=sweep,
        notes=notes(runs),
        plots=[
            (plot, plots.caption(plot, those), plots.svg(plot, those))
            for plot, those in plots.suited(runs)
        ],
    )


def command(named_out: str, *named: str) -> None:
    """`named_out` is empty for the default."""
    folders = list(map(Path, named))
    out = Path(named_out) if named_out else folders[0] / "report.html"
    if len(folders) > MAX_RUNS:
        raise ValueError(f"a report holds at most {MAX_RUNS} runs, not {len(folders)}")
    if out.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"--out must name an .html file, not {out}")
    for folder in folders:
        check_is_run(folder)
    runs = [read_run(folder) for folder in folders]
    for note in notes(runs):
        logging.getLogger("stonezero").warning("%s", note)
    out.write_text(_page(runs), encoding="utf-8", errors="replace")
    sys.stdout.buffer.write(b"Wrote %b\n" % bytes(out))
