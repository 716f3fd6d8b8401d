"""Reads from its parameters how a user's policy or evaluator wants to be called."""

import inspect
from collections.abc import Callable
from inspect import Parameter
from typing import Any

from stonezero._game import State


def takes_a_state(function: Callable[..., Any]) -> bool:
    """True if it needs one argument, unless it has an optional one that is plainly the mask."""
    parameters = _parameters(function)
    if len(_needed(parameters)) != 1:
        return False
    first, *others = parameters
    return _is_a_state(first) or not _named_mask(others)


def is_ambiguous(function: Callable[..., Any]) -> bool:
    """As `(x, mask=None)` is: it has an optional mask, and nothing says what comes first."""
    parameters = _parameters(function)
    if len(_needed(parameters)) != 1 or not _named_mask(parameters[1:]):
        return False
    return parameters[0].annotation is Parameter.empty and not parameters[0].name.startswith("obs")


def with_mask(function: Callable[..., Any]) -> Callable[..., Any]:
    """It as a function of (observation, action_mask), wherever its mask comes.

    An optional parameter that is not named as the mask keeps its default.
    """
    parameters = _parameters(function)
    if len(parameters) < 2 or len(_needed(parameters)) > 1 or not _by_place(parameters[0]):
        return function
    mask = _named_mask(parameters[1:])
    if mask is None:
        optional = parameters[1].default is not Parameter.empty
        return (lambda observation, _masks: function(observation)) if optional else function
    if mask is parameters[1] and _by_place(mask):
        return function
    return lambda observation, masks: function(observation, **{mask.name: masks})


def _parameters(function: Callable[..., Any]) -> list[Parameter]:
    try:
        return list(inspect.signature(function).parameters.values())
    except ValueError:  # some native functions have no signature
        return []


def _by_place(parameter: Parameter) -> bool:
    return parameter.kind <= Parameter.POSITIONAL_OR_KEYWORD


def _needed(parameters: list[Parameter]) -> list[Parameter]:
    return [each for each in parameters if _by_place(each) and each.default is each.empty]


def _named_mask(parameters: list[Parameter]) -> Parameter | None:
    for each in parameters:
        variadic = each.kind in (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
        unset = each.default is None or each.default is each.empty
        if "mask" in each.name.lower() and unset and not variadic:
            return each
    return None


def _is_a_state(parameter: Parameter) -> bool:
    annotation = parameter.annotation
    return annotation is State or (isinstance(annotation, str) and annotation.endswith("State"))
