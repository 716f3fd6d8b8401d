"""Samples by index, as torch's DataLoader wants them. Nothing here imports torch.

A DataLoader fetches samples one by one, and then stacks them, which would take many times as long
as expanding a batch at once. So a sample is only an index until it is read, and torch is told how
to collate those.
"""

from __future__ import annotations

import abc
import operator
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, SupportsIndex, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from stonezero import _checks

Fields: TypeAlias = dict[str, NDArray[Any]]  # those of Samples, with a row for each index

COLLATING = "torch.utils.data._utils.collate"  # where torch documents its table of types


class Batch(dict[str, Any]):
    """A dict whose items are attributes too, as in `Samples`."""

    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        if name in self:
            return self[name]
        raise AttributeError(f"there is no field {name!r}")


class Sample(Mapping[str, Any]):
    """One row of each field of `Samples`, by key or as an attribute. A copy is a dict."""

    __slots__ = ("_index", "_read", "_source")

    def __init__(self, source: Dataset, index: int) -> None:
        self._source, self._index = source, index
        self._read: Batch | None = None

    def __getitem__(self, name: str) -> Any:
        return self._row()[name]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._row(), name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._row())

    def __len__(self) -> int:
        return len(self._row())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Mapping):
            return NotImplemented
        same_names = self.keys() == other.keys()
        return same_names and all(np.array_equal(self[name], other[name]) for name in self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Batch, (dict(self),)  # without the whole shard

    def __repr__(self) -> str:
        return repr(self._row())

    def _row(self) -> Batch:
        if self._read is None:
            fields = self._source._fields(np.array([self._index]))
            self._read = Batch((name, rows[0]) for name, rows in fields.items())
        return self._read


class Dataset(abc.ABC):
    """A sequence of samples, which expands only those that are read."""

    @abc.abstractmethod
    def __len__(self) -> int: ...

    @abc.abstractmethod
    def _fields(self, indices: NDArray[np.int64]) -> Fields: ...

    @overload
    def __getitem__(self, index: SupportsIndex) -> Sample: ...
    @overload
    def __getitem__(self, index: slice) -> list[Sample]: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Sample | list[Sample]:
        if isinstance(index, slice):
            return self.__getitems__(range(len(self))[index])
        return self.__getitems__((index,))[0]

    def __getitems__(self, indices: Iterable[SupportsIndex]) -> list[Sample]:
        if (torch := sys.modules.get(COLLATING)) is not None:
            getattr(torch, "default_collate_fn_map", {}).setdefault(Sample, _collate)
        size, samples = len(self), []
        for index in indices:
            try:
                number = operator.index(index)
            except TypeError:
                expected = "an integer or a slice (`arrays` takes many rows)"
                raise _checks.wrong_type("index", expected, index) from None
            if not -size <= number < size:
                raise IndexError(f"index {number} is out of range for {size} samples")
            samples.append(Sample(self, number % size))
        return samples

    def __iter__(self) -> Iterator[Sample]:
        return (self[index] for index in range(len(self)))


class ShardView(Dataset):
    """What `Shard.dataset` gives."""

    def __init__(self, fields: Callable[[NDArray[np.int64]], Fields], size: int) -> None:
        self._expand, self._size = fields, size

    def __len__(self) -> int:
        return self._size

    def __repr__(self) -> str:
        return f"<dataset of {self._size} samples>"

    def _fields(self, indices: NDArray[np.int64]) -> Fields:
        return self._expand(indices)


def _collate(samples: Sequence[Any], *, collate_fn_map: object) -> Batch:
    places: dict[Dataset, list[int]] = {}  # in `samples`
    for place, sample in enumerate(samples):
        if (
            type(sample) is not Sample or sample._read is not None
        ):  # its arrays may have been edited
            stack = sys.modules[COLLATING].collate
            return Batch(stack([dict(each) for each in samples], collate_fn_map=collate_fn_map))
        places.setdefault(sample._source, []).append(place)

    indices = np.array([sample._index for sample in samples])
    parts = [source._fields(indices[own]) for source, own in places.items()]
    fields = parts[0]
    if len(parts) > 1:
        order = np.argsort(np.concatenate(list(places.values())))
        fields = {name: np.concatenate([part[name] for part in parts])[order] for name in fields}
    return Batch((name, sys.modules["torch"].from_numpy(rows)) for name, rows in fields.items())
