"""StoneZero's own nets as torch modules. Importing this loads torch."""

from __future__ import annotations

import os
from typing import Any

from stonezero import _checks, _core
from stonezero._bot import Bot
from stonezero._game import Game, GameLike, Rules, resolve_game
from stonezero._nets.description import Description
from stonezero._nets.rebuilding import with_weights

try:
    import torch
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "stonezero.torch needs torch: pip install torch", name=error.name
    ) from error

from stonezero._nets.torch_ops import TorchOps, add_layer, add_tables

__all__ = ["Net"]

UNTRAINED = "owners."  # no output depends on this layer, so its tensors are buffers


class Net(torch.nn.Module):
    """A net of one of our families: ``logits, value = net(features)``.

    `net` gives the family and its sizes, as the config key does: "mlp:256-64", "cell:3x32" or
    "resnet:4x32". The weights start as they do in `train`. Without a `seed`, they follow from
    torch's own random stream.

    Its `state_dict` has a model file's tensors, by their names there. Each layer is a module that
    a hook can watch or override, but which only the net itself can call.
    """

    def __init__(
        self,
        game: GameLike,
        net: str = "mlp:256-64",
        *,
        rules: Rules | None = None,
        seed: int | None = None,
    ) -> None:
        native, text = resolve_game(game, rules)._native, _checks.text("net", net)
        seed = int(torch.randint(2**62, (), device="cpu")) if seed is None else _checks.seed(seed)
        self._become(_core.Model.random(native, text, seed))

    @classmethod
    def load(cls, source: str | os.PathLike[str] | Bot, *, game: GameLike | None = None) -> Net:
        """A copy of the net in a model file, a run folder or a Bot. `game` is as in `Bot.load`."""
        if isinstance(source, Bot):
            _checks.no_effect("a Bot has its game", game=game)
        elif isinstance(source, str | os.PathLike):
            source = Bot.load(source, game=game)
        else:
            raise _checks.wrong_type("source", "a model file, a run folder or a Bot", source)
        if source._model is None:
            raise ValueError(f"source: {source!r} has no net of StoneZero's families")
        net = cls.__new__(cls)
        net._become(source._model)
        return net

    @property
    def game(self) -> Game:
        """The game and rules that it is for."""
        return Game._from_native(self._model.game)

    def forward(self, features: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """For (rows, features) of any dtype: (rows, actions) logits, unmasked, and (rows,) values.

        A value is the mover's, on the scale of `Evaluation.value`.
        """
        outputs = self.outputs(features)
        if "payoff" in outputs:
            return outputs["logits"], outputs["payoff"][:, 0]
        if "shares" in outputs:
            return outputs["logits"], 2 * outputs["shares"][:, 0] - 1
        win, _, loss = outputs["value" if "value" in outputs else "chances"].unbind(1)
        return outputs["logits"], win - loss

    def outputs(self, features: torch.Tensor) -> dict[str, torch.Tensor]:
        """The ONNX graph's outputs: `logits`, and `chances`, `value`, `shares` or `payoff`."""
        _checks.instance("features", features, torch.Tensor)
        width = self._description.features
        if features.ndim != 2 or features.shape[1] != width:
            raise ValueError(
                f"features must have shape (rows, {width}), not {tuple(features.shape)}; "
                "this net takes a game's features, and not its observations"
            )
        like: Any = self.get_submodule("policy").bias
        return self._description.outputs(TorchOps(self), features.to(like.device, like.dtype))

    def parameter_groups(self, lr: float) -> list[dict[str, Any]]:
        """For an optimizer such as AdamW: each layer with the share of `lr` that `train` gives it.

        A cell net learns better so than at one rate.
        """
        lr = _checks.real("lr", lr, 0, float("inf"))
        shares = {name.rpartition(".")[0]: each for name, each in self._model.rate_shares().items()}
        groups: dict[float, list[torch.nn.Parameter]] = {}
        for layer, share in shares.items():
            groups.setdefault(share, []).extend(self.get_submodule(layer).parameters())
        return [{"params": group, "lr": lr * share} for share, group in groups.items() if group]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a model file, atomically. Its name should end in .safetensors.

        Weights that are not finite are refused. A separate `chances` head is left out if the other
        weights have changed and it has not, since its answers would be stale.
        """
        _core.write_file(_checks.path("path", path), self._current_model().encode())

    def bot(self) -> Bot:
        """A Bot of the model that `save` would write now. Later training does not change it."""
        name = self._model.metadata()["net"]
        return Bot.__new__(Bot)._become(name, self._current_model(), None)

    def extra_repr(self) -> str:
        return f"{self.game!r}, {self._model.metadata()['net']!r}"

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_model": self._model.encode(), "_description": None}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        super().__setstate__(saved)  # type: ignore[no-untyped-call]
        with _checks.naming_game_files():
            self._model = _core.Model.decode(saved["_model"])
        self._description = Description(self._model)

    def _become(self, model: _core.Model) -> None:
        super().__init__()
        self._model = model  # with the weights that the net began with
        self._description = Description(model)
        add_tables(self, self._description.tables)
        for name, array in model.tensors().items():
            layer, _, part = name.rpartition(".")
            tensor = torch.tensor(array)
            if name.startswith(UNTRAINED):
                add_layer(self, layer).register_buffer(part, tensor)
            else:
                add_layer(self, layer).register_parameter(part, torch.nn.Parameter(tensor))
        for layer in self._description.bare_layers:
            add_layer(self, layer)

    def _current_model(self) -> _core.Model:
        weights = {}
        for name in self._model.rate_shares():
            layer, _, part = name.rpartition(".")
            tensor = getattr(self.get_submodule(layer), part)  # after any parametrization
            weights[name] = tensor.detach().cpu().float().contiguous().numpy()
        return with_weights(self._model, weights)
