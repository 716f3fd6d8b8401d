"""Short texts for a run's history, by which a comparison tells its variants apart.

Each has a name for people, and a hash of the code and the plain values that the name leaves out.
"""

import functools
import inspect
import re
import zlib
from collections.abc import Iterable
from typing import Any

import torch
from torch import nn

from stonezero._module.state import uncompiled


def _hash(*parts: object) -> str:
    return f"{zlib.crc32(re.sub(r' at 0x[0-9a-fA-F]+', '', repr(parts)).encode()):08x}"


def _plain(values: Iterable[object]) -> list[object]:
    kept = (str, int, float, tuple, type(None))
    return [
        getattr(each, "__name__", each)
        for each in values
        if isinstance(each, kept) or inspect.isroutine(each)
    ]


def _code(function: Any) -> object:
    if isinstance(function, functools.partial):
        return _code(function.func), _plain([*function.args, *function.keywords.values()])
    if not inspect.isfunction(function):
        return type(function).__name__, _plain(getattr(function, "__dict__", {}).values())
    code, outer = function.__code__, inspect.getclosurevars(function)
    defaults = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
    values = [*code.co_consts, *defaults, *outer.nonlocals.values(), *outer.globals.values()]
    return code.co_code, code.co_names, _plain(values)


def module_label(module: nn.Module) -> str:
    module = uncompiled(module)
    options = [
        _plain(value for key, value in vars(each).items() if key[0] != "_" and key != "training")
        for each in module.modules()
    ]
    forward = _code(inspect.getattr_static(type(module), "forward"))
    weights = sum(weight.numel() for weight in module.parameters())
    return f"{type(module).__name__}, {weights:,} weights, {_hash(module, options, forward)}"


def loss_label(loss: object) -> str:
    named = loss.func if isinstance(loss, functools.partial) else loss
    return f"{getattr(named, '__name__', type(named).__name__)}, {_hash(_code(loss))}"


def optimizer_label(optimizer: torch.optim.Optimizer) -> str:
    groups = [_plain(group.values()) for group in optimizer.param_groups]
    rate = float(optimizer.param_groups[0]["lr"])
    return f"{type(optimizer).__name__}, lr {rate:g}, {_hash(groups)}"
