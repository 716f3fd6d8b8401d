"""A module's weights and its optimizer's state as safetensors, which open without running code."""

import json
from typing import Any

import torch
from torch import Tensor, nn

try:
    from safetensors.torch import load, save
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "a run of a torch module needs the extra stonezero[train], or: pip install safetensors",
        name=error.name,
    ) from error

Weights = dict[str, Tensor]


def uncompiled(module: nn.Module) -> nn.Module:
    """`torch.compile` wraps a module, and would add a prefix to the names of its weights."""
    return getattr(module, "_orig_mod", module)


def _apart(tensor: Tensor) -> Tensor:
    """safetensors refuses tensors that share their memory, as tied weights do."""
    return tensor.detach().to("cpu", copy=True, memory_format=torch.contiguous_format)


def encode_weights(module: nn.Module) -> bytes:
    state = uncompiled(module).state_dict()
    for name, value in state.items():
        if not isinstance(value, Tensor):
            raise TypeError(f"net: its state_dict may hold only tensors, and {name} is not one")
    if not all(weight.isfinite().all() for weight in module.parameters()):
        raise RuntimeError("a weight of net is not finite; if it has diverged, lower the rate")
    return save({name: _apart(tensor) for name, tensor in state.items()})


def decode_weights(file: bytes) -> Weights:
    return load(file)


def fill(module: nn.Module, weights: Weights, source: str) -> None:
    """Changes nothing unless every tensor fits."""
    own = uncompiled(module).state_dict()
    faults = [f"it has no {name}" for name in weights if name not in own]
    for name, tensor in own.items():
        if name not in weights:
            faults.append(f"the run has no {name}")
        elif not nn.parameter.is_lazy(tensor) and tensor.shape != weights[name].shape:
            shapes = tuple(tensor.shape), tuple(weights[name].shape)
            faults.append("its {} has shape {}, and the run's has {}".format(name, *shapes))
    if faults:
        more = f", and {len(faults) - 1} more of their tensors differ" if faults[1:] else ""
        raise ValueError(f"net is not the module of {source}: {faults[0]}{more}")
    uncompiled(module).load_state_dict(weights)
    torch.clear_autocast_cache()  # which would go on serving the former weights


def encode_tree(tree: object) -> bytes:
    """Of tensors and what JSON holds, in dicts, lists and tuples."""
    tensors: Weights = {}

    def plain(value: object) -> object:
        if isinstance(value, Tensor):
            tensors[name := str(len(tensors))] = _apart(value)
            return {"tensor": name}
        if isinstance(value, dict):
            return {"dict": [plain(list(item)) for item in value.items()]}
        if isinstance(value, tuple):
            return {"tuple": plain(list(value))}
        if isinstance(value, list):
            return [plain(each) for each in value]
        if isinstance(value, str | int | float | None):
            return value
        raise TypeError(f"optimizer: its state has a {type(value).__name__}, which is not data")

    text = bytearray(json.dumps(plain(tree)).encode())
    return save(tensors | {"tree": torch.frombuffer(text, dtype=torch.uint8)})


def decode_tree(file: bytes) -> Any:
    tensors = load(file)
    makers: dict[str, Any] = {"tensor": tensors.__getitem__, "dict": dict, "tuple": tuple}

    def made(tagged: dict[str, Any]) -> Any:
        [(tag, content)] = tagged.items()
        return makers[tag](content)

    return json.loads(tensors["tree"].numpy().tobytes(), object_hook=made)
