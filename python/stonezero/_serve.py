"""``stonezero serve``, whose libraries are an extra."""

import importlib.util
from pathlib import Path


def command(host: str, port: str, database: str, threads: str, *lists: str) -> None:
    """`lists` are "bot=PATH" and "origin=URL"."""
    for library in ("fastapi", "uvicorn", "websockets"):
        if importlib.util.find_spec(library) is None:
            raise RuntimeError(f"serve needs {library}: pip install 'stonezero[serve]'")
    from stonezero._web.server import Settings, serve

    pairs = [each.split("=", 1) for each in lists]
    bots = [Path(value) for key, value in pairs if key == "bot"]
    origins = [value for key, value in pairs if key == "origin"]
    serve(Settings(host, int(port), Path(database), int(threads), bots, origins))
