"""Self-play samples, kept compact and given out as NumPy arrays."""

from __future__ import annotations

import copy
import functools
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stonezero import _checks, _core
from stonezero._dataset import Dataset, Fields, ShardView
from stonezero._game import Game, State


@dataclass(frozen=True, eq=False)
class Samples:
    """A row for each of N positions, from the mover's side.

    Where an outcome of chance is due, the mask and the policy are all zeros, and the action is -1.

    Attributes:
        observation: uint8 (N, planes, height, width), or with ``features=True`` (N, features).
        action_mask: bool (N, actions).
        policy: float32 (N, actions), the search's improved policy.
        value: float32 (N,), the value target from -1 to 1, which blends the result with search.
            Among more than two players, it is twice the mover's share, less 1. In a solo game,
            it is the payoff still to come.
        draw: float32 (N,), the same blend for the chance of a draw.
        player: int8 (N,), who is to move.
        action: int64 (N,), what was played.
        outcome: float32 (N,), the game's result by the real rules, on the scale of `value`.
        game_index: int64 (N,), the number of its game in the shard.
        shares: float32 (N, players), the targets for the shares of the win, from the mover's round
            the table. It has no columns unless there are more than two players.
    """

    observation: NDArray[np.uint8]
    action_mask: NDArray[np.bool_]
    policy: NDArray[np.float32]
    value: NDArray[np.float32]
    draw: NDArray[np.float32]
    player: NDArray[np.int8]
    action: NDArray[np.int64]
    outcome: NDArray[np.float32]
    game_index: NDArray[np.int64]
    shares: NDArray[np.float32] = field(default_factory=lambda: np.zeros((0, 0), np.float32))


class Shard(Dataset):
    """The samples of whole games, in the order played, at about 100 bytes each.

    It comes from `self_play`, `Shard.load` or `Shard.join`, never changes, and can be pickled.
    `len` is its number of samples, and ``shard[i]`` has one row of each field of `Samples`, by
    name. So it is a dataset for torch's DataLoader, whose batches are dicts of tensors.
    """

    _game: Game
    _native: _core.Shard

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("make a Shard with self_play, Shard.load(path) or Shard.join(shards)")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Shard:
        """Reads a shard file, or joins those of a folder or a run folder, oldest first."""
        place = Path(os.fsdecode(_checks.path("path", path)))
        if not place.is_dir():
            return cls._read(place)
        if (place / _core.RUN_SHARDS).is_dir() or (place / _core.RUN_METRICS).exists():
            place /= _core.RUN_SHARDS
        shards = []
        for file in sorted(place.glob("[!.]*.safetensors")):
            try:
                shards.append(cls._read(file))
            except ValueError:
                if os.path.lexists(file):  # otherwise a live run has just dropped it
                    raise
        if not shards:
            raise ValueError(f"path: {place} holds no shard files")
        return cls.join(shards)

    @classmethod
    def join(cls, shards: Iterable[Shard]) -> Shard:
        """One shard with the games of all these, which must share their game and rules."""
        if isinstance(shards, Shard) or not isinstance(shards, Iterable):
            raise _checks.wrong_type("shards", "a list of Shard", shards)
        parts = [_checks.instance("each of shards", shard, Shard) for shard in shards]
        games = {part.game for part in parts}
        if len(games) != 1:
            raise ValueError(f"shards must be of one game, not of {sorted(map(repr, games))}")
        if len({part.game._build for part in parts}) > 1:
            parts = copy.deepcopy(parts)  # which replays all their games in one build
        return cls._wrap(parts[0].game._native, _core.Shard.join([part._native for part in parts]))

    @property
    def game(self) -> Game:
        """The game and rules that were played."""
        return self._game

    @property
    def num_games(self) -> int:
        """The number of games."""
        return self._native.games

    def arrays(
        self, rows: ArrayLike | None = None, *, symmetries: ArrayLike = 0, features: bool = False
    ) -> Samples:
        """These samples, or all of them, at up to 4 KB each.

        `symmetries` turns or mirrors them, with their policies: it is a number below
        `game.num_symmetries`, or one for each row. With `features`, each row of `observation` is
        `State.features()`, as uint8.
        """
        features = _checks.flag("features", features)
        chosen = self._rows(rows)
        turns = _checks.array("symmetries", symmetries)
        if turns.ndim == 0:
            turns = np.full(len(chosen), turns)
        turns = _checks.indices("symmetries", turns, len(chosen), self._game.num_symmetries)
        game = self._game._native
        return Samples(*self._native.arrays(game, chosen, turns.astype(np.uint8), features))

    def dataset(self, *, symmetries: bool = False, features: bool = False) -> Dataset:
        """The samples as another dataset, with `features` as in `arrays`.

        With `symmetries`, it has every sample under each of those in turn, so it is
        `game.num_symmetries` times as long, and shuffling it draws them at random.
        """
        turns = self._game.num_symmetries if _checks.flag("symmetries", symmetries) else 1
        fields = functools.partial(self._turned, features=_checks.flag("features", features))
        return ShardView(fields, turns * len(self))

    def states(self, rows: ArrayLike | None = None) -> list[State]:
        """The positions of these samples, or of all."""
        return self._game._unpack(self._native.states(self._rows(rows)))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a shard file, atomically. Its name should end in .safetensors."""
        self._native.save(self._game._native, _checks.path("path", path))

    def __len__(self) -> int:
        return len(self._native)

    def __repr__(self) -> str:
        return f"<Shard of {self._game.name}: {self.num_games} games, {len(self)} samples>"

    def __getstate__(self) -> dict[str, Any]:
        return {"file": self._native.encode(self._game._native)}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        with _checks.naming_game_files():
            vars(self).update(vars(self._wrap(*_core.Shard.decode(saved["file"]))))

    @classmethod
    def _wrap(cls, game: _core.Game, native: _core.Shard) -> Shard:
        shard = cls.__new__(cls)
        shard._game, shard._native = Game._from_native(game), native
        return shard

    @classmethod
    def _read(cls, file: Path) -> Shard:
        with _checks.naming_game_files():
            return cls._wrap(*_core.Shard.load(os.fsencode(file)))

    def _fields(self, indices: NDArray[np.int64]) -> Fields:
        return vars(self.arrays(indices))

    def _turned(self, indices: NDArray[np.int64], features: bool) -> Fields:
        symmetries, rows = np.divmod(indices, len(self))
        return vars(self.arrays(rows, symmetries=symmetries, features=features))

    def _rows(self, rows: ArrayLike | None) -> NDArray[np.uint32]:
        if rows is None:
            return np.arange(len(self), dtype=np.uint32)
        return _checks.indices("rows", rows, None, len(self)).astype(np.uint32)
