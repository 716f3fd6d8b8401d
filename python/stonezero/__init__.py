"""Fast environments, search and bots for Stones!, Fal Dachai, Connect Four and your own games.

Importing this registers the Gymnasium environments, such as ``stonezero/Stones-v0``. The modules
``stonezero.pettingzoo``, ``stonezero.sb3`` and ``stonezero.torch`` load on first use. Only the last
two import torch.
"""

import importlib as _importlib
import sys as _sys
import typing as _typing

from stonezero import gymnasium
from stonezero._analysis import Analysis, Chances, MoveAnalysis, Proof
from stonezero._batch_env import BatchEnv, Step
from stonezero._bot import Bot, Evaluation
from stonezero._compare import compare_runs
from stonezero._core import __version__
from stonezero._game import Game, State, game_names
from stonezero._match import RoundRobinResult, match, round_robin
from stonezero._match_result import MatchResult
from stonezero._rl import versus as _versus
from stonezero._run import TrainResult, load_run
from stonezero._search import SearchResult, search, self_play
from stonezero._shard import Samples, Shard
from stonezero._train import train

__all__ = [
    "Analysis",
    "BatchEnv",
    "Bot",
    "Chances",
    "Evaluation",
    "Game",
    "MatchResult",
    "MoveAnalysis",
    "Proof",
    "RoundRobinResult",
    "Samples",
    "SearchResult",
    "Shard",
    "State",
    "Step",
    "TrainResult",
    "__version__",
    "compare_runs",
    "game_names",
    "load_run",
    "match",
    "round_robin",
    "search",
    "self_play",
    "train",
]

# Pickles then hold the public names, and outlive the private modules.
for _name in __all__:
    if callable(globals()[_name]):
        globals()[_name].__module__ = __name__
# The one private class in pickles keeps the address that the first release gave it.
_versus.Versus.__module__ = f"{__name__}._versus"
_sys.modules[_versus.Versus.__module__] = _versus

gymnasium._register()

if _typing.TYPE_CHECKING:
    from stonezero import pettingzoo as pettingzoo
    from stonezero import sb3 as sb3
    from stonezero import torch as torch
else:

    def __getattr__(name: str) -> object:
        if name in ("pettingzoo", "sb3", "torch"):
            return _importlib.import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
