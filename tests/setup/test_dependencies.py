"""cmake/Dependencies.cmake. Its downloads come from local archives."""

import json
import os
import re
import shutil
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

import pytest
from checkout import ROOT, TOOLS, Checkout, archive, put

PINS = json.loads((ROOT / "cmake/libraries.json").read_text())


def configure(folder, *options, **variables):
    """Configures the real project, with the compiler and the libraries of the build under test."""
    cache = (Path(shutil.which("stonezero")).parents[1] / "CMakeCache.txt").read_text()
    kept = "CMAKE_CXX_COMPILER:|CMAKE_MAKE_PROGRAM:|CMAKE_PREFIX_PATH:|STONEZERO_DOWNLOAD_DIR:"
    same = [
        f"-D{line}" for line in re.findall(f"(?m)^(?:{kept}|FETCHCONTENT_SOURCE_DIR_).*", cache)
    ]
    command = [TOOLS / "cmake", "-S", ROOT, "-B", folder, "-GNinja", "-DSTONEZERO_DOWNLOAD=OFF"]
    return subprocess.run(
        [*command, *same, *options],
        env=os.environ | variables,
        capture_output=True,
        text=True,
        timeout=120,
    )


def test_all_missing_libraries_come_in_one_message(tmp_path):
    hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in (*PINS, "LibTorch")]
    hidden += [f"-DFETCHCONTENT_SOURCE_DIR_{name.upper()}=" for name in PINS]
    done = configure(tmp_path, *hidden, f"-DSTONEZERO_DOWNLOAD_DIR={tmp_path}/none")
    assert done.returncode != 0
    assert done.stderr.count("CMake Error") == 1
    packages = [pin["debian"] for name, pin in PINS.items() if name != "pybind11"]
    for advice in (*packages, "fmt 9.1 or newer", "pip install torch", "-DSTONEZERO_TORCH=OFF"):
        assert advice in done.stderr


def test_the_readme_names_each_library_that_a_wheel_needs():
    (line,) = re.findall(r"sudo apt-get install .*", (ROOT / "README.md").read_text())
    needed = {pin["debian"] for name, pin in PINS.items() if name not in ("GTest", "pybind11")}
    assert needed <= set(line.split())


def test_a_wheel_compiles_in_a_pool_of_the_usable_size(tmp_path):
    options = ["-DSKBUILD=2", f"-DPython_EXECUTABLE={sys.executable}"]
    options += ["-DSTONEZERO_TORCH=OFF", "-DSTONEZERO_TESTS=OFF"]
    done = configure(tmp_path, *options, CMAKE_BUILD_PARALLEL_LEVEL="13")
    assert done.returncode == 0, done.stderr
    assert "pool stonezero\n  depth = 13\n" in (tmp_path / "CMakeFiles/rules.ninja").read_text()
    steps = re.findall(
        r"(?ms)^build \S+: CXX_COMPILER.*?^$", (tmp_path / "build.ninja").read_text()
    )
    assert steps
    assert all("pool = stonezero" in step for step in steps)


@pytest.fixture
def project(tmp_path):
    """A project that has every library but fmt, which is pinned to a local archive."""
    checkout = Checkout(tmp_path)
    source = archive(tmp_path / "fmt.tar.gz", {"include/fmt/format.h": "// pinned\n"})
    pin = {"url": source.as_uri(), "sha256": sha256(source.read_bytes()).hexdigest()}
    put(checkout.root / "cmake/libraries.json", json.dumps(PINS | {"fmt": PINS["fmt"] | pin}))
    put(checkout.root / "FindThreads.cmake", "")  # the real one needs a compiler
    others = [pin["target"] for name, pin in PINS.items() if name != "fmt"]
    put(
        checkout.root / "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.22...3.31)\nproject(user NONE)\n"
        "set(CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR})\n"
        "set(CMAKE_FIND_ROOT_PATH ${PROJECT_SOURCE_DIR}/system)\n"
        "set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)\n"
        + "".join(f"add_library({target} INTERFACE IMPORTED)\n" for target in others)
        + "include(cmake/Dependencies.cmake)\n"
        "get_target_property(folder fmt::fmt-header-only INTERFACE_INCLUDE_DIRECTORIES)\n"
        'file(READ "${folder}/fmt/format.h" text)\nmessage("${text}")\n',
    )
    return checkout


def cmake(project, download, build="build", status=0):
    options = f"-DSTONEZERO_DOWNLOAD={download} '-DSTONEZERO_DOWNLOAD_DIR=my downloads'"
    return project.run(f"cmake -GNinja -B {build} {options}", status).stderr


def test_a_download_is_kept_for_other_builds_and_fetched_again_if_deleted(project):
    assert "// pinned" in cmake(project, "ON")
    assert "// pinned" in cmake(project, "OFF", "other")
    shutil.rmtree(project.root / f"my downloads/fmt-{PINS['fmt']['version']}")
    assert "libfmt-dev" in cmake(project, "OFF", status=1)
    assert "// pinned" in cmake(project, "ON")


def test_a_download_is_unpacked_only_if_its_checksum_matches(project, tmp_path):
    good = (tmp_path / "fmt.tar.gz").read_bytes()
    archive(tmp_path / "fmt.tar.gz", {"include/fmt/format.h": "// altered\n"})
    assert "apt-get install libfmt-dev" in cmake(project, "ON", status=1)
    assert not list(project.root.rglob("format.h"))
    (tmp_path / "fmt.tar.gz").write_bytes(good)
    assert "// pinned" in cmake(project, "ON")


@pytest.mark.parametrize(("version", "taken"), [("9.1.0", "// system"), ("8.1.1", "// pinned")])
def test_the_systems_library_comes_first_if_it_is_new_enough(project, version, taken):
    system = project.root / "system/usr"
    put(system / "include/fmt/format.h", "// system\n")
    put(
        system / "lib/cmake/fmt/fmt-config.cmake",
        "add_library(fmt::fmt-header-only INTERFACE IMPORTED)\n"
        f'target_include_directories(fmt::fmt-header-only INTERFACE "{system}/include")\n',
    )
    put(
        system / "lib/cmake/fmt/fmt-config-version.cmake",
        f"if(NOT {version} VERSION_LESS PACKAGE_FIND_VERSION)\n"
        "set(PACKAGE_VERSION_COMPATIBLE TRUE)\nendif()\n",
    )
    assert taken in cmake(project, "ON")
