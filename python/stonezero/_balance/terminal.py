"""What the command prints."""

import functools
import json
import os
import sys
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from stonezero._balance import study
from stonezero._balance.finding import drawn, label, scored

_fill = functools.partial(textwrap.fill, width=100, break_on_hyphens=False)


def _table(*rows: Sequence[str]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _figures(each: dict[str, Any]) -> tuple[str, ...]:
    return str(each["games"]), drawn(each), scored(each)


def _text(results: dict[str, Any], out: Path) -> str:
    variants, titles = results["variants"], ("Games", "Drawn", "First player's score")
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
