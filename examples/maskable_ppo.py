"""Trains sb3-contrib's MaskablePPO on Stones! against `random`, then rates it in a match.

Needs: pip install sb3-contrib
"""

import argparse

import numpy as np
import stonezero
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecMonitor

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--steps", type=int, default=200_000)
parser.add_argument("--seed", type=int, default=0)
options = parser.parse_args()

env = VecMonitor(stonezero.sb3.VecEnv("stones", num_envs=256, opponent="random", seat="random"))
model = MaskablePPO(
    "MlpPolicy",
    env,
    n_steps=32,
    batch_size=1024,
    n_epochs=2,
    learning_rate=2e-3,
    gamma=1.0,
    gae_lambda=0.8,
    policy_kwargs={"net_arch": [128]},
    seed=options.seed,
    device="cpu",
    verbose=1,
)
model.learn(options.steps, log_interval=5)


def policy(observation: NDArray[np.uint8], action_mask: NDArray[np.bool_]) -> object:
    actions, _ = model.predict(observation, action_masks=action_mask, deterministic=True)
    return actions


print("Against random:", stonezero.match("stones", policy, "random", games=1000, seed=options.seed))
