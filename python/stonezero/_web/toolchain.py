"""Emscripten, and the other tools that build the WebAssembly engine."""

import os
import platform
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

PACKAGES = (
    "emscripten=4.0.9",
    "nodejs=20",
    "cmake",
    "ninja",
    "eigen",
    "fmt",
    "libhwy",
    "nlohmann_json=3",
)
# The Binaryen that conda-forge pins Emscripten to is too old to optimize what it links.
BINARYEN = "binaryen=121"
HEADERS = {"EIGEN3": "include/eigen3", "FMT": "", "HWY": "include", "NLOHMANN_JSON": ""}


def say(text: str) -> None:
    print(f"stonezero: {text}", file=sys.stderr, flush=True)


@dataclass(frozen=True)
class Toolchain:
    folder: Path
    lock: int  # a descriptor. What is started shares it, and so holds the lock even after a kill
    environment: dict[str, str]
    cmake_options: tuple[str, ...] = ()

    def run(self, what: str, *command: str | Path) -> str:
        """Gives its output, whose latest line a terminal shows meanwhile."""
        with (
            subprocess.Popen(
                command,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                errors="replace",
                pass_fds=[self.lock],
            ) as process,
            tqdm(desc=what, bar_format="{elapsed} {desc}", leave=False, disable=None) as status,
        ):
            assert process.stdout is not None
            lines = []
            try:
                for line in process.stdout:
                    lines.append(line)
                    status.set_description_str(line.strip())
            except BaseException:
                process.kill()  # or it would build on after the lock is freed
                raise
        if process.returncode == 0:
            return "".join(lines)
        (log := self.folder / "failure.log").write_text("".join(lines))
        causes = [line for line in lines if re.search(r"error: |CMake Error", line)][:10]
        shown = [line.rstrip()[:300] for line in causes or lines[-10:]]
        raise RuntimeError("\n".join([f"{what} failed; all the output is in {log}", *shown]))


def _conda() -> str | None:
    """A conda tool that can install Emscripten, which conda-forge has for no other Linux."""
    if sys.platform == "linux" and platform.machine() != "x86_64":
        return None
    names = (
        os.environ.get("MAMBA_EXE"),
        "micromamba",
        "mamba",
        os.environ.get("CONDA_EXE"),
        "conda",
    )
    return next((path for name in names if name and (path := shutil.which(name))), None)


def available() -> bool:
    return bool(_conda() or shutil.which("emcmake"))


def _install(bare: Toolchain, conda: str, stamp: Path) -> None:
    say(f"installing Emscripten from conda-forge into {bare.folder}, which takes 2 GB")
    for name in ("tools", "binaryen", "build"):
        shutil.rmtree(bare.folder / name, ignore_errors=True)
    create = (conda, "create", "--yes", "--override-channels", "--channel=conda-forge", "--prefix")
    bare.run("installing Emscripten", *create, bare.folder / "tools", *PACKAGES)
    bare.run("installing Binaryen", *create, bare.folder / "binaryen", BINARYEN)
    stamp.touch()


def toolchain(folder: Path, lock: int) -> Toolchain:
    """The one in `folder`, which it installs if it can. Failing that, the user's own."""
    # Flags for this machine's compiler do not suit WebAssembly's.
    native = ("CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "CMAKE_GENERATOR")
    inherited = {name: value for name, value in os.environ.items() if name not in native}
    bare, tools = Toolchain(folder, lock, inherited), folder / "tools"
    stamp = tools / " ".join((*PACKAGES, BINARYEN))
    if not stamp.exists():
        if not available():
            raise RuntimeError(
                "a web export needs Emscripten. Put emcmake, cmake, ninja and node on the PATH, or "
                "on x86-64 or a Mac install micromamba, with which this command fetches them"
            )
        if (conda := _conda()) is None:
            return bare
        _install(bare, conda, stamp)
    environment = inherited | {
        "PATH": f"{tools / 'bin'}{os.pathsep}{inherited.get('PATH', os.defpath)}",
        "EM_CONFIG": str(stamp),  # an empty file, so that the variables below say everything
        "EM_LLVM_ROOT": str(tools / "bin"),
        "EM_NODE_JS": str(tools / "bin/node"),
        "EM_BINARYEN_ROOT": str(folder / "binaryen"),
    }
    options = [f"-DFETCHCONTENT_SOURCE_DIR_{name}={tools / path}" for name, path in HEADERS.items()]
    return Toolchain(folder, lock, environment, tuple(options))
