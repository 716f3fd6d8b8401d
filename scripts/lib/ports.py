"""For scripts/check_ports: holds the other builds of the C library to this machine's answers."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "tests/data/formats"
MODELS = [(path.stem, path) for path in sorted(ROOT.glob("models/*.safetensors"))]
MODELS += [("connect-four", SAMPLES / "v1/resnet-run/model.safetensors")]
MODELS += [("2048", SAMPLES / "dice/2048/model.safetensors")]
MODELS += [("tiny", SAMPLES / name / "tiny.safetensors") for name in ("game-file", "cell")]
ARM = ("aarch64-linux-gnu-gcc", "qemu-aarch64", "-L", "/usr/aarch64-linux-gnu")
# By the name of its build: a C compiler, and the command that runs its programs.
PORTS = {"arm64": ARM, "arm64-dotprod": ARM, "windows": ("x86_64-w64-mingw32-gcc", "wine")}
# The integer layers are exact. The heads are in floats, which round in their own ways.
TOLERANCE = 1e-4

Answers = list[tuple[str, str, list[float]]]


def run(*command: str | Path, **variables: str) -> str:
    return subprocess.check_output(command, env=os.environ | variables, text=True)


def library_of(build: Path) -> Path:
    return next(path for name in ("libstonezero.so", "stonezero.dll") for path in build.rglob(name))


def answers_of(build: Path, compiler: str, *runner: str) -> list[Answers]:
    found = []
    for game, model in MODELS:
        name: str | Path = game
        if runner:
            library = library_of(build / ("linked" if game == "tiny" else "standard"))
        else:
            library = library_of(build)
            name = ROOT / "tests/data/games/tiny.cpp" if game == "tiny" else game
        program = library.with_name("answers.exe")  # Windows looks for a library beside its program
        run(compiler, ROOT / "tests/embed/answers.c", f"-I{ROOT}/embed/c", library, "-o", program)
        variables = {"LD_LIBRARY_PATH": str(library.parent), "WINEDEBUG": "-all"}
        variables |= {"WINEPREFIX": str(build / "wine")}
        lines = run(*runner, program, name, model, **variables).splitlines()
        rows = (line.split("\t") for line in lines)
        found.append([(text, move, list(map(float, rest.split()))) for text, move, rest in rows])
    return found


def difference(ours: Answers, theirs: Answers) -> float:
    if not ours or [row[:2] for row in ours] != [row[:2] for row in theirs]:
        return float("inf")
    pairs = (zip(a[2], b[2], strict=True) for a, b in zip(ours, theirs, strict=True))
    return max(abs(a - b) for row in pairs for a, b in row)


def check_csharp(build: Path) -> bool:
    folder = library_of(build).parent
    run("mcs", f"-out:{folder}/Play.exe", *sorted(ROOT.glob("examples/embed/csharp/*.cs")))

    def plays(game: str) -> bool:
        model = ROOT / f"models/{game}.safetensors"
        lines = run("mono", folder / "Play.exe", game, model).splitlines()
        print(f"C#: {game}: {len(lines)} lines. {lines[-2]}")
        return lines[-2].endswith(".") and any(set("12") & set(row) for row in lines[-9:-2])

    return plays("fal-dachai") and plays("backgammon")


def main() -> int:
    build, ports = map(Path, sys.argv[1:])
    os.environ["STONEZERO_CACHE_DIR"] = str(build / "game-cache")
    native, passed = answers_of(build, "cc"), True
    for name, tools in PORTS.items():
        for (_, model), ours, theirs in zip(
            MODELS, native, answers_of(ports / name, *tools), strict=True
        ):
            most = difference(ours, theirs)
            print(f"{name}: {model.relative_to(ROOT)}: {len(ours)} positions, within {most:.6f}")
            passed = passed and most <= TOLERANCE
    passed = check_csharp(build) and passed
    print("All agree" if passed else f"FAILED: the tolerance is {TOLERANCE}")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
