"""Short texts for a run's history, by which a comparison tells its variants apart.

Each has a name for people, and a hash of the code and the plain values that the name leaves out.
"""

import contextlib
import functools
import inspect
import re
import zlib
from collections.abc import Mapping
from types import CodeType

import numpy as np
import torch
from torch import nn

from stonezero._module.state import uncompiled

DEEPEST, LONGEST = 6, 256  # how far a value is followed, and how many of its items
NO_SETTINGS = {"seed", "device", "training"}  # attributes that make no variant


def _hash(*parts: object) -> str:
    text = re.sub(r" at 0x[0-9a-fA-F]+", "", repr(parts))
    return f"{zlib.crc32(text.encode()) >> 8:06x}"


def _instructions(code: CodeType) -> object:
    constants = [_instructions(each) if inspect.iscode(each) else each for each in code.co_consts]
    return (
        code.co_code,
        code.co_names,
        [each for each in constants if not isinstance(each, frozenset)],
    )


def _methods(kind: type) -> list[object]:
    """Torch's own change with its version, and their classes' names say what they do."""
    own = [each for each in kind.__mro__ if each.__module__.partition(".")[0] != "torch"]
    members = [member for each in own for member in vars(each).values()]
    return [_instructions(each.__code__) for each in members if inspect.isfunction(each)]


def _attributes(owner: object, depth: int) -> object:
    names = getattr(owner, "__dict__", {})
    return _values({name: names[name] for name in names if name[:1] != "_"}, depth)


def _values(value: object, depth: int = DEEPEST) -> object:
    """What may be a setting in it. Weights and other arrays are not."""
    if isinstance(value, str | int | float | np.generic | torch.dtype | None):
        return value
    if depth == 0 or inspect.ismodule(value) or inspect.isclass(value):
        return getattr(value, "__name__", "")
    inner = functools.partial(_values, depth=depth - 1)
    if isinstance(value, Mapping):
        items = list(value.items())[:LONGEST]
        return [(inner(key), inner(each)) for key, each in items if key not in NO_SETTINGS]
    if isinstance(value, list | tuple):
        return [inner(each) for each in value[:LONGEST]]
    if isinstance(value, functools.partial):
        return inner((value.func, value.args, value.keywords))
    if isinstance(value, nn.Module):
        return _structure(value), [_attributes(each, depth - 1) for each in value.modules()]
    if inspect.ismethod(value):
        return inner((value.__func__, value.__self__))
    if inspect.isfunction(value) and not str(value.__module__).startswith("torch"):
        code = value.__code__
        used = [
            value.__defaults__,
            value.__kwdefaults__,
            *map(value.__globals__.get, code.co_names),
        ]
        for cell in value.__closure__ or ():
            with contextlib.suppress(ValueError):  # a variable that is not yet set
                used.append(cell.cell_contents)
        return _instructions(code), inner(used)
    return getattr(value, "__name__", type(value).__name__), _attributes(value, depth - 1)


def _structure(module: nn.Module) -> str:
    scripts = [
        getattr(each, "code", "")
        for each in module.modules()
        if isinstance(each, torch.jit.ScriptModule)
    ]
    return _hash(module, scripts, [_methods(type(each)) for each in module.modules()])


def module_label(module: nn.Module) -> str:
    """Its last part, after a hyphen, is of values that a module may change as it runs."""
    module = uncompiled(module)
    weights = sum(weight.numel() for weight in module.parameters())
    kinds = [(weight.dtype, weight.requires_grad) for weight in module.parameters()]
    hashes = f"{_structure(module)}-{_hash(_values(module), kinds)}"
    return f"{type(module).__name__}, {weights:,} weights, {hashes}"


def loss_label(loss: object) -> str:
    named = loss.func if isinstance(loss, functools.partial) else loss
    name = getattr(named, "__name__", type(named).__name__)
    return f"{name}, {_hash(_values(loss), _methods(type(loss)))}"


def optimizer_label(optimizer: torch.optim.Optimizer) -> str:
    rate = float(optimizer.param_groups[0]["lr"])
    return f"{type(optimizer).__name__}, lr {rate:g}, {_hash(_values(optimizer.param_groups))}"
