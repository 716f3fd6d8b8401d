"""The installed ``stonezero`` command. It runs Python's commands, or becomes the native executable.

It stands outside the package, so that it starts without importing NumPy or Gymnasium.
"""

import os
import signal
import sys
from typing import NoReturn

# os.path, since importing pathlib would add to every start.
BIN = os.path.join(os.path.dirname(__file__), "stonezero", "bin")


def _fail(message: str) -> NoReturn:
    sys.exit(f"stonezero: error: {message}")


def _torch_libraries() -> list[str]:
    """The folder of the LibTorch that the trainer was built against, then those of its CUDA."""
    import glob
    from importlib import metadata, util

    try:
        with open(os.path.join(BIN, "torch-version.txt")) as file:
            wanted = file.read().strip()
    except FileNotFoundError:
        _fail(
            "this copy was built with STONEZERO_TORCH=OFF, so it cannot train; "
            "reinstall stonezero[train] without that setting"
        )
    advice = f"install the extra stonezero[train], or run: pip install 'torch=={wanted}.*'"
    spec = util.find_spec("torch")
    if spec is None or spec.origin is None:
        _fail(f"training needs torch {wanted}; {advice}")
    found = metadata.version("torch")
    if not found.startswith(f"{wanted}."):
        _fail(f"the trainer was built for torch {wanted}, and {found} is installed; {advice}")
    package = os.path.dirname(spec.origin)
    # NVRTC opens its builtins by name alone, so without a CUDA toolkit it needs them on the path.
    cuda = glob.glob(os.path.join(glob.escape(os.path.dirname(package)), "nvidia", "*", "lib"))
    return [os.path.join(package, "lib"), *sorted(cuda)]


def _run_in_python() -> NoReturn:
    import runpy

    # A file that is opened later must not take the number of a closed stream.
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(spare, True)
    os.close(spare)
    runpy.run_path(os.path.join(BIN, "run_command.py"), run_name="__main__")
    sys.exit()


def main() -> NoReturn:
    arguments = sys.argv[1:]
    interpreter = os.environ.get("STONEZERO_INTERPRETER") or sys.executable
    os.environ["STONEZERO_INTERPRETER"] = interpreter
    if arguments[:1] in (["balance"], ["report"], ["serve"]) and interpreter == sys.executable:
        _run_in_python()
    if arguments[:1] == ["train"] and not {"-h", "--help", "--version"} & set(arguments):
        variable = "DYLD_LIBRARY_PATH" if sys.platform == "darwin" else "LD_LIBRARY_PATH"
        folders = [*_torch_libraries(), os.environ.get(variable)]
        os.environ[variable] = os.pathsep.join(filter(None, folders))
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores them, and exec would keep that
        signal.signal(number, signal.SIG_DFL)
    name = sys.argv[0] if os.path.basename(sys.argv[0]) != "__main__.py" else "stonezero"
    os.execv(os.path.join(BIN, "stonezero"), [name, *arguments])


if __name__ == "__main__":  # as `stonezero.train` runs it
    main()
