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
        if not optional:
            return function
        return lambda observation, _masks, **more: function(observation, **more)
    if mask is parameters[1] and _by_place(mask):
        return function
    return lambda observation, masks, **more: function(observation, **{mask.name: masks}, **more)


def takes_history(function: Callable[..., Any]) -> bool:
    """One with a default keeps it, and a first parameter is the position, whatever its name."""
    return any(
        each.name == "history" and each.default is each.empty and _can_be_history(each, place)
        for place, each in enumerate(_parameters(function))
    )


def history_by_keyword(function: Callable[..., Any]) -> Callable[..., Any]:
    """It with `history` as a keyword, which its signature then leaves out."""
    parameters = _parameters(function)
    place = [each.name for each in parameters].index("history")
    by_place = _by_place(parameters.pop(place))

    def call(*given: object, history: object, **more: object) -> Any:
        if by_place and len(given) >= place:
            return function(*given[:place], history, *given[place:], **more)
        return function(*given, history=history, **more)

    vars(call)["__signature__"] = inspect.Signature(parameters)
    return call


def names_features(function: Callable[..., Any]) -> bool:
    return [each.name for each in _parameters(function)[:1]] == ["features"]


def with_features(function: Callable[..., Any]) -> Callable[..., Any] | None:
    """One of (*, features, action_mask) as a function of those two by place, and otherwise None.

    The name alone is not enough, since a function may call its observations that.
    """
    parameters = _parameters(function)
    named = {each.name for each in parameters if each.kind is Parameter.KEYWORD_ONLY}
    if "features" not in named or parameters[0].kind is not Parameter.KEYWORD_ONLY:
        return None
    mask = _named_mask(parameters)
    if mask is None:
        return lambda features, _masks, **more: function(features=features, **more)
    return lambda features, masks, **more: function(features=features, **{mask.name: masks}, **more)


def _parameters(function: Callable[..., Any]) -> list[Parameter]:
    try:
        return list(inspect.signature(function).parameters.values())
    except ValueError:  # some native functions have no signature
        return []


def _by_place(parameter: Parameter) -> bool:
    return parameter.kind <= Parameter.POSITIONAL_OR_KEYWORD


def _can_be_history(parameter: Parameter, place: int) -> bool:
    return parameter.kind is Parameter.KEYWORD_ONLY or (_by_place(parameter) and place > 0)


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
