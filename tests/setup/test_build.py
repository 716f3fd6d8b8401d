import json
import platform
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


def build_folder():
    return Path(shutil.which("stonezero")).parents[1]


@pytest.mark.skipif(
    (platform.system(), platform.machine()) != ("Linux", "x86_64") or not shutil.which("nm"),
    reason="needs nm and an x86-64 ELF build",
)
@pytest.mark.parametrize("isa", ["avx2", "avx512"])
def test_no_specialized_function_can_replace_a_portable_one(isa):
    kernels = list(
        build_folder().glob(f"nn/CMakeFiles/stonezero_kernels_{isa}.dir/kernels/*_kernels*.o")
    )
    assert len(kernels) == 3
    exported = run("nm", "--extern-only", "--defined-only", "-j", *kernels).stdout.split()
    assert exported
    assert [name for name in exported if isa not in name and "gxx_personality" not in name] == []


@pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an x86-64 build")
def test_the_avx2_kernels_compile_under_a_wider_march():
    entries = json.loads((build_folder() / "compile_commands.json").read_text())
    (entry,) = [each for each in entries if "avx2.dir/kernels/integer" in each["command"]]
    compiler, *flags = shlex.split(entry["command"])
    done = run(compiler, "-march=x86-64-v4", *flags, "-fsyntax-only", cwd=entry["directory"])
    assert done.returncode == 0, done.stderr


def test_a_build_for_two_of_a_macs_processors_is_refused(root, tmp_path):
    cmake = Path(sys.executable).with_name("cmake")
    done = run(cmake, "-S", root, "-B", tmp_path, "-DCMAKE_OSX_ARCHITECTURES=arm64;x86_64")
    assert done.returncode != 0
    assert "lipo" in done.stderr
