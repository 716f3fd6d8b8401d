"""The usual losses. A run logs them whatever its own loss is, so that runs can be compared."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

STEEPEST_SCORE_SLOPE = 8  # as in nn/value_head.h


class Batch(NamedTuple):
    """Tensors on the module's device, with the meanings that `Samples` gives them."""

    observation: Tensor
    action_mask: Tensor
    policy: Tensor
    value: Tensor
    draw: Tensor
    shares: Tensor


def _divergence(target: Tensor, log_chances: Tensor) -> Tensor:
    return (torch.xlogy(target, target) - target * log_chances).sum(1).mean()


def policy_loss(logits: Tensor, batch: Batch) -> Tensor:
    """A finite fill keeps a row with no legal action, before the dice, at 0."""
    legal = logits.float().masked_fill(~batch.action_mask, -1e9)
    return _divergence(batch.policy, legal.log_softmax(1))


def value_loss(value: Tensor, batch: Batch, players: int, payoff_unit: float) -> Tensor:
    value = value.float()
    if players == 1:  # an error counts by its share of the payoff, which has no known range
        scale = (value.detach().square() + payoff_unit**2).sqrt()
        return functional.huber_loss(value / scale, batch.value / scale, delta=STEEPEST_SCORE_SLOPE)
    if value.ndim == 1:
        return functional.mse_loss(value, batch.value)
    target = batch.shares
    if players == 2:
        decided = 1 - batch.draw
        wins, losses = (decided + batch.value) / 2, (decided - batch.value) / 2
        target = torch.stack([wins, batch.draw, losses], 1).clamp(min=0)
    return _divergence(target, value.clamp(min=1e-20).log())
