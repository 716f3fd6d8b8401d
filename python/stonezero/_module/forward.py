"""Calls a module with tensors on its own device, and if need be with other weights than its own."""

import contextlib
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from stonezero import _checks
from stonezero._module.state import Weights, uncompiled
from stonezero.torch import Net

_swapping = threading.RLock()  # bots may share a module


def first_weight(module: nn.Module) -> Tensor:
    """Its device and its type are those of the module's inputs."""
    for weight in module.parameters():
        if weight.is_floating_point():
            return weight
    raise ValueError("net has no parameters to train")


def call(module: nn.Module, inputs: Tensor, mask: Tensor, players: int) -> tuple[Any, ...]:
    """Its logits, its (rows,) values or (rows, outcomes) chances, and whatever else it returns."""
    if isinstance(own := uncompiled(module), Net):
        outputs = own.outputs(inputs)
        head = next(each for each in ("payoff", "shares", "value", "chances") if each in outputs)
        answer: object = outputs["logits"], outputs[head]
    else:
        answer = module(inputs, mask)
    if not isinstance(answer, tuple | list) or len(answer) < 2:
        raise _checks.wrong_type("the answer of net", "(logits, value)", answer)
    logits = _checks.instance("the logits of net", answer[0], Tensor)
    value = _checks.instance("the value of net", answer[1], Tensor)
    if len(mask) == 1:  # squeeze() leaves a batch of one without its first axis
        logits, value = torch.atleast_2d(logits, value)  # type: ignore[no-untyped-call]
    rows, outcomes = len(mask), 3 if players == 2 else players
    for name, tensor, shapes in (
        ("logits", logits, [tuple(mask.shape)]),
        ("value", value, list(dict.fromkeys([(rows,), (rows, 1), (rows, outcomes)]))),
    ):
        if tensor.shape not in shapes:
            expected = " or ".join(map(str, shapes))
            raise ValueError(
                f"the {name} of net must have shape {expected}, not {tuple(tensor.shape)}"
            )
    return logits, value.squeeze(1) if value.shape == (rows, 1) else value, *answer[2:]


def for_search(value: Tensor, players: int) -> Tensor:
    """A head with no tanh overshoots a little as it learns."""
    return value.clamp(-1, 1) if players > 1 and value.ndim == 1 else value


@contextlib.contextmanager
def modes_kept(module: nn.Module) -> Iterator[None]:
    modes = [(each, each.training) for each in module.modules()]
    try:
        yield
    finally:
        for each, training in modes:
            each.training = training


@contextlib.contextmanager
def swapped(module: nn.Module, weights: Weights) -> Iterator[None]:
    """Unlike a copy of the module, this works for every module, and runs none of its code."""
    with _swapping:
        tensors = uncompiled(module).state_dict(keep_vars=True)
        own = {name: tensor.data for name, tensor in tensors.items()}
        try:
            for name, tensor in tensors.items():
                weights[name] = weights[name].to(tensor.device)
                tensor.data = weights[name].to(tensor.dtype)
            torch.clear_autocast_cache()
            yield
        finally:
            for name, tensor in tensors.items():
                tensor.data = own[name]
            torch.clear_autocast_cache()


@dataclass(eq=False)
class Frozen:
    """An evaluator that keeps to these weights, whatever becomes of the module's."""

    module: nn.Module
    weights: Weights
    players: int

    def __post_init__(self) -> None:
        self.__name__ = type(uncompiled(self.module)).__name__  # for the bot's own name

    def __call__(
        self, observation: NDArray[np.uint8], action_mask: NDArray[np.bool_]
    ) -> tuple[Tensor, Tensor]:
        like = first_weight(self.module)
        inputs = torch.from_numpy(observation).to(like.device).to(like.dtype)
        mask = torch.from_numpy(action_mask).to(like.device)
        with swapped(self.module, self.weights), modes_kept(self.module), torch.no_grad():
            self.module.eval()
            logits, value, *_ = call(self.module, inputs, mask, self.players)
        return logits.float(), for_search(value.float(), self.players)
