"""What runs on a worker. It needs no LibTorch, no compiler and none of the run's files."""

import threading
import time

from stonezero import _core

_players: dict[int, _core.PartPlayer] = {}  # by thread; each holds a net and a cache


def play(setup: bytes, model: bytes, settings: str, first: int, games: int) -> tuple[bytes, float]:
    """A part of a shard, and the seconds that it took."""
    start, thread = time.perf_counter(), threading.get_ident()
    player = _players[thread] = _players.get(thread) or _core.PartPlayer()
    return player.play(setup, model, settings, first, games), time.perf_counter() - start


def free_memory() -> None:
    """Drops every thread's net and cache. One that is in play goes when its part ends."""
    _players.clear()
