"""A release, by default the first, built apart from this checkout, as a fixed opponent."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

COMMIT = "7f224c1"
ROOT = Path(__file__).resolve().parents[1]
DEFAULT_FOLDER = ROOT / f"runs/release-{COMMIT}"


def build(folder: Path, commit: str = COMMIT, *, trains: bool = False) -> Path:
    """Its executable. It is built once, with the tools and libraries of scripts/python."""
    program = folder / "build/bin/stonezero"
    if program.exists():
        return program
    print(f"Building the release in {folder}", file=sys.stderr)
    folder.mkdir(parents=True, exist_ok=True)
    tools = Path(sys.prefix) / "bin"
    options = [
        f"-DSTONEZERO_TORCH={'ON' if trains else 'OFF'}",
        "-DSTONEZERO_TESTS=OFF",
        f"-DCMAKE_PREFIX_PATH={sys.prefix}",
    ]
    options += [f"-DCMAKE_CXX_COMPILER={each}" for each in tools.glob("*-conda-linux-gnu-g++")]
    options.append(f"-DCMAKE_MAKE_PROGRAM={tools / 'ninja'}")
    _run("git", "-C", ROOT, "archive", f"--output={folder / 'source.tar'}", commit)
    shutil.unpack_archive(folder / "source.tar", folder)
    _run(tools / "cmake", "-S", folder, "-B", folder / "build", "-GNinja", *options)
    for target in ["stonezero-train", "stonezero"] if trains else ["stonezero"]:
        _run(tools / "cmake", "--build", folder / "build", "--target", target)
    return program


def engine(folder: Path, game: str, *flags: str) -> str:
    """A bot's name for `arena`. With no flags, it plays with the release's shipped model."""
    return "ugi:" + shlex.join([str(build(folder.resolve())), "ugi", game, *flags])


def _run(*command: str | Path) -> None:
    if subprocess.run(command, stdout=sys.stderr).returncode != 0:
        sys.exit(
            f"error: cannot build the release, since this failed: {' '.join(map(str, command))}"
        )
