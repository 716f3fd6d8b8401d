"""Measures self-play and a one-minute Connect Four run on a GPU. scripts/check_gpu runs it."""

import argparse
import json
import statistics
import sys
import time
from pathlib import Path

import stonezero
from measure import launch, short
from runs import learner_rate, train
from solved_positions import error_rate, read

CONFIG = Path(__file__).resolve().parents[1] / "configs/gpu/connect-four.yaml"
MCTX = Path(__file__).resolve().parent / "peers/run_jax.py"
MCTX_GAMES = (8192, 65_536)
LEAST_SHARE = 0.8  # of the bare net's rate
ALPHAZERO_JL = {"L2_R2": 0.028, "L1_R2": 0.021, "L1_R3": 0.076}  # errors at 600 simulations


def verdict(met: bool) -> str:
    return "met" if met else "NOT MET"


def check_speed(device: str, settings: list[str]) -> bool:
    report = launch("stonezero-device", CONFIG, device, *settings)
    ours, bare = report["evaluations_per_second"], report["bare_evaluations_per_second"]
    met = bool(ours >= LEAST_SHARE * bare)
    print(
        f"Self-play on {report['device']}: {short(report['simulations_per_second'])} simulations/s"
    )
    print(f"  {short(ours)} evaluations/s, in batches of {report['batch_size']} on average")
    print(f"  {ours / bare:.0%} of the bare net's {short(bare)}; {LEAST_SHARE:.0%} {verdict(met)}")
    full = short(report["full_evaluations_per_second"])
    print(f"  In batches of all {report['games']} games, the bare net does {full}")
    return met


def show_mctx(device: str, settings: list[str]) -> None:
    """Both search 32 simulations a move, with the same size of net in bf16."""
    ours = launch("stonezero-device", CONFIG, device, *settings, "selfplay.simulations=32")
    rate = ours["simulations_per_second"]
    print(f"At 32 simulations a move: {short(rate)} simulations/s")
    for games in MCTX_GAMES:
        setting = json.dumps({"net": "resnet:6x64", "games": games})
        theirs = launch(sys.executable, "-B", MCTX, "selfplay", setting, 3)["rate"]
        print(f"  mctx with {games:,} games: {short(theirs)}; our ratio is {rate / theirs:.2f}")


def check_learning(device: str, settings: list[str], sets: dict[str, Path], out: Path) -> bool:
    start = time.perf_counter()
    flags = [f"--set={setting}" for setting in settings]
    lines = train(out, str(CONFIG), f"--device={device}", *flags)
    print(f"The command took {time.perf_counter() - start:.0f} s")
    print(f"The learner trained on {short(learner_rate(lines))} samples/s, beside self-play")
    bot = stonezero.Bot.load(out)
    if not sets:
        print("Error rates NOT MEASURED: --solved takes a folder of solved positions")
        return True
    errors = {name: error_rate(bot, path, 600) for name, path in sets.items()}
    for name, rate in errors.items():
        print(f"  {name}: {rate:.1%}, where AlphaZero.jl has {ALPHAZERO_JL[name]:.1%}")
    ours, theirs = statistics.mean(errors.values()), statistics.mean(ALPHAZERO_JL.values())
    print(f"  Mean {ours:.1%}; {theirs:.1%} {verdict(ours <= theirs)}")
    return ours <= theirs


def solved_sets(folder: Path) -> dict[str, Path]:
    sets = {}
    for name in ALPHAZERO_JL:
        if not (paths := sorted(folder.glob(f"*{name}.txt"))):
            raise ValueError(f"{folder}: has no {name}.txt")
        read(paths[0])  # so that a bad file is refused before the run
        sets[name] = paths[0]
    return sets


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/check_gpu", description=__doc__)
    parser.add_argument("--solved", type=Path, metavar="FOLDER", help="as for solved_positions.py")
    parser.add_argument("--device", choices=("cuda", "libtorch-cpu"), default="cuda")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--mctx", action="store_true", help="needs jax with CUDA, mctx and pgx")
    parser.add_argument(
        "--out",
        type=Path,
        default=Path(time.strftime("runs/gpu-check-%Y%m%d-%H%M%S")),
        help="a new folder for the run (default: one under runs/)",
    )
    options = parser.parse_args()
    try:
        sets = solved_sets(options.solved) if options.solved else {}
    except (ValueError, OSError) as error:
        parser.error(str(error))
    fast = check_speed(options.device, options.set)
    learned = check_learning(options.device, options.set, sets, options.out)
    if options.mctx:
        show_mctx(options.device, options.set)
    sys.exit(0 if fast and learned else 1)


if __name__ == "__main__":
    main()
