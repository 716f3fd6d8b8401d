"""Measures self-play and a one-minute Connect Four run on a GPU. scripts/check_gpu runs it."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import datetime
from pathlib import Path

import stonezero
from measure import Report, launch, short
from runs import learner_rate, train
from solved_positions import error_rate, read

CONFIG = Path(__file__).resolve().parents[1] / "configs/gpu/connect-four.yaml"
MCTX = Path(__file__).resolve().parent / "peers/run_jax.py"
MCTX_GAMES = (8192, 65_536)
# Besides the config's own sizes. mctx has as many simulations, and a net of the first size in bf16.
AS_MCTX = ["net=resnet:6x64", "selfplay.games=32768", "selfplay.simulations=32"]
WIDE = ["net=resnet:6x128", "selfplay.games=32768"]
LEAST_SHARE = 0.8  # of the bare net's rate
ALPHAZERO_JL = {"L2_R2": 0.028, "L1_R2": 0.021, "L1_R3": 0.076}  # errors at 600 simulations


def verdict(met: bool) -> str:
    return "met" if met else "NOT MET"


def watched_selfplay(settings: list[str]) -> tuple[Report, float]:
    """Also the share of its timed part in which the GPU was running a kernel."""
    gpu = os.environ.get("CUDA_VISIBLE_DEVICES", "0").split(",")[0]
    query = ["--query-gpu=timestamp,utilization.gpu", "--format=csv,noheader,nounits"]
    command = ["nvidia-smi", f"--id={gpu}", *query, "--loop-ms=200"]
    with tempfile.TemporaryFile("w+") as log:
        with subprocess.Popen(command, stdout=log) as watcher:
            try:
                report = launch("stonezero-device", CONFIG, "cuda", *settings)
            finally:
                watcher.terminate()
        log.seek(0)
        busy = []
        for line in log:
            stamp, percent = line.split(",")
            moment = datetime.strptime(stamp, "%Y/%m/%d %H:%M:%S.%f").timestamp()
            if 0 <= moment - report["started"] <= report["seconds"]:
                busy.append(int(percent) / 100)
    return report, statistics.fmean(busy)


def show_selfplay(device: str, settings: list[str]) -> Report:
    """Adds its `share` of the bare net's rate, in batches of self-play's mean size."""
    if device == "cuda" and shutil.which("nvidia-smi"):
        report, busy = watched_selfplay(settings)
    else:
        report, busy = launch("stonezero-device", CONFIG, device, *settings), None
    ours, bare, full = (report[f"{kind}evaluations_per_second"] for kind in ("", "bare_", "full_"))
    print(f"Self-play of {report['games']:,} games with {report['net']} on {report['device']}")
    print(f"  {short(report['simulations_per_second'])} simulations/s, {short(ours)} evaluations/s")
    print(f"  {ours / bare:.0%} of the bare net's rate at its mean batch of {report['batch_size']}")
    print(f"  {LEAST_SHARE:.0%} of that is {verdict(ours >= LEAST_SHARE * bare)}")
    print(f"  {ours / full:.0%} of the bare net's {short(full)} in full batches", flush=True)
    if busy is not None:
        print(f"  The GPU was busy {busy:.0%} of the time")
    return {**report, "share": ours / bare}


def show_mctx(rate: float) -> None:
    for games in MCTX_GAMES:
        setting = json.dumps({"net": "resnet:6x64", "games": games})
        theirs = launch(sys.executable, "-B", MCTX, "selfplay", setting, 3)["rate"]
        ratio = rate / theirs
        print(f"mctx with {games:,} games: {short(theirs)} simulations/s; our ratio is {ratio:.2f}")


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
    own, as_mctx, wide = (
        show_selfplay(options.device, sizes + options.set) for sizes in ([], AS_MCTX, WIDE)
    )
    fast = min(report["share"] for report in (own, as_mctx, wide)) >= LEAST_SHARE
    learned = check_learning(options.device, options.set, sets, options.out)
    if options.mctx:
        show_mctx(as_mctx["simulations_per_second"])
    sys.exit(0 if fast and learned else 1)


if __name__ == "__main__":
    main()
