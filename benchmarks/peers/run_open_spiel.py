"""Builds open_spiel_loops.cpp into the peers' environment, and times its loops."""

import ctypes
import functools
import os
import subprocess
import sys
from pathlib import Path

import pyspiel
from timing import Work, main


def loop(name: str, games: int) -> Work:
    source = Path(__file__).with_name("open_spiel_loops.cpp")
    library = Path(sys.prefix) / "open_spiel_loops.so"
    if not library.exists() or library.stat().st_mtime < source.stat().st_mtime:
        site = Path(pyspiel.__file__).parent
        folders = [site, site / "open_spiel/abseil-cpp", site / "open_spiel/json/include"]
        options = ["-std=c++20", "-O3", "-march=native", "-DNDEBUG", "-shared", "-fPIC"]
        options += [f"-isystem{folder}" for folder in folders]
        compiler = os.environ.get("CXX", "c++")
        subprocess.run([compiler, *options, source, pyspiel.__file__, "-o", library], check=True)
    return functools.partial(getattr(ctypes.CDLL(str(library)), name), games)


if __name__ == "__main__":
    main({name: functools.partial(loop, name) for name in ("steps", "search")})
