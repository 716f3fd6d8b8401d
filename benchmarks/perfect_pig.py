"""Two-player Pig to 100 by value iteration, and a player's score against perfect play."""

import functools
import random
import statistics
from collections.abc import Callable, Sequence

import numpy as np
import stonezero
from numpy.typing import NDArray

GOAL = 100
Player = Callable[[list[stonezero.State]], Sequence[str]]


@functools.cache
def move_values() -> dict[str, NDArray[np.float64]]:
    """The mover's chance after each move, by their bank, the other's bank and the stake."""
    own, other = np.indices((GOAL, GOAL))
    roll, hold = np.ones((2, GOAL, GOAL, GOAL + 6))
    best = np.ones_like(roll)
    start, earlier = np.full((GOAL, GOAL), 0.5), np.zeros((GOAL, GOAL))
    while np.abs(start - earlier).max() > 1e-10:
        for stake in reversed(range(GOAL)):
            short = own + stake < GOAL
            rolled = (1 - start.T + best[:, :, stake + 2 : stake + 7].sum(2)) / 6
            roll[:, :, stake] = np.where(short, rolled, 1)
            hold[:, :, stake] = np.where(
                short, 1 - start[other, np.minimum(own + stake, GOAL - 1)], 1
            )
            best[:, :, stake] = np.maximum(roll[:, :, stake], hold[:, :, stake])
        start, earlier = roll[:, :, 0].copy(), start
    return {"roll": roll, "hold": hold}


def score(player: Player, games: int, seed: int = 1) -> tuple[float, float]:
    """A half, less the mean of all that its moves give away in a game; and the 95% margin of that.

    This is the expected share of the wins from both seats, without most of the dice's noise.
    """
    values, dice = move_values(), random.Random(seed)
    states = dict.fromkeys(range(games), stonezero.Game("pig").initial_state())
    lost = [0.0] * games
    while states:
        due = [number for number, state in states.items() if state.player == number % 2]
        chosen = (
            dict(zip(due, player([states[number] for number in due]), strict=True)) if due else {}
        )
        for number, state in states.items():
            *banks, shared = str(state).split()[2:]
            place = (
                int(banks[state.player]),
                int(banks[1 - state.player]),
                int(shared.split(",")[0]),
            )
            worth = {move: values[move][place] for move in state.legal_moves()}
            move = chosen.get(number) or max(worth, key=worth.__getitem__)
            lost[number] += max(worth.values()) - worth[move]
            after = state.play(move)
            states[number] = after.play(str(dice.randint(1, 6))) if move == "roll" else after
        states = {number: state for number, state in states.items() if state.result == "none"}
    return 0.5 - statistics.fmean(lost), 1.96 * statistics.stdev(lost) / games**0.5
