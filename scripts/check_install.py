#!/usr/bin/env python3
"""Installs StoneZero as users would, into clean venvs, and checks each installation. Linux only.

With no --wheel, it builds the last commit from its git URL, with the trainer and without.
"""

import argparse
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import urllib.request
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
GIT_URL = ROOT.as_uri().replace("file://", "git+file://localhost")  # older pips insist on a host
SYSTEM_LIBRARIES = re.compile(r"lib(c|m|z|dl|pthread|gcc_s|stdc\+\+)\.so|ld-linux")
TORCH_LIBRARIES = re.compile(r"lib(torch|torch_cpu|c10)\.so")
USE = """
import sys, gymnasium, stonezero
env = gymnasium.make("stonezero/Stones-v0", render_mode="rgb_array")
env.reset(), env.render(), stonezero.pettingzoo.env("fal-dachai").reset()
for game in stonezero.game_names():
    assert stonezero.match(game, "random", "random", games=2).distinct_games
for game in ("stones", "fal-dachai", "connect-four", "go", "hex", "othello", "backgammon"):
    assert stonezero.match(game, stonezero.Bot.shipped(game), "random", games=4, nodes=64).wins > 0
assert "torch" not in sys.modules
"""
USE_GAME_FILES = """
import pathlib, pickle, gymnasium, stonezero
game = stonezero.Game("my_game.cpp")
assert stonezero.match(game, "mcts", "random", games=20, nodes=200, seed=0).score > 0.5
pathlib.Path("state.pickle").write_bytes(pickle.dumps(game.initial_state()))
examples = pathlib.Path(stonezero.__file__).parent / "share/stonezero/examples/games"
options = {"game": examples / "hex.cpp", "rules": {"size": 7}, "render_mode": "rgb_array"}
env = gymnasium.make("stonezero/Game-v1", **options)
assert env.reset()[1]["action_mask"].sum() == 49 and env.render().ndim == 3
"""
TRAIN_A_MODULE = """
import stonezero
net = stonezero.torch.Net("tic-tac-toe", "mlp:32")
run = stonezero.train(net.game, net=net, iterations=2, out="module_run")
assert len(run.metrics) == 2 and run.ratings and run.bot
"""


def check(holds: object, claim: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {claim}")
    print(f"ok: {claim}", flush=True)


def run(*command: str | Path, fails: bool = False, **variables: str) -> str:
    inherited = ("PYTHONPATH", "LD_LIBRARY_PATH", "STONEZERO_TORCH")
    env = {name: value for name, value in os.environ.items() if name not in inherited} | variables
    done = subprocess.run(
        command, env=env, input="", stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    if (done.returncode != 0) != fails:
        sys.exit(f"{done.stdout}\nFAILED with status {done.returncode}: {command}")
    return done.stdout


def new_venv() -> Path:
    run(sys.executable, "-m", "venv", "--clear", "venv")
    return Path("venv/bin").absolute()


def check_game_files(venv: Path, label: str) -> None:
    """With an empty cache, so that this installation compiles them."""
    Path("my_game.cpp").unlink(missing_ok=True)
    shutil.rmtree(os.environ["STONEZERO_CACHE_DIR"], ignore_errors=True)
    run(venv / "stonezero", "new", "my_game")
    run(venv / "stonezero", "check", "my_game.cpp")
    check(True, f"{label}: new writes a game that passes check")
    run(venv / "python", "-c", USE_GAME_FILES)
    unpickle = "import pickle; print(len(pickle.load(open('state.pickle', 'rb')).legal_moves()))"
    moves = run(venv / "python", "-c", unpickle, CXX="/absent/c++")
    check(int(moves) > 0, f"{label}: game files work in Python, and unpickle with no compiler")


def check_use(venv: Path, label: str) -> None:
    run(venv / "python", "-c", USE)
    check(
        "Best move" in run(venv / "stonezero", "analyze", "stones"), f"{label}: envs and bots work"
    )
    check_game_files(venv, label)


def check_training(venv: Path, label: str) -> None:
    text = run(venv / "stonezero", "train", "stones", "--iterations=2", "--set=baseline.games=2")
    played = run("sh", "-c", f"{text.splitlines()[-1]} </dev/null")
    check("Legal moves" in played, f"{label}: it trains, and the printed command plays the bot")
    run(venv / "stonezero", "report", max(Path("runs").iterdir()), "--out=report.html")
    check("<svg" in Path("report.html").read_text(), f"{label}: it reports on the run")
    run(venv / "stonezero", "train", "my_game.cpp", "--iterations=2", "--out=my_run")
    run(venv / "stonezero", "report", "my_run")
    page = Path("my_run/report.html").read_text()
    check("Sample game" in page, f"{label}: it trains on a game file, and reports on the run")
    shutil.rmtree("my_run")
    run(venv / "python", "-c", TRAIN_A_MODULE)
    shutil.rmtree("module_run")
    check(True, f"{label}: it trains a torch module")
    for order in ("stonezero, torch", "torch, stonezero"):
        use = "torch.ones(1), stonezero.Bot.shipped('stones')"
        run(venv / "python", "-c", f"import {order}; {use}")
    check(True, f"{label}: it imports before and after torch")


def check_contents(wheel: Path) -> bool:
    """Whether it has the trainer."""
    with zipfile.ZipFile(wheel) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
        binaries = [
            archive.extract(name, "wheel") for name in files if files[name][:4] == b"\x7fELF"
        ]
    trainer = "stonezero/bin/stonezero-train" in files
    check("manylinux" in wheel.name, "auditwheel has tagged it")
    check(len(binaries) == 2 + trainer, "the wheel holds the module and its executables")
    check({"stonezero/py.typed", "stonezero/_core.pyi"} <= files.keys(), "it holds its types")
    check("stonezero/share/stonezero/web/index.html" in files, "it holds the page")
    check("stonezero/include/stonezero/game.h" in files, "it holds the header of game files")
    naming = [name for name, data in files.items() if bytes(ROOT) + b"/" in data]
    check(not naming, f"no file names the source folder {naming or ''}".strip())
    for binary in binaries:
        dynamic = run("readelf", "--dynamic", binary, LC_ALL="C")
        needed = re.findall(r"NEEDED.*\[(.*)\]", dynamic)
        extra = [name for name in needed if not SYSTEM_LIBRARIES.match(name)]
        if binary.endswith("-train"):
            extra = [name for name in extra if not TORCH_LIBRARIES.match(name)]
        name = Path(binary).name
        check(not extra and "PATH)" not in dynamic, f"{name} has no run path, and needs {needed}")
    return trainer


def check_old_processor(venv: Path) -> None:
    if platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"):
        print("SKIPPED: running without AVX needs qemu-x86_64, from the package qemu-user")
        return
    # Under qemu, NumPy's OpenBLAS can pick kernels that the emulated processor lacks.
    old = "Nehalem"
    run("qemu-x86_64", "-cpu", old, venv / "python", "-c", USE, OPENBLAS_CORETYPE=old)
    check(True, "it runs on a processor without AVX")


def check_with_no_tools(venv: Path) -> None:
    bare = {"PATH": str(venv), "CXX": "/absent/c++", "MAMBA_EXE": "", "CONDA_EXE": ""}
    run(venv / "python", "-c", USE, fails=False, **bare)
    check(
        "Legal moves" in run(venv / "stonezero", "play", "stones", fails=False, **bare), "it plays"
    )
    (model,) = venv.parent.glob("lib/*/site-packages/stonezero/share/*/models/stones.safetensors")
    run(venv / "stonezero", "export", model, "--format=web", "--out=site", fails=False, **bare)
    check(any(Path("site").rglob("native.wasm")), "it exports a page with no compiler and no conda")
    go = model.with_name("go.safetensors")
    run(venv / "stonezero", "export", go, "--format=web", "--out=go-site", fails=False, **bare)
    check(any(Path("go-site").rglob("native.wasm")), "it exports a library game too")

    serve = [str(venv / "stonezero"), "serve", "--port=0"]
    with subprocess.Popen(serve, env=bare, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            (address,) = re.findall(r"http://127.0.0.1:\d+", server.stdout.readline())
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address) as page:
                check(b"<html" in page.read(), "it serves the page")
        finally:
            server.terminate()


def check_wheel(wheel: Path) -> None:
    trainer = check_contents(wheel)
    venv = new_venv()
    run(venv / "pip", "install", "--no-compile", wheel)
    check_use(venv, "wheel")
    check_old_processor(venv)
    for command, extra in ((["train", "stones"], "train"), (["serve"], "serve")):
        advice = run(venv / "stonezero", *command, fails=True)
        check(f"stonezero[{extra}]" in advice, f"{extra} says what to install")
    run(venv / "pip", "install", "--no-compile", f"{wheel}[serve]")
    check_with_no_tools(venv)
    if not trainer:
        return

    run(venv / "pip", "install", "--no-compile", f"{wheel}[train]")
    check_training(venv, "wheel[train]")
    on_cluster = (venv / "stonezero", "train", "stones", "--iterations=2", "--cluster=local:1")
    check("stonezero[cluster]" in run(*on_cluster, fails=True), "--cluster says what to install")
    run(venv / "pip", "install", f"{wheel}[cluster]")
    check("has 1 worker" in run(*on_cluster), "wheel[cluster]: it trains on a cluster")


def check_git() -> None:
    venv = new_venv()
    run(venv / "pip", "install", f"stonezero[train] @ {GIT_URL}")
    check_use(venv, "git[train]")
    check_training(venv, "git[train]")


def check_no_torch() -> None:
    venv = new_venv()
    install = (venv / "pip", "install", "--verbose", GIT_URL)
    failure = run(*install, fails=True, STONEZERO_TORCH="OFF", CXX="/absent/c++")
    (line,) = re.findall(r"sudo apt-get .*", (ROOT / "README.md").read_text())
    check(line in failure, "a failed build prints the README's line")

    log = run(*install, fails=False, STONEZERO_TORCH="OFF")
    check("Collecting torch" not in log, "STONEZERO_TORCH=OFF fetches no torch")
    check_use(venv, "no torch")
    advice = run(venv / "stonezero", "train", "stones", fails=True)
    check("stonezero[train]" in advice, "no torch: train says what to install")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wheel", type=Path, help="one from scripts/build_wheel, for this Python")
    wheel = parser.parse_args().wheel
    wheel = wheel and wheel.resolve()
    with tempfile.TemporaryDirectory(prefix="stonezero-install-") as folder:
        os.chdir(folder)
        os.environ["STONEZERO_CACHE_DIR"] = str(Path(folder, "cache"))
        if wheel:
            check_wheel(wheel)
        else:
            check_git()
            check_no_torch()


if __name__ == "__main__":
    main()
