"""Default runs on large boards, against GNU Go and against the release before the cell net."""

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import release
from measure import verdict
from runs import train

GAMES = release.ROOT / "examples/games"
RELEASE = "bf68af5"
GNUGO = "--mode gtp --chinese-rules --capture-all-dead --play-out-aftermath --never-resign"


class Row(NamedTuple):
    game: str
    size: int
    minutes: float
    movetime: int
    games: int
    target: float
    gnugo_level: int = 0  # or else the opponent is the release's default run
    release_minutes: float = 0


ROWS = {
    "go": Row("go", 9, 5, 50, 60, 0.8, gnugo_level=10),
    "go-short": Row("go", 9, 1, 50, 30, 0.4, gnugo_level=10),
    "hex": Row("hex", 11, 1, 20, 100, 0.7, release_minutes=5),
    "gomoku": Row("gomoku", 15, 5, 20, 100, 0.8, release_minutes=5),
    "hex-19": Row("hex", 19, 30, 100, 100, 0.9, release_minutes=30),
    "go-13": Row("go", 13, 30, 100, 20, 0.5, gnugo_level=1),
}


def opponent(row: Row, game: list[str], folder: Path, gnugo: Path) -> str:
    if row.gnugo_level > 0:
        return f"gtp:{shlex.quote(str(gnugo))} {GNUGO} --level {row.gnugo_level}"
    program = str(release.build(release.ROOT / f"runs/release-{RELEASE}", RELEASE, trains=True))
    length = f"--minutes={row.release_minutes}"
    subprocess.run([program, "train", *game, length, "--device=cpu", "--out", folder], check=True)
    return "ugi:" + shlex.join([program, "ugi", *game, "--bot", str(folder)])


def run(row: Row, bot: Path | None, gnugo: Path) -> bool:
    game = [str(GAMES / f"{row.game}.cpp"), f"--rule=size={row.size}"]
    with tempfile.TemporaryDirectory() as name:
        if bot is None:
            train(bot := Path(name, "ours"), *game, f"--minutes={row.minutes}", "--device=cpu")
        other = opponent(row, game, Path(name, "theirs"), gnugo)
        flags = [f"--movetime={row.movetime}", f"--games={row.games}", "--json"]
        command = [str(release.ROOT / "scripts/stonezero"), "arena", *game, str(bot), other, *flags]
        (match,) = json.loads(subprocess.check_output(command))["matches"]
    print(json.dumps(match))
    return verdict(f"{row.target:.0%}", match["score"] >= row.target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="+", choices=ROWS, metavar="ROW", help=", ".join(ROWS))
    parser.add_argument("--bot", type=Path, help="a model or run folder, in place of a new run")
    parser.add_argument("--gnugo", type=Path, default=Path("/usr/games/gnugo"))
    options = parser.parse_args()
    rows = [ROWS[name] for name in options.rows]
    if any(row.gnugo_level for row in rows) and not options.gnugo.exists():
        parser.error(f"{options.gnugo} is not there; install gnugo")
    met = [run(row, options.bot, options.gnugo) for row in rows]
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
