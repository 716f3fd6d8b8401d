"""Answers the trainer's requests with a user's module, loss and optimizer."""

import contextlib
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from stonezero import _checks
from stonezero._module import labels, state
from stonezero._module.forward import call, first_weight, for_search, modes_kept, swapped
from stonezero._module.link import Answer, Fields
from stonezero._module.losses import Batch, policy_loss, value_loss
from stonezero._module.optimizer import Scheduled, given_optimizer, usual_optimizer
from stonezero._players.evaluator import checked_values, native_values
from stonezero.torch import Net


class Server:
    _run: Fields  # the game's sizes, and the learner's settings
    _optimizer: Scheduled
    _labels: dict[str, str]
    _rival: state.Weights  # of an earlier checkpoint, in a rating

    def __init__(self, module: object, loss: object, optimizer: object, features: bool) -> None:
        self._module = _checks.instance("net", module, nn.Module)
        first_weight(self._module)
        if loss is not None and not callable(loss):
            raise _checks.wrong_type("loss", "a function of (logits, value, batch)", loss)
        if isinstance(loss, nn.Module):
            apart = set(loss.parameters()) - set(self._module.parameters())
            if any(weight.requires_grad for weight in apart):
                raise ValueError("loss has parameters to train, which must be part of net too")
        if not (isinstance(optimizer, Optimizer | None) or callable(optimizer)):
            expected = "a torch optimizer, or a function that makes one from parameters"
            raise _checks.wrong_type("optimizer", expected, optimizer)
        self._loss: Callable[..., object] | None = loss
        self._given_optimizer = optimizer
        # Such as a BatchNorm whose statistics are frozen.
        parts = self._module.modules() if self._module.training else ()
        self._resting = [each for each in parts if not each.training]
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
        net = state.uncompiled(self._module)
        if isinstance(net, Net) and (net.game.name, net.game.rules) != (run["game"], run["rules"]):
            raise ValueError(
                f"net is for {net.game!r}, and the run is of {run['game']} with the rules "
                f"{run['rules']}; give net.game as the game"
            )
        return {"features": self._features}, ()

    def describe(self) -> Answer:
        """Comes after a first evaluation, which gives a lazy module its weights."""
        module, given = self._module, self._given_optimizer
        self._labels = {"module": labels.module_label(module), "loss": "usual"}
        if self._loss is not None:
            self._labels["loss"] = labels.loss_label(self._loss)
        if given is None:
            optimizer = usual_optimizer(
                module, self._run["learning_rate"], self._run["weight_decay"]
            )
        else:
            optimizer = given_optimizer(module, given)
        self._optimizer = Scheduled(module, optimizer)
        label = "usual" if given is None else labels.optimizer_label(optimizer)
        return {"settings": self._labels | {"optimizer": label}}, ()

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
            for each in self._resting:
                each.training = False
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
            return report | {"learning_rate": self._optimizer.descend(total, rate_share)}, ()

    def state(self) -> Answer:
        optimizer = state.encode_tree(self._optimizer.state() | {"labels": self._labels})
        return {}, (state.encode_weights(self._module), optimizer)

    def restore(self, weights: bytearray, optimizer: bytearray) -> Answer:
        stored = state.decode_tree(bytes(optimizer))
        self._optimizer.check_fits(stored)
        state.fill(self._module, state.decode_weights(bytes(weights)), "the run to resume")
        self._optimizer.restore(stored)
        for key, name in (("module", "net"), ("loss", "loss")):
            if (now := self._labels[key]) != (then := stored["labels"][key]):
                _checks.warn(f"{name} ({now}) differs from what trained the run so far ({then})")
        return {}, ()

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


def _checked_loss(answer: object) -> Tensor:
    loss = _checks.instance("what loss returns", answer, Tensor)
    if loss.numel() != 1:
        raise ValueError(f"loss must return one number, not a tensor of shape {tuple(loss.shape)}")
    return loss
