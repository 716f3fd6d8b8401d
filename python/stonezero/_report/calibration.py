"""How well a net's values foretell results."""

import time

import numpy as np
from numpy.typing import NDArray

from stonezero._bot import Bot
from stonezero._search import self_play
from stonezero._settings import default

GAMES = 2048
GAMES_AT_ONCE = 64
SECONDS = 3
SIMULATIONS_IN_OTHER_GAMES = 8  # than duels; they are often long
SAMPLES_AT_ONCE = 20_000
LOGITS_AT_ONCE = 2**23  # which limits those samples in a game with many actions
BINS = 10
LEAST_IN_A_BIN = 50


def calibration(bot: Bot) -> NDArray[np.float64]:
    """(bins, 2): mean values and mean results, on new games, since it has learned the run's own."""
    assert bot.game is not None
    most = min(SAMPLES_AT_ONCE, LOGITS_AT_ONCE // bot.game.num_actions)
    simulations = default("simulations") if bot.game._is_duel else SIMULATIONS_IN_OTHER_GAMES
    predicted, real = [], []
    start, games = time.monotonic(), 0
    while games < GAMES and time.monotonic() - start < SECONDS:
        shard = self_play(
            bot.game, bot, games=GAMES_AT_ONCE, simulations=simulations, cache_mb=4, seed=games
        )
        games += GAMES_AT_ONCE
        rows = np.arange(0, len(shard), 1 + len(shard) // most)
        answers = bot.evaluate(shard.states(rows))
        chances = answers.chances
        predicted.append(answers.value if chances is None else chances[:, 0] - chances[:, 2])
        real.append(shard.arrays(rows).outcome)
    pairs = np.stack([np.concatenate(predicted), np.concatenate(real)], axis=1, dtype=np.float64)
    low, high = (-1, 1) if bot.game.num_players > 1 else (pairs[:, 0].min(), pairs[:, 0].max())
    bins = np.digitize(pairs[:, 0], np.linspace(low, high, BINS + 1)[1:-1])
    groups = (pairs[bins == number] for number in range(BINS))
    means = [group.mean(axis=0) for group in groups if len(group) >= LEAST_IN_A_BIN]
    return np.array(means).reshape(-1, 2)
