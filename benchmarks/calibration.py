"""Sets a model's chances against the results of its own games.

The model plays itself, and each position's chances are those of the search that chose its move.
"""

import argparse
from pathlib import Path

import numpy as np
import stonezero
from numpy.typing import NDArray

EDGES = (0, 0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98, 1)
REWARDS = {"p1win": 1, "draw": 0, "p2win": -1}


def openings(bot: stonezero.Bot, games: int, setups: bool) -> list[stonezero.State]:
    """Self-play's: up to eight random moves, or a random set-up."""
    assert bot.game is not None
    shard = stonezero.self_play(
        bot.game, bot, games=games, simulations=1, setup_share=float(setups), seed=1
    )
    numbers = shard.arrays(np.arange(len(shard))).game_index
    return shard.states(np.unique(numbers, return_index=True)[1])


def play(bot: stonezero.Bot, state: stonezero.State, nodes: int) -> NDArray[np.float64]:
    """(positions, 2, 3): the mover's chances of a win, a draw and a loss, and what came true."""
    seen = []
    while state.result == "none":
        analysis = bot.analyze(state, nodes=nodes)
        if analysis.value is None:
            raise SystemExit("this model knows no chances")
        seen.append((analysis.value, 1 - 2 * state.player))
        state = state.play(analysis.best_move)
    reward = REWARDS[state.result]
    return np.array([((v.win, v.draw, v.loss), np.eye(3)[1 - side * reward]) for v, side in seen])


def print_table(games: list[NDArray[np.float64]]) -> None:
    """Its margins come from the games, since one game's positions share a result."""
    number = np.repeat(np.arange(len(games)), [len(game) for game in games])
    said, real = np.concatenate(games).transpose(1, 0, 2)
    print(f"{len(games)} games, {len(said)} positions")
    for name, columns in (("A draw", [1]), ("Either side's win", [0, 2])):
        print(f"{name}:\n  range        forecasts   said  came true")
        chance, came = said[:, columns].ravel(), real[:, columns].ravel()
        game = number.repeat(len(columns))
        bins = np.digitize(chance, EDGES[1:-1])
        for each in np.unique(bins):
            rows = bins == each
            share = came[rows].mean()
            spread = np.bincount(game[rows], came[rows] - share)
            margin = 1.96 * np.sqrt(spread @ spread) / rows.sum()
            print(
                f"  {EDGES[each]:4.0%} to {EDGES[each + 1]:4.0%} {rows.sum():9} "
                f"{chance[rows].mean():6.1%} {share:7.1%} ± {margin:.1%}"
            )
    errors = [((guess - real) ** 2).sum(axis=1).mean() for guess in (said, real.mean(axis=0))]
    print(f"Brier score {errors[0]:.4f}, against {errors[1]:.4f} for the results' own shares")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a model file or a run folder")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--nodes", type=int, default=200)
    parser.add_argument("--setups", action="store_true", help="begin from random set-ups")
    options = parser.parse_args()
    bot = stonezero.Bot.load(options.model)
    starts = openings(bot, options.games, options.setups)
    print_table([play(bot, state, options.nodes) for state in starts])


if __name__ == "__main__":
    main()
