"""Runs StoneZero and its peers in turn on the same work, on one core, and prints the ratios.

Run it with scripts/python, on an idle Linux machine with a C++ compiler. It installs the peers that
it needs from PyPI into a virtual environment of their own. All of them take about 2 GB.
"""

import argparse
import functools
import json
import os
import statistics
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from measure import Report, bench, launch, median, python_steps, ratios, short, spread

PEERS = Path(__file__).resolve().parent / "peers"
GAMES = 4096
Setting = Mapping[str, object]


@dataclass(frozen=True)
class Peer:
    name: str
    packages: Sequence[str]  # of those in requirements.txt
    script: str
    work: str
    settings: Sequence[Setting]  # each is tried once, and the fastest is kept
    sets_target: bool = True


@dataclass(frozen=True)
class Row:
    title: str
    target: float | None
    ours: Callable[..., Report]  # of `seconds` and `core`
    peers: list[Peer]


def pgx(game: str, sizes: Sequence[int] = (GAMES,), loops: Sequence[int] = (1, 16, 128)) -> Peer:
    settings = [
        {"game": game, "games": games, "fused": fused} for games in sizes for fused in loops
    ]
    return Peer(f"Pgx {game}", ["jax", "pgx"], "run_jax.py", "steps", settings)


def ludax(game: str) -> Peer:
    settings = [{"game": game, "games": games, "fused": 16} for games in (64, 512, GAMES)]
    return Peer(f"Ludax {game}", ["jax", "pgx", "ludax"], "run_jax.py", "ludax", settings, False)


def mctx(
    net: str, game: str = "connect_four", sizes: Sequence[int] = (16, 64, 128, 256, 1024)
) -> Peer:
    settings = [{"game": game, "net": net, "games": games} for games in sizes]
    return Peer("mctx", ["jax", "mctx", "pgx"], "run_jax.py", "selfplay", settings)


def open_spiel(work: str, games: int, sets_target: bool = True) -> Peer:
    settings = [{"games": games}]
    return Peer("OpenSpiel C++", ["open-spiel"], "run_open_spiel.py", work, settings, sets_target)


def envpool() -> Peer:
    settings = [{"games": GAMES, "batch": batch} for batch in (256, 1024, GAMES)]
    return Peer("EnvPool", ["envpool"], "run_envpool.py", "steps", settings)


def steps(game: str, target: float, *peers: Peer) -> Row:
    ours = functools.partial(python_steps, game, GAMES)
    return Row(f"{game} steps", target, ours, list(peers))


def selfplay(game: str, net: str, target: float | None, *peers: Peer) -> Row:
    ours = functools.partial(bench, "selfplay", game, net=net, inputs="board", simulations=32)
    return Row(f"{game} self-play, net {net}", target, ours, list(peers))


ROWS = {
    "connect-four": steps(
        "connect-four", 10, pgx("connect_four"), open_spiel("steps", GAMES), envpool()
    ),
    "stones": steps("stones", 20, pgx("othello")),
    "fal-dachai": steps("fal-dachai", 20, pgx("othello")),
    "hex": steps("hex", 10, pgx("hex")),
    "othello": steps("othello", 8, pgx("othello")),
    "othello-ludax": steps("othello", 2, ludax("reversi")),
    "go": steps("go", 40, pgx("go_9x9", (64, 512, GAMES), (8,))),
    "chess": steps("chess", 50, pgx("chess", (64, 512, GAMES), (8,))),
    "backgammon": steps("backgammon", 10, pgx("backgammon", (64, 512, GAMES), (8,))),
    "2048": steps("2048", 5, pgx("2048", (64, 512, GAMES), (8,))),
    "search": selfplay(
        "connect-four", "none", 10, mctx("none"), open_spiel("search", 10, sets_target=False)
    ),
    "mlp": selfplay("connect-four", "mlp:256x2", 8, mctx("mlp:256x2")),
    "resnet": selfplay("connect-four", "resnet:4x32", 7, mctx("resnet:4x32")),
    "hex-mlp": selfplay("hex", "mlp:256x2", None, mctx("mlp:256x2", "hex", (16, 128))),
    "othello-mlp": selfplay("othello", "mlp:256x2", None, mctx("mlp:256x2", "othello")),
    "go-mlp": selfplay("go", "mlp:256x2", None, mctx("mlp:256x2", "go_9x9", (16, 128))),
    "chess-mlp": selfplay("chess", "mlp:256x2", None, mctx("mlp:256x2", "chess", (16, 128))),
}


def install(folder: Path, peers: Sequence[Peer]) -> Path:
    """A Python that has these peers, in the versions of requirements.txt."""
    python = folder / "bin/python"
    packages = sorted({package for peer in peers for package in peer.packages})
    versions = f"--constraint={PEERS / 'requirements.txt'}"
    commands = [[str(python), "-m", "pip", "install", "--quiet", versions, *packages]]
    if not (folder / "bin/pip").exists():
        print(f"Installing the peers into {folder}", file=sys.stderr)
        commands.insert(0, [sys.executable, "-m", "venv", str(folder)])
    for command in commands:
        if subprocess.run(command).returncode != 0:
            sys.exit(f"error: this failed: {' '.join(command)}")
    os.environ["JAX_COMPILATION_CACHE_DIR"] = str(folder / "compiled")
    os.environ["JAX_PLATFORMS"] = "cpu"
    return python


def compare(row: Row, python: Path, rounds: int, seconds: float) -> None:
    core = max(os.sched_getaffinity(0))

    def run(peer: Peer, setting: Setting) -> Report:
        script = PEERS / peer.script
        return launch(python, "-B", script, peer.work, json.dumps(setting), seconds, core=core)

    def best_setting(peer: Peer) -> Setting:
        return max(peer.settings, key=lambda setting: run(peer, setting)["rate"])

    settings = [best_setting(peer) for peer in row.peers]
    ours: list[Report] = []
    theirs: list[list[Report]] = [[] for _ in row.peers]
    for _ in range(rounds):
        ours.append(row.ours(seconds=seconds, core=core))
        for peer, setting, reports in zip(row.peers, settings, theirs, strict=True):
            reports.append(run(peer, setting))

    print(f"{row.title}: {short(median(ours))}/s", end="")
    if ours[0].get("net", "none") != "none":
        evaluations, hits = median(ours, "evaluations_per_second"), median(ours, "cache_hit_rate")
        print(
            f" ({ours[0]['kernels']}), {short(evaluations)} evaluations/s, {hits:.0%} hits", end=""
        )
    print()
    for peer, setting, reports in zip(row.peers, settings, theirs, strict=True):
        times = ratios(ours, reports)
        target = ""
        if row.target is not None and peer.sets_target:
            verdict = "met" if statistics.median(times) >= row.target else "MISSED"
            target = f", target {row.target:g} {verdict}"
        print(f"  {peer.name} {short(median(reports))}/s {setting}: ratio {spread(times)}{target}")


def compare_threads(game: str, rounds: int, seconds: float) -> None:
    reports: dict[int, list[Report]] = {1: [], 2: []}
    for _ in range(rounds):
        for threads, each in reports.items():
            each.append(bench("selfplay", game, threads=threads, seconds=seconds))
    one, two = reports.values()
    print(
        f"{game} self-play, shipped net: {short(median(one))}/s, "
        f"{short(median(one, 'evaluations_per_second'))} evaluations/s, "
        f"{median(one, 'cache_hit_rate'):.0%} hits\n"
        f"  two threads {short(median(two))}/s: ratio {spread(ratios(two, one))}, target 1.8"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    names = [*ROWS, "threads"]
    parser.add_argument("--only", nargs="+", choices=names, default=names, help="rows to measure")
    parser.add_argument("--rounds", type=int, choices=range(1, 100), metavar="N", default=5)
    parser.add_argument("--seconds", type=float, default=2, help="the least for a measurement")
    parser.add_argument("--venv", type=Path, default=Path(sys.prefix).parent / "peers")
    options = parser.parse_args()
    for name in options.only:
        if name == "threads":
            for game in ("stones", "fal-dachai", "connect-four"):
                compare_threads(game, options.rounds, options.seconds)
        else:
            python = install(options.venv.resolve(), ROWS[name].peers)
            compare(ROWS[name], python, options.rounds, options.seconds)
        sys.stdout.flush()


if __name__ == "__main__":
    main()
