"""Builds the WebAssembly engine, with a game file linked in if the model has one."""

import contextlib
import fcntl
import hashlib
import json
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from stonezero import _bot, _core
from stonezero._web.toolchain import Toolchain, say, toolchain

SHARED = _bot.SHIPPED_MODELS.parent
# A checkout's build links its shared files, and a wheel has the engine's sources beside them.
SOURCES = (SHARED / "web").resolve().parent
FILES = ("native.js", "native.wasm")
KEPT_ENGINES = 20
COMPILED = ("CMakeLists.txt", "cmake", "core", "env", "formats", "nn", "search", "agent", "embed")
COMPILED_GAMES = "examples/games"


def work_folder() -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "stonezero"
    return Path(os.environ.get("STONEZERO_WEB_DIR") or cache / "web").resolve()


@contextlib.contextmanager
def locked_toolchain() -> Iterator[Toolchain]:
    (folder := work_folder()).mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say(f"waiting for another export, which holds {lock.name}")
            fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            yield toolchain(folder, lock.fileno())
        finally:
            fcntl.flock(lock, fcntl.LOCK_UN)  # a compiler cache's daemon must not keep it


def _sources_hash() -> str:
    digest = hashlib.sha256()
    for name in (*COMPILED, COMPILED_GAMES):
        for path in sorted([SOURCES / name, *(SOURCES / name).rglob("*")]):
            if path.suffix in (".cpp", ".h", ".txt", ".cmake", ".json", ".in") and path.is_file():
                digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def _preprocessor_flags() -> Iterator[str]:
    """Those of CXXFLAGS that decide what a game file says. The rest are for this processor."""
    pattern = r"(?<!\S)(-[DUI]|-isystem|-iquote|-include)\s*(\S+)"
    for flag, value in re.findall(pattern, os.environ.get("CXXFLAGS", "")):
        here = flag not in ("-D", "-U") and Path(value).exists()  # the build is in another folder
        yield flag + (str(Path(value).absolute()) if here else value)


def _compile(tools: Toolchain, game_file: str, code: str) -> Path:
    """Gives the folder that the engine is then in."""
    build = tools.folder / "build"
    stamp, origin = build / "sources.txt", os.fsencode(SOURCES)
    # An installed package's files can change and keep their times, which Ninja would miss.
    if not (SOURCES / ".git").exists():
        origin += _sources_hash().encode()
    if not stamp.exists() or stamp.read_bytes() != origin:
        shutil.rmtree(build, ignore_errors=True)
    say("building the WebAssembly engine (a few minutes the first time)")
    # Through a file that is new each time, since the game's own may have kept its time too.
    build.mkdir(exist_ok=True)
    edition = f'extern "C" const char* stonezero_game_code() {{ return "{code}"; }}'
    (linked := build / "game.cpp").write_bytes(os.fsencode(f'#include "{game_file}"\n{edition}\n'))
    options = [*tools.cmake_options, f"-DSTONEZERO_GAME_FILE={linked if game_file else ''}"]
    # Its error messages would otherwise publish the name of its maker's folder.
    flags = [f"-fmacro-prefix-map={Path(game_file).parent}/=", *_preprocessor_flags()]
    options.append(f"-DSTONEZERO_GAME_FLAGS={';'.join(flags)}")
    what = "building the WebAssembly engine"
    tools.run(what, "emcmake", "cmake", "-GNinja", "-S", SOURCES, "-B", build, *options)
    stamp.write_bytes(origin)
    tools.run(what, "cmake", "--build", build, f"--parallel={_core.usable_cores()}")
    return build / "bin"


def _check_rules(tools: Toolchain, folder: Path, game: _core.Game) -> None:
    script = """
        const [file, name, rules] = process.argv.slice(1);
        const { Rules } = await (await import(file)).default();
        console.log(JSON.parse(new Rules(name, rules).facts()).fingerprint);"""
    (folder / "package.json").write_text('{"type": "module"}')
    arguments = ((folder / FILES[0]).as_uri(), game.name, json.dumps(dict(game.rules)))
    node = ("node", "--input-type=module", "--eval", script)
    if game.fingerprint not in tools.run("running the game as WebAssembly", *node, *arguments):
        raise ValueError(
            f"{game.name} plays by other rules as WebAssembly, where long, size_t and pointers "
            "have 32 bits; use types such as uint64_t in the game file"
        )


def engine_files(game: _core.Game) -> dict[str, bytes]:
    """By name. They are kept from one export to the next."""
    game_file = os.fsdecode(game.source)
    if game.fingerprint and not (game_file or game.is_standard):
        raise ValueError(f"a web export compiles {game.name} anew; name its file with --game FILE")
    if not game_file and (shipped := SHARED / "web-engine").is_dir():  # as in a wheel
        return {name: (shipped / name).read_bytes() for name in FILES}
    # A game file's own build is named by a hash of its bytes.
    code = f"{Path(os.fsdecode(game.library)).stem}-{game.code}" if game_file else "built-in"
    with locked_toolchain() as tools:
        kept = tools.folder / "engines" / f"{_sources_hash()}-{code}"
        if not kept.exists():
            built = _compile(tools, str(Path(game_file).resolve()) if game_file else "", game.code)
            kept.parent.mkdir(exist_ok=True)
            built.rename(kept)
            built.mkdir()
        kept.touch()
        for old in sorted(kept.parent.iterdir(), key=os.path.getmtime)[:-KEPT_ENGINES]:
            shutil.rmtree(old)
        if game_file:
            _check_rules(tools, kept, game)
        return {name: (kept / name).read_bytes() for name in FILES}
