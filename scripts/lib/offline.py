"""Sets up from the pack of scripts/pack_offline.py. install.sh runs it with the machine's Python.

The environment is a venv that also sees that Python's packages, and never changes them.
"""

import hashlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import venv
from importlib import metadata, util
from pathlib import Path

LISTS = Path(__file__).resolve().parent
PACK = LISTS.parents[1] / "offline"
TOOLS = {"cmake": "cmake", "ctest": "cmake", "ninja": "ninja"}  # and the package that has each


def say(message: str) -> None:
    print(f"stonezero: {message}", file=sys.stderr)


def project(text: str) -> str:
    """The package that a requirement names, spelled as in a wheel's file name."""
    return re.sub(r"[-.]", "_", re.split(r"[^\w.-]", text)[0].lower())


def packed_wheels() -> dict[str, Path]:
    return {project(path.name.split("-")[0]): path for path in (PACK / "wheels").glob("*.whl")}


def how_to_bring(packages: list[str]) -> str:
    """A new pack replaces this one, so the command repeats what this one was asked for."""
    asked = PACK / "packages.txt"
    wanted = dict.fromkeys([*(asked.read_text().splitlines() if asked.exists() else []), *packages])
    version = f"--python-version={sysconfig.get_python_version()}"
    command = shlex.join(["scripts/pack_offline.py", version, *wanted])
    return f"To bring them, run this on a connected machine:\n  {command}"


def refuse(lacking: list[str], packages: list[str]) -> None:
    if lacking or packages:
        if packages:
            lacking.append(f"the packages {', '.join(packages)}. {how_to_bring(packages)}")
        lines = "".join(f"\n - {item}" for item in lacking)
        sys.exit(f"stonezero: error: with {sys.executable}, this machine lacks:{lines}")


def damaged_files() -> list[str]:
    damaged = []
    for line in (PACK / "contents.txt").read_text().splitlines():
        digest, _, name = line.partition("  ")
        file = PACK / name
        if not file.is_file() or hashlib.sha256(file.read_bytes()).hexdigest() != digest:
            damaged.append(name or "contents.txt")
    return damaged if "pip" in packed_wheels() else damaged or ["wheels"]


def machine_tool(name: str) -> str | None:
    return shutil.which(name, path=Path(sys.executable).parent) or shutil.which(name)


def check(with_torch: bool) -> None:
    """Names at once everything that a build needs, and neither the machine nor the pack has."""
    lacking = []
    if not (PACK / "contents.txt").is_file():
        lacking.append(f"the pack {PACK}: run scripts/pack_offline.py on a connected machine")
    elif damaged := damaged_files():
        lacking.append(f"a whole copy of {PACK}; damaged or absent: {', '.join(damaged)}")
    if not shutil.which(shlex.split(os.environ.get("CXX") or "c++")[0]):
        lacking.append("a C++20 compiler, as c++ or in CXX (Debian's g++)")
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        lacking.append("Python's headers (Debian's python3-dev)")
    wheels = packed_wheels()
    if with_torch and not util.find_spec("torch") and "torch" not in wheels:
        lacking.append(
            "torch 2.7 or newer: put a python3 that has it first on the PATH, "
            "or set STONEZERO_TORCH=OFF to do without training"
        )
    absent = {package for tool, package in TOOLS.items() if not machine_tool(tool)}
    refuse(lacking, sorted(absent - wheels.keys()))


def create_venv(prefix: Path) -> None:
    venv.create(prefix, symlinks=True)
    (packages,) = prefix.glob("lib/python*/site-packages")
    # --system-site-packages would miss them, if this Python is itself a venv's.
    folders = [folder for folder in sys.path if Path(folder).is_dir() and Path(folder) != LISTS]
    lines = [f"import site; site.addsitedir({folder!a})\n" for folder in folders]
    (packages / "machine.pth").write_text("".join(lines))


def install_wheels(prefix: Path, requirements: list[str]) -> list[str]:
    """Installs each on its own, so that one cannot hold up the rest. Returns those still absent."""
    wheels = packed_wheels()
    pip: list[str | Path] = [prefix / "bin/python", wheels["pip"] / "pip", "--isolated", "install"]
    pip += ["--quiet", "--no-index", "--find-links", PACK / "wheels", "--no-warn-script-location"]
    absent = []
    for requirement in requirements:
        if project(requirement) in wheels:
            done = subprocess.run([*pip, requirement], capture_output=True, text=True)
            if done.returncode:
                reason = done.stderr.strip().rpartition("\n")[2]
                say(f"the pack's {requirement} cannot be installed: {reason}")
                absent.append(requirement)
        elif not any(metadata.distributions(name=project(requirement))):
            absent.append(requirement)
    return absent


def unpack_libraries(prefix: Path) -> list[str]:
    """Returns CMake's options for them. CMake does the unpacking, as it knows every compression."""
    options = []
    for archive in sorted((PACK / "libraries").glob("[!.]*.tar.*")):
        name = archive.name.split(".")[0]
        folder = prefix / "src" / name
        folder.mkdir(parents=True)
        unpack: list[str | Path] = [prefix / "bin/cmake", "-E", "tar", "xf", archive, "--touch"]
        if subprocess.run(unpack, cwd=folder).returncode:
            sys.exit(f"stonezero: error: cannot unpack {archive} into {folder}")
        source = min(path.parent for path in folder.rglob("CMakeLists.txt"))  # the topmost
        options.append(f"-DFETCHCONTENT_SOURCE_DIR_{name.upper()}={source}")
    return options


def install(prefix: Path, more: list[str]) -> None:
    create_venv(prefix)
    lists = (PACK / "packages.txt", LISTS / "pip.txt", LISTS / "python.txt", LISTS / "tests.txt")
    listed = [line for file in lists for line in file.read_text().splitlines()]
    absent = install_wheels(prefix, list(dict.fromkeys([*listed, *more])))
    for tool in TOOLS:
        if not (prefix / "bin" / tool).exists() and (own := machine_tool(tool)):
            (prefix / "bin" / tool).symlink_to(Path(own).absolute())
    refuse([], sorted({TOOLS[tool] for tool in TOOLS if not (prefix / "bin" / tool).exists()}))

    options = ["-DSTONEZERO_DOWNLOAD=OFF", *unpack_libraries(prefix)]
    if Path(sys.prefix, "conda-meta").exists():  # conda keeps LibTorch outside the torch package
        options.append(f"-DCMAKE_SYSTEM_PREFIX_PATH={sys.prefix}")
    (prefix / "cmake-options.txt").write_text("".join(f"{option}\n" for option in options))
    if absent := [name for name in absent if project(name) not in TOOLS]:
        say(
            f"this machine lacks {', '.join(absent)}. The commands and tests that need none of "
            f"them will work. {how_to_bring(absent)}"
        )


def main() -> None:
    match sys.argv[1:]:
        case ["check", torch]:
            check(torch == "ON")
        case ["install", prefix, *more]:
            install(Path(prefix), more)
        case ["need", *modules]:
            absent = [module for module in modules if not util.find_spec(module)]
            refuse([], [name.replace("xdist", "pytest-xdist") for name in absent])
        case _:
            sys.exit("usage: offline.py check ON|OFF, install PREFIX [PACKAGE...], need MODULE...")


if __name__ == "__main__":
    main()
