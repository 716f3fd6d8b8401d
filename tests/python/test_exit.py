"""A program may end while daemon threads are in native code."""

import subprocess
import sys

import pytest

# Each thread does one kind of call for ever. The interpreter then lingers in its finalization,
# where all but the newest Pythons end a thread that asks for the GIL.
BUSY_THREADS = """
import os, sys, threading, time
import numpy as np
import stonezero
from stonezero.gymnasium import VectorEnv

FOUR = "connect-four"
bot = stonezero.Bot.shipped(FOUR)
start = bot.game.initial_state()
batch = stonezero.BatchEnv(FOUR, 2048, threads=2)
envs = VectorEnv(FOUR, 64, opponent="alphabeta", opponent_nodes=50, threads=2)
envs.reset()
shard = stonezero.self_play(FOUR, bot, games=2, simulations=2)
shard.save("shard.safetensors")


def policy(observation, mask):
    time.sleep(0.001)
    return mask.argmax(axis=1)


def evaluator(observation, mask):
    time.sleep(0.001)
    return np.zeros(mask.shape), np.zeros(len(mask))


def repeat(call, begun):
    begun.set()
    while True:
        call()


for call in [
    lambda: batch.step(batch.random_actions().astype(np.int32)),
    lambda: envs.step(envs.action_masks().argmax(axis=1)),
    lambda: bot.choose(start, nodes=50),
    lambda: bot.choose(start, movetime=10**6),
    lambda: bot.evaluate([start] * 100),
    lambda: stonezero.match(FOUR, policy, "random"),
    lambda: stonezero.search([start], evaluator),
    lambda: stonezero.self_play(FOUR, evaluator, games=4),
    lambda: stonezero.self_play(FOUR, bot, games=8, threads=2),
    lambda: stonezero.Shard.load("shard.safetensors"),
]:
    begun = threading.Event()
    threading.Thread(target=repeat, args=(call, begun), daemon=True).start()
    begun.wait()


class Lingering:
    def __del__(self, sleep=time.sleep, write=os.write, finalizing=sys.is_finalizing):
        sleep(0.3)
        write(1, b"finalizing" if finalizing() else b"too early")


sys.modules["lingering"] = Lingering()
time.sleep(0.1)
sys.exit(7)
"""

# What those Pythons do to the thread is done by hand here, so that any Python shows the fault.
ENDED_IN_A_CALLBACK = """
import ctypes, sys, threading, time
import stonezero
from stonezero.gymnasium import Env

reached = threading.Event()
pthread_exit = ctypes.CDLL(None).pthread_exit


def function(observation, mask):
    reached.set()
    pthread_exit(None)


threading.Thread(target=lambda: eval(sys.argv[1]), daemon=True).start()
assert reached.wait(60)
time.sleep(0.2)
sys.exit(7)
"""


def run(folder, *arguments):
    command = [sys.executable, "-c", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)
    return done.returncode, done.stdout, done.stderr


def test_the_program_ends_with_its_own_status(tmp_path):
    assert run(tmp_path, BUSY_THREADS) == (7, "finalizing", "")


@pytest.mark.parametrize(
    "call",
    [
        "Env('stones', opponent=function, seat=1).reset()",
        "stonezero.self_play('stones', function)",
    ],
)
def test_a_thread_that_is_ended_in_a_callback_does_not_unwind(tmp_path, call):
    assert run(tmp_path, ENDED_IN_A_CALLBACK, call) == (7, "", "")
