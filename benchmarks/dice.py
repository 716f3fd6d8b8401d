"""The strength of a dice game's default run. Run it with scripts/python, on an idle machine."""

import argparse
import itertools
import json
import shlex
import sys
import tempfile
from pathlib import Path

import perfect_pig
import stonezero
from measure import launch
from runs import STONEZERO, play, train

MINUTES = {"pig": 1, "backgammon": 5, "2048": 5, "ludo": 5}


def pig(bot: stonezero.Bot) -> None:
    def by_policy(states: list[stonezero.State]) -> list[str]:
        actions = bot.evaluate(states).logits.argmax(1)
        return [state.move(int(action)) for state, action in zip(states, actions, strict=True)]

    def by_search(**budget: int) -> perfect_pig.Player:
        return lambda states: [bot.choose(state, seed=next(seeds), **budget) for state in states]

    seeds = itertools.count()
    players: dict[str, perfect_pig.Player] = {"The policy alone": by_policy}
    players |= {f"{nodes} nodes": by_search(nodes=nodes) for nodes in (4, 12, 40, 200)}
    players |= {f"Level {level}": by_search(level=level) for level in range(1, 6)}
    for title, player in players.items():
        score, margin = perfect_pig.score(player, 1000)
        print(f"{title}: {score:.2%} +/- {margin:.2%} against perfect play", flush=True)


def backgammon(bot: str, options: argparse.Namespace) -> None:
    script = Path(__file__).with_name("gnubg_engine.py")
    engine = "ugi:" + shlex.join([sys.executable, str(script), options.gnubg])
    own = engine if bot == "gnubg" else f"{bot}@{options.limit}"
    play(["backgammon"], own, engine, f"--games={options.games or 2000}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=MINUTES)
    parser.add_argument(
        "--bot", help="a model or run folder, in place of a new run; or gnubg, to check its adapter"
    )
    parser.add_argument("--games", type=int)
    parser.add_argument("--limit", default="nodes=400", help="in backgammon, for each chequer")
    parser.add_argument("--gnubg", default="/usr/games/gnubg")
    options = parser.parse_args()
    game = options.game

    with tempfile.TemporaryDirectory() as folder:
        if options.bot is None:
            train(Path(folder), game, "--device=cpu", f"--minutes={MINUTES[game]}")
        bot = options.bot or folder
        if game == "pig":
            pig(stonezero.Bot.load(bot))
        elif game == "backgammon":
            backgammon(bot, options)
        elif game == "ludo":
            play([game], f"{bot}@nodes=100", "mcts@nodes=100", f"--games={options.games or 400}")
        else:
            flags = ["--nodes=50", f"--games={options.games or 100}", "--json"]
            print(json.dumps(launch(STONEZERO, "arena", game, bot, *flags)))


if __name__ == "__main__":
    main()
