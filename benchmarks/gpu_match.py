"""Trains a game for as long on the GPU and on this machine's CPU, and has the two bots play.

Run it with scripts/python, on an idle machine. Each side has the game's default run, but the GPU
has its config from configs/gpu/ if there is one.
"""

import argparse
import tempfile
from pathlib import Path

import stonezero
from measure import launch, short
from runs import steady_rate, train

CONFIGS = Path(__file__).resolve().parents[1] / "configs"


def trained(folder: Path, config: str, device: str, minutes: float) -> Path:
    lines = train(folder, config, f"--device={device}", f"--minutes={minutes}", quiet=True)
    games, rate = lines[-1]["total_games"], short(steady_rate(lines, "samples_trained"))
    print(f"{Path(config).name} on {device}: {games:,} games in {len(lines)} iterations")
    print(f"  {rate} samples trained/s", flush=True)
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=stonezero.game_names())
    parser.add_argument("--minutes", type=float, default=2, help="for each run")
    parser.add_argument("--games", type=int, default=400, help="for each match; 0 skips them")
    parser.add_argument("--device", choices=("cuda", "libtorch-cpu"), default="cuda")
    parser.add_argument("--same-net", action="store_true", help="give the CPU the GPU's config")
    parser.add_argument("--out", type=Path, help="a new folder to keep both runs in")
    options = parser.parse_args()
    sized = CONFIGS / f"gpu/{options.game}.yaml"
    gpu_config = str(sized) if sized.exists() else options.game
    cpu_config = gpu_config if options.same_net else options.game
    with tempfile.TemporaryDirectory() as scratch:
        out = options.out or Path(scratch)
        gpu = trained(out / "gpu", gpu_config, options.device, options.minutes)
        cpu = trained(out / "cpu", cpu_config, "cpu", options.minutes)
        for budget in ("--nodes=100", "--movetime=10") if options.games else ():
            games = f"--games={options.games}"
            report = launch("stonezero", "arena", options.game, gpu, cpu, budget, games, "--json")
            (match,) = report["matches"]
            low, high = match["score_interval"]
            print(f"{budget}: the GPU's bot scores {match['score']:.1%} ({low:.1%} to {high:.1%})")


if __name__ == "__main__":
    main()
