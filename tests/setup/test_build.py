import os
import platform
import shutil
import subprocess
import sys
import tarfile
from hashlib import sha256
from pathlib import Path

import pytest

CMAKE = Path(sys.executable).parent / "cmake"


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


def build_folder():
    return Path(shutil.which("stonezero")).parents[1]


def test_all_missing_libraries_come_in_one_message(root, tmp_path):
    cache = (build_folder() / "CMakeCache.txt").read_text().splitlines()
    tools = [
        f"-D{line}"
        for line in cache
        if line.startswith(("CMAKE_CXX_COMPILER:", "CMAKE_MAKE_PROGRAM:"))
    ]
    hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("Eigen3", "CLI11", "LibTorch")]
    done = run(
        CMAKE, "-S", root, "-B", tmp_path, "-GNinja", "-DSTONEZERO_DOWNLOAD=OFF", *tools, *hidden
    )
    assert done.returncode != 0
    assert done.stderr.count("CMake Error") == 1
    for advice in ("libeigen3-dev", "libcli11-dev", "pip install torch", "-DSTONEZERO_TORCH=OFF"):
        assert advice in done.stderr


@pytest.mark.parametrize("intact", [True, False])
def test_a_download_is_unpacked_only_if_its_checksum_matches(root, tmp_path, intact):
    archive = tmp_path / "library.tar.gz"
    with tarfile.open(archive, "w:gz") as tar:
        tar.add(root / "LICENSE", "library-v1/LICENSE")
    digest = sha256(archive.read_bytes() if intact else b"other").hexdigest()
    (tmp_path / "fetch.cmake").write_text(
        f'include("{root}/cmake/Download.cmake")\n'
        f'stonezero_download(library 1 "{archive.as_uri()}" {digest})\n'
        'message("${source}${problem}")\n'
    )
    folder = tmp_path / "downloads"
    options = ["-DSTONEZERO_DOWNLOAD=ON", f"-DSTONEZERO_DOWNLOAD_DIR={folder}"]
    done = run(CMAKE, *options, "-P", tmp_path / "fetch.cmake")
    assert (folder / "library-1" / "LICENSE").exists() == intact
    assert (str(folder / "library-1") if intact else "wrong checksum") in done.stderr


@pytest.mark.skipif(
    (platform.system(), platform.machine()) != ("Linux", "x86_64") or not shutil.which("nm"),
    reason="needs nm and an x86-64 ELF build",
)
@pytest.mark.parametrize("isa", ["avx2", "avx512"])
def test_no_specialized_function_can_replace_a_portable_one(isa):
    kernels = list(
        build_folder().glob(f"nn/CMakeFiles/stonezero_kernels_{isa}.dir/**/*_kernels*.o")
    )
    assert len(kernels) == 3
    exported = run("nm", "--extern-only", "--defined-only", "-j", *kernels).stdout.split()
    assert exported
    assert [name for name in exported if isa not in name and "gxx_personality" not in name] == []


def test_the_script_is_silent_when_there_is_nothing_to_do(root, tmp_path):
    done = run(root / "scripts/stonezero", "perft", "stones", "1", cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr) == (0, "54\n", "")


def test_the_scripts_never_adopt_a_folder_with_other_files(root, tmp_path):
    (tmp_path / "build").mkdir()
    done = run(root / "scripts/stonezero", env=os.environ | {"STONEZERO_WORK_DIR": str(tmp_path)})
    assert "holds other files" in done.stderr
    assert list(tmp_path.iterdir()) == [tmp_path / "build"]
