#!/usr/bin/env python3
"""Packs into offline/ what the scripts need on a machine with no network.

That is the sources of the C++ libraries, and the small Python packages that run anywhere. The other
machine supplies a C++20 compiler and Python, and whatever else is not named here.
"""

import argparse
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from http.client import HTTPException
from pathlib import Path
from typing import NoReturn
from urllib.request import urlopen

ROOT = Path(__file__).resolve().parents[1]
PACK = ROOT / "offline"
OLDEST_PYTHON = "3.10"

Library = dict[str, str]  # an entry of cmake/libraries.json


def say(message: str) -> None:
    print(f"stonezero: {message}", file=sys.stderr)


def fail(message: str) -> NoReturn:
    sys.exit(f"stonezero: error: {message}")


def run(*command: str | Path, cwd: Path | None = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
    )


def fetch_pinned(name: str, library: Library, folder: Path) -> bool:
    try:
        with urlopen(library["url"], timeout=30) as response:
            data = response.read()
    except (OSError, HTTPException) as error:
        say(f"cannot fetch {library['url']}: {error}")
        return False
    if hashlib.sha256(data).hexdigest() != library["sha256"]:
        say(f"{library['url']} has the wrong checksum")
        return False
    (folder / f"{name}.tar.gz").write_bytes(data)
    return True


def source_index(folder: Path) -> list[str]:
    """Options that give apt a private index of its source packages, which needs no root."""
    for part in ("parts", "lists/partial"):
        (folder / part).mkdir(parents=True)
    for file in (*Path("/etc/apt").glob("*.list"), *Path("/etc/apt").glob("sources.list.d/*")):
        text = re.sub(rb"(?m)^deb(?=\s)", b"deb-src", file.read_bytes())
        text = re.sub(rb"(?m)^Types:.*", b"Types: deb-src", text)
        (folder / "parts" / file.name).write_bytes(text)
    options = [
        f"-oDir::Etc::SourceList={os.devnull}",
        f"-oDir::Etc::SourceParts={folder / 'parts'}",
        f"-oDir::State::Lists={folder / 'lists'}",
        f"-oDir::Cache={folder}",
    ]
    run("apt-get", *options, "update")  # a mirror without sources fails, and the others may do
    return options


def fetch_with_apt(name: str, library: Library, folder: Path, index: list[str]) -> bool:
    """Takes the upstream archive of a source package. apt checks it against the signed index."""
    listing = run("apt-cache", *index, "showsrc", library["debian"]).stdout
    for package, version in re.findall(r"(?ms)^Package: (\S+).*?^Version: (\S+)", listing):
        if run("dpkg", "--compare-versions", version, "ge", library.get("minimum", "0")).returncode:
            continue
        with tempfile.TemporaryDirectory() as scratch:
            request = ("source", "--download-only", "--only-source", f"{package}={version}")
            if run("apt-get", *index, *request, cwd=Path(scratch)).returncode == 0:
                for archive in Path(scratch).glob("*.orig.tar.*"):
                    if archive.suffix != ".asc":
                        shutil.move(archive, folder / f"{name}.tar{archive.suffix}")
                        say(f"took {name} {version} from apt's mirror")
                        return True
    return False


def pack_libraries(folder: Path, only_apt: bool) -> None:
    folder.mkdir(parents=True)
    pins: dict[str, Library] = json.loads((ROOT / "cmake/libraries.json").read_text())
    del pins["pybind11"]  # it travels as a wheel
    left = [name for name in pins if only_apt or not fetch_pinned(name, pins[name], folder)]
    if left and shutil.which("apt-get"):
        with tempfile.TemporaryDirectory() as scratch:
            index = source_index(Path(scratch))
            left = [name for name in left if not fetch_with_apt(name, pins[name], folder, index)]
    if left:
        places = "with apt-get" if only_apt else "from the pinned addresses, or with apt-get"
        fail(f"cannot fetch the sources of {', '.join(left)} {places}")


def download_wheels(folder: Path, *arguments: str | Path) -> None:
    pip = (sys.executable, "-m", "pip", "download", "--only-binary=:all:", "--dest", folder)
    if (done := run(*pip, *arguments)).returncode:
        fail(f"pip could not download the Python packages:\n{done.stderr}")


def pack_wheels(folder: Path, options: argparse.Namespace) -> None:
    if options.packages:
        target = [f"--platform={tag}" for tag in options.platform]
        if options.python_version:
            target.append(f"--python-version={options.python_version}")
        download_wheels(folder, *target, *options.packages)
    portable = ("--no-deps", "--platform=any", f"--python-version={OLDEST_PYTHON}")
    download_wheels(folder, *portable, "--requirement", ROOT / "scripts/lib/offline.txt")


def write_contents(pack: Path) -> int:
    """Lists each file as sha256sum does, so that the other machine can tell a bad copy."""
    files = sorted(path for path in pack.rglob("*") if path.is_file())
    lines = [
        f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.relative_to(pack)}\n"
        for path in files
    ]
    (pack / "contents.txt").write_text("".join(lines))
    return sum(path.stat().st_size for path in files)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/pack_offline.py", description=__doc__)
    parser.add_argument(
        "packages",
        nargs="*",
        metavar="PACKAGE",
        help="more Python packages, with all that they need, such as cmake ninja numpy",
    )
    parser.add_argument("--python-version", metavar="X.Y", help="the other machine's, for PACKAGE")
    parser.add_argument(
        "--platform",
        action="append",
        default=[],
        metavar="TAG",
        help="a wheel tag of the other machine, for PACKAGE; may be repeated",
    )
    parser.add_argument(
        "--apt", action="store_true", help="take the C++ sources from apt's mirror, not their pins"
    )
    options = parser.parse_intermixed_args()
    if (options.python_version or options.platform) and not options.packages:
        parser.error("--python-version and --platform are for a PACKAGE; the rest runs anywhere")
    for package in options.packages:
        if not re.fullmatch(r"\w[\w.-]*(?<!\.whl)([\[ <>=!~][^/@\n]*)?", package):
            parser.error(f"PACKAGE must be a name, or a name and a version, not {package!r}")
    if PACK.exists() and not (PACK / "contents.txt").exists():
        fail(f"{PACK} is not a pack; move it away")

    # An older pack stays until this one is whole.
    with tempfile.TemporaryDirectory(prefix="offline.part-", dir=ROOT) as scratch:
        pack = Path(scratch) / "new"
        say("fetching the C++ libraries and the Python packages")
        pack_libraries(pack / "libraries", options.apt)
        pack_wheels(pack / "wheels", options)
        (pack / "packages.txt").write_text("".join(f"{name}\n" for name in options.packages))
        size = write_contents(pack)
        if PACK.exists():
            PACK.rename(Path(scratch) / "old")
        pack.rename(PACK)
    print(f"Packed {size / 2**20:.0f} MiB into {PACK}. Copy it along with the checkout.")


if __name__ == "__main__":
    main()
