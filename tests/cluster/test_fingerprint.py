"""The hash of the sources that decide self-play, by which a cluster tells builds apart."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from stonezero._core import SELFPLAY_FINGERPRINT

TOOLS = Path(sys.executable).parent  # the scripts' environment has CMake and Ninja


def tool(name):
    return shutil.which(name, path=TOOLS) or shutil.which(name) or pytest.skip(f"no {name}")


@pytest.fixture
def sources(root, tmp_path):
    copy = tmp_path / "my sources"
    layers = ("core", "env", "formats", "nn", "search", "selfplay", "agent")
    for folder in (*layers, "examples/games", "python/stonezero/_cluster"):
        shutil.copytree(root / folder, copy / folder)
    return copy


@pytest.fixture
def build(root, sources, tmp_path):
    """Builds the file incrementally, and gives the fingerprint in it."""
    output = tmp_path / "build/fingerprint.cpp"
    (sources / "CMakeLists.txt").write_text(f"""cmake_minimum_required(VERSION 3.22)
        project(only_the_fingerprint NONE)
        include("{root}/cmake/Fingerprint.cmake")
        stonezero_fingerprint("{output}")
        add_custom_target(it ALL DEPENDS "{output}")""")
    ninja = ["-GNinja", f"-DCMAKE_MAKE_PROGRAM={tool('ninja')}"]
    subprocess.run([tool("cmake"), "-S", sources, "-B", output.parent, *ninja], check=True)

    def run():
        subprocess.run([tool("ninja"), "-C", output.parent], check=True)
        return re.search('"(.*)"', output.read_text())[1]

    return run


def test_it_follows_each_source_that_decides_self_play(sources, build):
    seen = [build()]
    edited = "core/random.h env/games/stones/stones.cpp nn/mlp/spec.cpp nn/CMakeLists.txt"
    edited += " search/gumbel/sigma.h selfplay/selfplay.cpp"
    edited += " python/stonezero/_cluster/task.py search/new.h"
    for name in edited.split():
        with (sources / name).open("a") as file:
            file.write("x")
        seen.append(build())
    assert len(set(seen)) == len(seen)
    (sources / "search/new.h").unlink()
    assert build() == seen[-2]


def test_it_ignores_the_place_line_endings_and_other_files(sources, build):
    for path in [*sources.glob("search/*.*"), sources / "python/stonezero/_cluster/task.py"]:
        path.write_bytes(path.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    for name in (
        "search/._tree.cpp",
        "search/tree.cpp~",
        "nn/torch/learner.cpp",
        "agent/bot_names.cpp",
    ):
        (sources / name).write_text("x")
    assert build() == SELFPLAY_FINGERPRINT
