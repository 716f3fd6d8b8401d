"""Answers the trainer's requests with a user's module, loss and optimizer."""

import contextlib
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim import AdamW, Optimizer

from stonezero import _checks
from stonezero._module import labels, state
from stonezero._module.forward import call, first_weight, for_search, modes_kept, swapped
from stonezero._module.link import Answer, Fields
from stonezero._module.losses import Batch, policy_loss, value_loss
from stonezero._players.evaluator import checked_values, native_values
from stonezero.torch import Net


class Server:
    _run: Fields  # the game's sizes, and the learner's settings
    _optimizer: Optimizer
    _rival: state.Weights  # of an earlier checkpoint, in a rating

    def __init__(self, module: object, loss: object, optimizer: object, features: bool) -> None:
        self._module = _checks.instance("net", module, nn.Module)
        first_weight(self._module)
        if loss is not None and not callable(loss):
            raise _checks.wrong_type("loss", "a function of (logits, value, batch)", loss)
        if not (isinstance(optimizer, Optimizer | None) or callable(optimizer)):
            expected = "a torch optimizer, or a function that makes one from parameters"
            raise _checks.wrong_type("optimizer", expected, optimizer)
        self._loss: Callable[..., object] | None = loss
        self._given_optimizer = optimizer
        self._features = features or isinstance(state.uncompiled(self._module), Net)

    @contextlib.contextmanager
    def serving(self, threads: int | None) -> Iterator[None]:
        before = torch.get_num_threads()
        try:
            torch.set_num_threads(threads or before)
            with modes_kept(self._module):
                self._module.eval()
                yield
        finally:
            torch.set_num_threads(before)

    def answer(self, request: Fields, blocks: list[bytearray]) -> Answer:
        method: Callable[..., Answer] = getattr(self, request.pop("kind"))
        return method(*blocks, **request)

    def begin(self, **run: Any) -> Answer:
        self._run = run
        if isinstance(net := state.uncompiled(self._module), Net) and net.game.name != run["game"]:
            raise ValueError(f"net is for {net.game.name}, not {run['game']}")
        return {"features": self._features}, ()

    def describe(self) -> Answer:
        """Comes after a first evaluation, which gives a lazy module its weights."""
        self._optimizer = self._made_optimizer()
        self._first_groups = [dict(group) for group in self._optimizer.param_groups]
        settings = {"module": labels.module_label(self._module)}
        settings["loss"] = "usual" if self._loss is None else labels.loss_label(self._loss)
        own = self._given_optimizer is not None
        settings["optimizer"] = labels.optimizer_label(self._optimizer) if own else "usual"
        return {"settings": settings}, ()

    def evaluate(self, inputs: bytearray, legal: bytearray, *, rows: int, rival: bool) -> Answer:
        """Gives the legal actions' logits, and the values."""
        players = self._run["players"]
        observation, mask, places = self._positions(inputs, legal, rows)
        if self._module.training:
            self._module.eval()
        weights = swapped(self._module, self._rival) if rival else contextlib.nullcontext()
        with weights, torch.no_grad():
            logits, value, *_ = call(self._module, observation, mask, players)
        chosen = logits.take(places).float().cpu().numpy()
        if not np.isfinite(chosen).all():
            raise ValueError("the logits of net must be finite for legal actions")
        values = checked_values(for_search(value.float(), players), rows, players)
        return {}, (chosen.tobytes(), native_values(values, players).tobytes())

    def rival(self, file: bytearray) -> Answer:
        self._rival = state.decode_weights(bytes(file))
        return {}, ()

    def step(self, *blocks: bytearray, rows: int, number: int, rate_share: float) -> Answer:
        """Changes no weight, and gives no fields, if a loss is not finite."""
        run, batch = self._run, self._batch(*blocks, rows=rows)
        if not self._module.training:
            self._module.train()
        with self._random_stream(number), torch.enable_grad():
            outputs = call(self._module, batch.observation, batch.action_mask, run["players"])
            policy = policy_loss(outputs[0], batch)
            value = value_loss(outputs[1], batch, run["players"], run["payoff_unit"])
            total = policy + run["value_weight"] * value
            if self._loss is not None:
                total = _checked_loss(self._loss(*outputs, batch))
            losses = {"policy_loss": policy, "value_loss": value, "loss": total}
            report = {name: each.item() for name, each in losses.items()}
            if not all(map(math.isfinite, report.values())):
                return {}, ()
            return report | {"learning_rate": self._descend(total, rate_share)}, ()

    def state(self) -> Answer:
        """Of the optimizer's settings, only those that it has changed itself are state."""
        groups = zip(self._optimizer.param_groups, self._first_groups, strict=True)
        optimizer = {
            "class": type(self._optimizer).__name__,
            "state": self._optimizer.state_dict()["state"],
            "groups": [
                {key: now[key] for key in now.keys() - {"params"} if now[key] is not then.get(key)}
                for now, then in groups
            ],
        }
        return {}, (state.encode_weights(self._module), state.encode_tree(optimizer))

    def restore(self, weights: bytearray, optimizer: bytearray) -> Answer:
        stored, own = state.decode_tree(bytes(optimizer)), self._optimizer.state_dict()
        name, groups = type(self._optimizer).__name__, own["param_groups"]
        if (name, len(groups)) != (stored["class"], len(stored["groups"])):
            raise ValueError(
                f"optimizer is {name} with {len(groups)} groups of parameters, and the run to "
                f"resume has {stored['class']} with {len(stored['groups'])}"
            )
        state.fill(self._module, state.decode_weights(bytes(weights)), "the run to resume")
        self._optimizer.load_state_dict({"state": stored["state"], "param_groups": groups})
        self._first_groups = [dict(group) for group in self._optimizer.param_groups]
        for group, changed in zip(self._optimizer.param_groups, stored["groups"], strict=True):
            group.update(changed)
        return {}, ()

    def _made_optimizer(self) -> Optimizer:
        given, rate = self._given_optimizer, self._run["learning_rate"]
        weights = [each for each in self._module.parameters() if each.requires_grad]
        if not weights:
            raise ValueError("net has no parameters to train")
        if given is None:
            net = state.uncompiled(self._module)
            groups = net.parameter_groups(rate) if isinstance(net, Net) else weights
            return AdamW(groups, rate, (0.9, 0.99), weight_decay=self._run["weight_decay"])
        made = given if isinstance(given, Optimizer) else given(weights)
        own = set(self._module.parameters())
        for group in _checks.instance("what optimizer returns", made, Optimizer).param_groups:
            if not own.issuperset(group["params"]):
                raise ValueError("optimizer has parameters that are not those of net")
        return made

    def _tensor(self, block: bytearray, dtype: type[np.generic]) -> Tensor:
        return torch.from_numpy(np.frombuffer(block, dtype)).to(first_weight(self._module).device)

    def _positions(
        self, inputs: bytearray, legal: bytearray, rows: int
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The module's two inputs, and the places of the legal actions in its flattened mask."""
        shape = [self._run["features"]] if self._features else self._run["observation"]
        observation = self._tensor(inputs, np.uint8).to(first_weight(self._module).dtype)
        places = self._tensor(legal, np.int64)
        mask = places.new_zeros((rows, self._run["actions"]), dtype=torch.bool)
        mask.view(-1)[places] = True
        return observation.view(rows, *shape), mask, places

    def _batch(self, inputs: bytearray, legal: bytearray, *targets: bytearray, rows: int) -> Batch:
        observation, mask, places = self._positions(inputs, legal, rows)
        weights, values, shares = (self._tensor(each, np.float32) for each in targets)
        policy = weights.new_zeros(mask.shape)
        policy.view(-1)[places] = weights
        value, draw = values.view(rows, 2).unbind(1)
        return Batch(observation, mask, policy, value, draw, shares.view(rows, len(shares) // rows))

    @contextlib.contextmanager
    def _random_stream(self, step: int) -> Iterator[None]:
        """Dropout follows from the run's seed and the step, so a resumed run repeats exactly."""
        device = first_weight(self._module).device
        seed = int(np.random.SeedSequence([self._run["seed"], step]).generate_state(1)[0])
        others = [] if device.type == "cpu" else [device]
        with torch.random.fork_rng(others, device_type=device.type):
            torch.default_generator.manual_seed(seed)
            for each in others:
                own = torch.Generator(each).manual_seed(seed).get_state()
                torch.get_device_module(each).set_rng_state(own, each)
            yield

    def _descend(self, loss: Tensor, rate_share: float) -> float:
        """Returns the first group's rate. Between steps, the groups keep their peak rates."""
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


def _checked_loss(answer: object) -> Tensor:
    loss = _checks.instance("what loss returns", answer, Tensor)
    if loss.numel() != 1:
        raise ValueError(f"loss must return one number, not a tensor of shape {tuple(loss.shape)}")
    return loss
