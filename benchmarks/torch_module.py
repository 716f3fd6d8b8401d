"""Times self-play in `stonezero.train` against its torch module's own forward passes, and mctx.

The module is the residual net of peers/run_jax.py, with two blocks of 32 channels. It plays 256
games of 9x9 Go to their ends, on one core. It takes about five minutes.
"""

import argparse
import json
import os
import sys
import tempfile
import time
from pathlib import Path

import stonezero
import torch
from compare import PEERS, install, mctx
from measure import launch, short, verdict
from torch import Tensor, nn

GAMES, SIMULATIONS, CHANNELS = 256, 32, 32


class Residual(nn.Module):
    def __init__(self, game: stonezero.Game) -> None:
        super().__init__()
        planes, ranks, files = game.observation_shape
        self.stem = nn.Conv2d(planes, CHANNELS, 3, padding=1)
        self.blocks = nn.ModuleList(
            nn.Sequential(
                nn.Conv2d(CHANNELS, CHANNELS, 3, padding=1),
                nn.ReLU(),
                nn.Conv2d(CHANNELS, CHANNELS, 3, padding=1),
            )
            for _ in range(2)
        )
        self.narrow = nn.Conv2d(CHANNELS, 8, 1)
        self.heads = nn.Linear(8 * ranks * files, game.num_actions + 1)

    def forward(self, observation: Tensor, action_mask: Tensor) -> tuple[Tensor, Tensor]:
        x = self.stem(observation.contiguous(memory_format=torch.channels_last)).relu_()
        for block in self.blocks:
            x = (x + block(x)).relu_()
        outputs = self.heads(self.narrow(x).relu_().flatten(1))
        return outputs[:, :-1], outputs[:, -1].tanh()


class Watch:
    """The module's calls in self-play."""

    def __init__(self, module: nn.Module) -> None:
        self.seconds, self.began, self.rows, self.calls = 0.0, 0.0, 0, 0
        module.register_forward_pre_hook(self.before)
        module.register_forward_hook(self.after)

    def before(self, *_: object) -> None:
        self.began = time.perf_counter()

    def after(self, module: nn.Module, inputs: tuple[Tensor, ...], _outputs: object) -> None:
        if not module.training:
            self.seconds += time.perf_counter() - self.began
            self.rows += len(inputs[0])
            self.calls += 1


@torch.no_grad()
def bare_rate(module: nn.Module, game: stonezero.Game, seconds: float) -> float:
    """Positions a second in full batches, with nothing between them."""
    step = stonezero.BatchEnv(game, GAMES, seed=0).reset()
    inputs = torch.from_numpy(step.observation).float(), torch.from_numpy(step.action_mask)
    module(*inputs)
    rows, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < seconds:
        rows += len(module(*inputs)[0])
    return rows / elapsed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--venv", type=Path, default=Path(sys.prefix).parent / "peers")
    options = parser.parse_args()
    peer = mctx("resnet:2x32", "go_9x9", [GAMES])
    python = install(options.venv.resolve(), [peer])
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    torch.set_num_threads(1)
    torch.manual_seed(0)

    game = stonezero.Game("go")
    module = Residual(game).eval()
    bare = bare_rate(module, game, 10)
    watch = Watch(module)
    keys = {"selfplay.games": GAMES, "selfplay.simulations": SIMULATIONS, "rating.games": 0}
    with tempfile.TemporaryDirectory() as out:
        [row] = stonezero.train(game, net=module, iterations=1, set=keys, out=out).metrics
    seconds = row["iteration_seconds"] - row["learner_seconds"]
    ours = row["simulations_per_second"] * row["iteration_seconds"] / seconds
    ratio, rows = seconds / watch.seconds, watch.rows
    print(f"Self-play took {seconds:.0f} s, with a mean batch of {rows / watch.calls:.0f}:")
    print(f"  {ratio:.3f} times as long as its forward passes")
    print(f"  {seconds * bare / rows:.3f} times as long as its rows alone, in batches of {GAMES}")
    met = verdict("1.25", ratio <= 1.25)

    settings = json.dumps(peer.settings[0])
    theirs = launch(python, "-B", PEERS / peer.script, peer.work, settings, 30)["rate"]
    print(f"Simulations a second: {short(ours)}, and {short(theirs)} on mctx: {ours / theirs:.2f}")
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()
