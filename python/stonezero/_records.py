"""A match's game records, kept as the compressed lines of a record file."""

import functools
import json
import os
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple, overload

from stonezero import _checks, _core

MAX_BYTES = 256 << 20  # of one call's records, compressed, which is about the largest record file

Record = dict[str, Any]


class Packed(NamedTuple):
    parts: tuple[bytes, ...] = ()  # all but the last hold RECORDS_IN_A_PART games
    games: int = 0
    turns: int = 1  # the player takes so many seats in turn; in a solo game, 1 is "not playing"


class Packer:
    """Takes the records of one match after another, until they have filled MAX_BYTES."""

    def __init__(self) -> None:
        self._room, self._parts, self._games = MAX_BYTES, list[bytes](), 0

    def keep(self, lines: bytes) -> bool:
        """False once it wants no more."""
        if self._room < 0:
            return False
        part = zlib.compress(lines, 1)
        self._room -= len(part)
        if self._room < 0:
            _checks.warn(f"the records have filled {MAX_BYTES >> 20} MB, so later games have none")
            return False
        self._parts.append(part)
        self._games += lines.count(b"\n")
        return True

    def finish_match(self, turns: int) -> Packed:
        packed = Packed(tuple(self._parts), self._games, turns)
        self._parts, self._games = [], 0
        return packed


@functools.lru_cache(maxsize=2)
def _lines(part: bytes) -> list[bytes]:
    return zlib.decompress(part).splitlines()


class Records(Sequence[Record]):
    """A read-only list of games, each a dict with the keys of a record file.

    Among those are `players`, `start`, `moves` and `result`. Each also has `seat`, where the
    match's player sat, which is None in a solo game that the opponent played.
    """

    def __init__(self, packed: Packed) -> None:
        self._packed = packed

    def save(self, path: str | os.PathLike[str]) -> None:
        """Adds the games to a record file, which it makes if need be, as ``arena --save`` does."""
        _core.add_records(_checks.path("path", path), map(zlib.decompress, self._packed.parts))

    def __len__(self) -> int:
        return self._packed.games

    @overload
    def __getitem__(self, index: int) -> Record: ...
    @overload
    def __getitem__(self, index: slice) -> list[Record]: ...
    def __getitem__(self, index: int | slice) -> Record | list[Record]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        number = _checks.integer("a record's index", index, -float("inf"), float("inf"))
        if not -len(self) <= number < len(self):
            raise IndexError(f"there is no record {number} among {len(self)}")
        number %= len(self)
        part, line = divmod(number, _core.RECORDS_IN_A_PART)
        record: Record = json.loads(_lines(self._packed.parts[part])[line])
        seat = number % self._packed.turns
        return record | {"seat": seat if seat < len(record["players"]) else None}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Records | list):
            return NotImplemented
        return len(self) == len(other) and all(a == b for a, b in zip(self, other, strict=True))

    def __repr__(self) -> str:
        return f"<{len(self):,} game records>"
