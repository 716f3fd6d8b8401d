"""Runs clang-tidy on each of our source files that has been compiled since it last passed.

It takes each file alone, so it also finds an #include that only a neighbour supplies in the build.
"""

import json
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from stonezero import _core

ROOT = Path(__file__).resolve().parents[2]


def sources(file: Path) -> list[Path]:
    """Those that cmake/Unity.cmake has joined in the file, or else the file."""
    if file.parent.name != "Unity":
        return [file]
    return list(map(Path, re.findall(r'#include "(.*)"', file.read_text())))


def check(build: Path, source: Path, entry: dict[str, str]) -> bool:
    compiled = build / entry["output"]
    stamp = compiled.with_name(f"{compiled.stem}.{source.parent.parent.name}.{source.stem}.tidy")
    inputs = [compiled, ROOT / ".clang-tidy", ROOT / "scripts/lib/lint.txt"]
    if stamp.exists() and all(path.stat().st_mtime < stamp.stat().st_mtime for path in inputs):
        return True
    compiler, *words = shlex.split(entry["command"])
    # conda's compiler searches its environment's headers unasked, so the commands leave them out.
    flags = [*words[: words.index("-o")], f"-isystem{build.parent / 'env/include'}"]
    alone = {**entry, "file": str(source), "command": shlex.join([compiler, *flags, str(source)])}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "compile_commands.json").write_text(json.dumps([alone]))
        command = ["clang-tidy", "--quiet", "-p", folder, str(source)]
        done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode == 0:
        stamp.touch()
    else:
        print(done.stdout + done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    build = Path(sys.argv[1])
    entries = [
        (source, entry)
        for entry in json.loads((build / "compile_commands.json").read_text())
        for source in sources(Path(entry["file"]))
        if build.parent / "downloads" not in source.parents
    ]
    with ThreadPoolExecutor(_core.usable_cores()) as pool:
        passed = list(pool.map(lambda each: check(build, *each), entries))
    print(f"clang-tidy: {sum(passed)} of {len(passed)} files are clean")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
