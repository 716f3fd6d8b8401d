"""Runs clang-tidy on each of our source files that has been compiled since it last passed."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from jobs import build_jobs

ROOT = Path(__file__).resolve().parents[2]


def check(build: Path, source: str, objects: list[Path]) -> bool:
    stamp = objects[0].with_suffix(".tidy")
    inputs = [*objects, ROOT / ".clang-tidy", ROOT / "scripts/lib/lint.txt"]
    if stamp.exists() and all(path.stat().st_mtime < stamp.stat().st_mtime for path in inputs):
        return True
    # conda's compiler searches its environment's headers unasked, so the commands leave them out.
    headers = f"--extra-arg=-isystem{build.parent / 'env/include'}"
    command = ["clang-tidy", "--quiet", "-p", str(build), headers, source]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode == 0:
        stamp.touch()
    else:
        print(done.stdout + done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    build = Path(sys.argv[1])
    objects: dict[str, list[Path]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        if build.parent / "downloads" not in Path(entry["file"]).parents:
            objects.setdefault(entry["file"], []).append(build / entry["output"])
    with ThreadPoolExecutor(build_jobs()) as pool:
        passed = list(pool.map(lambda source: check(build, source, objects[source]), objects))
    print(f"clang-tidy: {sum(passed)} of {len(passed)} files are clean")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
