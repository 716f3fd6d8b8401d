"""Plays 18 seconds of our training on 9x9 Go against 30 minutes of a loop on Pgx and mctx.

The peer first trains briefly with each of a few settings, and keeps the one that does best against
the first. Its nets stay in runs/go-peer, and are used again. It takes about 45 minutes.
"""

import argparse
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from compare import PEERS, Peer, install
from measure import verdict
from release import ROOT
from runs import play, train

GAME = [str(ROOT / "examples/games/go.cpp")]
FOLDER = ROOT / "runs/go-peer"
SCRIPT = PEERS / "jax_zero.py"
SIMULATIONS = 32  # for each side of a match
SETTINGS = [
    {"blocks": 2, "channels": 32, "simulations": 16},
    {"blocks": 2, "channels": 32, "simulations": 8},
    {"blocks": 4, "channels": 16, "simulations": 8},
]


def trained(python: Path, setting: dict[str, int], minutes: float) -> str:
    """As a bot's name."""
    file = FOLDER / f"{'-'.join(map(str, setting.values()))}-{minutes:g}.pickle"
    if not file.exists():
        flags = [f"--{name}={value}" for name, value in {**setting, "minutes": minutes}.items()]
        subprocess.run([python, "-B", SCRIPT, "train", file, *flags], check=True)
    words = [python, "-B", SCRIPT, "play", file, f"--simulations={SIMULATIONS}"]
    return "gtp:" + shlex.join(map(str, words))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30, help="of the peer's run")
    parser.add_argument("--trial-minutes", type=float, default=2, help="for each of its settings")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--venv", type=Path, default=Path(sys.prefix).parent / "peers")
    options = parser.parse_args()
    peer = Peer("mctx", ["jax", "mctx", "optax", "pgx"], SCRIPT.name, "train", SETTINGS)
    python = install(options.venv.resolve(), [peer])
    FOLDER.mkdir(parents=True, exist_ok=True)

    first, *others = [trained(python, each, options.trial_minutes) for each in SETTINGS]
    scores = [0.5] + [play(GAME, each, first, f"--games={options.games // 4}") for each in others]
    best = SETTINGS[scores.index(max(scores))]
    print(f"The peer's best setting is {best}")
    theirs = trained(python, best, options.minutes)
    with tempfile.TemporaryDirectory() as ours:
        train(Path(ours), *GAME, "--minutes=0.3", "--device=cpu")
        score = play(GAME, ours, theirs, f"--nodes={SIMULATIONS}", f"--games={options.games}")
    sys.exit(0 if verdict("50%", score >= 0.5) else 1)


if __name__ == "__main__":
    main()
