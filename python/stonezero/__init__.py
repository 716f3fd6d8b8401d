"""The rules of StoneZero's games."""

from stonezero._core import Game, State, __version__

__all__ = ["Game", "State", "__version__"]
