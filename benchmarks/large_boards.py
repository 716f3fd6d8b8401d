"""Default runs of game files, against GNU Go and against the release before the cell net.

The release's runs stay beside its build, in runs/, and are used again.
"""

import argparse
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import open_threes
import release
from measure import verdict
from runs import play, train

EXAMPLES = release.ROOT / "examples/games"
OTHERS = release.ROOT / "benchmarks/games"
RELEASE = "bf68af5"
GNUGO = "--mode gtp --chinese-rules --capture-all-dead --play-out-aftermath --never-resign"
GNUGO += " --positional-superko"


class Row(NamedTuple):
    game: Path
    size: int = 0  # 0 if the game has no such option
    minutes: float = 5
    movetime: int = 20
    games: int = 100
    target: float = 0.5
    gnugo_level: int = 0  # or else the opponent is the release's default run
    release_minutes: float = 5
    release_flags: tuple[str, ...] = ()


ROWS = {
    "go": Row(EXAMPLES / "go.cpp", 9, 5, 50, 60, 0.8, gnugo_level=10),
    "go-short": Row(EXAMPLES / "go.cpp", 9, 1, 50, 30, 0.4, gnugo_level=10),
    "go-13": Row(EXAMPLES / "go.cpp", 13, 30, 100, 20, gnugo_level=1),
    "hex": Row(EXAMPLES / "hex.cpp", 11, 1, target=0.7),
    # At its default rate, the release's run of this diverges after one iteration.
    "hex-19": Row(
        EXAMPLES / "hex.cpp",
        19,
        30,
        100,
        target=0.9,
        release_minutes=30,
        release_flags=("--set=learner.learning_rate=0.001",),
    ),
    "gomoku": Row(EXAMPLES / "gomoku.cpp", 15, target=0.8),
    # In these, the cell net only has to be no weaker than the MLP that it replaced.
    "starter": Row(EXAMPLES / "starter.cpp", minutes=3, movetime=5, release_minutes=3),
    "fal-dachai": Row(EXAMPLES / "fal_dachai.cpp", movetime=5),
    "breakthrough": Row(OTHERS / "breakthrough.cpp", 8, movetime=5),
    "clobber": Row(OTHERS / "clobber.cpp", 8, movetime=5),
    "king-hunt": Row(OTHERS / "king_hunt.cpp", movetime=5),
    "pente": Row(OTHERS / "pente.cpp", 13, movetime=5),
}


def for_release(game: Path, folder: Path) -> Path:
    """A copy that the release's header can compile: its own, or the file as it was first added."""
    path = game.relative_to(release.ROOT)
    git = ["git", "-C", str(release.ROOT)]
    added = subprocess.check_output([*git, "log", "--format=%H", "--diff-filter=A", "--", path])
    for commit in (RELEASE, added.decode().split()[-1]):
        shown = subprocess.run([*git, "show", f"{commit}:{path}"], capture_output=True)
        if shown.returncode == 0:
            break
    folder.mkdir(parents=True, exist_ok=True)
    (folder / game.name).write_bytes(shown.stdout)
    return folder / game.name


def opponent(row: Row, game: list[str], gnugo: Path) -> str:
    if row.gnugo_level > 0:
        return f"gtp:{shlex.quote(str(gnugo))} {GNUGO} --level {row.gnugo_level}"
    home = release.ROOT / f"runs/release-{RELEASE}"
    program = str(release.build(home, RELEASE, trains=True))
    folder = home / f"{row.game.stem}-{row.size}-{row.release_minutes:g}"
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=home) as unfinished:
            flags = [f"--minutes={row.release_minutes}", "--device=cpu", f"--out={unfinished}/run"]
            subprocess.run([program, "train", *game, *flags, *row.release_flags], check=True)
            Path(unfinished, "run").rename(folder)
    return "ugi:" + shlex.join([program, "ugi", *game, "--bot", str(folder)])


def run(name: str, bot: Path | None, minutes: float | None, gnugo: Path) -> bool:
    row = ROWS[name]
    # Against the release, both sides play one file, and so agree on its notation.
    file = row.game if row.gnugo_level else for_release(row.game, release.ROOT / "runs/games")
    game = [str(file), *([f"--rule=size={row.size}"] if row.size else [])]
    with tempfile.TemporaryDirectory() as folder:
        if bot is None:
            bot = Path(folder)
            metrics = train(bot, *game, f"--minutes={minutes or row.minutes}", "--device=cpu")
            print(f"Its peak memory was {max(line['peak_memory_mb'] for line in metrics)} MB")
        flags = [f"--movetime={row.movetime}", f"--games={row.games}"]
        score = play(game, str(bot), opponent(row, game, gnugo), *flags)
        met = verdict(f"{name}: {row.target:.0%}", score >= row.target)
        return (name != "gomoku" or open_threes.check(bot)) and met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="+", choices=ROWS, metavar="ROW", help=", ".join(ROWS))
    ours = parser.add_mutually_exclusive_group()
    ours.add_argument("--bot", type=Path, help="a model or run folder, in place of a new run")
    ours.add_argument("--minutes", type=float, help="of our run, in place of the row's")
    parser.add_argument("--gnugo", type=Path, default=Path("/usr/games/gnugo"))
    options = parser.parse_args()
    if any(ROWS[name].gnugo_level for name in options.rows) and not options.gnugo.exists():
        parser.error(f"{options.gnugo} is not there; install gnugo")
    met = [run(name, options.bot, options.minutes, options.gnugo) for name in options.rows]
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
