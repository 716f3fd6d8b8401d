"""AlphaZero with your own torch net: StoneZero searches and plays, and the rest is yours.

It takes any game, such as: own_net.py pig --rule players=3
Needs: pip install torch
"""

import argparse
from collections import deque

import numpy as np
import stonezero
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("game", nargs="?", default="stones", help="a name, or a game file")
parser.add_argument("--rule", action="append", default=[], metavar="KEY=VALUE")
parser.add_argument("--iterations", type=int, default=20)
parser.add_argument("--games", type=int, default=512, help="of self-play in each iteration")
parser.add_argument("--seed", type=int, default=0)
options = parser.parse_args()

BATCH = 512
try:
    game = stonezero.Game(options.game, dict(each.partition("=")[::2] for each in options.rule))
except ValueError as error:
    parser.error(str(error))
SOLO = game.num_players == 1  # its value is a score of any size, which the net learns as an asinh
SHARES = game.num_players > 2  # the value is then each player's share of the win
random = np.random.default_rng(options.seed)
torch.manual_seed(options.seed)


class Net(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        inputs = int(np.prod(game.observation_shape))
        self.body = nn.Sequential(nn.Linear(inputs, 192), nn.ReLU(), nn.Linear(192, 96), nn.ReLU())
        self.policy = nn.Linear(96, game.num_actions)
        self.value = nn.Linear(96, game.num_players if SHARES else 1)

    def forward(self, observation: NDArray[np.uint8]) -> tuple[Tensor, Tensor]:
        # Planes may hold counts as well as stones, so squash them.
        hidden = self.body(torch.from_numpy(observation).flatten(1).float().log1p())
        value = self.value(hidden).squeeze(1)
        if not SOLO:
            value = value.softmax(dim=1) if SHARES else value.tanh()
        return self.policy(hidden), value


net = Net()
optimizer = torch.optim.AdamW(net.parameters(), lr=3e-3)


def evaluate(
    observation: NDArray[np.uint8], action_mask: NDArray[np.bool_]
) -> tuple[Tensor, Tensor]:
    with torch.no_grad():
        logits, values = net(observation)
    return logits, values.clamp(-20, 20).sinh() if SOLO else values


def learn(samples: stonezero.Samples) -> float:
    logits, values = net(samples.observation)
    # Where dice are due, the mask and the policy are all zeros, so only the value is learned.
    logits = logits.masked_fill(torch.from_numpy(~samples.action_mask), -1e9)
    loss = functional.cross_entropy(logits, torch.from_numpy(samples.policy))
    targets = torch.from_numpy(samples.shares if SHARES else samples.value)
    loss += functional.mse_loss(values, targets.asinh() if SOLO else targets)
    optimizer.zero_grad()
    torch.autograd.backward(loss)
    optimizer.step()
    return loss.item()


def raw_policy(observation: NDArray[np.uint8], action_mask: NDArray[np.bool_]) -> object:
    logits, _ = evaluate(observation, action_mask)
    return np.where(action_mask, logits.numpy(), -np.inf).argmax(axis=1)


recent: deque[stonezero.Shard] = deque(maxlen=4)
for iteration in range(1, options.iterations + 1):
    seed = int(random.integers(2**32))
    recent.append(stonezero.self_play(game, evaluate, games=options.games, seed=seed))
    window = stonezero.Shard.join(recent)
    losses = []
    for _ in range(1 + 4 * len(recent[-1]) // BATCH):
        rows = random.integers(len(window), size=BATCH)
        symmetries = random.integers(game.num_symmetries, size=BATCH)
        losses.append(learn(window.arrays(rows, symmetries=symmetries)))
    print(
        f"iteration {iteration}: {len(recent[-1])} samples, loss {np.mean(losses):.3f}", flush=True
    )

result = stonezero.match(game, raw_policy, "random", games=1000, seed=options.seed)
print("With no search, against random:", result)
