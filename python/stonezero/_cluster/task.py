"""What runs on a worker. It needs no LibTorch and no files."""

import threading
import time

from stonezero import _core

_thread = threading.local()


def play(model: bytes, settings: str, first: int, games: int) -> tuple[bytes, float]:
    """A part of a shard, and the seconds that it took."""
    start = time.perf_counter()
    if not hasattr(_thread, "player"):
        _thread.player = _core.PartPlayer()
    return _thread.player.play(model, settings, first, games), time.perf_counter() - start
