"""The strength of a library game's default run, against an outside engine or else against mcts."""

import argparse
import tempfile
from pathlib import Path

from large_boards import GNUGO
from runs import play, train

MOVETIME = 50
# A bot's name, or an engine's with the folder of its program left to fill in.
FIXED = {
    "go": f"gtp:{{}}/gnugo {GNUGO} --level 10",
    "hex": "mcts@nodes=10000",
    "othello": "gtp:{}/gtp-rhino --level 4",
}
BY_NODES = {"chess": "uci:{}/stockfish", "breakthrough": "uci:{}/fairy-stockfish"}
LADDER = (1, 10, 100, 1000, 10_000, 100_000)


def climb(game: str, bot: str, engine: str, games: int) -> None:
    """Raises the engine's nodes until it draws level."""
    for nodes in LADDER:
        print(f"Against {nodes:,} nodes", flush=True)
        if play([game], bot, engine, f"--nodes={nodes}", f"--games={games}") <= 0.5:
            return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=[*FIXED, *BY_NODES])
    parser.add_argument("--bot", type=Path, help="a model or run folder, in place of a new run")
    parser.add_argument("--games", type=int, default=40)
    parser.add_argument("--engines", default="/usr/games", help="the folder of their programs")
    options = parser.parse_args()
    game = options.game
    with tempfile.TemporaryDirectory() as folder:
        if options.bot is None:
            train(Path(folder), game, "--device=cpu")
        bot = f"{options.bot or folder}@movetime={MOVETIME}"
        if game in FIXED:
            play([game], bot, FIXED[game].format(options.engines), f"--games={options.games}")
        else:
            climb(game, bot, BY_NODES[game].format(options.engines), options.games)


if __name__ == "__main__":
    main()
