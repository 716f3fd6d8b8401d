"""A whole net but for its weights: its family's trunk, and the heads that its game needs."""

from importlib import import_module

from stonezero import _core
from stonezero._nets.ops import Ops, Sizes, Tables, Value, head

LARGEST_SCORE_OUTPUT = 20  # as in nn/value_head.h


class Description:
    """`widths` has the outputs' names and numbers of columns, as docs/embedding.md lists them."""

    def __init__(self, model: _core.Model) -> None:
        game = model.game
        name, text = model.metadata()["net"].split(":")
        family = import_module(f"{__package__}.{name}")
        self.tables: Tables = family.tables(model)
        self._trunk = family.run
        self._sizes = Sizes(text, game.shape[1:], model.feature_planes(), model.stone_planes())
        self.features = game.features
        self.bare_layers: list[str] = family.bare_layers(self._sizes)
        self._payoff_unit = game.payoff_unit
        if game.seats != 2:
            self._heads = {"payoff" if game.seats == 1 else "shares": "value"}  # by output
        elif model.value_is_chances():
            self._heads = {"chances": "value"}
        else:
            tensors = model.rate_shares()
            self._heads = {each: each for each in ("chances", "value") if f"{each}.bias" in tensors}
        outcomes = 3 if game.seats == 2 else game.seats
        self.widths = {"logits": game.actions} | dict.fromkeys(self._heads, outcomes)

    def outputs(self, ops: Ops, features: Value) -> dict[str, Value]:
        logits, summary = self._trunk(ops, self._sizes, features)
        outputs = {"logits": logits}
        for output, name in self._heads.items():
            x = head(ops, name, summary)
            if output == "payoff":
                x = x.clip(-LARGEST_SCORE_OUTPUT, LARGEST_SCORE_OUTPUT)
                outputs[output] = ops.sinh(x) * self._payoff_unit
            else:
                outputs[output] = ops.softmax(x)
        return outputs
