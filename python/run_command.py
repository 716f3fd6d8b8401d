"""Runs one of the commands that are in Python. The build puts this beside the executables."""

import importlib.util
import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).parents[1] / "python"))  # where a build has the package
    if importlib.util.find_spec("stonezero") is None:
        sys.exit(
            f"stonezero: error: {sys.argv[1]} needs the Python package; "
            "use scripts/stonezero, or install it with pip"
        )
    from stonezero._commands import main

    main(*sys.argv[1:])
