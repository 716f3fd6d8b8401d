"""A module's optimizer under the run's schedule, with a state that a checkpoint can hold."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.optim import AdamW, Optimizer

from stonezero import _checks
from stonezero._module.state import uncompiled
from stonezero.torch import Net


def _trainable(module: nn.Module) -> list[nn.Parameter]:
    if weights := [each for each in module.parameters() if each.requires_grad]:
        return weights
    raise ValueError("net has no parameters to train")


def usual_optimizer(module: nn.Module, rate: float, weight_decay: float) -> Optimizer:
    net, weights = uncompiled(module), _trainable(module)
    groups = net.parameter_groups(rate) if isinstance(net, Net) else weights
    return AdamW(groups, rate, (0.9, 0.99), weight_decay=weight_decay)


def given_optimizer(module: nn.Module, given: Optimizer | Callable[..., object]) -> Optimizer:
    made = given if isinstance(given, Optimizer) else given(_trainable(module))
    optimizer = _checks.instance("what optimizer returns", made, Optimizer)
    groups, own = optimizer.param_groups, set(module.parameters())
    if not all(own.issuperset(group["params"]) for group in groups):
        raise ValueError("optimizer has parameters that are not those of net")
    scheduled = "initial_lr" in groups[0]
    remedy = "a run has its own schedule, and does not step yours"
    if not any(group["lr"] for group in groups):
        raise ValueError("optimizer has a learning rate of 0" + f"; {remedy}" * scheduled)
    if scheduled:
        _checks.warn(f"optimizer: {remedy}, which has left the rate at {groups[0]['lr']:g}")
    return optimizer


class Scheduled:
    """Between steps, its groups keep their peak rates."""

    def __init__(self, module: nn.Module, optimizer: Optimizer) -> None:
        self._module, self._optimizer = module, optimizer
        names = {weight: name for name, weight in uncompiled(module).named_parameters()}
        self._names = [names[each] for group in optimizer.param_groups for each in group["params"]]
        self._first_groups = [dict(group) for group in optimizer.param_groups]

    def descend(self, loss: Tensor, rate_share: float) -> float:
        """Returns the first group's rate."""
        groups = self._optimizer.param_groups
        peaks = [group["lr"] for group in groups]
        self._module.zero_grad()
        try:
            for group in groups:
                group["lr"] = group["lr"] * rate_share
            loss.backward()  # type: ignore[no-untyped-call]
            self._optimizer.step()
            return float(groups[0]["lr"])
        finally:
            for group, peak in zip(groups, peaks, strict=True):
                group["lr"] = peak
            torch.clear_autocast_cache()

    def state(self) -> dict[str, Any]:
        """By the weights' names, since a resume may freeze others. Of its settings, only those that
        it has changed itself are state."""
        groups = zip(self._optimizer.param_groups, self._first_groups, strict=True)
        by_number = self._optimizer.state_dict()["state"]
        return {
            "class": type(self._optimizer).__name__,
            "state": {self._names[number]: each for number, each in by_number.items()},
            "groups": [
                {key: now[key] for key in now if key != "params" and now[key] is not then.get(key)}
                for now, then in groups
            ],
        }

    def check_fits(self, stored: dict[str, Any]) -> None:
        name, groups = type(self._optimizer).__name__, len(self._first_groups)
        if (name, groups) != (stored["class"], len(stored["groups"])):
            raise ValueError(
                f"optimizer is {name} with {groups} groups of parameters, and the run to "
                f"resume has {stored['class']} with {len(stored['groups'])}"
            )

    def restore(self, stored: dict[str, Any]) -> None:
        by_name = stored["state"]
        state = {i: by_name[name] for i, name in enumerate(self._names) if name in by_name}
        self._optimizer.load_state_dict(self._optimizer.state_dict() | {"state": state})
        self._first_groups = [dict(group) for group in self._optimizer.param_groups]
        for group, changed in zip(self._optimizer.param_groups, stored["groups"], strict=True):
            group.update(changed)
