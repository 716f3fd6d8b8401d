"""``stonezero report``: one HTML page that needs no other file and runs no script."""

import html
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from stonezero import _report_plots
from stonezero._core import __version__
from stonezero._report_game import sample_game
from stonezero._report_run import Run, check_is_run, read_run

MAX_RUNS = 28  # so many lines can differ in colour or dashes
HEADINGS = ("Run", "Game", "Time", "Iterations", "Games", "Elo")


def _row(number: int, run: Run) -> str:
    style = _report_plots.line_style(number)
    dashes = " ".join(str(2 * length) for length in style["dashes"])
    swatch = (
        f'<svg width="32" height="4"><path d="M0 2H32" stroke="{style["color"]}" stroke-width="3" '
        f'stroke-dasharray="{dashes}"/></svg>'
    )
    minutes, seconds = divmod(round(run.metrics[-1]["seconds"]) if run.metrics else 0, 60)
    games = run.column("total_games")[-1] if run.metrics else 0
    cells = (
        run.bot.game.name if run.bot and run.bot.game else "",
        f"{minutes}:{seconds:02}",
        f"{len(run.metrics):,}",
        "" if np.isnan(games) else f"{games:,.0f}",
        "{1:+.0f} &plusmn; {2:.0f}".format(*run.ratings[-1]) if len(run.ratings) else "",
    )
    return f"<tr><td>{swatch}{html.escape(run.name)}</td><td>{'</td><td>'.join(cells)}</td></tr>"


def _notes(runs: Sequence[Run]) -> list[str]:
    notes = [f"{run.name}: {note}" for run in runs for note in run.notes]
    if len({run.bot.game for run in runs if run.bot}) > 1:
        notes.append("These runs differ in their game or rules, so their ratings do not compare")
    return notes


def _details(number: int, run: Run, named: bool) -> str:
    whose = f" of {html.escape(run.name)}" if named else ""
    text = ""
    if run.bot:
        text += f"<h2>Sample game{whose}</h2>{sample_game(run.bot, f'game{number}')}"
    if run.config:
        config = html.escape(run.config)
        text += f"<details><summary>Config{whose}</summary><pre>{config}</pre></details>"
    return text


def _page(runs: Sequence[Run]) -> str:
    plots = (
        f"<section><h2>{plot.title}</h2>"
        f'<p class="caption">{html.escape(plot.caption)}</p>'
        f"{_report_plots.svg(plot, runs)}</section>"
        for plot in _report_plots.PLOTS
    )
    title = html.escape(runs[0].name if len(runs) == 1 else f"{len(runs)} runs")
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        '<meta http-equiv="Content-Security-Policy" content="default-src \'none\'; '
        "style-src 'unsafe-inline'\">",
        f'<meta name="generator" content="StoneZero {__version__}">',
        f"<title>StoneZero: {title}</title>",
        f"<style>{Path(__file__).with_suffix('.css').read_text()}</style>",
        "<h1>StoneZero training report</h1>",
        f'<div class="scroll"><table><tr><th>{"</th><th>".join(HEADINGS)}</th></tr>',
        *(_row(number, run) for number, run in enumerate(runs)),
        "</table></div>",
        *(f'<p class="note">{html.escape(note)}</p>' for note in _notes(runs)),
        '<div class="plots">',
        *plots,
        "</div>",
        *(_details(number, run, len(runs) > 1) for number, run in enumerate(runs)),
        "</html>\n",
    ]
    return "\n".join(parts)


def _write(out: Path, folders: Sequence[Path]) -> None:
    if len(folders) > MAX_RUNS:
        raise ValueError(f"a report holds at most {MAX_RUNS} runs, not {len(folders)}")
    if out.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"--out must name an .html file, not {out}")
    for folder in folders:
        check_is_run(folder)
    runs = [read_run(folder) for folder in folders]
    for note in _notes(runs):
        print(f"stonezero: warning: {note}", file=sys.stderr)
    out.write_text(_page(runs), encoding="utf-8", errors="replace")
    sys.stdout.buffer.write(b"Wrote %b\n" % bytes(out))


def command(out: str, *folders: str) -> None:
    """`out` is empty for the default."""
    _write(Path(out) if out else Path(folders[0], "report.html"), list(map(Path, folders)))
