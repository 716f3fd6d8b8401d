"""Writing, compiling and caching a game file."""

import os
import resource
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
TINY = (ROOT / "tests/data/games/tiny.cpp").read_text()
WARM = dict(os.environ)  # with the suite's own cache and compiler


class Compiler:
    """The real compiler behind a script that counts its runs, with a cache of its own."""

    def __init__(self, folder, monkeypatch):
        self.script = folder / "the compiler"
        self.log = folder / "compiles"
        self.log.touch()
        self.real = shutil.which(os.environ.get("CXX", "c++"))
        self.write()
        monkeypatch.setenv("CXX", str(self.script))
        monkeypatch.setenv("CXXFLAGS", "-O0")  # only to be quick
        monkeypatch.setenv("STONEZERO_CACHE_DIR", str(folder / "cache"))

    def write(self, before=""):
        rewrite(self.script, f'#!/bin/sh\necho >>"{self.log}"\n{before}\nexec "{self.real}" "$@"\n')
        self.script.chmod(0o755)

    @property
    def runs(self):
        return len(self.log.read_text())


@pytest.fixture
def compiler(tmp_path, monkeypatch):
    return Compiler(tmp_path, monkeypatch)


def rewrite(path, text):
    """Keeps the time of modification."""
    before = path.stat() if path.exists() else None
    path.write_text(text)
    if before:
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_a_new_game_passes_its_check_and_is_never_overwritten(cli, tmp_path, compiler):
    assert "check My_Game.cpp" in cli("new", "My_Game")
    (tmp_path / "My_Game.cpp").write_text(
        (tmp_path / "My_Game.cpp").read_text().replace("kSize = 6", "kSize = 4")
    )
    assert "File exists" in cli.refusal("new", "My_Game.cpp")
    assert cli("perft", "My_Game.cpp", 2) == "240\n"
    assert "built-in" in cli.refusal("new", "stones")
    assert "small letter" in cli.refusal("new", '3"d')
    report = cli("check", ROOT / "examples/games/starter.cpp", env=WARM)
    assert "Symmetries:  8" in report
    assert "No mistake was found" in report


def test_every_change_is_built_and_nothing_else_is(cli, tmp_path, compiler, monkeypatch):
    folder = tmp_path / 'a "b" $c #d'
    folder.mkdir()
    game, header = folder / "game.cpp", folder / "side $.h"
    header.write_text("#ifndef SIDE\n#define SIDE 3\n#endif\n")
    text = '#include "side $.h"\n' + TINY.replace("<3>", "<SIDE>").replace("= 3", "= SIDE")
    game.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))

    def moves_and_runs():
        return int(cli("perft", game, 1)), compiler.runs

    assert moves_and_runs() == moves_and_runs() == (9, 1)
    rewrite(header, header.read_text().replace("3", "2"))
    assert moves_and_runs() == moves_and_runs() == (4, 2)
    rewrite(game, text.replace(".ranks = SIDE", ".ranks = SIDE, .turn_limit = 1"))
    assert (cli("perft", game, 2), compiler.runs) == ("0\n", 3)
    monkeypatch.setenv("CXXFLAGS", "-O0 -DSIDE=4")
    assert moves_and_runs() == (16, 4)
    compiler.write(before="echo 'the disk is full' >&2; exit 1")
    assert "the disk is full" in cli.refusal("perft", game, 1)

    monkeypatch.delenv("CXX")
    monkeypatch.setenv("PATH", "")
    assert moves_and_runs() == (16, 5)
    for library in (tmp_path / "cache/libraries").iterdir():
        library.write_bytes(library.read_bytes()[:1000])
    assert "no C++ compiler" in cli.refusal("perft", game, 1)


def test_compiles_may_be_killed_or_run_at_once(cli, tmp_path, compiler):
    (tmp_path / "tiny.cpp").write_text(TINY)
    command = [cli.path, "perft", "tiny.cpp", "2"]
    with subprocess.Popen(command, cwd=tmp_path, start_new_session=True) as first:
        while compiler.runs == 0:
            assert first.poll() is None
            time.sleep(0.01)
        os.killpg(first.pid, signal.SIGKILL)
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda _: cli("perft", "tiny.cpp", 2), range(4)))
    assert answers == ["72\n"] * 4


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("list.place(square)", "list.plaec(square)", "plaec"),
        ("Move move) const {", "Move move) {", "`Position play(const Position&, Move) const`"),
        ("  Position initial()", "  int score() const { return 0; } Position initial()", "rename"),
    ],
)
def test_a_compile_error_is_short_and_has_the_line(cli, tmp_path, compiler, old, new, cause):
    (tmp_path / "tiny.cpp").write_text(TINY.replace(old, new))
    line = TINY[: TINY.index(old)].count("\n") + 1
    message = cli.refusal("check", "tiny.cpp")
    assert message.startswith(f"stonezero: error: tiny.cpp:{line}: ")
    assert cause in message
    assert len(message.splitlines()) <= 3


def test_a_member_whose_spare_bytes_change_is_refused(cli, tmp_path, compiler):
    mover = "Player mover = Player::kFirst;"
    (tmp_path / "tiny.cpp").write_text(TINY.replace(mover, f"{mover} std::optional<Square> last;"))
    assert "tiny.cpp:7: a Position may have no std::optional" in cli.refusal("check", "tiny.cpp")


def test_what_is_missing_is_named(cli, tmp_path, compiler, monkeypatch):
    assert "absent.cpp: cannot be read" in cli.refusal("check", "absent.cpp")
    (tmp_path / "empty.cpp").touch()
    assert "such as empty.cpp" in cli.refusal("check", "empty")
    assert "STONEZERO_GAME" in cli.refusal("check", "empty.cpp")
    monkeypatch.setenv("CXX", "no-such-compiler")
    assert "CXX names the compiler no-such-compiler" in cli.refusal("check", "empty.cpp")


def test_an_index_outside_a_structs_last_array_is_found(cli, tmp_path, compiler):
    mover = "Player mover = Player::kFirst;"
    text = TINY.replace(mover, f"{mover} unsigned char extra[2] = {{}};")
    reading = "{ volatile int past = 2; [[maybe_unused]] volatile int seen = p.extra[past]; return"
    (tmp_path / "tiny.cpp").write_text(text.replace("{ return p.mover", f"{reading} p.mover"))
    assert "an index outside an array" in cli.refusal("check", "tiny.cpp")


def test_a_plain_char_is_signed_whatever_the_compiler_prefers(cli, tmp_path, compiler):
    compiler.write(before='set -- -funsigned-char "$@"')
    (tmp_path / "tiny.cpp").write_text(f"static_assert(char(-1) < 0);\n{TINY}")
    assert cli("perft", "tiny.cpp", 1) == "9\n"


def test_alphabeta_follows_a_wide_games_long_line_on_a_small_stack(cli, tmp_path, compiler):
    # One move in each position, and steps that never come, for an action space of thousands.
    one = "return square.rank < 8 ? list.place(square) : list.step(square, square);"
    text = TINY.replace("Grid<3>", "Grid<8>").replace("list.place(square);", one)
    text = text.replace(".files = 3, .ranks = 3", ".files = 8, .ranks = 8, .most_moves = 600")
    text = text.replace("line && !stone.empty()", "line && false")
    heuristic = "  int heuristic(const Position&) const { return 0; }\n  Position initial()"
    (tmp_path / "tiny.cpp").write_text(text.replace("  Position initial()", heuristic))
    command = ["analyze", "tiny.cpp", "--bot=alphabeta", "--nodes=100000"]
    expected = cli.json(*command)["line"]

    def as_on_a_mac():
        resource.setrlimit(resource.RLIMIT_STACK, (512 << 10, 512 << 10))

    assert cli.json(*command, preexec_fn=as_on_a_mac)["line"] == expected
    assert len(expected) > 50


def test_a_limit_of_the_description_is_refused_before_any_game_is_played(cli, tmp_path, compiler):
    text = TINY.replace(".ranks = 3", ".ranks = 3, .turn_limit = 60000")
    text = text.replace("Move move) const {", "Move move) const { __builtin_trap();")
    (tmp_path / "tiny.cpp").write_text(text)
    assert "a turn_limit may be at most" in cli.refusal("perft", "tiny.cpp", 1)
