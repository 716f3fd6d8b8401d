"""The nets' operations in torch, and the modules that hold the weights."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from stonezero._nets.ops import Tables

TABLE_PREFIX = "_table_"


class Layer(nn.Module):
    """Holds a layer's tensors. Its net calls it with the arithmetic, so that hooks see that."""

    def forward(self, *inputs: Tensor | int, compute: Callable[..., Tensor]) -> Tensor:
        return compute(self, *inputs)

    def extra_repr(self) -> str:
        own = [*self.named_parameters(recurse=False), *self.named_buffers(recurse=False)]
        return ", ".join(f"{name}={tuple(tensor.shape)}" for name, tensor in own)


def add_layer(net: nn.Module, name: str) -> nn.Module:
    """The layer of a name such as "blocks.0.conv1", which is made if the net lacks it."""
    parts = name.split(".")
    for part, following in zip(parts, [*parts[1:], ""], strict=True):
        if part not in dict(net.named_children()):
            net.add_module(part, nn.ModuleList() if following.isdigit() else Layer())
        net = net.get_submodule(part)
    return net


def add_tables(net: nn.Module, tables: Tables) -> None:
    """They move with the net, and stay out of its state_dict."""
    for name, table in tables.items():
        dtype = torch.int64 if table.dtype == "int64" else torch.float32
        net.register_buffer(TABLE_PREFIX + name, torch.tensor(table, dtype=dtype), persistent=False)


class TorchOps:
    """The `Ops` of a net that has its layers and its tables."""

    def __init__(self, net: nn.Module) -> None:
        self._net = net

    def layer(self, name: str, compute: Callable[..., Tensor], *inputs: Tensor | int) -> Tensor:
        output: Tensor = self._net.get_submodule(name)(*inputs, compute=compute)
        return output

    def table(self, name: str) -> Tensor:
        return self._net.get_buffer(TABLE_PREFIX + name)

    def dense(self, x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        return torch.addmm(bias, x, weight)

    def conv(
        self, x: Tensor, kernel: Tensor, bias: Tensor | None = None, groups: int = 1
    ) -> Tensor:
        return functional.conv2d(x, kernel, bias, padding=1, groups=groups)

    def sum_rows(self, table: Tensor, rows: Tensor, factors: Tensor) -> Tensor:
        weights = factors.to(table.dtype)  # which autocast may have changed
        return functional.embedding_bag(rows, table, mode="sum", per_sample_weights=weights)

    def take(self, x: Tensor, columns: Tensor) -> Tensor:
        return x.gather(1, columns.expand(x.shape[0], -1))

    def pad(self, x: Tensor, columns: int) -> Tensor:
        return functional.pad(x, (0, columns))

    def concat(self, parts: Sequence[Tensor], axis: int) -> Tensor:
        return torch.cat(list(parts), axis)

    def permute(self, x: Tensor, *axes: int) -> Tensor:
        return x.permute(axes)

    def max(self, x: Tensor, axes: tuple[int, ...]) -> Tensor:
        return x.amax(axes)

    def integers(self, x: Tensor) -> Tensor:
        return x.long()

    def abs(self, x: Tensor) -> Tensor:
        return x.abs()

    def relu(self, x: Tensor) -> Tensor:
        return x.relu()

    def sinh(self, x: Tensor) -> Tensor:
        return x.sinh()

    def softmax(self, x: Tensor) -> Tensor:
        return x.softmax(1)
