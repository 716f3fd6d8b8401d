"""What the command prints."""

import functools
import json
import os
import sys
import textwrap
from pathlib import Path
from typing import Any

from stonezero._balance import study
from stonezero._balance.finding import share

_fill = functools.partial(textwrap.fill, width=100, break_on_hyphens=False)


def _text(results: dict[str, Any], out: Path) -> str:
    rows = [("Variant", "Games", "Drawn", "First player's score", "Moves")]
    rows += [
        (
            each["name"],
            str(each["games"]),
            share(each["draw_rate"], each["draw_interval"]),
            share(each["first_player_score"], each["first_player_interval"]),
            f"{each['mean_length']:.0f}",
        )
        for each in results["variants"]
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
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
