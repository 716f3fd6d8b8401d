"""The commands that the native executable hands over, once it has parsed their arguments."""

import importlib
import sys


def main(module: str, *arguments: str) -> None:
    try:
        importlib.import_module(f"stonezero.{module}").command(*arguments)
    except (ValueError, OSError, RuntimeError) as error:
        print(f"stonezero: error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, ValueError) else 1)
    except KeyboardInterrupt:
        sys.exit(130)
