import platform
import shutil
import subprocess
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
