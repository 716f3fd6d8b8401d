"""Self-play's table of settings, from selfplay/settings.cpp, as keyword arguments."""

import inspect
import textwrap
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from stonezero import _checks, _core

F = TypeVar("F", bound=Callable[..., object])


class Setting(NamedTuple):
    name: str
    whole: bool
    default: float
    low: float
    high: float
    help: str

    def checked(self, value: object) -> float:
        if self.whole:
            return _checks.integer(self.name, value, int(self.low), int(self.high))
        return _checks.real(self.name, value, _plain(self.low), _plain(self.high))


def _plain(number: float) -> float:
    return int(number) if number.is_integer() else number


SETTINGS = {row[0]: Setting(*row) for row in _core.selfplay_settings()}


def default(name: str) -> Any:
    row = SETTINGS[name]
    return int(row.default) if row.whole else row.default


def checked(arguments: Mapping[str, object]) -> dict[str, float]:
    """Those of a function's arguments that are settings."""
    return {
        name: row.checked(arguments[name]) for name, row in SETTINGS.items() if name in arguments
    }


def documented(function: F) -> F:
    """Adds its settings to the list of arguments that ends a function's docstring."""
    lines = [inspect.cleandoc(function.__doc__ or "")]
    for name in inspect.signature(function).parameters:
        if row := SETTINGS.get(name):
            text = f"{name}: {row.help}. From {_plain(row.low)} to {_plain(row.high)}."
            lines += textwrap.wrap(text, 96, initial_indent=" " * 4, subsequent_indent=" " * 8)
    function.__doc__ = "\n".join(lines)
    return function
