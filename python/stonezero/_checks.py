"""Checks of users' arguments. Each error begins with the argument's name."""

import contextlib
import inspect
import numbers
import operator
import os
import reprlib
import warnings
from collections.abc import Iterator, Mapping, Sequence
from types import FrameType
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from stonezero import _core

T = TypeVar("T")

SEEDS = 2**64
GAME_FLAG = "--game FILE"


def wrong_type(name: str, expected: str, value: object) -> TypeError:
    return TypeError(f"{name} must be {expected}, not {type(value).__name__} {reprlib.repr(value)}")


class MissingGameFile(ValueError):
    """A stored file's game has no build here. Its `__cause__` has the words for a command."""


@contextlib.contextmanager
def naming_game_files(how: str = "stonezero.Game(FILE), and then try again") -> Iterator[None]:
    """Native code asks for a flag of the commands, so this says `how` to name a file in Python."""
    try:
        yield
    except ValueError as error:
        if GAME_FLAG not in str(error):
            raise
        raise MissingGameFile(str(error).replace(GAME_FLAG, how)) from error


def _is_ours(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__package__")).partition(".")[0] == __package__


def warn(message: str) -> None:
    """A warning at the caller's own line, however deep in the package it arose."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and _is_ours(frame):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


def no_effect(reason: str, **given: object) -> None:
    """Warns of each of these arguments that is not None or False."""
    for name, value in given.items():
        if value is not None and value is not False:
            warn(f"{name} has no effect: {reason}")


def instance(name: str, value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise wrong_type(name, f"a {kind.__name__}", value)
    return value


def text(name: str, value: object) -> bytes:
    return instance(name, value, str).encode(errors="backslashreplace")


def path(name: str, value: Any) -> bytes:
    if not isinstance(value, str | os.PathLike):
        raise wrong_type(name, "a path", value)
    encoded = os.fsencode(os.path.expanduser(value))  # noqa: PTH111
    if not encoded or b"\0" in encoded:
        raise ValueError(f"{name} must be a path, not {value!r}")
    return encoded


def name_or_game_file(name: str, value: object) -> bytes:
    if isinstance(value, os.PathLike):
        file = path(name, value)
        if not _core.is_game_file(file):
            raise ValueError(f"{name} must be a game file, ending in .cpp, not {os.fsdecode(file)}")
        return file
    encoded = text(name, value)
    return path(name, value) if _core.is_game_file(encoded) else encoded


def rules(value: object) -> dict[bytes, bytes]:
    if not isinstance(value, Mapping | None):
        raise wrong_type("rules", "a dict", value)
    options = (value or {}).items()
    return {text("a key of rules", key): text("rules", str(each)) for key, each in options}


def flag(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise wrong_type(name, "True or False", value)
    return bool(value)


def integer(name: str, value: Any, low: float, high: float) -> int:
    try:
        number = operator.index(None if isinstance(value, bool) else value)  # type: ignore[arg-type]
    except TypeError:
        raise wrong_type(name, "an integer", value) from None
    if not low <= number <= high:
        raise ValueError(f"{name} must be from {low} to {high}, not {number}")
    return number


def real(name: str, value: object, low: float, high: float) -> float:
    if not isinstance(value, numbers.Real):
        raise wrong_type(name, "a number", value)
    if not low <= float(value) <= high:
        raise ValueError(f"{name} must be from {low} to {high}, not {value}")
    return float(value)


def choice(name: str, value: object, choices: Sequence[T]) -> T:
    if isinstance(value, str | None) and value in choices:
        return choices[choices.index(value)]
    raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def threads(value: object) -> int:
    return integer("threads", value, 1, _core.MAX_THREADS)


def opening_moves(value: object) -> int:
    return integer("opening_moves", value, 0, 1000)


def whole_seed(value: object) -> int:
    return integer("seed", value, 0, float("inf"))


def seed(value: object) -> int:
    """64 bits from a seed of any size, or for None from the operating system."""
    if value is None:
        return int.from_bytes(os.urandom(8), "little")
    return whole_seed(value) % SEEDS


def array(name: str, value: Any, dtype: type[np.generic] | None = None) -> NDArray[Any]:
    """Also takes a torch tensor, wherever it lives and whether or not it has a gradient."""
    if hasattr(value, "detach"):
        value = value.detach().cpu()
        value = value.float() if value.is_floating_point() else value
    try:
        return np.asarray(value, dtype)
    except (TypeError, ValueError):
        raise wrong_type(name, "an array of numbers", value) from None


def shaped(name: str, values: NDArray[Any], *shapes: tuple[int, ...]) -> NDArray[Any]:
    if values.shape not in shapes:
        raise ValueError(
            f"{name} must have shape {' or '.join(map(str, shapes))}, not {values.shape}"
        )
    return values


def integers(name: str, value: object, size: int | None) -> NDArray[np.integer[Any]]:
    """A vector of `size` integers, or of any number of them."""
    values = array(name, value)
    shaped(name, values, (values.size if size is None else size,))
    if values.size == 0:
        return values.astype(np.int64)
    if values.dtype.kind not in "iu":
        raise TypeError(f"{name} must have an integer dtype, not {values.dtype}")
    return values


def indices(name: str, value: object, size: int | None, end: int) -> NDArray[np.integer[Any]]:
    """The same, each from 0 to `end` - 1."""
    values = integers(name, value, size)
    if values.size > 0 and (values.min() < 0 or values.max() >= end):
        raise out_of_range(name, values, end)
    return values


def out_of_range(name: str, values: NDArray[np.integer[Any]], end: int) -> ValueError:
    row = np.flatnonzero((values < 0) | (values >= end))[0]
    return ValueError(f"{name} must be from 0 to {end - 1}, not {values[row]} (at index {row})")
