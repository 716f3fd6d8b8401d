"""Writes the built-in games' WebAssembly engine into a folder, for a wheel to carry."""

import sys
from pathlib import Path

from stonezero import Game
from stonezero._web.engine import engine_files

if __name__ == "__main__":
    (folder := Path(sys.argv[1])).mkdir(parents=True)
    for name, contents in engine_files(Game("stones")._native).items():
        (folder / name).write_bytes(contents)
