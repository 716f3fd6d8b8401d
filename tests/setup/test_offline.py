"""Packs from local archives and wheels, then sets up a small project from that pack alone."""

import json
import shutil
import subprocess
import sys
import zipfile
from hashlib import sha256
from importlib.util import find_spec

import pytest
from checkout import ROOT, Checkout, archive, program, put

pytestmark = pytest.mark.skipif(not find_spec("pip"), reason="packing needs pip")

PROJECT = """cmake_minimum_required(VERSION 3.22...3.31)
project(small NONE)
add_custom_command(OUTPUT built COMMAND touch built COMMAND mkdir -p bin
  COMMAND install ${FETCHCONTENT_SOURCE_DIR_FMT}/command bin/stonezero)
add_custom_target(stonezero DEPENDS built)
add_custom_target(_core)
add_custom_target(stonezero-train)
"""


def wheel(folder, name, files):
    folder.mkdir(exist_ok=True)
    info = f"{name}-1.0.dist-info"
    with zipfile.ZipFile(folder / f"{name}-1.0-py3-none-any.whl", "w") as file:
        file.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
        file.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        file.writestr(f"{info}/RECORD", "")
        for path, text in files.items():
            file.writestr(path, text)


def connected_checkout(folder):
    """Its pins, its pip index and its apt-get all lead to files in the folder."""
    checkout = Checkout(folder)
    files = {"CMakeLists.txt": "", "command": "#!/bin/sh\necho built from the pack\n"}
    source = archive(folder / "fmt.tar.gz", files)
    pin = {"url": source.as_uri(), "sha256": sha256(source.read_bytes()).hexdigest()}
    pins = {"fmt": pin | {"debian": "libfmt-dev", "minimum": "9.1"}, "pybind11": {}}
    put(checkout.root / "cmake/libraries.json", json.dumps(pins))
    put(checkout.root / "CMakeLists.txt", PROJECT)
    put(checkout.root / "scripts/lib/offline.txt", "pip\ncarried\n")
    put(checkout.root / "scripts/lib/pip.txt", "cmake\nninja\n")
    put(checkout.root / "scripts/lib/python.txt", "carried\nnumpy\n")
    put(checkout.root / "scripts/lib/tests.txt", "left-behind>=2\n")
    wheel(folder / "index", "carried", {"carried.py": ""})
    # The packed pip runs the one that this Python has.
    launcher = "import runpy, sys\ndel sys.path[0]\nrunpy.run_module('pip', run_name='__main__')\n"
    wheel(folder / "index", "pip", {"pip/__main__.py": launcher})
    checkout.env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(folder / "index")}
    checkout.env |= {"STONEZERO_TORCH": "OFF"}
    for tool in ("micromamba", "apt-get", "apt-cache"):
        program(checkout.tools / tool, "exit 1")
    program(checkout.tools / "c++", "")
    return checkout


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    checkout = connected_checkout(tmp_path_factory.mktemp("connected"))
    checkout.run("scripts/pack_offline.py")
    return checkout.root / "offline"


@pytest.fixture
def offline(tmp_path, pack):
    checkout = connected_checkout(tmp_path)
    shutil.rmtree(tmp_path / "index")
    (tmp_path / "fmt.tar.gz").unlink()
    shutil.copytree(pack, checkout.root / "offline")
    return checkout


def test_the_scripts_work_from_a_pack_and_the_machines_own_packages(offline):
    done = offline.run("scripts/stonezero")
    assert done.stdout == "built from the pack\n"
    assert "this machine lacks left-behind>=2." in done.stderr

    shutil.rmtree(offline.root / "offline")  # only a new installation needs it
    done = offline.run("scripts/python -c 'import carried, numpy; print(numpy.__file__)'")
    assert (done.stdout.strip(), done.stderr) == (find_spec("numpy").origin, "")
    need = "source scripts/lib/common.sh; need_packages numpy unheard_of"
    assert "lacks:\n - the packages unheard_of." in offline.run(need, 1).stderr


def test_all_that_is_missing_comes_in_one_message(offline, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare"], check=True)
    for tool in ("bash", "cat", "cksum", "dirname", "flock", "ls", "mkdir", "perl", "touch"):
        if shutil.which(tool):
            (tmp_path / "bare/bin" / tool).symlink_to(shutil.which(tool))
    put(offline.root / "offline/libraries/fmt.tar.gz", "cut short")
    bare = {"PATH": str(tmp_path / "bare/bin"), "STONEZERO_TORCH": "ON"}
    said = offline.run("scripts/stonezero", 1, **bare).stderr
    for lack in ("libraries/fmt.tar.gz", "C++20 compiler", "torch 2.7", "packages cmake, ninja"):
        assert lack in said


def test_a_pack_that_fails_leaves_the_last_one(offline, pack):
    archive(offline.root.parent / "fmt.tar.gz", {"CMakeLists.txt": "altered"})
    said = offline.run("scripts/pack_offline.py", 1).stderr
    assert "wrong checksum" in said
    assert "cannot fetch the sources of fmt" in said
    assert [path.name for path in offline.root.glob("offline*")] == ["offline"]
    assert (offline.root / "offline/contents.txt").read_text() == (
        pack / "contents.txt"
    ).read_text()


def test_packing_refuses_what_would_have_no_effect(offline):
    for argument, cause in (("--python-version=3.12", "for a PACKAGE"), ("a.whl", "be a name")):
        assert cause in offline.run(f"scripts/pack_offline.py {argument}", 2).stderr


@pytest.mark.skipif(not shutil.which("dpkg"), reason="needs dpkg, to compare versions")
def test_apt_supplies_a_source_whose_pin_is_out_of_reach(tmp_path):
    checkout = connected_checkout(tmp_path)
    (tmp_path / "fmt.tar.gz").unlink()
    versions = "".join(f"Package: fmtlib\nVersion: {v}\n\n" for v in ("8.1-1", "10.0-1", "9.1-2"))
    program(checkout.tools / "apt-cache", f"echo '{versions}'")
    program(
        checkout.tools / "apt-get",
        'case "$*" in *=10*) exit 100 ;; *fmtlib=*) echo "$*" >fmtlib_9.orig.tar.xz ;; esac',
    )
    checkout.run("scripts/pack_offline.py")
    assert "fmtlib=9.1-2" in (checkout.root / "offline/libraries/fmt.tar.xz").read_text()


def test_only_the_tests_that_lack_a_package_are_skipped(tmp_path):
    put(tmp_path / "web/conftest.py", "import unheard_of")
    put(tmp_path / "test_early.py", "import unheard_of.part")
    lines = {"late": "import unheard_of", "ours": "import json.absent", "fine": "pass"}
    lines |= {"typo": "import numppy"}
    put(tmp_path / "test_b.py", "".join(f"def test_{k}(): {v}\n" for k, v in lines.items()))
    env = {"PYTHONPATH": str(ROOT / "tests/support"), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    code = "import pytest, skip_missing as plugin; plugin.OPTIONAL |= {'unheard_of', 'json'}; "
    command = [sys.executable, "-c", code + "pytest.main(['-rs'], [plugin])"]
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert "2 failed, 1 passed, 3 skipped" in done.stdout
    assert "this machine has no unheard_of" in done.stdout
