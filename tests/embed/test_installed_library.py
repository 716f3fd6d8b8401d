"""cmake --install, then the C example, built outside the tree against what was installed."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from stonezero import Game

ROOT = Path(__file__).resolve().parents[2]
TOOLS = Path(sys.executable).parent


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder, build = tmp_path_factory.mktemp("embed"), Path(shutil.which("stonezero")).parents[1]
    run(TOOLS / "cmake", "--install", build, "--prefix", folder / "first")
    prefix = (folder / "first").rename(folder / "moved here")
    shutil.copytree(ROOT / "examples/embed", folder / "app")
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCMAKE_MAKE_PROGRAM={TOOLS / 'ninja'}"]
    options += [f"-DCMAKE_C_COMPILER={path}" for path in TOOLS.glob("*-conda-linux-gnu-gcc")]
    options += ["-GNinja", "-DCMAKE_C_FLAGS=-std=c99 -Wall -Wextra -pedantic -Werror"]
    run(TOOLS / "cmake", "-S", folder / "app", "-B", folder / "build", *options)
    run(TOOLS / "cmake", "--build", folder / "build")
    return folder


def test_the_c_example_plays_a_whole_legal_game(installed, game):
    moves, position, _, *rows, ending = run(installed / "build/play", game).splitlines()
    state = Game(game).initial_state()
    for move in moves.split():
        state = state.play(move)
    assert (str(state), state.legal_moves()) == (position, [])
    assert (len(rows), ending[-1]) == (position.split()[0].count("/") + 1, ".")


@pytest.mark.parametrize("name", ["pig", "2048", "ludo"])
def test_it_also_rolls_dice_for_any_number_of_players(installed, name):
    moves, position, payoffs, *_ = run(installed / "build/play", name).splitlines()
    state = Game(name).initial_state()
    for move in moves.split():
        state = state.play(move)
    assert (str(state), state.legal_moves()) == (position, [])
    assert list(map(float, payoffs.split()[2::2])) == state.payoffs()


def test_the_installed_command_finds_its_models(installed):
    assert "Best" in run(installed / "moved here/bin/stonezero", "analyze", "stones", "--nodes=9")


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("nm"), reason="needs ldd and nm")
def test_the_library_needs_no_torch_and_exports_only_its_functions(installed):
    (library,) = installed.glob("moved here/lib*/**/libstonezero.so")
    assert "torch" not in run("ldd", library)
    exported = run("nm", "--dynamic", "--defined-only", "-j", library).split()
    assert "stonezero_bot_choose" in exported
    assert [name for name in exported if not name.startswith("stonezero_")] == []
