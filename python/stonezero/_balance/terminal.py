"""What the command prints."""

import functools
import itertools
import json
import os
import sys
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from stonezero._balance import seat_finding, study
from stonezero._balance.finding import drawn, label, scored
from stonezero._balance.words import share

_fill = functools.partial(textwrap.fill, width=100, break_on_hyphens=False)


def _table(*rows: Sequence[str]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _figures(each: dict[str, Any]) -> tuple[str, ...]:
    return str(each["games"]), drawn(each), scored(each)


def _duel_tables(variants: Sequence[dict[str, Any]]) -> list[str]:
    titles = ("Games", "Drawn", "First player's score")
    lines = _table(
        ("Variant", "Finding", *titles, "Moves"),
        *(
            (each["name"], label(each), *_figures(each), f"{each['mean_length']:.0f}")
            for each in variants
        ),
    )
    lines += ["", "By skill:"]
    lines += _table(
        ("Variant", "Skill", *titles),
        *(
            (each["name"], row["skill"], *_figures(row))
            for each in variants
            for row in each["skills"]
        ),
    )
    return lines


def _seat_tables(variants: Sequence[dict[str, Any]]) -> list[str]:
    title = seat_finding.payoff_title(variants)
    exact = "Perfect play" if any(each["proven"] for each in variants) else ""
    rows: list[Sequence[str]] = [("Variant", "Finding", "Games", "Moves", "Seat", title, exact)]
    for each in variants:
        first = each["name"], label(each), str(each["games"]), f"{each['mean_length']:.0f}"
        seats = each["players"], seat_finding.payoffs(each), seat_finding.proven_payoffs(each)
        for seat, texts in enumerate(itertools.zip_longest(*seats, fillvalue="")):
            rows.append((*(("",) * len(first) if seat else first), *texts))
    solo = any(each["spread"] for each in variants)
    skills = [("Variant", "Skill", "Games", title, "Eight games in ten" if solo else "")]
    matches = [("Variant", "Other seats", "Games", "The bot's share of the wins")]
    for each in variants:
        for row in each["skills"]:
            payoffs, spread = ", ".join(seat_finding.payoffs(row)), seat_finding.spread(row)
            skills.append((each["name"], row["skill"], str(row["games"]), payoffs, spread))
        for row in each["matches"]:
            taken = share(row["score"], row["interval"])
            matches.append((each["name"], row["opponent"], str(row["games"]), taken))
    lines = [*_table(*rows), "", "By skill:", *_table(*skills)]
    return [*lines, "", "Against weaker play:", *_table(*matches)] if matches[1:] else lines


def _text(results: dict[str, Any], out: Path) -> str:
    duels, others = study.by_kind(results)
    lines = _duel_tables(duels) if duels else []
    if others:
        lines += [""] * bool(duels) + _seat_tables(others)
    lines += ["", _fill(results["finding"]), "", "What limits this:"]
    lines += [_fill(f"- {each}", subsequent_indent="  ") for each in results["limits"]]
    lines += ["", f"Wrote {out / study.PAGE} and {study.RESULTS}. Each bot is in a folder there."]
    return "\n".join(lines)


def command(request: study.Request, as_json: bool) -> None:
    try:
        results = study.run(request)
    except KeyboardInterrupt:
        print("Interrupted. The same command goes on from here.", file=sys.stderr)
        raise
    text = json.dumps(results) if as_json else _text(results, request.out)
    sys.stdout.buffer.write(os.fsencode(text + "\n"))
